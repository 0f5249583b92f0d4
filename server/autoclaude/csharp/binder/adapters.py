"""Reshapes the arguments of library calls into what the catalogue's entries take."""

from __future__ import annotations

from dataclasses import replace

from autoclaude.csharp.binder import calls, conversions, lambdas, lookup, overloads, relations
from autoclaude.csharp.binder.building import at, integer, read, sequence, spill
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.meanings import Argument, Group, Match
from autoclaude.csharp.binder.pending import settled
from autoclaude.csharp.binder.shapes import underlying
from autoclaude.csharp.bound import Conditional, Expr, FieldRef, Intrinsic, Local, Statement, Unknown
from autoclaude.csharp.types import CHAR, STRING, Type

_CHARS = Type("library", "Span", (CHAR,))
_COMPARISON = Type("library", "StringComparison")
_GATE = Type("library", "Gate")
_READS_TEXT = frozenset({"Parse", "TryParse", "ParseExact", "TryParseExact", "IsMatch"})
_COMPARES_TEXT = frozenset({"Equals", "CompareTo", "Contains", "IndexOf", "LastIndexOf", "StartsWith", "EndsWith"})


def for_library(cx: Context, group: Group, arguments: list[Argument]) -> list[Argument]:
    if group.name == "Concat" and group.owners == (STRING,) and not group.receiver:
        return [replace(each, value=as_string(cx, each.value)) for each in arguments]
    if group.receiver or not arguments or len(group.owners) != 1 or group.owners[0].kind != "library":
        return arguments
    if (group.owners[0].name, group.name) == ("HashCode", "Combine"):
        return [replace(each, value=_hashable(cx, each.value)) for each in arguments]
    first = arguments[0].value
    if group.owners[0].name == "Monitor":
        first = at(first, Intrinsic("gate", [settled(first)], type=_GATE))
    elif group.owners[0].name == "Convert" and first.type.is_enum and group.name != "ToString":
        first = conversions.convert(cx, first, underlying(first.type), explicit=True)
    return [replace(arguments[0], value=first), *arguments[1:]]


def _hashable(cx: Context, value: Expr) -> Expr:
    """A collection's hash code tells only which object it is, so any constant serves."""
    is_collection = value.type.kind in ("array", "library") and relations.element_of(cx, value.type) is not None
    return at(value, integer(0)) if is_collection and isinstance(value, FieldRef | Local) else value


def as_string(cx: Context, value: Expr) -> Expr:
    return at(value, calls.call_member(cx, value, "ToString", [])) if value.type == _CHARS else value


def with_strings(cx: Context, group: Group, arguments: list[Argument]) -> Expr | None:
    """What only reads a span of characters, and has no entry for one, does as it does with a string."""

    def as_strings() -> list[Argument]:
        return [replace(each, value=as_string(cx, each.value)) for each in arguments]

    if group.receiver and group.receiver.type == _CHARS and group.name in _COMPARES_TEXT:
        text = as_string(cx, group.receiver)
        if group.name == "CompareTo":
            return calls.call_group(cx, Group("Compare", (), owners=(STRING,)), [Argument(text), *as_strings()])
        return calls.call_group(cx, replace(group, receiver=text, owners=(STRING,)), as_strings())
    is_library = all(each.symbol is None for each in group.owners)
    if is_library and group.name in _READS_TEXT and any(each.value.type == _CHARS for each in arguments):
        return calls.call_group(cx, group, as_strings())
    return None


def by_comparison(cx: Context, group: Group, arguments: list[Argument]) -> Expr | None:
    """With the invariant culture, a `StringComparison` that is no constant only says whether case is ignored."""
    if not arguments or arguments[-1].value.type != _COMPARISON or overloads.constant_names(arguments[-1].value):
        return None
    if any(each.symbol for each in group.owners) or any(each.modifier for each in arguments):
        return None
    before: list[Statement] = []
    receiver = group.receiver and spill(group.receiver, before, "text")
    values = [spill(settled(each.value), before) for each in arguments[:-1]]

    def given(constant: str) -> Expr:
        others = [replace(each, value=value()) for each, value in zip(arguments, values, strict=False)]
        last = replace(arguments[-1], value=lookup.as_operand(cx, lookup.member(cx, _COMPARISON, constant)))
        return calls.call_group(cx, replace(group, receiver=receiver() if receiver else None), [*others, last])

    blind, exact = given("OrdinalIgnoreCase"), given("Ordinal")
    if isinstance(blind, Unknown) or isinstance(exact, Unknown):
        return None
    ignores_case = calls.call_member(cx, arguments[-1].value, "IgnoresCase", [])
    return sequence(before, Conditional(ignores_case, blind, exact, type=exact.type))


def with_float_keys(cx: Context, group: Group, match: Match, arguments: list[Argument]) -> Expr | None:
    """Rust cannot hash a float, so a query compares such keys as a comparer would."""
    entries, types = match.candidate.target, match.candidate.types
    if not isinstance(entries, tuple) or entries[0].owner.name != "IEnumerable":
        return None
    if not any(
        "Hash" in traits and name in types and types[name].is_float for name, traits in entries[0].bounds.items()
    ):
        return None
    equals = lambdas.synthesized(
        cx, "ab", lambda inner, given: calls.call_member(inner, read(given[0]), "Equals", [read(given[1])])
    )
    given = [*arguments, Argument(equals, name="comparer")]
    fits = any(overloads.applicable(cx, offered, given, group.types) for offered, _ in calls.offered_by(cx, group))
    return calls.call_group(cx, group, given) if fits else None
