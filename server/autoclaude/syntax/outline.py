"""Lists a C# file's members, the units of porting, under names that survive reformatting."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from tree_sitter import Node

from autoclaude.syntax.fingerprints import Fingerprint, fingerprint, fingerprint_words
from autoclaude.syntax.parsing import Parsed
from autoclaude.syntax.trees import child_of_kind, descendants

MemberKind = Literal[
    "type", "method", "constructor", "finalizer", "operator", "conversion", "indexer", "property", "event", "statements"
]

_KINDS: dict[str, MemberKind] = {
    "class_declaration": "type",
    "struct_declaration": "type",
    "record_declaration": "type",
    "interface_declaration": "type",
    "enum_declaration": "type",
    "delegate_declaration": "type",
    "method_declaration": "method",
    "constructor_declaration": "constructor",
    "destructor_declaration": "finalizer",
    "operator_declaration": "operator",
    "conversion_operator_declaration": "conversion",
    "indexer_declaration": "indexer",
    "property_declaration": "property",
    "event_declaration": "event",
}
_CONTAINERS = frozenset({"declaration_list", "extension_body", "ERROR"})
_PASSING = frozenset({"ref", "out", "in"})


Heading = tuple[str, MemberKind, str, int, int, int]
"""What is known of a member without its tree: its fields as far as `line`."""


class _Declared(NamedTuple):
    name: str
    kind: MemberKind
    type_name: str
    nodes: tuple[Node, ...]


@dataclass(eq=False)
class Member:
    """A type's span holds those of its members, but its fingerprint and `broken` leave them out."""

    name: str
    """`Namespace.Type.Member(ParameterTypes)`, unique in its file: a repeat ends in `#2`, `#3` and so on."""
    kind: MemberKind
    type_name: str
    """`Namespace.Outer.Type<T>`: the type that declares the member, or that the member is."""
    start: int
    end: int
    line: int
    parsed: Parsed = field(repr=False)
    position: int = field(repr=False)
    """Among its file's members."""

    @property
    def heading(self) -> Heading:
        return self.name, self.kind, self.type_name, self.start, self.end, self.line

    @property
    def nodes(self) -> tuple[Node, ...]:
        """The declaration, or each top-level statement."""
        return self.parsed.derived(_declared)[self.position].nodes

    @property
    def node(self) -> Node:
        return self.nodes[0]

    @property
    def end_line(self) -> int:
        return self.parsed.line(self.end - 1)

    @property
    def text(self) -> str:
        return self.parsed.between(self.start, self.end)

    @property
    def has_body(self) -> bool:
        """Whether it holds code to run. Types, abstract members and automatic properties do not."""
        if self.kind in ("type", "statements"):
            return self.kind == "statements"
        accessors = self.node.child_by_field_name("accessors")
        holders = accessors.named_children if accessors else [self.node]
        return any(child.type in ("block", "arrow_expression_clause") for node in holders for child in node.children)

    @cached_property
    def broken(self) -> bool:
        """Whether it holds a syntax error."""
        return any(
            self.start <= start < self.nodes[-1].end_byte + (start == end)
            and not any(node.start_byte <= start and end <= node.end_byte for node in self._nested)
            for start, end in self.parsed.errors
        )

    @cached_property
    def fingerprint(self) -> Fingerprint:
        if not self.broken:
            return fingerprint(self.parsed, self.nodes, without=self._nested)
        # The tree lacks what was masked, and a change there must count too.
        edges = [self.start, *(edge for node in self._nested for edge in node.byte_range), self.end]
        return fingerprint_words(" ".join(map(self.parsed.between, edges[::2], edges[1::2])))

    @cached_property
    def _nested(self) -> list[Node]:
        return [node for node, _ in _declarations(self.node)] if self.kind == "type" else []


def members(parsed: Parsed) -> tuple[Member, ...]:
    """In source order, each type before its members."""
    return parsed.derived(_outline)


def with_headings(parsed: Parsed, headings: Iterable[Heading]) -> tuple[Member, ...]:
    """The same without parsing, given the headings that the members of the same source had."""
    parsed.assume(_outline, tuple([Member(*heading, parsed, at) for at, heading in enumerate(headings)]))
    return members(parsed)


def _declared(parsed: Parsed) -> list[_Declared]:
    found = list(_members_in(parsed, parsed.root, ""))
    if statements := tuple(child for child in parsed.root.children if child.type == "global_statement"):
        found.append(_Declared("Program.Main()", "statements", "Program", statements))
    return sorted(found, key=lambda each: each.nodes[0].start_byte)


def _outline(parsed: Parsed) -> tuple[Member, ...]:
    found = []
    for at, (name, kind, type_name, nodes) in enumerate(parsed.derived(_declared)):
        # The tree runs past the source where closing braces had to be added.
        start, end = nodes[0].start_byte, min(nodes[-1].end_byte, len(parsed.source))
        found.append(Member(name, kind, type_name, start, end, parsed.line(start), parsed, at))
    seen: Counter[str] = Counter()
    # What is left of a broken member's header must not take the name of a sound one.
    for member in sorted(found, key=lambda member: member.broken) if parsed.errors else found:
        seen[member.name] += 1
        if seen[member.name] > 1:
            member.name = f"{member.name}#{seen[member.name]}"
    return tuple(found)


def member_at(outline: tuple[Member, ...], offset: int) -> Member | None:
    """The innermost member that holds an offset."""
    return next((member for member in reversed(outline) if member.start <= offset <= member.end), None)


def _members_in(parsed: Parsed, container: Node, prefix: str) -> Iterator[_Declared]:
    for node in container.children:
        if node.type == "file_scoped_namespace_declaration":
            prefix += _spell(parsed, node.child_by_field_name("name")) + "."
            yield from _members_in(parsed, node, prefix)
        elif node.type == "namespace_declaration":
            yield from _members_in(parsed, node, prefix + _spell(parsed, node.child_by_field_name("name")) + ".")
        elif node.type in _CONTAINERS:
            yield from _members_in(parsed, node, prefix)
        elif _KINDS.get(node.type) == "type":
            yield from _type_and_members(parsed, node, prefix)


def _type_and_members(parsed: Parsed, declaration: Node, prefix: str) -> Iterator[_Declared]:
    type_name = prefix + _simple_name(parsed, declaration)
    yield _Declared(type_name, "type", type_name, (declaration,))
    for node, extension in _declarations(declaration):
        kind = _KINDS[node.type]
        if kind == "type":
            yield from _type_and_members(parsed, node, type_name + ".")
        else:
            owner = f"{type_name}.{_extension_name(parsed, extension)}" if extension else type_name
            yield _Declared(f"{owner}.{_member_name(parsed, node, kind)}", kind, type_name, (node,))


def _declarations(container: Node, extension: Node | None = None) -> Iterator[tuple[Node, Node | None]]:
    """A type's own members, each with the extension block that it is in."""
    for node in container.children:
        if node.type in _KINDS:
            yield node, extension
        elif node.type == "extension_declaration":
            yield from _declarations(node, node)
        elif node.type in _CONTAINERS:
            yield from _declarations(node, extension)


def _member_name(parsed: Parsed, node: Node, kind: MemberKind) -> str:
    interface = _spell(parsed, child_of_kind(node, "explicit_interface_specifier"))
    if kind in ("property", "event"):
        return interface + _simple_name(parsed, node)
    parameters = _parameter_types(parsed, node.child_by_field_name("parameters"))
    if kind == "indexer":
        return f"{interface}this[{parameters}]"
    words = [parsed.text(child) for child in node.children if child.type == "modifier" or not child.is_named]
    checked = "checked " if "checked" in words else ""
    if kind == "operator":
        symbol = "".join(words[words.index("operator") + 1 :]).removeprefix("checked").removesuffix(";")
        name = f"operator {checked}{symbol}"
    elif kind == "conversion":
        direction = "implicit" if "implicit" in words else "explicit"
        name = f"{direction} operator {checked}{_spell(parsed, node.child_by_field_name('type'))}"
    else:
        mark = "~" if kind == "finalizer" else "static " if kind == "constructor" and "static" in words else ""
        name = mark + _simple_name(parsed, node)
    return f"{interface}{name}({parameters})"


def _extension_name(parsed: Parsed, extension: Node) -> str:
    receiver = child_of_kind(extension, "receiver_parameter")
    receiver_type = _spell(parsed, receiver and receiver.child_by_field_name("type"))
    return f"extension{_type_parameters(parsed, extension)}({receiver_type})"


def _simple_name(parsed: Parsed, node: Node) -> str:
    return _spell(parsed, node.child_by_field_name("name")) + _type_parameters(parsed, node)


def _type_parameters(parsed: Parsed, node: Node) -> str:
    parameters = child_of_kind(node, "type_parameter_list")
    if parameters is None:
        return ""
    return f"<{', '.join(_spell(parsed, child.child_by_field_name('name')) for child in parameters.named_children)}>"


def _parameter_types(parsed: Parsed, parameters: Node | None) -> str:
    types = []
    for index, child in enumerate(parameters.children if parameters else ()):
        if child.type == "parameter":
            passing = [word for part in child.children if (word := parsed.text(part)) in _PASSING]
            types.append(" ".join([*passing, _spell(parsed, child.child_by_field_name("type"))]))
        elif parameters and parameters.field_name_for_child(index) == "type":
            # The grammar leaves the parts of a `params` parameter loose in the list.
            types.append(_spell(parsed, child))
    return ", ".join(types)


def _spell(parsed: Parsed, node: Node | None) -> str:
    """A name or a type in one canonical spacing."""
    if node is None:
        return ""
    if (text := parsed.text(node)).isidentifier():
        return text
    tokens = (parsed.text(part).removeprefix("@") for part in descendants(node) if not part.child_count)
    return re.sub(r"(?<![\w,]) (?!\w)|(?<=[(<.:]) |(?<=\w) (?!\w)|(?<=,) (?=[],>])", "", " ".join(tokens)).strip()
