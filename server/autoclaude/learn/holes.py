"""Finds the holes of an example: the parts of the C# whose Rust turns up in the Rust that a person wrote."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from autoclaude.csharp.types import UNKNOWN
from autoclaude.learn import coercions
from autoclaude.learn.coercions import bare, peeled
from autoclaude.learn.filling import filling, hole_type
from autoclaude.learn.locating import locate
from autoclaude.learn.reading import format_position, normalised
from autoclaude.learn.terms import Term
from autoclaude.learn.type_holes import with_type_holes
from autoclaude.patterns.templates import takes_format
from autoclaude.rust import tree as rs
from autoclaude.rust.printer import show
from autoclaude.rust.walk import children, rebuild, walk

_NAMES = "xyzabcdefghijklmnopqrstuvw"
_COMMON_LITERALS = ("0", "1", "true", "false", '""')
_STRING_OR_SPACE = re.compile(r"""(@"(?:[^"]|"")*"|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|\s+(?=\.\w)|(\s+)""")


@dataclass
class Abstraction:
    """An expression and its Rust, with holes for what they share."""

    term: Term
    example: rs.Expr
    template: rs.Expr
    holes: dict[Term, str] = field(default_factory=dict)
    """Each part that became a hole, with a key that is the same for the same code."""
    types: dict[str, str] = field(default_factory=dict)
    fixed: list[Term] = field(default_factory=list)
    """The parts that the pattern spells out."""
    dropped: list[Term] = field(default_factory=list)
    """The variables that the Rust does without."""
    inner: list[tuple[Term, rs.Expr]] = field(default_factory=list)
    """Unknown code inside it, with its Rust. Each is an example of its own."""
    type_holes: dict[Node, str] = field(default_factory=dict)
    """The name of the hole for each type argument that became one."""

    @property
    def names(self) -> Mapping[str, str]:
        """By position, so that the same edit in two places gives one lesson."""
        keys = dict.fromkeys(key for _, key in sorted(self.holes.items(), key=lambda hole: hole[0].node.start_byte))
        return {key: _NAMES[at] if at < len(_NAMES) else f"x{at}" for at, key in enumerate(keys)}

    @property
    def fillings(self) -> dict[str, str]:
        values = {self.names[key]: on_one_line(term.text) for term, key in self.holes.items() if term != self.term}
        return values | {name: self.term.parsed.text(node) for node, name in self.type_holes.items()}

    @property
    def rust(self) -> rs.Expr:
        names = self.names
        return _replaced(
            self.template, {id(n): rs.Hole(names[n.name]) for n in walk(self.template) if isinstance(n, rs.Hole)}
        )

    @property
    def csharp(self) -> str:
        parsed, position, text = self.term.parsed, self.term.node.start_byte, self._owner()
        holes = {node.byte_range: f"${name}" for node, name in self.type_holes.items()}
        for term, key in self.holes.items():
            if term != self.term:
                holes[_extent(term, self.term)] = self._written(key, typed=not _is_in_a_string(term))
        for (start, end), written in sorted(holes.items()):
            text += parsed.between(position, start) + written
            position = end
        return on_one_line(text + parsed.between(position, self.term.node.end_byte))

    def _written(self, key: str, *, typed: bool = True) -> str:
        return f"${self.names[key]}" + (f":{self.types[key]}" if typed and self.types.get(key) else "")

    def _owner(self) -> str:
        """A member that is named alone could be any type's, so the pattern says whose it is."""
        if self.term in self.holes:
            return self._written(self.holes[self.term]) + "."
        seen = self.term.seen
        return f"{seen.owner}." if seen and seen.owner and _is_named_alone(self.term) and not seen.on_this else ""


def on_one_line(csharp: str) -> str:
    return _STRING_OR_SPACE.sub(lambda found: found[1] or (" " if found[2] else ""), csharp).strip()


def abstraction(term: Term, code: rs.Expr) -> Abstraction:
    result = Abstraction(term, code, code)
    seen = term.seen
    if seen and seen.on_this and seen.owner and _is_named_alone(term):
        result.holes[term] = "this"
        result.types["this"] = seen.owner.rpartition(".")[2]
        selves = (node for node in walk(code) if node == rs.Name("self"))
        result.template = _replaced(code, {id(node): rs.Hole("this") for node in selves})
    parts = term.children
    if seen and seen.is_composite:
        first = next((at for at, part in enumerate(parts) if part.seen and part.seen.text), len(parts))
        if first < len(parts) and _as_text(result, parts[first]):
            parts = parts[:first]
    _Search(result).place_all(parts, term)
    result.template, result.type_holes = with_type_holes([term, *result.fixed], result.template)
    return result


class _Search:
    def __init__(self, result: Abstraction) -> None:
        self.result = result

    def place_all(self, parts: list[Term], parent: Term) -> None:
        """Larger parts first, as the Rust of a small one may also occur inside theirs."""
        for part in sorted(parts, key=lambda each: -len(each.text)):
            self._place(part, parent)

    def _place(self, part: Term, parent: Term) -> None:
        result, key = self.result, _key(part)
        is_receiver = part is parent.receiver or parent.node.type == "await_expression"
        if key in result.types:
            result.holes[part] = key
        elif _as_text(result, part):
            pass
        elif not (part.is_open and part.observations) and (places := self._places(part)):
            self._fill(part, places, is_receiver=is_receiver)
        elif (found := self._located(part)) is not None and not (is_receiver and part.type == UNKNOWN):
            result.inner += [(part, found)] if not part.is_function else []
            self._fill(part, [found], is_receiver=is_receiver, whole=True)
        elif part.is_variable:
            result.dropped.append(part)
            result.holes[part], result.types[key] = key, hole_type(part, is_receiver=is_receiver)
        else:
            # A chain of unknown calls stays one pattern, since nothing says what its links are called on.
            result.inner += [(part, found)] if found is not None else []
            result.fixed.append(part)
            self.place_all(part.children, part)

    def _places(self, part: Term) -> list[rs.Expr]:
        for code in part.codes:
            wanted = bare(peeled(code)[0], short_paths=True)
            places = [
                each for each in values_in(self.result.template) if bare(peeled(each)[0], short_paths=True) == wanted
            ]
            if places := self._believable(part, places) if part.is_literal else places:
                return places
        return []

    def _believable(self, literal: Term, places: list[rs.Expr]) -> list[rs.Expr]:
        """A literal may be on both sides by chance, and may choose an overload or a format."""
        term, nodes = self.result.term, list(walk(self.result.template))
        if term.is_arithmetic:
            return []
        if not term.observations and term.is_of_the_library and literal.text[0] not in "\"'":
            return []
        arguments = [each for node in nodes if isinstance(node, rs.Call | rs.MethodCall) for each in node.arguments]
        arguments += [node.value for node in nodes if isinstance(node, rs.Assign | rs.FieldValue)]
        formats = [
            node.arguments[at]
            for node in nodes
            if isinstance(node, rs.Macro) and (at := format_position(node)) is not None
        ]
        places = [each for each in places if not any(each is other for other in (*formats, self.result.template))]
        if literal.text in _COMMON_LITERALS:
            places = [each for each in places if any(each is other for other in arguments)]
        alike = sum(other.text == literal.text for other in term.walk())
        return places if len(places) == alike or literal.text not in _COMMON_LITERALS else []

    def _located(self, part: Term) -> rs.Expr | None:
        template = self.result.template
        if part.is_function:
            closures = [each for each in values_in(template) if isinstance(each, rs.Closure)]
            is_sole = len(closures) == sum(each.is_function for each in self.result.term.walk()) == 1
            return closures[0] if is_sole and self.result.term.is_open else None
        if not part.is_open and part.kind != "blocked":
            return None
        if not part.observations and not part.children:
            return None
        found = locate(part, [each for each in values_in(template) if each is not template and not _has_hole(each)])
        is_all = found is not None and peeled(found)[0] is peeled(template)[0]
        return None if is_all else found

    def _fill(self, part: Term, places: list[rs.Expr], *, is_receiver: bool, whole: bool = False) -> None:
        result, key = self.result, _key(part)
        changes = {}
        for place in places:
            use = _use_of(result.template, place)
            layers = [each for each in peeled(place)[1] if not whole or coercions.label_of(each) in ("&", "&mut")]
            changes[id(place)], stays_optional = filling(part, rs.Hole(key), layers, use)
            required = hole_type(part, is_receiver=is_receiver)
            result.types[key] = required + "?" if required and stays_optional else required
        result.holes[part] = key
        result.template = _replaced(result.template, changes)
        if part.type.arguments and part.type.kind == "library" and not _depends_on_items(result):
            result.types[key] = result.types[key].partition("<")[0]


def _as_text(result: Abstraction, part: Term) -> bool:
    """Makes one hole of a macro's format and values, where they are all of the part's text."""
    wanted = [[bare(normalised(each), short_paths=True) for each in given] for given in part.formats]
    for macro in (node for node in walk(result.template) if isinstance(node, rs.Macro)):
        at = format_position(macro)
        if at is None or (macro.name == "format" and macro is not result.template) or not takes_format(macro.name, at):
            continue
        if [bare(each, short_paths=True) for each in macro.arguments[at:]] in wanted:
            key = _key(part)
            changed = replace(macro, arguments=(*macro.arguments[:at], rs.Hole(key)))
            result.template = _replaced(result.template, {id(macro): changed})
            result.holes[part], result.types[key] = key, "string" if part.seen and not part.seen.is_printed else ""
            return True
    return False


def _depends_on_items(result: Abstraction) -> bool:
    """Rust that names no number, type or comparison suits a collection of anything."""
    text = show(result.example)
    return bool(
        re.search(r"\b([iuf]\d+|String|copied|sum|product|min|max|sort\w*|join|dedup|fold|\w*cmp)\b|\d\.\d", text)
    )


def _use_of(code: rs.Node, place: rs.Node) -> str:
    for node in walk(code):
        if isinstance(node, rs.MethodCall | rs.Field | rs.Index) and node.receiver is place:
            return "receiver"
        if isinstance(node, rs.Assign) and node.target is place:
            return "receiver"
        if (
            isinstance(node, rs.Macro)
            and format_position(node) is not None
            and any(place is each for each in node.arguments)
        ):
            return "text"
    return "value"


def values_in(code: rs.Node) -> Iterator[rs.Expr]:
    """Each expression in it, together with the coercions around that."""
    if isinstance(code, rs.Expr):
        yield code
        code = peeled(code)[0]
    parts = children(code)
    if isinstance(code, rs.Macro):
        parts = [each.value if isinstance(each, rs.Assign) else each for each in parts]
    for child in parts[1:] if isinstance(code, rs.Call) and isinstance(code.function, rs.Name) else parts:
        yield from values_in(child)


def _replaced(code: rs.Expr, changes: Mapping[int, rs.Expr]) -> rs.Expr:
    return changes.get(id(code)) or rebuild(code, lambda child: _replaced(child, changes))


def _has_hole(code: rs.Node) -> bool:
    return any(isinstance(node, rs.Hole) for node in walk(code))


def _key(part: Term) -> str:
    return "".join(part.text.split()) if not part.is_literal else part.text


def _is_named_alone(term: Term) -> bool:
    node = term.node.children[0] if term.node.type == "invocation_expression" else term.node
    return node.type in ("identifier", "generic_name")


def _is_in_a_string(term: Term) -> bool:
    return term.node.parent is not None and term.node.parent.type == "interpolation"


def _extent(part: Term, whole: Term) -> tuple[int, int]:
    """The hole for a composite format takes its values with it."""
    if whole.seen and whole.seen.is_composite and part.seen and part.seen.text and part in whole.children:
        return part.node.start_byte, whole.children[-1].node.end_byte
    return part.node.byte_range
