"""The `ref` and `out` arguments of the workspace's own functions and of delegates."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.sameness import same_place
from autoclaude.csharp.facts.shapes import Shape, is_value_type
from autoclaude.csharp.symbols import Variable
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    assignments,
    build,
    coercion,
    defaults,
    expressions,
    locals_,
    ordering,
    place_operands,
    places,
)
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, made


def by_reference(cx: Scope, node: b.ByRef, target: Shape, after: list[rs.Node]) -> rs.Expr:
    """A place that Rust cannot lend is copied out, and `after` takes the statement that copies it back."""
    place = node.target
    if isinstance(place, b.Discard):
        return rs.Unary("&mut", defaults.required(cx, target))
    if isinstance(place, b.Local) and place.declares:
        locals_.declare_early(cx, place.variable)
    if target.category == "view" and isinstance(place, b.Local) and not place.declares:
        if place.type.written != "ReadOnlySpan":
            raise Unsupported("ref to a span that can be written")
        return build.ref(build.ref(expressions.lower(cx, place).code), mutable=True)
    if places.cell_of(cx, place) is None and node not in cx.facts.usage.unborrowable:
        value = expressions.lower(cx, place, mutable=True)
        if value.optional == target.optional and not value.integer and value.form == "place":
            return build.ref(value.code, mutable=True)
    note_late_store(cx, node)
    place_operands.pin_place(cx, place)
    start = (
        defaults.required(cx, target)
        if node.out
        else coercion.own(cx, expressions.lower(cx, place).but(movable=False), target)
    )
    name = cx.spill(start, ordering.hint_of(place), mutable=True)
    result = made(name, target)
    if target.optional and is_value_type(place.type):
        # A generic `default` is null in Rust.
        result = Value(build.method(name, "unwrap_or_default"), target)
    with cx.apart() as prelude:
        undeclared = b.Local(place.variable, type=place.type) if isinstance(place, b.Local) else place
        cx.flow.shapes.setdefault(undeclared, cx.shape(place))
        prelude.append(
            assignments.store(cx, undeclared, lambda integer: coercion.own(cx, result, cx.shape(place), integer))
        )
    after.extend(prelude)
    return rs.Unary("&mut", name)


def note_late_store(cx: Scope, node: b.ByRef) -> None:
    place = node.target
    if isinstance(place, b.FieldRef) and _may_see_its_field(cx, node, place):
        cx.report.note(
            f"{place.field.name} is stored after the call, so code that the callee runs may read its old value.",
            node.start,
        )


def note_lost_alias(cx: Scope, parameter: Variable, argument: b.Expr) -> None:
    """Rust cannot lend a place that changes in another way during the call, so the callee gets a copy."""
    if isinstance(argument, b.ByRef):
        others = (each for each in b.children(cx.outline.parents[argument]) if isinstance(each, b.ByRef))
        is_lost = any(each.start < argument.start and same_place(each.target, argument.target) for each in others)
    elif parameter.is_in and isinstance(argument, b.Local | b.FieldRef | b.Element):
        changes = ordering.changed_during if is_value_type(argument.type) else ordering.replaced_during
        is_lost = changes(cx, argument, cx.outline.parents[argument])
    else:
        return
    if is_lost:
        cx.report.note(
            f"{parameter.name} is a copy, and does not show what the call changes in its argument.", argument.start
        )


def _may_see_its_field(cx: Scope, argument: b.ByRef, place: b.FieldRef) -> bool:
    """The callee may read the field after storing to its parameter, and before the copy is stored back."""
    call, field = cx.outline.parents[argument], place.field
    if not (isinstance(call, b.Call) and isinstance(place.receiver, b.This | None) and places.is_cell(cx, field)):
        return False
    parameter = call.method.parameters[call.arguments.index(argument)]
    nodes = cx.outline.nodes.get(call.method, [])
    stores = (n for n in nodes if isinstance(n, b.Assign) and isinstance(n.target, b.Local))
    first = min((n.end for n in stores if cx.outline.variable(n.target) is parameter), default=None)
    pending, seen = [n for n in nodes if first is not None and n.start >= first], {call.method}
    for node in pending:
        if isinstance(node, b.FieldRef) and node.field is field:
            return True
        is_delegate = isinstance(node, b.Invoke) and node.target.type.kind == "delegate"
        handlers = cx.shape(node.target).group.lambdas if isinstance(node, b.Invoke) and is_delegate else []
        for peer in cx.hierarchy.peers(node.method) if isinstance(node, b.Call) else handlers:
            if peer not in seen:
                seen.add(peer)
                pending += cx.outline.nodes.get(peer, [])
    return False
