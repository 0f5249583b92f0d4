"""Profiles of C# members, from syntax alone."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from tree_sitter import Node, Query, QueryCursor

from autoclaude.learn.adoption.operators import operator_of
from autoclaude.learn.adoption.profiles import (
    Body,
    Parameter,
    Profile,
    Role,
    key_of,
    number_of,
    string_of,
)
from autoclaude.syntax.outline import Member
from autoclaude.syntax.parsing import Parsed
from autoclaude.syntax.trees import csharp_language

_QUERY = """
(identifier) @word
(invocation_expression function: (_) @call)
(member_access_expression) @access
(binary_expression operator: _ @operator)
(assignment_expression operator: _ @operator)
["++" "--" (boolean_literal)] @operator
[(integer_literal) (real_literal)] @number
[(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression)
 (character_literal)] @string
[(throw_statement) (throw_expression)] @throw
"""
_ROLES: dict[str, Role] = {"type": "type", "constructor": "constructor", "property": "property", "event": "property"}
_CODE = ("block", "arrow_expression_clause", "constructor_initializer")
_CAPITALS = re.compile(r"[A-Z]\w*(?:\.[A-Z]\w*)+")
_AMONG_TESTS = re.compile(r"(?:\btests?|Tests?)[/.]")
_TEST = re.compile(r"\b(Fact|Theory|Test|TestCase|TestCaseSource|(Data)?TestMethod)\b")


@dataclass(eq=False, kw_only=True)
class Original(Profile):
    member: Member
    modifiers: frozenset[str]
    constants: tuple[Parameter, ...] = ()
    """Those of a type's fields that are constant or static."""

    @property
    def is_automatic(self) -> bool:
        return self.role == "property" and not self.has_body

    @property
    def is_interface(self) -> bool:
        return self.member.node.type == "interface_declaration"


def originals(file: str, members: Sequence[Member]) -> list[Original]:
    return [original(file, member) for member in members]


def original(file: str, member: Member) -> Original:
    parsed, node = member.parsed, member.node
    owner = re.sub(r"<.*", "", member.type_name.rpartition(".")[2])
    is_type = member.kind == "type"
    fields = list(_fields(node)) if is_type else []
    stored = [(each, _modifiers(parsed, field)) for field in fields for each in _declared(parsed, field)]
    parameters = tuple(_parameters(parsed, node))
    result = node.child_by_field_name("returns") or node.child_by_field_name("type")
    attributes = (parsed.text(child) for child in node.children if child.type == "attribute_list")
    return Original(
        role=_ROLES.get(member.kind, "function"),
        name=owner if is_type else name_of(member),
        owner=owner,
        file=file,
        parameters=() if is_type else parameters,
        result=parsed.text(result) if result else "",
        parts=(*parameters, *(each for each, words in stored if not words & {"const", "static"})) if is_type else (),
        constants=tuple(each for each, words in stored if words & {"const", "static"}),
        body=body_of(parsed, fields if is_type else code_of(member)),
        has_body=member.has_body,
        comments="\n".join(_comments(parsed, each) for each in fields) + _comments(parsed, node, inside=not is_type),
        is_test=member.kind == "method" and any(map(_TEST.search, attributes)),
        is_scaffolding=bool(_AMONG_TESTS.search(file)),
        member=member,
        modifiers=_modifiers(parsed, node),
    )


def constants_in(members: Sequence[Member]) -> dict[str, Body]:
    """The values of the constant and static fields, by the keys of their names."""
    found = {}
    for member in (member for member in members if member.kind == "type"):
        parsed = member.parsed
        for field in (field for field in _fields(member.node) if _modifiers(parsed, field) & {"const", "static"}):
            for declarator in (
                node for child in field.children for node in child.children if node.type == "variable_declarator"
            ):
                found[key_of(parsed.text(declarator.children[0]))] = body_of(parsed, declarator.children[1:])
    return found


def variants_of(enum: Member) -> dict[str, int | None]:
    """Each with its number, where that is plain to see."""
    found: dict[str, int | None] = {}
    number: int | None = 0
    for field in _fields(enum.node):
        if value := field.child_by_field_name("value"):
            written = number_of(enum.parsed.text(value))
            number = int(written) if re.fullmatch(r"-?[0-9]{1,30}", written) else None
        found |= {name: number for name, _ in _declared(enum.parsed, field)}
        number = None if number is None else number + 1
    return found


def code_of(member: Member) -> list[Node]:
    """The parts of a member that run."""
    if member.kind == "statements":
        return list(member.nodes)
    accessors = member.node.child_by_field_name("accessors")
    holders = accessors.named_children if accessors else [member.node]
    return [child for holder in holders for child in holder.children if child.type in _CODE]


def body_of(parsed: Parsed, nodes: Sequence[Node]) -> Body:
    body = Body()
    for root in nodes:
        found = QueryCursor(_query()).captures(root)
        for nodes_of_kind in found.values():
            nodes_of_kind.sort(key=lambda node: node.start_byte)
        body.words.update(key_of(parsed.text(node)) for node in found.get("word", ()))
        for node in found.get("call", ()):
            if (name := callee_name(parsed, node)) and name != "nameof":
                body.calls.setdefault(key_of(name), name)
                if name.startswith("Throw"):
                    body.throws.append(name)
        body.named |= _named(parsed, found.get("access", ()), found.get("call", ()))
        body.operators.update(operator_of(parsed.text(node)) for node in found.get("operator", ()))
        for text in map(parsed.text, found.get("number", ())):
            if text[:1].isdigit():
                body.numbers.setdefault(number_of(text), text)
            else:  # a name that was masked so as not to be read as a cast
                body.words.update(map(key_of, re.findall(r"\w+", text)))
        for text in map(parsed.text, found.get("string", ())):
            body.strings.setdefault(string_of(text), text)
        body.throws += (" ".join(parsed.text(node).split()).removesuffix(";") for node in found.get("throw", ()))
    return body


def _named(parsed: Parsed, accesses: Sequence[Node], callees: Sequence[Node]) -> dict[str, str]:
    """`Level.Warning` in `Log.Write(Level.Warning)` and in `Level.Warning.ToString()`, but not `System.IO`."""
    called = set(callees)
    texts = {node: parsed.text(node) for node in accesses if node not in called}
    paths = {node: text for node, text in texts.items() if _CAPITALS.fullmatch(text)}
    longest = {node.start_byte: text for node, text in sorted(paths.items(), key=lambda each: each[0].end_byte)}
    return {key_of(text.rpartition(".")[2]): text for text in longest.values() if not text.startswith("System.")}


def callee_name(parsed: Parsed, callee: Node) -> str:
    if callee.type == "conditional_access_expression":
        callee = callee.named_children[-1]
    callee = callee.child_by_field_name("name") or callee
    if callee.type == "generic_name":
        callee = callee.children[0]
    return parsed.text(callee) if callee.type == "identifier" else ""


@cache
def _query() -> Query:
    return Query(csharp_language(), _QUERY)


def name_of(member: Member) -> str:
    if member.kind == "statements":
        return "Main"
    if member.kind in ("operator", "conversion", "indexer", "finalizer"):
        own = member.name.removeprefix(f"{member.type_name}.")
        found = re.search(r"(?:..plicit )?operator \S+?(?=\()|this(?=\[)|~", own.replace("checked ", ""))
        return found[0] if found else own
    name = member.node.child_by_field_name("name")
    return member.parsed.text(name) if name else ""


def _modifiers(parsed: Parsed, node: Node) -> frozenset[str]:
    return frozenset(parsed.text(child) for child in node.children if child.type == "modifier")


def _parameters(parsed: Parsed, node: Node) -> Iterator[Parameter]:
    listed = next(
        (
            child
            for child in node.children
            if child.type.endswith("parameter_list") and not child.type.startswith("type")
        ),
        None,
    )
    if listed is None:
        return
    # The grammar leaves the parts of a `params` parameter loose in the list.
    for holder in (*(child for child in listed.children if child.type == "parameter"), listed):
        name, kind = holder.child_by_field_name("name"), holder.child_by_field_name("type")
        if name and kind:
            yield Parameter(
                parsed.text(name),
                parsed.between(holder.start_byte if holder != listed else kind.start_byte, kind.end_byte),
            )


def _fields(declaration: Node) -> Iterator[Node]:
    body = declaration.child_by_field_name("body")
    kinds = ("field_declaration", "event_field_declaration", "enum_member_declaration")
    return (child for child in (body.children if body else ()) if child.type in kinds)


def _declared(parsed: Parsed, field: Node) -> Iterator[Parameter]:
    variables = next((child for child in field.children if child.type == "variable_declaration"), None)
    kind = variables.child_by_field_name("type") if variables else None
    for holder in variables.children if variables else [field]:
        if holder.type.endswith(("_declarator", "_declaration")) and (name := holder.child_by_field_name("name")):
            yield Parameter(parsed.text(name), parsed.text(kind) if kind else "")


def _comments(parsed: Parsed, node: Node, *, inside: bool = True) -> str:
    """Those above a declaration, and perhaps in it. What opens a file is its licence."""
    previous = node.prev_sibling
    start = previous.end_byte if previous else node.start_byte
    first, last = (
        bisect_left(parsed.comments, (edge, 0)) for edge in (start, node.end_byte if inside else node.start_byte)
    )
    return "\n".join(parsed.between(*span) for span in parsed.comments[first:last])
