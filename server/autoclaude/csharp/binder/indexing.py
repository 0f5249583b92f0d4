"""Elements, ranges and indexers."""

from __future__ import annotations

from dataclasses import replace

from tree_sitter import Node

from autoclaude.csharp.binder import (
    arithmetic,
    calls,
    candidates,
    collection_bases,
    conversions,
    expressions,
    lookup,
    overloads,
    ranges,
    relations,
)
from autoclaude.csharp.binder.building import at, duplicate, gap, is_pure, read, sequence
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import children_of, part, unparenthesized
from autoclaude.csharp.binder.meanings import Accessor, Argument, Candidate, Group
from autoclaude.csharp.binder.pending import settled
from autoclaude.csharp.binder.registry import Property
from autoclaude.csharp.binder.shapes import base_of, primitive
from autoclaude.csharp.bound import Element, Expr, FromEnd, LibraryCall, Slice, Statement, Unknown
from autoclaude.csharp.types import INT, OBJECT, UNKNOWN, Type

_INDEX_TYPES = tuple(map(primitive, ("int", "uint", "long", "ulong")))


def access(cx: Context, node: Node) -> Expr | Accessor:
    if node.type == "element_binding_expression":
        return index(cx, at(node, read(cx.present)) if cx.present else gap("indexer"), node)
    receiver = part(node, "expression")
    return index(cx, expressions.value(cx, receiver), part(node, "subscript"), receiver.type == "base")


def index(cx: Context, source: Expr, listed: Node, through_base: bool = False) -> Expr | Accessor:
    written = [unparenthesized(each.children[-1]) for each in children_of(listed, "argument")]
    owner = (base_of(source.type) or OBJECT) if through_base else source.type
    if (items := collection_bases.items_of(cx.registry, source)) and not lookup.visible(cx, owner, "this"):
        source, through_base = at(source, items), False
    if len(written) == 1 and written[0].type == "range_expression" and not _takes(cx, source, ranges.RANGE):
        return _range(cx, source, written[0])
    if len(written) == 1 and _counts_back(written[0]) and not _takes(cx, source, ranges.INDEX):
        arguments = [Argument(_position(cx, source, written[0]))]
    else:
        arguments = overloads.arguments_in(cx, listed)
    if _is_side_of_sorted_list(source):
        return calls.call_member(cx, source, "ElementAt", [each.value for each in arguments])
    if len(arguments) == 1:
        given = arguments[0].value
        if given.type == ranges.RANGE and _is_sliced(cx, source):
            return ranges.slice_of(cx, source, given)
        if given.type == ranges.INDEX and not _takes(cx, source, ranges.INDEX):
            arguments = [Argument(ranges.offset_in(cx, source, given))]
    if source.type.kind == "array" or relations.is_span(cx, source.type):
        return Element(source, [_as_index(cx, each.value) for each in arguments], type=source.type.arguments[0])
    return indexer(cx, source, arguments, through_base)


def span_of_range(cx: Context, group: Group, listed: Node) -> Expr | None:
    """`items.AsSpan(1..^1)` is `items.AsSpan()[1..^1]`, and `items.AsSpan(^3)` is its last three."""
    if group.name not in ("AsSpan", "AsMemory") or not group.receiver or not _is_sliced(cx, group.receiver):
        return None
    written = [unparenthesized(each.children[-1]) for each in children_of(listed, "argument")]
    if len(written) != 1 or not (written[0].type == "range_expression" or cx.text(written[0]).startswith("^")):
        return None
    whole = at(listed, calls.call_group(cx, group, []))
    if written[0].type == "range_expression":
        return _range(cx, whole, written[0])
    return Slice(whole, _position(cx, whole, written[0]), None, type=whole.type)


def _is_side_of_sorted_list(source: Expr) -> bool:
    """Its `Keys` and `Values` are lists in .NET, and sequences in the catalogue."""
    owner = source.entry.owner.name if isinstance(source, LibraryCall) and source.type.name == "IEnumerable" else ""
    return owner == "SortedList"


def _takes(cx: Context, source: Expr, wanted: Type) -> bool:
    """Whether it has an indexer for just this type."""
    if source.type.name.endswith("Dictionary") and not source.type.symbol:
        return source.type.arguments[:1] == (wanted,)
    indexers = (each for _, each in lookup.visible(cx, source.type, "this") if isinstance(each, Property))
    return any(method.parameters[0].type == wanted for each in indexers if (method := each.getter or each.setter))


def _is_sliced(cx: Context, source: Expr) -> bool:
    is_listed = source.type.name in ("[]", "List", "string") and not source.type.symbol
    return is_listed or relations.is_span(cx, source.type)


def _counts_back(node: Node) -> bool:
    return node.type == "prefix_unary_expression" and node.children[0].type == "^"


def _position(cx: Context, source: Expr, node: Node) -> Expr:
    node = unparenthesized(node) if _counts_back(unparenthesized(node)) else node
    if _counts_back(node):
        return at(node, FromEnd(expressions.typed(cx, node.children[-1], INT), type=INT))
    given = expressions.operand(cx, node)
    return ranges.offset_in(cx, source, given) if given.type == ranges.INDEX else conversions.convert(cx, given, INT)


def _as_index(cx: Context, value: Expr) -> Expr:
    if value.type.is_integer:
        return settled(value)
    return conversions.convert(
        cx, value, next((each for each in _INDEX_TYPES if conversions.converts(cx, value, each)), INT)
    )


def _range(cx: Context, source: Expr, node: Node) -> Expr:
    first, last = node.children[0], node.children[-1]
    low, high = (None if each.type == ".." else _position(cx, source, each) for each in (first, last))
    if _is_sliced(cx, source):
        return Slice(source, low, high, type=source.type)
    bounds = [each.value if isinstance(each, FromEnd) else each for each in (low, high) if each]
    return Unknown(f"range of {source.type.name}", receiver=source, arguments=bounds, type=UNKNOWN)


def indexer(cx: Context, source: Expr, arguments: list[Argument], through_base: bool) -> Expr | Accessor:
    owner = (base_of(source.type) or OBJECT) if through_base else source.type
    if match := overloads.choose(cx, candidates.of_library(cx, owner, "this", "indexer"), arguments):
        return overloads.call(cx, match, source)
    found = [(holder, each) for holder, each in lookup.visible(cx, owner, "this") if isinstance(each, Property)]
    offered: dict[Candidate, tuple[Type, Property]] = {}
    for holder, declared in found:
        method = declared.getter or declared.setter
        if method and all(other.overrides is not declared for _, other in found):
            candidate = candidates.of_method(cx.registry, method, holder)
            candidate = candidate if declared.getter else replace(candidate, slots=candidate.slots[:-1])
            if all(other.slots != candidate.slots for other in offered):
                offered[candidate] = (holder, declared)
    if isinstance(back := arguments[0].value, FromEnd):
        if not offered or not is_pure(source):
            return Unknown(f"{owner.name}[^]", receiver=source, arguments=[back.value], type=UNKNOWN)
        length = lookup.read_member(cx, duplicate(source), "Length" if lookup.visible(cx, owner, "Length") else "Count")
        arguments = [Argument(arithmetic.binary(cx, length, "-", back.value))]
    if match := overloads.choose(
        cx, offered, [replace(each, name="") for each in arguments] if len(arguments) == 1 else arguments
    ):
        before: list[Statement] = []
        holder, declared = offered[match.original]
        values = overloads.values_for(cx, match, before)
        return Accessor(declared, holder, source, [sequence(before, values[0]), *values[1:]], through_base)
    return Unknown(f"{owner.name}[]", "index", "", source, overloads.loose(arguments), type=UNKNOWN)
