"""Which of two applicable overloads is the better."""

from __future__ import annotations

from collections.abc import Iterable

from autoclaude.csharp.binder import aggregates, conversions
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.meanings import Match
from autoclaude.csharp.binder.pending import Function
from autoclaude.csharp.binder.shapes import awaited, is_sequence, same, specificity
from autoclaude.csharp.bound import Expr
from autoclaude.csharp.symbols import Method
from autoclaude.csharp.types import INTEGERS, OBJECT, UNKNOWN, VOID, Type


def beats(cx: Context, first: Match, second: Match) -> bool:
    verdicts = {_compare_argument(cx, first, second, index) for index in range(len(first.arguments))}
    if None in verdicts or -1 in verdicts:
        return False
    return 1 in verdicts or _tie_breaks(cx, first) < _tie_breaks(cx, second)


def _tie_breaks(cx: Context, match: Match) -> tuple[int, ...]:
    """Less is better."""
    declared = match.original
    omitted = len(declared.slots) - len(set(match.places))
    last = declared.slots[-1].type if declared.slots else VOID
    written = (
        [each.type for each in declared.target.parameters]
        if isinstance(declared.target, Method)
        else [slot.type for slot in declared.slots]
    )
    return (
        bool(declared.variables),
        match.expanded,
        -len(declared.slots) if match.expanded else omitted,
        -sum(map(specificity, written)),
        declared.generality,
        match.expanded and not cx.library.is_view(last),
        sum(bool(slot.type.written) and slot.type.kind == "library" for slot in declared.slots),
        any(slot.type.written == "ReadOnlySpan" for slot in declared.slots),
    )


def _compare_argument(cx: Context, first: Match, second: Match, index: int) -> int | None:
    """1 if the first takes it better, -1 if the second does, and None if that cannot be known."""
    ours, theirs = first.slot(index), second.slot(index)
    if ours.constant or theirs.constant:
        return bool(ours.constant) - bool(theirs.constant)
    value = first.arguments[index].value
    # A hole for text stands for .NET's overloads of both `string` and `object`.
    printed = value.type if value.type.kind == "string" else OBJECT
    if ours.hole != theirs.hole and same(printed, (second if ours.hole else first).wanted[index]):
        return bool(theirs.hole) - bool(ours.hole)
    one, other = (printed if m.slot(index).hole else m.wanted[index] for m in (first, second))
    if value.type == UNKNOWN and not same(one, other):
        return None
    return compare(cx, value, one, other)


def compare(cx: Context, value: Expr, first: Type, second: Type) -> int:
    if same(first, second):
        return 0
    if isinstance(value, Function) and first.kind == second.kind == "delegate":
        return _compare_delegates(cx, value, first, second)
    exact = same(value.type, first) - same(value.type, second)
    if exact:
        return exact
    if isinstance(value, aggregates.CollectionLiteral):
        ours, theirs = cx.library.element(first), cx.library.element(second)
        if ours and theirs and not same(ours, theirs):
            return _sign(compare(cx, item, ours, theirs) for item in value.items)
    return _compare_targets(cx, first, second)


def _sign(verdicts: Iterable[int]) -> int:
    return sum(set(verdicts))


def _compare_delegates(cx: Context, value: Function, first: Type, second: Type) -> int:
    ours, theirs = first.arguments[-1], second.arguments[-1]
    if first.arguments[:-1] != second.arguments[:-1]:
        return 0
    if VOID in (ours, theirs):
        return (theirs == VOID) - (ours == VOID)
    result = value.result_for(first.arguments[:-1])
    if result == UNKNOWN:
        return 0
    if result and (exact := same(result, ours) - same(result, theirs)):
        return exact
    return _compare_targets(cx, ours, theirs)


def _compare_targets(cx: Context, first: Type, second: Type) -> int:
    if spans := cx.library.is_view(first) - cx.library.is_view(second):
        other = second if spans > 0 else first
        if is_sequence(other) or other == OBJECT:
            return spans
    forward, backward = conversions.between(cx, first, second), conversions.between(cx, second, first)
    if bool(forward) != bool(backward):
        return 1 if forward else -1
    ours, theirs = awaited(first), awaited(second)
    if ours and theirs:
        return _compare_targets(cx, ours, theirs)
    if first.unwrapped.is_integer and second.unwrapped.is_integer:
        return INTEGERS[first.unwrapped.name][1] - INTEGERS[second.unwrapped.name][1]
    return 0
