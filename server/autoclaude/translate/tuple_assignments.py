"""Assignments to a tuple of places, of which a swap is one."""

from functools import partial

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import targets
from autoclaude.csharp.facts.sameness import is_swap, same_place
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.rust import tree as rs
from autoclaude.translate import assignments, build, coercion, expressions, ordering, place_operands, places
from autoclaude.translate.build import call, method
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value


def assign(cx: Scope, node: b.Assign) -> rs.Expr:
    if is_swap(node):
        first, second = targets(node.target)
        if swapped := _swap_elements(cx, first, second) or _swap_places(cx, first, second):
            return swapped
    return _assign_each(cx, node)


def _swap_elements(cx: Scope, first: b.Expr, second: b.Expr) -> rs.Expr | None:
    if not (isinstance(first, b.Element | b.LibraryCall) and isinstance(second, b.Element | b.LibraryCall)):
        return None
    (source, *left), (other, *right) = b.children(first), b.children(second)
    listed = isinstance(first, b.Element) or first.entry.rust == "$this[$index]"
    if not (listed and same_place(source, other) and len(left) == 1 and isinstance(source, b.Expr)):
        return None

    def length() -> rs.Expr:
        return method(coercion.inside(cx, expressions.lower(cx, source)).code, "len")

    indexes = [part for part in (*left, *right) if isinstance(part, b.Expr)]
    operands = [ordering.Operand(source, lambda: places.collection(cx, source, mutable=True).code, "mut")]
    operands += [ordering.Operand(i, partial(places.position, cx, i, length), hint="index") for i in indexes]
    items, *positions = ordering.in_order(cx, operands)
    # `swap` borrows the items before their length could be read.
    positions = [
        cx.spill(code, "index") if isinstance(index, b.FromEnd) else code
        for index, code in zip(indexes, positions, strict=True)
    ]
    return method(items, "swap", *positions)


def _swap_places(cx: Scope, first: b.Expr, second: b.Expr) -> rs.Expr | None:
    both = (first, second)
    simple = all(isinstance(place, b.Local | b.FieldRef) and places.cell_of(cx, place) is None for place in both)
    if not simple or cx.is_copy(cx.shape(first)) or cx.shape(first).optional != cx.shape(second).optional:
        return None
    references = (build.ref(expressions.lower(cx, place, mutable=True).code, mutable=True) for place in both)
    return call("std::mem::swap", *references)


def _assign_each(cx: Scope, node: b.Assign) -> rs.Expr:
    assert isinstance(node.target, b.TupleOf)
    leaves, shape = targets(node.target), cx.shape(node.target)
    for leaf in leaves:
        for part in place_operands.operands_of(leaf):
            if ordering.changed_during(cx, part, node) and not place_operands.is_object(cx, part):
                place_operands.pin(cx, part)
    code = expressions.owned(cx, node.value, shape)
    is_flat = leaves == node.target.items
    if is_flat and all(_takes_as_is(cx, leaf, part) for leaf, part in zip(leaves, shape.arguments, strict=True)):
        return rs.Assign(rs.Tuple(tuple(expressions.lower(cx, leaf, mutable=True).code for leaf in leaves)), code)
    parts: list[tuple[b.Expr, Value]] = []

    def pattern(target: b.Expr, position: int) -> str:
        if isinstance(target, b.TupleOf):
            return f"({', '.join(pattern(item, at) for at, item in enumerate(target.items))})"
        if isinstance(target, b.Discard):
            return "_"
        name = cx.fresh(f"new_{ordering.hint_of(target)}")
        part = cx.shape(cx.outline.parents[target]).arguments[position]
        parts.append((target, Value(rs.Name(name), part, optional=part.optional)))
        return name

    cx.prelude.append(rs.Let(pattern(node.target, 0), code))
    for leaf, value in parts:
        cx.prelude.append(assignments.store(cx, leaf, partial(coercion.own, cx, value, cx.shape(leaf))))
    return build.UNIT


def _takes_as_is(cx: Scope, leaf: b.Expr, part: Shape) -> bool:
    if not isinstance(leaf, b.Local) or leaf.declares or places.cell_of(cx, leaf) is not None:
        return False
    return not assignments.integer_of(cx, leaf) and cx.shape(leaf).optional == part.optional
