"""Chooses among overloads, and converts the arguments for the one chosen."""

from __future__ import annotations

import re
from collections.abc import Iterable

from tree_sitter import Node

from autoclaude.csharp.binder import (
    aggregates,
    assignments,
    betterness,
    conversions,
    expressions,
    formats,
    inference,
    lambdas,
    relations,
)
from autoclaude.csharp.binder.building import at, gap, is_pure, reuse, sequence, spill, string
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import child_of, children_of
from autoclaude.csharp.binder.meanings import Argument, Candidate, Match, Slot
from autoclaude.csharp.binder.pending import Pending, settled
from autoclaude.csharp.binder.registry import Source
from autoclaude.csharp.binder.shapes import is_vague, same
from autoclaude.csharp.bound import Binary, ByRef, Expr, Lambda, LibraryCall, Statement, Unknown, walk
from autoclaude.csharp.constants import fold
from autoclaude.csharp.symbols import Method
from autoclaude.csharp.types import BOOL, INT, STRING, UNKNOWN, VOID, Type


def arguments_in(cx: Context, node: Node | None) -> list[Argument]:
    found = []
    for argument in children_of(node, "argument"):
        name, written = argument.child_by_field_name("name"), argument.children[-1]
        modifier = passing.type if (passing := child_of(argument, "ref", "out")) else ""
        if written.type == "ref_expression":
            modifier, written = "ref", written.children[-1]
        value = assignments.out_target(cx, written) if modifier == "out" else expressions.operand(cx, written)
        found.append(Argument(value, cx.name(name) if name else "", modifier))
    return found


def loose(arguments: list[Argument]) -> list[Expr]:
    """The arguments of a call that stays unknown."""
    values = [settled(each.value) for each in arguments]
    return [
        at(value, ByRef(value, each.modifier == "out", type=value.type)) if each.modifier else value
        for each, value in zip(arguments, values, strict=True)
    ]


def applicable(
    cx: Context, offered: Iterable[Candidate], arguments: list[Argument], types: tuple[Type, ...] = ()
) -> list[Match]:
    found = []
    for candidate in offered:
        last = candidate.slots[-1] if candidate.slots else None
        gathers = last is not None and (last.modifier == "params" or last.hole == "format")
        match = None if gathers and last and last.hole else _try(cx, candidate, arguments, types, expanded=False)
        if match is None and gathers:
            match = _try(cx, candidate, arguments, types, expanded=True)
        if match:
            found.append(match)
    # `ref` also suits an `in` parameter, which is bound as a plain one, but only where no overload says `ref`.
    by_ref = [index for index, argument in enumerate(arguments) if argument.modifier]
    return [match for match in found if all(match.slot(index).modifier for index in by_ref)] or found


def best(cx: Context, matches: list[Match]) -> Match | None:
    """None if the call is ambiguous, which it is in valid C# only where an argument's type is not known."""
    return next(
        (each for each in matches if all(each is other or betterness.beats(cx, each, other) for other in matches)), None
    )


def choose(
    cx: Context, offered: Iterable[Candidate], arguments: list[Argument], types: tuple[Type, ...] = ()
) -> Match | None:
    return best(cx, applicable(cx, offered, arguments, types))


def _wanted(cx: Context, candidate: Candidate, place: int, expanded: bool) -> Type:
    slot = candidate.slots[place]
    if expanded and slot.modifier == "params":
        return cx.library.element(slot.type) or UNKNOWN
    return slot.type


def _places(slots: tuple[Slot, ...], arguments: list[Argument], expanded: bool) -> list[int] | None:
    places = []
    for index, argument in enumerate(arguments):
        place = min(index, len(slots) - 1) if expanded else index
        if argument.name and not (place < len(slots) and not slots[place].name):
            place = next((at_ for at_, slot in enumerate(slots) if slot.name == argument.name), len(slots))
        if place >= len(slots) or (place in places and not (expanded and place == len(slots) - 1)):
            return None
        places.append(place)
    missing = (slot for place, slot in enumerate(slots) if place not in places)
    return places if all(slot.default or (expanded and slot.modifier == "params") for slot in missing) else None


def _try(
    cx: Context, original: Candidate, arguments: list[Argument], types: tuple[Type, ...], expanded: bool
) -> Match | None:
    places = _places(original.slots, arguments, expanded)
    if places is None or (types and len(types) != len(original.variables)):
        return None
    candidate = original
    if original.variables:
        pairs = [
            (each.value, _wanted(cx, original, place, expanded)) for each, place in zip(arguments, places, strict=True)
        ]
        inferred = (
            dict(zip(original.variables, types, strict=True))
            if types
            else inference.infer(cx, original.variables, pairs)
        )
        if inferred is None:
            return None
        candidate = original.given(inferred)
        if not _meets_constraints(cx, candidate):
            return None
    match = Match(
        original, candidate, arguments, places, expanded, [_wanted(cx, candidate, place, expanded) for place in places]
    )
    suits = all(_suits(cx, each, match.slot(index), match.wanted[index]) for index, each in enumerate(arguments))
    return match if suits else None


def _meets_constraints(cx: Context, candidate: Candidate) -> bool:
    for parameter in candidate.target.type_parameters if isinstance(candidate.target, Method) else ():
        given = candidate.types[parameter.name]
        above = relations.supertypes(cx, given)
        if any(each.kind in ("unknown", "mapped") for each in above):
            continue
        if ("struct" if not cx.is_value(given) else "class") in parameter.keywords:
            return False
        if any(
            each.symbol and all(each.symbol is not other.symbol for other in above) for each in parameter.constraints
        ):
            return False
    return True


def _suits(cx: Context, argument: Argument, slot: Slot, wanted: Type) -> bool:
    value = argument.value
    if slot.constant == {"StringComparer.AnyIgnoreCase"}:
        return isinstance(value, lambdas.Comparer) and value.name.endswith("IgnoreCase")
    if slot.constant:
        return constant_names(value) == slot.constant
    if argument.modifier or slot.modifier in ("ref", "out"):
        is_free = isinstance(value, Pending) or is_vague(value.type)
        is_in = argument.modifier == "ref" and not slot.modifier
        return (argument.modifier == slot.modifier or is_in) and (is_free or same(value.type, wanted))
    if _is_option(cx, value) and wanted.kind not in ("unknown", "mapped", "object"):
        return False
    return (bool(slot.hole) and value.type != VOID) or conversions.converts(cx, value, wanted)


def _is_option(cx: Context, value: Expr) -> bool:
    """Whether it is one of the constants that select an overload, and so no number or text of unknown type."""
    names = constant_names(value) if isinstance(value, Unknown) else None
    return any(name.partition(".")[0] in cx.library.catalogue.constant_types for name in names or ())


def constant_names(value: Expr) -> frozenset[str] | None:
    """The argument as the catalogue spells a constant parameter."""
    match value:
        case lambdas.Comparer(name=name) if name:
            return frozenset({name})
        case Unknown(form="member", receiver=None):
            return frozenset({".".join(value.name.split(".")[-2:])})
        case Unknown(form="operator", name="|", arguments=[left, right]) | Binary(left, "|", right) if (
            not value.type.is_integer
        ):
            first, second = constant_names(left), constant_names(right)
            return first | second if first and second else None
        case LibraryCall(entry=entry) if entry.static and entry.kind == "property":
            return frozenset({f"{entry.owner.name}.{entry.name}"})
    folded = fold(value) if value.type in (INT, BOOL, STRING) else None
    if folded is None:
        return None
    return frozenset({f'"{folded}"' if isinstance(folded, str) else str(folded).lower()})


def values_for(cx: Context, match: Match, before: list[Statement]) -> list[Expr]:
    """One for each slot that is not a constant. Temporaries go to `before` where the order of evaluation needs them."""
    slots = match.candidate.slots
    given: dict[int, list[Expr]] = {}
    is_reordered = match.places != sorted(match.places) and not all(is_pure(each.value) for each in match.arguments)
    for index, (argument, place) in enumerate(zip(match.arguments, match.places, strict=True)):
        value = _converted(cx, argument, slots[place], match.wanted[index])
        if is_reordered and not isinstance(value, ByRef | Lambda) and not slots[place].constant:
            value = spill(value, before, argument.name or "value")()
        given.setdefault(place, []).append(value)
    values = []
    for place, slot in enumerate(slots):
        if slot.hole and slot.modifier == "params":
            texts: list[Expr] = [at(each, formats.concatenate([each])) for each in given.get(place, [])]
            values.append(aggregates.collect(cx, texts, slot.type))
        elif slot.hole:
            values.append(formats.hole(cx, match.candidate, slot, given[place], before))
        elif match.expanded and slot.modifier == "params":
            values.append(aggregates.collect(cx, given.get(place, []), slot.type))
        elif place not in given and slot.default:
            values.append(_of_caller(cx, slot.default, match) or _default(cx, slot.default, slot.type))
        elif not slot.constant:
            values.append(given[place][0])
    return values


def _converted(cx: Context, argument: Argument, slot: Slot, wanted: Type) -> Expr:
    value = argument.value
    if slot.constant:
        return value
    if slot.hole:
        return settled(value)
    if slot.modifier in ("ref", "out"):
        target = value.become(wanted) if isinstance(value, Pending) else value
        return at(value, ByRef(at(value, target), slot.modifier == "out", type=wanted))
    return conversions.convert(cx, value, wanted)


def _of_caller(cx: Context, source: Source, match: Match) -> Expr | None:
    """The source text of the argument that `CallerArgumentExpression` names."""
    marks = "".join(map(source.scope.parsed.text, children_of(source.node.parent, "attribute_list")))
    named = re.search(r'CallerArgumentExpression\s*\(\s*(?:nameof\s*\(\s*|")(\w+)', marks)
    for argument, place in zip(match.arguments, match.places, strict=True) if named else ():
        if named and match.candidate.slots[place].name == named[1] and argument.value.end:
            return string(cx.scope.parsed.between(argument.value.start, argument.value.end))
    return None


def _default(cx: Context, source: Source, wanted: Type) -> Expr:
    attributes = children_of(source.node.parent, "attribute_list")
    marks = "".join(map(source.scope.parsed.text, attributes))
    if "CallerMemberName" in marks and cx.method:
        method = cx.method
        while method.parent:
            method = method.parent
        return string(".ctor" if method.kind == "constructor" else method.name)
    if "Caller" in marks:
        return gap("caller information", type=wanted)
    there = Context(source.scope, source.scope.owner or cx.owner)
    value = conversions.convert(cx, expressions.operand(there, source.node), wanted)
    for node in walk(value):
        # It is written elsewhere, so it takes the place of the call.
        node.start = node.end = 0
    return value


def call(cx: Context, match: Match, receiver: Expr | None, through_base: bool = False) -> Expr:
    before: list[Statement] = []
    values = values_for(cx, match, before)
    if before and receiver:
        first: list[Statement] = []
        receiver = reuse(receiver, first, "receiver")()
        before[:0] = first
    return sequence(before, match.candidate.apply(receiver, values, through_base))
