"""Finds, in one linked pair, the Rust expressions that could stand for each C# call: those with the same operands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from autoclaude.learn.adoption.comparison import Compared
from autoclaude.learn.adoption.csharp_side import callee_name, code_of
from autoclaude.learn.adoption.mining.paths import Paths
from autoclaude.learn.adoption.profiles import key_of, number_of, string_of
from autoclaude.rust.index_tokens import tokens
from autoclaude.syntax.trees import descendants, rust_tree

HOLES = "abcdef"
_CALLS = ("invocation_expression", "object_creation_expression")
_CHAINED = (
    "member_access_expression",
    "invocation_expression",
    "element_access_expression",
    "conditional_access_expression",
)
_LINKS = ("call_expression", "field_expression", "generic_function", "try_expression", "await_expression")
_UNSAID = frozenset({"self", "this", "Self", ".", "::", "(", ")", "&", "mut"})
_Essence = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Site:
    """A call, a creation or a static member in the C#."""

    pair: Compared
    node: Node
    holes: tuple[Node, ...]
    name: str
    is_statement: bool

    def pattern(self, types: Sequence[str] = ()) -> str:
        """`types` are those of the holes, where they matter."""
        parsed, text, position = self.pair.source.parsed, "", self.node.start_byte
        for at, hole in enumerate(self.holes):
            text += f"{parsed.between(position, hole.start_byte)}${HOLES[at]}" + (
                f":{types[at]}" if types and types[at] else ""
            )
            position = hole.end_byte
        text += parsed.between(position, self.node.end_byte)
        return re.sub(r"(?<=\() | (?=[.)])", "", " ".join(text.split())) + ";" * self.is_statement

    @property
    def operands(self) -> list[str]:
        return [self.pair.source.parsed.text(hole) for hole in self.holes]


def sites(pair: Compared) -> Iterator[Site]:
    parsed = pair.source.parsed
    for parent in (node for root in code_of(pair.original.member) for node in descendants(root)):
        # The end of a chain answers to the end of a chain. Where one link of it ends in Rust cannot be told.
        for node in parent.named_children if parent.type not in _CHAINED else ():
            if node.type == "member_access_expression" and re.fullmatch(r"[A-Z]\w*\.[A-Z]\w*", parsed.text(node)):
                if parent.type != "assignment_expression" or node != parent.children[0]:
                    yield Site(pair, node, (), parsed.text(node).partition(".")[2], False)
            elif node.type in _CALLS and (holes := _holes(pair, node)) is not None and len(holes) <= len(HOLES):
                callee = node.child_by_field_name("function") or node.child_by_field_name("type")
                if callee and (name := callee_name(parsed, callee)) and name != "nameof":
                    yield Site(pair, node, holes, name, parent.type == "expression_statement")


def _holes(pair: Compared, call: Node) -> tuple[Node, ...] | None:
    """The receiver and the arguments. None for named, `ref` and `out` arguments, and for initialisers."""
    listed, callee = call.child_by_field_name("arguments"), call.child_by_field_name("function")
    if (
        listed is None
        or call.child_by_field_name("initializer")
        or any(each.child_count != 1 for each in listed.named_children)
    ):
        return None
    holes = [each.children[0] for each in listed.named_children]
    receiver = (
        callee.child_by_field_name("expression") if callee and callee.type == "member_access_expression" else None
    )
    if (
        receiver
        and receiver.type != "predefined_type"
        and not re.fullmatch(r"[A-Z][\w.]*", pair.source.parsed.text(receiver))
    ):
        holes.insert(0, receiver)
    return tuple(holes)


def essence(code: str) -> _Essence:
    """Equal for `this.mItems[Index]` and `&self.items[self.index()]`."""
    code = re.sub(r"(?<![\w.\"'])\d[\w]*(\.\d\w*)?", lambda number: number_of(number[0]).replace(".", "_"), code)
    found = (token for token in tokens(code) if token.kind != "comment" and token.text not in _UNSAID)
    return tuple(
        f'"{string_of(t.text)}' if t.kind in ("string", "char") else key_of(t.text) if t.kind == "word" else t.text
        for t in found
    )


class Chains:
    """The whole calls and chains of calls in a pair's Rust."""

    def __init__(self, pair: Compared, paths: Paths) -> None:
        self._pair, self._paths = pair, paths
        text = "\n".join(item.entry.text for item in pair.items if item.has_body)
        self._source = text.encode(errors="replace")
        # tree-sitter leaves a macro's arguments as tokens. Without its mark it is a call, and as long.
        masked = bytearray(self._source)
        for node in descendants(rust_tree(self._source)):
            if node.type == "macro_invocation" and node.children[-1].children[0].type == "(":
                masked[node.children[-2].start_byte] = ord(" ")
        self._root = rust_tree(bytes(masked))

    @cached_property
    def _chains(self) -> list[tuple[Node, dict[_Essence, list[Node]]]]:
        found = []
        for parent in descendants(self._root):
            for node in parent.named_children if parent.type not in _LINKS else ():
                is_constant = node.type == "scoped_identifier" and "expression" in parent.type
                if (
                    (node.type in _LINKS or is_constant)
                    and not node.has_error
                    and node.end_byte - node.start_byte < 300
                ):
                    operands: dict[_Essence, list[Node]] = {}
                    for operand in _operands(node):
                        operands.setdefault(essence(self._text(operand)), []).append(operand)
                    found.append((node, operands))
        return found

    def templates(self, site: Site) -> list[tuple[str, str]] | None:
        """Each with the code that it was made from. None if the operands are nowhere together, which shows nothing."""
        wanted = [essence(operand) for operand in site.operands]
        if len(set(wanted)) < len(wanted):
            return None
        holders = [(node, operands) for node, operands in self._chains if all(each in operands for each in wanted)]
        if not holders:
            return None
        if wanted:
            # What is around the innermost, such as `Ok(…)`, belongs to the code around the call.
            spans = [node.byte_range for node, _ in holders]
            holders = [each for each in holders if not any(_is_around(each[0], *span) for span in spans)]
        others = self._pair.original.body.words - {key_of(word) for word in re.findall(r"\w+", site.pattern())}
        found = []
        for node, operands in holders:
            holes = {operands[each][-1]: f"${HOLES[at]}" for at, each in enumerate(wanted)}
            if len(holes) == sum(len(set(map(self._bare, operands[each]))) for each in wanted):
                template = self._template(node, holes)
                if template and node not in holes and others.isdisjoint(called_in(template)):
                    found.append((template, self._text(node)))
        return found

    def _bare(self, node: Node) -> int:
        return node.start_byte + len(self._text(node)) - len(re.sub(r"^[&(\s]*(mut )?", "", self._text(node)))

    def _template(self, node: Node, holes: dict[Node, str]) -> str | None:
        """None unless all but the holes is the same wherever it is written."""
        if node in holes:
            return holes[node]
        text = self._text(node)
        if node.type in ("identifier", "scoped_identifier"):
            is_macro = self._source[node.end_byte : node.end_byte + 1] == b"!"
            is_called = (
                node.parent is not None and node.parent.type in _LINKS and node.parent.type != "field_expression"
            )
            if text.startswith(("Self", "<")) or (node.type == "identifier" and not is_called):
                return None
            return self._paths.qualified(self._pair.main.file, tuple(text.split("::")), value=True) or (
                text if is_macro or "::" in text else None
            )
        if node.type == "string_literal":
            return text if re.fullmatch(r'"(\{(:[^{}]*)?\}|\s)*"', text) else None
        if node.type == "type_arguments" or (not node.child_count and not node.type.endswith(("literal", "self"))):
            return text
        if node.type not in (*_LINKS, "arguments", "reference_expression", "parenthesized_expression"):
            return None
        parts, position = [], node.start_byte
        for child in node.children:
            part = self._template(child, holes)
            if part is None:
                return None
            parts += ["!" * (b"!" in self._source[position : child.start_byte]), part, " " * (part in (",", "mut"))]
            position = child.end_byte
        return "".join(parts).replace(", )", ")")

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")


def _is_around(node: Node, start: int, end: int) -> bool:
    return node.byte_range != (start, end) and node.start_byte <= start and end <= node.end_byte


def called_in(template: str) -> set[str]:
    return set(map(key_of, re.findall(r"(\w+)!?(?:::<.*?>)?\(", template)))


def _operands(chain: Node) -> Iterator[Node]:
    """Its receivers and arguments at any depth, the outer before the inner."""
    pending = [chain]
    while pending:
        node = pending.pop()
        if node.type in (*_LINKS, "arguments", "reference_expression", "parenthesized_expression"):
            callee = node.child_by_field_name("function")
            for child in node.named_children:
                if child.type not in ("field_identifier", "mutable_specifier", "type_arguments"):
                    pending.append(child)
                    if child != callee and child.type != "arguments":
                        yield child
