"""The way into lowering an expression."""

import logging
from collections.abc import Callable
from dataclasses import replace

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.blame import FAULTS
from autoclaude.csharp.facts.paths import gives_place
from autoclaude.csharp.facts.shapes import Shape, is_value_type
from autoclaude.csharp.types import UNKNOWN
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    aggregates,
    assignments,
    branching,
    build,
    calls,
    coercion,
    conversions,
    creation,
    errors,
    formats,
    intrinsics,
    lambdas,
    lessons,
    library,
    literals,
    operators,
    ordering,
    place_operands,
    places,
    statements,
    switches,
)
from autoclaude.translate.contract import is_knock_on
from autoclaude.translate.ported import limits
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value

_log = logging.getLogger(__name__)


def lower(cx: Scope, node: b.Expr, mutable: bool = False) -> Value:
    """`mutable` asks for a place that can be changed."""
    if node in cx.pinned:
        return coercion.as_place(cx.pinned[node])
    place_operands.pin_indexes(cx, node, mutable)
    value = _lower(cx, node, mutable)
    limits.check_std(cx, node, value)
    if value.shape.doubly_optional and value.optional and not mutable and isinstance(node, b.Call | b.FieldRef):
        value = Value(
            build.method(coercion.taken(cx, value), "flatten"), cx.places.optional(value.shape), optional=True
        )
    if (
        value.optional
        and is_value_type(node.type)
        and not isinstance(node, b.Local | b.Convert | b.Literal)
        and not mutable
    ):
        # A generic `T?` is the default of a value type, and no null.
        value = Value(build.method(coercion.taken(cx, value), "unwrap_or_default"), value.shape)
    if value.optional and node in cx.facts.throwing.failing and (error := errors.of_null(cx, node)):
        option = coercion.openable(cx, _before_arguments(cx, node, value), mutable)
        found = build.method(option.code, "ok_or_else", error)
        value = coercion.contents(option, errors.propagate(cx, found, node))
    value = value if mutable else coercion.as_place(value)
    if value.loose is None and value.number in ("i32", "f64") and _is_out_of_collection(cx, node):
        value = value.but(loose=(cx.literal_types,))
    if value.code.source is None and not build.is_deref(value.code):
        value = value.but(code=replace(value.code, source=rs.Source(node.start, node.end)))
    cx.lowered[node] = [value.code]
    if cx.observer:
        cx.observer(node, value)
    return value


def _before_arguments(cx: Scope, receiver: b.Expr, value: Value) -> Value:
    """C# finds that a receiver is null only once it has evaluated the arguments."""
    call = cx.outline.parents[receiver]
    others = (each for each in b.children(call) if isinstance(each, b.Expr) and each is not receiver)
    given = [place_operands.number_in(each) for each in others]
    plain = [each for each in given if each.type.kind in ("primitive", "string") and not isinstance(each, b.ByRef)]
    if not isinstance(call, b.Call | b.Invoke | b.LibraryCall) or not any(ordering.has_effects(cx, x) for x in plain):
        return value
    if value.form == "value":
        value = value.but(code=cx.spill(value.code, ordering.hint_of(receiver)))
    for each in plain:
        if each not in cx.pinned:
            cx.pinned[each] = settled(cx, copied(cx, each), ordering.hint_of(each))
    return value


def _is_out_of_collection(cx: Scope, node: b.Expr) -> bool:
    """Its type may rest on nothing but the literals that a collection or a tuple started with."""
    if isinstance(node, b.Local):
        return (
            isinstance(cx.outline.declarations.get(node.variable), b.Pattern | b.Local)
            or cx.outline.owners[node.variable].kind == "lambda"
        )
    generic = (
        isinstance(node, b.LibraryCall)
        and (node.entry.result.name in node.types or node.entry.result.name == "?")
        and node.entry.result.name != "Self"
    )
    return generic or isinstance(node, b.Element | b.TupleItem)


def _lower(cx: Scope, node: b.Expr, mutable: bool) -> Value:
    match node:
        case b.Literal() | b.Default():
            return literals.literal(cx, node)
        case b.Local() | b.This() | b.FieldRef() | b.Element() | b.Slice() | b.TupleItem():
            return places.place(cx, node, mutable)
        case b.Current():
            return cx.current[-1]
        case b.ByRef(target):
            return lower(cx, target, mutable)
        case b.Call():
            return errors.unwinding(cx, node, lambda: calls.call(cx, node, mutable))
        case b.Invoke():
            return errors.unwinding(cx, node, lambda: lambdas.invoke(cx, node))
        case b.LibraryCall() | b.Convert() if node in cx.facts.closures.deferred:
            return lambdas.deferred_query(cx, node)
        case b.LibraryCall() if mutable and gives_place(node.entry):
            # `catching` would give a copy, and the change would be lost.
            return library.call(cx, node, mutable)
        case b.LibraryCall():
            return errors.unwinding(cx, node, lambda: library.call(cx, node, mutable))
        case b.New() | b.With() | b.NewException():
            return errors.unwinding(cx, node, lambda: creation.create(cx, node))
        case b.TupleOf() | b.Collection() | b.NewArray():
            return aggregates.aggregate(cx, node)
        case b.Unary() | b.Binary():
            return operators.operate(cx, node)
        case b.Convert():
            return conversions.convert(cx, node, mutable)
        case b.Assign():
            return assignments.assigned_value(cx, node)
        case b.Conditional() | b.Coalesce() | b.IfPresent() | b.Is():
            return branching.branch(cx, node)
        case b.SwitchValue():
            return switches.switch_value(cx, node)
        case b.Format():
            return formats.string(cx, node)
        case b.Lambda():
            return lambdas.delegate(cx, node)
        case b.Intrinsic():
            return intrinsics.intrinsic(cx, node)
        case b.Taught():
            return lessons.taught(cx, node)
        case b.Throw():
            return Value(errors.throw(cx, node), cx.shape(node))
        case b.Await():
            return calls.awaited(cx, node)
        case b.Sequence(steps, result):
            cx.prelude.extend(statements.lower_all(cx, steps))
            return lower(cx, result, mutable)
        case b.Unknown():
            raise Unsupported(_cause(node))
    raise Unsupported(type(node).__name__)


def _cause(node: b.Unknown) -> str:
    """In `Sensor.Read() + 1`, the addition is unknown only because the call is."""
    inner = (each for each in b.children(node) if isinstance(each, b.Unknown) and each.type == UNKNOWN)
    return next(map(_cause, inner), node.construct) if is_knock_on(node.construct) else node.construct


def or_gap(cx: Scope, node: b.Node, make: Callable[[], rs.Expr]) -> rs.Expr:
    start, frames = len(cx.prelude), len(cx.current)
    try:
        return make()
    except Unsupported as unsupported:
        construct = unsupported.construct
    except FAULTS:
        # A fault of the translator costs this one place, and the user sees it there.
        _log.debug("cannot lower %s", type(node).__name__, exc_info=True)
        construct = "internal error"
    del cx.prelude[start:], cx.current[frames:]
    gap = replace(cx.report.gap(construct, node.start, node.end), source=rs.Source(node.start, node.end))
    cx.lowered[node] = [gap]
    if cx.observer:
        cx.observer(node, None)
    return gap


def owned(cx: Scope, node: b.Expr, target: Shape | None = None, integer: str = "") -> rs.Expr:
    """The expression as the place that it goes to holds it."""

    def make() -> rs.Expr:
        since, shape = len(cx.guards), target or cx.target(node)
        if isinstance(node, b.Throw):
            return errors.throw(cx, node)
        if isinstance(node, b.Conditional | b.SwitchValue) and shape.category != "view" and node not in cx.pinned:
            return branching.owned_choice(cx, node, shape, integer)
        value = operators.index(cx, node) if integer == "usize" else lower(cx, node)
        code = coercion.own(cx, value, shape, integer)
        return _inferring(cx, node, code) if (kept := ordering.released(cx, node, code, since)) is code else kept

    return or_gap(cx, node, make)


def stated(cx: Scope, node: b.Expr, target: Shape | None = None) -> rs.Expr:
    """As `owned`, for a place whose type Rust infers from the value, and so would not unsize it to."""
    shape = target or cx.target(node)
    if shape.outer_null or shape.is_literal:
        return owned(cx, node, shape)
    return owned(cx, node, Shape(shape.type, shape.arguments, shape.null, shape.flow, shape.null, shape.number))


def _inferring(cx: Scope, node: b.Expr, code: rs.Expr) -> rs.Expr:
    """Leaves out what `collect` makes, where the place says so."""
    parent = cx.outline.parents.get(node)
    known = isinstance(parent, b.Return) and cx.exit.style == "" and cx.outline.homes[node].kind != "lambda"
    if known and isinstance(code, rs.MethodCall) and code.name.startswith("collect::"):
        return replace(code, name="collect")
    return code


def lent(cx: Scope, node: b.Expr, target: Shape | None = None, mutable: bool = False, exact: bool = False) -> rs.Expr:
    shape = target or cx.target(node)
    changes = mutable and (exact or not cx.types.is_handle(shape))
    return or_gap(cx, node, lambda: coercion.lend(cx, lower(cx, node, changes), shape, changes, exact))


def copied(cx: Scope, node: b.Expr) -> Value:
    """A value that borrows nothing."""
    shape = cx.shape(node)
    return Value(owned(cx, node, shape), shape, optional=shape.optional)


def operand(cx: Scope, node: b.Expr) -> Value:
    """A value that is about to be read, and is not null."""
    since = len(cx.guards)
    value = coercion.present(cx, lower(cx, node))
    if len(cx.guards) > since and value.form != "iterator":
        kept = ordering.released(cx, node, code := coercion.taken(cx, value), since)
        return (
            value
            if kept is code
            else coercion.as_place(value.but(code=kept, form="place", unsized=False, movable=True))
        )
    return value


def settled(cx: Scope, value: Value, hint: str) -> Value:
    """A value that can be named several times."""
    if build.is_simple(value.code) and value.form != "iterator":
        return value.but(movable=False, form="place") if not value.lent else value
    if value.form == "iterator":
        return Value(cx.spill(coercion.own(cx, value), hint), value.shape, "place")
    if value.lent:
        return value.but(code=cx.spill(value.code, hint))
    code = coercion.definite(value.but(code=coercion.taken(cx, value)))
    kept = value.but(code=cx.spill(code, hint), form="place", unsized=False, movable=False, loose=None, ordering=None)
    return coercion.as_place(kept)
