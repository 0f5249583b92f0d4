"""Binds calls: of methods, extension methods, local functions and delegates."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal as OneOf

from tree_sitter import Node

from autoclaude.csharp.binder import (
    adapters,
    asserts,
    candidates,
    collection_bases,
    conversions,
    enums,
    fluent,
    indexing,
    intrinsics,
    lookup,
    matching,
    overloads,
    queries,
    relations,
)
from autoclaude.csharp.binder.building import at, string
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import part
from autoclaude.csharp.binder.meanings import Argument, Candidate, Dotted, Group, Match
from autoclaude.csharp.binder.pending import settled
from autoclaude.csharp.binder.registry import Extension
from autoclaude.csharp.binder.shapes import ancestry, is_sequence, same
from autoclaude.csharp.bound import Expr, Invoke, Unknown
from autoclaude.csharp.symbols import Method, TypeSymbol
from autoclaude.csharp.types import UNKNOWN, Type, sequence_of

_SEQUENCE_CLASSES = frozenset({"Enumerable", "MemoryExtensions"})


@dataclass(frozen=True)
class _Tier:
    """Candidates that compete. A later tier is tried only if none of an earlier one applies."""

    offered: list[Candidate]
    takes_receiver: bool = False
    """The receiver is the first argument."""


def invocation(cx: Context, node: Node) -> Expr:
    function, listed = part(node, "function"), part(node, "arguments")
    if cx.text(function) == "nameof" and listed.named_child_count == 1:
        return string(re.findall(r"\w+", re.sub(r"<.*>", "", cx.text(listed)))[-1])
    if function.type in ("is_expression", "is_pattern_expression"):
        return matching.is_positional(cx, function, listed)
    if special := fluent.assertion(cx, node) or asserts.randomizer(cx, node):
        return special
    callee = lookup.meaning(cx, function, called=True)
    if isinstance(callee, Group) and asserts.is_assertion(callee) and (special := asserts.call(cx, callee, node)):
        return special
    if isinstance(callee, Group) and (special := enums.call(cx, callee, listed)):
        return special
    if isinstance(callee, Group) and (special := indexing.span_of_range(cx, callee, listed)):
        return special
    arguments = overloads.arguments_in(cx, listed)
    if isinstance(callee, Group):
        return call_group(cx, callee, arguments)
    if isinstance(callee, Dotted):
        owner, _, name = lookup.short_name(callee.text).rpartition(".")
        special = intrinsics.static_call(cx, owner, name, arguments)
        construct = lookup.short_name(callee.text)
        return special or Unknown(
            construct, "call", callee.text, None, overloads.loose(arguments), callee.arguments, type=UNKNOWN
        )
    return invoke(cx, at(function, settled(lookup.as_operand(cx, callee))), arguments)


def invoke(cx: Context, target: Expr, arguments: list[Argument]) -> Expr:
    match = (
        overloads.choose(cx, [candidates.of_delegate(target.type)], arguments)
        if target.type.kind == "delegate"
        else None
    )
    if match is None:
        return Unknown(f"{target.type.name}.Invoke", "call", "Invoke", target, overloads.loose(arguments), type=UNKNOWN)
    return Invoke(target, overloads.values_for(cx, match, []), type=match.candidate.result)


def call_member(cx: Context, receiver: Expr | Type, name: str, values: list[Expr]) -> Expr:
    """A call that the source only implies."""
    callee = lookup.member(cx, receiver, name, called=True)
    arguments = [Argument(value) for value in values]
    if isinstance(callee, Group):
        return call_group(cx, callee, arguments)
    return invoke(cx, settled(lookup.as_operand(cx, callee)), arguments)


def call_group(cx: Context, group: Group, arguments: list[Argument]) -> Expr:
    group = _on_held_collection(cx, group, arguments) or group
    if special := intrinsics.before_lookup(cx, group, arguments):
        return special
    arguments = adapters.for_library(cx, group, arguments)
    for tier in _tiers(cx, group):
        given = [Argument(group.receiver), *arguments] if tier.takes_receiver and group.receiver else arguments
        if tier.takes_receiver:
            matches = list(_extension_matches(cx, tier, given, group.types))
        else:
            matches = overloads.applicable(cx, tier.offered, given, group.types)
        if match := overloads.best(cx, matches):
            return adapters.with_float_keys(cx, group, match, arguments) or _call(cx, group, match, tier)
        if matches:
            results = {each.candidate.result for each in matches}
            return unknown(group, "call", overloads.loose(arguments), results.pop() if len(results) == 1 else UNKNOWN)
    return _fallback(cx, group, arguments) or unknown(
        group, "call", overloads.loose(arguments), _sole_result(cx, group)
    )


def _on_held_collection(cx: Context, group: Group, arguments: list[Argument]) -> Group | None:
    items = group.receiver and collection_bases.items_of(cx.registry, group.receiver)
    if not (group.receiver and items and candidates.of_library(cx, items.type, group.name, "method")):
        return None
    own = (tier for owner in group.owners for tier in _workspace_tiers(cx, group, owner))
    if any(overloads.applicable(cx, tier, arguments, group.types) for tier in own):
        return None
    return Group(group.name, group.types, at(group.receiver, items), (items.type,))


def _extension_matches(cx: Context, tier: _Tier, given: list[Argument], types: tuple[Type, ...]) -> Iterator[Match]:
    receiver = given[0].value
    for candidate in tier.offered:
        first = Argument(receiver, modifier="ref" if candidate.slots[0].modifier == "ref" else "")
        for match in overloads.applicable(cx, [candidate], [first, *given[1:]], types):
            wanted = match.candidate.slots[0].type
            changes_value = not same(receiver.type, wanted) and wanted.kind in ("primitive", "nullable")
            if not changes_value and receiver.type != UNKNOWN and conversions.standard(cx, receiver.type, wanted):
                yield match


def _call(cx: Context, group: Group, match: Match, tier: _Tier) -> Expr:
    target, receiver = match.candidate.target, None if tier.takes_receiver else group.receiver
    if isinstance(target, Method) and (target.static or target.kind == "local"):
        receiver = None
        if group.owners and group.owners[0].kind == "parameter" and not tier.takes_receiver:
            match = replace(
                match, candidate=replace(match.candidate, types={**match.candidate.types, "Self": group.owners[0]})
            )
    elif isinstance(target, tuple) and receiver:
        receiver = conversions.convert(cx, receiver, match.candidate.types["Self"])
    return overloads.call(cx, match, receiver, group.through_base)


def _fallback(cx: Context, group: Group, arguments: list[Argument]) -> Expr | None:
    is_static_form = group.receiver is None and any(each.name in _SEQUENCE_CLASSES for each in group.owners)
    if is_static_form and arguments and not arguments[0].name:
        source = settled(arguments[0].value)
        if group.owners[0].name == "Enumerable" and (element := relations.element_of(cx, source.type)):
            # A collection's own method of that name, such as a list's `Reverse`, is not meant.
            is_grouping = source.type.name in ("IGrouping", "IOrderedEnumerable")
            source = source if is_grouping else conversions.convert(cx, source, sequence_of(element))
        return call_group(cx, Group(group.name, group.types, source, (source.type,)), arguments[1:])
    if group.receiver and group.name in ("Cast", "OfType") and len(group.types) == 1 and not arguments:
        return queries.narrow(cx, group.receiver, group.types[0], keeps_all=group.name == "Cast")
    adapted = adapters.with_strings(cx, group, arguments) or adapters.by_comparison(cx, group, arguments)
    return adapted or intrinsics.after_lookup(cx, group, arguments)


def _sole_result(cx: Context, group: Group) -> Type:
    """A workspace method's result is known even where its arguments are not."""
    offered = [each for tier in _tiers(cx, group) for each in tier.offered]
    results = {each.result if isinstance(each.target, Method) and not each.variables else UNKNOWN for each in offered}
    return results.pop() if len(results) == 1 else UNKNOWN


def unknown(group: Group, form: OneOf["member", "call"], values: list[Expr], result: Type = UNKNOWN) -> Unknown:
    if group.implicit or len(group.owners) != 1:
        return Unknown(
            group.name, form if form == "call" else "name", group.name, None, values, group.types, type=result
        )
    owner = group.owners[0]
    qualified = f"{owner.written or owner.name}.{group.name}"
    name = group.name if group.receiver else qualified
    return Unknown(lookup.short_name(qualified), form, name, group.receiver, values, group.types, type=result)


def offered_by(cx: Context, group: Group) -> list[tuple[list[Candidate], bool]]:
    return [(tier.offered, tier.takes_receiver) for tier in _tiers(cx, group) if tier.offered]


def exists(cx: Context, group: Group) -> bool:
    return bool(offered_by(cx, group)) or (group.name in intrinsics.UNIVERSAL and not group.implicit)


def _tiers(cx: Context, group: Group) -> Iterator[_Tier]:
    if group.local:
        yield _Tier([candidates.of_method(cx.registry, group.local)])
        return
    receiver = None if group.implicit else group.receiver
    if len(group.owners) == 1:
        yield from map(_Tier, _workspace_tiers(cx, group, group.owners[0]))
    else:
        yield _Tier([each for owner in group.owners for tier in _workspace_tiers(cx, group, owner) for each in tier])
    owners = [
        each
        for owner in group.owners
        for each in (
            relations.supertypes(cx, owner)
            if owner.kind == "parameter" or relations.is_exception(cx, owner)
            else [owner]
        )
    ]
    yield _Tier(
        [
            each
            for owner in owners
            for each in candidates.of_library(cx, owner, group.name, "method", static=receiver is None)
        ]
    )
    for tier in [] if group.implicit else extension_tiers(cx, group.name):
        methods = [(each.member, each.static_on) for each in tier if isinstance(each.member, Method)]
        usable = [
            method for method, extended in methods if (extended is None if receiver else extended in group.owners)
        ]
        yield _Tier(
            [candidates.of_method(cx.registry, method) for method in usable], takes_receiver=receiver is not None
        )
    if receiver and (element := relations.element_of(cx, receiver.type)):
        # In `squares.Concat(shapes)` the elements are taken as their base.
        bases = [each for each in ancestry(element)[1:] if each.symbol and not cx.is_value(element)]
        for each in bases if is_sequence(receiver.type) else (element, *bases):
            yield _Tier(candidates.of_library(cx, sequence_of(each), group.name, "method"))
    if receiver and receiver.type.name == "[]":
        yield _Tier(candidates.of_library(cx, Type("library", "Span", receiver.type.arguments), group.name, "method"))


def _workspace_tiers(cx: Context, group: Group, owner: Type) -> list[list[Candidate]]:
    """An override competes where its original is declared."""
    found = [(holder, each) for holder, each in lookup.visible(cx, owner, group.name) if isinstance(each, Method)]
    overridden = {method.overrides for _, method in found}
    tiers: dict[TypeSymbol | None, list[Candidate]] = {holder.symbol: [] for holder, _ in found}
    for holder, method in found:
        fits = method.static if group.receiver is None else group.implicit or not method.static
        if fits and method not in overridden:
            original = method
            while original.overrides:
                original = original.overrides
            tiers.setdefault(original.owner, []).append(candidates.of_method(cx.registry, method, holder))
    return list(tiers.values())


def extension_tiers(cx: Context, name: str) -> list[list[Extension]]:
    """The nearest namespaces first. Those not imported come last, since a project file can import them."""
    remaining = cx.registry.extensions.get(name)
    if not remaining:
        return []
    tiers = []
    for level in cx.scope.level.outwards():
        for namespaces in ([level.name], level.namespaces):
            tiers.append([each for each in remaining if each.namespace in namespaces])
            remaining = [each for each in remaining if each.namespace not in namespaces]
    return [tier for tier in (*tiers, remaining) if tier]
