"""Reads the C# side of a lesson into a tree with holes. `docs/lessons.md` describes the notation."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from tree_sitter import Node

from autoclaude.catalogue.model import TypeName
from autoclaude.catalogue.signatures import parse_type
from autoclaude.errors import AutoClaudeError
from autoclaude.patterns.forms import Form, argument_name, essence, form_of, key_of, type_argument_nodes
from autoclaude.syntax.decoding import decode
from autoclaude.syntax.parsing import Parsed, parse_snippet
from autoclaude.syntax.scanning import scan
from autoclaude.syntax.trees import descendants

MAX_LENGTH = 4000
MAX_DEPTH = 100

_HOLE = re.compile(rb"(\$+)([A-Za-z_\x80-\xff][\w\x80-\xff]*)")
_TYPE_NAME = re.compile(rb":[A-Za-z_\x80-\xff][\w\x80-\xff]*")
_TYPE_ARGUMENTS = re.compile(rb"<[\w\x80-\xff\s,<>()\[\]?]*>")
_TYPE_SUFFIXES = re.compile(rb"(?:\[,*\]|\?(?![.?\[]))*")
_LISTS = ("argument_list", "bracketed_argument_list", "initializer_expression", "collection_expression")
_FUNCTIONS = ("lambda_expression", "anonymous_method_expression", "query_expression")
_DECLARATIONS = ("declaration_expression", "declaration_pattern", "var_pattern")
_TYPE_PARENTS = ("type_argument_list", "generic_name", "qualified_name", "nullable_type", "array_type")


@dataclass(frozen=True)
class Hole:
    name: str
    many: bool = False
    type: TypeName | None = None
    is_type: bool = False
    """It stands for a type argument, and for no expression."""


@dataclass(frozen=True)
class Fixed:
    form: Form[Part]
    argument_names: tuple[str, ...] = ()
    """For a list of arguments: the name that each is written with, if any."""
    type_holes: tuple[tuple[int, str], ...] = ()
    """For a call or a `new`: the holes among its type arguments, with their positions."""


Part = Hole | Fixed


@dataclass(frozen=True)
class Pattern:
    root: Fixed
    key: str
    is_statement: bool
    holes: Mapping[str, Hole]
    specificity: tuple[int, ...]
    """The greater wins."""


def refusal(reason: str) -> AutoClaudeError:
    return AutoClaudeError(f"This pattern cannot work: {reason}")


@lru_cache(maxsize=8192)
def parse_pattern(text: str) -> Pattern:
    if len(text) > MAX_LENGTH:
        raise refusal(f"its C# is longer than {MAX_LENGTH:,} characters. Teach the part that needs a lesson.")
    source = decode(text).encode()
    masked, holes, is_statement = _mask(source)
    snippet = parse_snippet(masked.decode())
    if snippet.parsed.errors and is_statement:
        # A declaration needs its semicolon, and deserves the refusal that says what to do.
        snippet = min(snippet, parse_snippet(masked.decode() + "\n;"), key=lambda each: bool(each.parsed.errors))
    if snippet.parsed.errors or not masked.strip():
        raise refusal(
            "its C# does not parse. Write one expression with `$name` for each hole, "
            "and a space before the colon of `a ? $b : c`."
        )
    if snippet.kind != "expression" or snippet.end - snippet.start != len(masked):
        raise refusal(
            "its C# is neither an expression nor a single expression statement. "
            "Teach the expression inside the declaration or the statement."
        )
    # Strings may hold a `$` of their own, so texts are read from what the user wrote.
    wrapped = snippet.parsed.source
    parsed = snippet.parsed.respelled(wrapped[: snippet.start] + source + wrapped[snippet.end :])
    assignment = next(each for each in descendants(parsed.root) if each.type == "assignment_expression")
    top = essence(assignment.children[-1])
    reader = _Reader(parsed, {snippet.start + offset: hole for offset, hole in holes.items()})
    root = reader.read(top)
    if isinstance(root, Hole):
        raise refusal(f"`${root.name}` alone would match all code. Write the call or the operator around it.")
    return Pattern(root, key_of(parsed, top), is_statement, reader.holes, _specificity(root, is_statement))


def has_holes(text: str) -> bool:
    """A `$name` in a plain string is none."""
    source = decode(text).encode()
    masked, holes, _ = _mask(source)
    if not holes:
        return False
    snippet = parse_snippet(masked.decode())
    places = (snippet.parsed.root.descendant_for_byte_range(snippet.start + at, snippet.start + at + 1) for at in holes)
    return any(node is None or "string" not in node.type for node in places)


def _mask(source: bytes) -> tuple[bytes, dict[int, Hole], bool]:
    """C# of the same length, the holes by their offsets, and whether a semicolon ended it."""
    skeleton = bytes(scan(source, frozenset()).skeleton)
    masked = bytearray(source)
    holes = {}
    for found in _HOLE.finditer(source):
        start, end = found.span()
        masked[start : found.end(1)] = b"_" * len(found[1])
        # Inside an interpolated string, a colon starts a format.
        type_end = _type_end(skeleton, end) if skeleton[start:end] == found[0] else end
        masked[end:type_end] = b" " * (type_end - end)
        holes[start] = Hole(found[2].decode(), len(found[1]) > 1, _hole_type(source[end + 1 : type_end].decode()))
    last = len(skeleton.rstrip()) - 1
    is_statement = skeleton[last : last + 1] == b";"
    if is_statement:
        masked[last] = ord(" ")
    return bytes(masked), holes, is_statement


def _type_end(skeleton: bytes, offset: int) -> int:
    name = _TYPE_NAME.match(skeleton, offset)
    if name is None:
        return offset
    end = name.end()
    if arguments := _TYPE_ARGUMENTS.match(skeleton, end):
        depth = 0
        for index in range(*arguments.span()):
            depth += (skeleton[index] == ord("<")) - (skeleton[index] == ord(">"))
            if depth == 0:
                end = index + 1
                break
    suffixes = _TYPE_SUFFIXES.match(skeleton, end)
    return suffixes.end() if suffixes else end


def _hole_type(text: str) -> TypeName | None:
    try:
        return parse_type(text) if text else None
    except AutoClaudeError as error:
        raise refusal(f"`{text}` is no type: {error}.") from None


class _Reader:
    def __init__(self, parsed: Parsed, places: Mapping[int, Hole]) -> None:
        self._parsed = parsed
        self._places = places
        self.holes: dict[str, Hole] = {}

    def read(self, top: Node) -> Part:
        for node in descendants(top):
            if node.type in _DECLARATIONS:
                raise refusal(
                    f"`{self._parsed.text(node)}` declares a variable. Use a hole: `out $n` matches `out var n`."
                )
            if hole := self._hole_at(node):
                self._admit(hole, node, top)
        return self._part(top, 0)

    def _hole_at(self, node: Node) -> Hole | None:
        return self._places.get(node.start_byte) if node.type in ("identifier", "implicit_parameter") else None

    def _admit(self, hole: Hole, node: Node, top: Node) -> None:
        written = self._parsed.text(node)
        if written not in (f"${hole.name}", f"$$${hole.name}"):
            raise refusal(
                f"`{written}` is no hole. Write `${hole.name}` for one expression or `$$${hole.name}` for many."
            )
        around = list(_ancestors(node, top))
        if any(each.type in _FUNCTIONS for each in around):
            raise refusal(f"`{written}` is inside a lambda or a query. Use one hole for the whole lambda.")
        if hole == Hole(hole.name) and any(node in type_argument_nodes(each) for each in around):
            hole = replace(hole, is_type=True)
        elif around and (around[0].type in _TYPE_PARENTS or node in _names_and_types(around[0])):
            raise refusal(
                f"`{written}` stands for a name or a type. A hole is an expression, or a whole type argument "
                "of a call or a `new`. Write the name out."
            )
        if hole.many:
            holder = next((each for each in around if essence(each) != node), None)
            if holder is None or holder.type not in _LISTS:
                raise refusal(f"`{written}` is not in a list of arguments or items. Use `${hole.name}`.")
        known = self.holes.setdefault(hole.name, hole)
        is_same_kind = (known.many, known.is_type) == (hole.many, hole.is_type)
        if not is_same_kind or (known.type and hole.type and known.type != hole.type):
            raise refusal(f"`${hole.name}` is written in two different ways. Make them agree, or rename one.")
        if known.type is None:
            self.holes[hole.name] = hole

    def _part(self, node: Node, depth: int) -> Part:
        if depth > MAX_DEPTH:
            raise refusal(f"its C# is more than {MAX_DEPTH} levels deep. Teach the part that needs a lesson.")
        node = essence(node)
        if hole := self._hole_at(node):
            return self.holes[hole.name]
        form = form_of(self._parsed, node)
        parts = [self._part(child, depth + 1) for child in form.parts]
        names = tuple(argument_name(self._parsed, child) for child in form.parts) if form.kind == "arguments" else ()
        many = sum(isinstance(part, Hole) and part.many for part in parts)
        if many > 1:
            raise refusal("a list has two `$$$` holes, so it could be split in many ways. Keep one.")
        if many and any(names):
            raise refusal("a list has both a `$$$` hole and a named argument. Write the arguments by position.")
        types = tuple(
            (at, hole.name) for at, each in enumerate(type_argument_nodes(node)) if (hole := self._hole_at(each))
        )
        return Fixed(Form(form.kind, form.label, parts, form.type_arguments), names, types)


def _ancestors(node: Node, top: Node) -> Iterator[Node]:
    while node != top and node.parent is not None:
        node = node.parent
        yield node


def _names_and_types(parent: Node) -> list[Node]:
    found = [*parent.children_by_field_name("name"), *parent.children_by_field_name("type")]
    return found + parent.children[-1:] if parent.type in ("as_expression", "is_expression") else found


def _specificity(root: Fixed, is_statement: bool) -> tuple[int, ...]:
    fixed = 0
    holes: Counter[Hole] = Counter()
    pending: list[Part] = [root]
    while pending:
        part = pending.pop()
        if isinstance(part, Hole):
            holes[part] += 1
        else:
            fixed += 1 + bool(re.search(r"[<,][^$]", part.form.type_arguments))
            holes.update(Hole(name, is_type=True) for _, name in part.type_holes)
            pending += part.form.parts
    constraints = sum(count - 1 + (hole.type is not None) for hole, count in holes.items())
    many = sum(hole.many for hole in holes)
    return fixed, constraints, -many, len(holes), is_statement
