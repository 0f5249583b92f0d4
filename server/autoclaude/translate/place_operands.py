"""Evaluates the indexes, keys and calls inside a place once, and in C#'s order."""

from collections.abc import Sequence

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.paths import gives_place
from autoclaude.translate import build, coercion, expressions, ordering
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value


def pin_target(cx: Scope, node: b.Assign, twice: bool = False) -> None:
    """C# works out the place once and first, and Rust does so last."""
    pin_if_replaced(cx, _holder_of(node.target), [node.value])
    for part in operands_of(node.target):
        acts = ordering.has_effects(cx, part) or not all(map(is_plain, b.walk(part)))
        overtaken = ordering.changed_during(cx, part, node.value) and not is_object(cx, part)
        if (acts and (node.compound or twice or ordering.interfere(cx, part, node.value))) or overtaken:
            pin(cx, part, mutable=part is _root(node.target))
        elif twice and isinstance(part, b.Local):
            cx.pinned[part] = expressions.lower(cx, part).but(movable=False)


def _holder_of(place: b.Expr) -> b.Expr | None:
    inner = next((child for child in b.children(place) if isinstance(child, b.Expr)), None)
    return None if operands_of(place) == [place] else inner


def pin_indexes(cx: Scope, node: b.Expr, mutable: bool) -> None:
    """Rust borrows a place late, and some templates name it twice. A call in an index must see neither."""
    if not isinstance(node, b.Element | b.Slice | b.LibraryCall) or (parts := operands_of(node)) == [node]:
        return
    calling = [part for part in parts if _calls_with_effect(cx, part)]
    is_measured = any(isinstance(child, b.FromEnd) for child in b.children(node))
    is_measured |= isinstance(node, b.Element) and node in cx.facts.throwing.failing
    if any(is_measured or part is not _root(node) for part in calling):
        _pin_effects(cx, parts, _root(node) if mutable else None)


def pin_before_outs(cx: Scope, node: b.LibraryCall) -> None:
    """An `out` argument is stored to after the call, but C# works out its place in turn."""
    places = (part for hole in node.holes.values() if isinstance(hole, b.ByRef) for part in operands_of(hole.target))
    if any(_calls_with_effect(cx, part) for part in places):
        _pin_effects(cx, _operands_of_call(node))


def _calls_with_effect(cx: Scope, part: b.Expr) -> bool:
    return not all(map(is_plain, b.walk(part))) and ordering.has_effects(cx, part)


def _root(place: b.Expr) -> b.Expr:
    """What the place is a part of."""
    holder = _holder_of(place)
    return place if holder is None else _root(holder)


def pin_if_replaced(cx: Scope, place: b.Expr | None, later: Sequence[b.Expr]) -> None:
    """C# has the string or the shared object in hand before the later operands put another in its place."""
    while place is not None and not isinstance(place, b.This) and place not in cx.pinned:
        is_kept = place.type.kind == "string" or cx.types.is_handle(cx.shape(place))
        if is_kept and operands_of(place) != [place] and ordering.is_replaced(cx, place, *later):
            pin(cx, place)
            return
        place = _holder_of(place)


def pin_place(cx: Scope, place: b.Expr) -> None:
    """So that it can be written out twice. A value that is no place is left alone."""
    _pin_effects(cx, [part for part in operands_of(place) if part is not place], _root(place))


def pin_call(cx: Scope, node: b.LibraryCall) -> None:
    """The same for a call whose result is about to be changed."""
    _pin_effects(cx, _operands_of_call(node), _root(node))


def _pin_effects(cx: Scope, parts: Sequence[b.Expr], changed: b.Expr | None = None) -> None:
    """In their order, with any that a later one changes."""
    loose = [part for part in parts if part not in cx.pinned and not isinstance(part, b.Lambda)]
    for at, part in enumerate(loose):
        is_overtaken = ordering.changed_during(cx, part, *loose[at + 1 :]) and not is_object(cx, part)
        if is_overtaken or ordering.has_effects(cx, part):
            pin(cx, part, mutable=part is changed)


def pin(cx: Scope, part: b.Expr, mutable: bool = False) -> None:
    """`mutable` says that something in it is about to be changed."""
    hint = "index" if part.type.is_integer else ordering.hint_of(part)
    value = _snapshot(cx, part, hint)
    if mutable and value.form == "value" and value.shape.category == "mutable" and is_object(cx, part):
        value = value.but(code=cx.spill(value.code, hint, mutable=True), form="place")
    cx.pinned[part] = expressions.settled(cx, value, hint)


def _snapshot(cx: Scope, part: b.Expr, hint: str) -> Value:
    value = expressions.lower(cx, part)
    if isinstance(part, b.Assign) and part.gives_old and value.form == "value":
        return value
    if not build.is_simple(value.code):
        return value
    return value.but(code=cx.spill(coercion.taken(cx, value.but(movable=False)), hint), unsized=False, lent=False)


def is_plain(node: b.Node) -> bool:
    return not isinstance(node, b.Call | b.New | b.Invoke)


def is_object(cx: Scope, part: b.Expr) -> bool:
    return not coercion.has_value_semantics(cx.shape(part)) and not cx.types.is_handle(cx.shape(part))


def operands_of(target: b.Expr) -> list[b.Expr]:
    """The parts of a place that are values rather than places themselves."""
    match target:
        case b.Local() | b.This() | b.Literal() | b.Discard() | b.FieldRef(None):
            return []
        case b.FieldRef(b.Expr() as source) | b.TupleItem(source) | b.Convert(source, "stand_in" | "unwrap" | "view"):
            return operands_of(source)
        case b.Element(source, indexes):
            return [*operands_of(source), *map(number_in, indexes)]
        case b.Slice(source, low, high) if target.type.kind == "library":
            return [*operands_of(source), *(number_in(limit) for limit in (low, high) if limit is not None)]
        case b.LibraryCall(holes, entry) if "this" in holes:
            if entry.kind in ("indexer", "property") or gives_place(entry):
                return _operands_of_call(target)
    return [target]


def _operands_of_call(node: b.LibraryCall) -> list[b.Expr]:
    found = []
    for name, hole in node.holes.items():
        if isinstance(hole, b.ByRef):
            found += operands_of(hole.target)
        else:
            found += operands_of(hole) if name == "this" else [number_in(hole)]
    return found


def number_in(index: b.Expr) -> b.Expr:
    return index.value if isinstance(index, b.FromEnd) else index
