"""Everything that makes text: interpolation, concatenation and composite formats."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from tree_sitter import Node

from autoclaude.csharp.binder import adapters, calls, creation, expressions, literals, lookup
from autoclaude.csharp.binder.building import at, gap, integer, is_pure, read, reuse, spill, string, temporary
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import child_of, children_of
from autoclaude.csharp.binder.meanings import Argument, Candidate, Slot
from autoclaude.csharp.binder.pending import settled
from autoclaude.csharp.binder.shapes import ancestry, array_of, is_number
from autoclaude.csharp.bound import Expr, Format, IfPresent, Intrinsic, LibraryCall, Literal, Placeholder, Statement
from autoclaude.csharp.constants import fold
from autoclaude.csharp.types import CHAR, INT, NULL, OBJECT, STRING, Type

Parts = list[str | Placeholder]
_COMPOSITE = re.compile(r"\{\{|\}\}|\{(\d+) *(?:, *(-?\d+) *)?(?::([^{}]*))?\}|[{}]|[^{}]+")
_NAMED_TYPE = "static Type.Named(string)"
_HOLE = "\ud800"
"""Stands for a hole while the text around it is decoded. No source can hold it."""


def _format(parts: Iterable[str | Placeholder]) -> Format:
    merged: Parts = []
    for each in parts:
        if isinstance(each, str) and merged and isinstance(merged[-1], str):
            merged[-1] += each
        elif each != "":
            merged.append(each)
    return Format(merged, type=STRING)


def _parts(value: Expr) -> Parts:
    match value:
        case Format():
            return value.parts
        case Literal(value=str(text)):
            return [text]
        case Literal(value=None):
            return []
        case LibraryCall() if full := full_name(value):
            return [at(value, Placeholder(full))]
        case Literal(value=int(code)) if value.type == CHAR and not literals.has_surrogate(chr(code)):
            return [chr(code)]
    return [at(value, Placeholder(value))]


def full_name(value: Expr) -> Expr | None:
    """Of a `Type` that is asked for on the spot, since a stored one has only its simple name."""
    named = value.holes["name"] if isinstance(value, LibraryCall) and value.entry.id == _NAMED_TYPE else None
    if isinstance(named, Intrinsic):
        return at(value, Intrinsic("full_type_name", named.arguments, type=STRING))
    return None


def concatenate(values: Iterable[Expr]) -> Format:
    return _format(each for value in values for each in _parts(settled(value)))


def text_of(value: Expr) -> Expr:
    return Format([at(value, Placeholder(value))], type=STRING)


def interpolation(cx: Context, node: Node) -> Expr:
    parsed, holes = cx.scope.parsed, children_of(node, "interpolation")
    opening = re.match(r'[$@]+("{3,}|")', cx.text(node))
    if opening is None:
        return gap("interpolated string", type=STRING)
    is_verbatim = "@" in opening[0]
    quotes = 1 if is_verbatim else len(opening[1])
    edges = [
        node.start_byte + opening.start(1) + quotes,
        *(edge for each in holes for edge in each.byte_range),
        node.end_byte - quotes,
    ]
    pieces = [parsed.between(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def decode(text: str) -> str:
        return text if quotes > 1 else text.replace('""', '"') if is_verbatim else literals.unescape(text)

    if quotes > 1:
        pieces = literals.dedent(_HOLE.join(pieces)).split(_HOLE)
    else:
        pieces = [decode(piece.replace("{{", "{").replace("}}", "}")) for piece in pieces]
    if any(map(literals.has_surrogate, pieces)):
        return gap("unpaired surrogate", type=STRING)
    parts: Parts = [pieces[0]]
    for each, piece in zip(holes, pieces[1:], strict=True):
        parts += [*_interpolated(cx, each, decode), piece]
    return _format(parts)


def _interpolated(cx: Context, node: Node, decode: Callable[[str], str]) -> Parts:
    value = expressions.value(cx, node.children[1])
    alignment, clause = child_of(node, "interpolation_alignment_clause"), child_of(node, "interpolation_format_clause")
    width = expressions.typed(cx, alignment.children[-1], INT) if alignment else None
    if width and isinstance(folded := fold(width), int):
        width = at(width, integer(folded))
    specifier = at(clause, string(decode(cx.text(clause)[1:]))) if clause else None
    return _formatted(cx, node, value, width, specifier)


def _formatted(cx: Context, place: Node | Expr, value: Expr, width: Expr | None, specifier: Expr | None) -> Parts:
    """A hole of a format, which asks an `IFormattable` for its text even without a specifier."""
    value = adapters.as_string(cx, value)
    if value.type.symbol and any(each.name == "IFormattable" for each in ancestry(value.type)):
        culture = lookup.as_operand(cx, lookup.member(cx, Type("library", "CultureInfo"), "InvariantCulture"))
        subject = temporary("value", value.type)
        given = [specifier or Literal(None, type=NULL), culture]
        if cx.is_value(value.type):
            value = at(value, calls.call_member(cx, value, "ToString", given))
        else:
            text = at(value, calls.call_member(cx, read(subject), "ToString", given))
            value = at(value, IfPresent(value, subject, text, type=STRING))
        specifier = None
    return (
        [at(place, Placeholder(full_name(value) or value, width, specifier))] if width or specifier else _parts(value)
    )


def hole(cx: Context, candidate: Candidate, slot: Slot, values: list[Expr], before: list[Statement]) -> Expr:
    """The `Format` for a catalogue entry's `text` or `format` parameter."""
    name = candidate.target[-1].name if isinstance(candidate.target, tuple) else ""
    if slot.hole == "format" and (len(values) > 1 or "Format" in name):
        return at(values[0], _composite(cx, values[0], values[1:], before))
    value = adapters.as_string(cx, values[0])
    if value.type == array_of(CHAR) and name.startswith(("Write", "Append", "Insert")):
        value = creation.construct(cx, STRING, [Argument(value)])
    return at(values[0], concatenate([value]))


def _at_run_time(cx: Context, template: Expr, additions: list[tuple[str, Expr]]) -> Expr:
    made = calls.call_member(cx, Type("library", "RuntimeFormat"), "Of", [template])
    for name, value in additions:
        made = calls.call_member(cx, made, name, [value])
    return text_of(calls.call_member(cx, made, "Filled", []))


def _addition(cx: Context, type_: Type) -> str:
    """The member of the catalogue's `RuntimeFormat` that takes an argument of this type."""
    declared = cx.library.declaration(type_.unwrapped)
    if (is_number(type_.unwrapped) and type_.unwrapped != CHAR) or (declared and "Format" in declared.traits):
        return "WithValue"
    return "WithObject" if type_ == OBJECT else "WithText"


def _composite(cx: Context, template: Expr, values: list[Expr], before: list[Statement]) -> Expr:
    text = fold(template)
    if len(values) == 1 and values[0].type.name == "[]" and values[0].type.arguments[0].kind in ("object", "string"):
        name = "WithObjects" if values[0].type.arguments[0] == OBJECT else "WithTexts"
        return _at_run_time(cx, template, [(name, values[0])])
    if not isinstance(text, str):
        return _at_run_time(cx, template, [(_addition(cx, value.type), value) for value in values])
    pieces = list(_COMPOSITE.finditer(text))
    order = [int(piece[1]) for piece in pieces if piece[1]]
    if any(piece[0] in "{}" and len(piece[0]) == 1 for piece in pieces) or any(index >= len(values) for index in order):
        return gap("invalid composite format", template, *values, type=STRING)
    in_order = order == list(range(len(values)))
    again = (
        []
        if in_order
        else [(reuse if all(map(is_pure, values)) else spill)(value, before, "value") for value in values]
    )
    parts: Parts = []
    for piece in pieces:
        if piece[1]:
            value = values[int(piece[1])] if in_order else again[int(piece[1])]()
            width, specifier = integer(int(piece[2])) if piece[2] else None, string(piece[3]) if piece[3] else None
            parts += _formatted(cx, value, value, width, specifier)
        else:
            parts.append(piece[0][0] if piece[0] in ("{{", "}}") else piece[0])
    return _format(parts)
