"""Takes tuples, records and types with `Deconstruct` apart."""

from __future__ import annotations

from dataclasses import dataclass

from tree_sitter import Node

from autoclaude.csharp.binder import (
    aggregates,
    assignments,
    calls,
    conversions,
    expressions,
    lookup,
    relations,
    typenames,
)
from autoclaude.csharp.binder.building import (
    Again,
    as_statements,
    at,
    gap,
    is_pure,
    item_of,
    nothing,
    read,
    reuse,
    spill,
    temporary,
)
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import part
from autoclaude.csharp.binder.meanings import Accessor, Argument, Group
from autoclaude.csharp.binder.pending import TargetTyped, settled
from autoclaude.csharp.binder.shapes import UNTYPED, lineage_of, same, tuple_of
from autoclaude.csharp.bound import (
    Anything,
    Assign,
    Call,
    Declare,
    Destructure,
    Discard,
    Evaluate,
    Expr,
    Local,
    Pattern,
    Sequence,
    Statement,
    TupleOf,
    TuplePattern,
    Unknown,
)
from autoclaude.csharp.symbols import Variable
from autoclaude.csharp.types import UNKNOWN, VOID, Type


@dataclass(frozen=True)
class _New:
    """A variable to declare, or without a name a discard."""

    name: Node | None
    type: Type | None = None


_Shape = _New | Expr | Accessor | list["_Shape"]


def components(cx: Context, whole: Again, count: int, before: list[Statement]) -> list[Expr] | None:
    """What `Deconstruct` gives. If it has to be called, the call goes to `before`."""
    type_ = whole().type
    if type_.kind == "tuple":
        return [item_of(whole(), index) for index in range(count)] if len(type_.arguments) == count else None
    variables = [temporary("part", UNKNOWN) for _ in range(count)]

    def out(variable: Variable) -> Argument:
        def declared(given: Type) -> Expr:
            variable.type = given
            return Local(variable, declares=True, type=given)

        return Argument(TargetTyped(declared, type=UNTYPED), modifier="out")

    called = calls.call_group(cx, Group("Deconstruct", (), whole(), (type_,)), [out(each) for each in variables])
    if not isinstance(called, Unknown):
        if isinstance(called, Call):
            for variable, parameter in zip(variables, called.method.parameters[-count:], strict=False):
                variable.name = parameter.name
        before.append(Evaluate(called))
        return [read(each) for each in variables]
    for each in lineage_of(type_):
        primary = cx.registry.details[each.symbol].primary if each.symbol and each.symbol.record else None
        if primary and len(primary.parameters) == count:
            return [lookup.read_member(cx, whole(), parameter.name) for parameter in primary.parameters]
    return None


def _shape(cx: Context, node: Node) -> _Shape:
    match node.type:
        case "tuple_expression":
            return [_shape(cx, each.children[-1]) for each in node.named_children]
        case "declaration_expression":
            written = part(node, "type")
            return _designation(
                cx, node.children[-1], None if typenames.is_implicit(cx.scope, written) else cx.type(written)
            )
    return _New(None) if assignments.is_discard(cx, node) else assignments.target(cx, node)


def _designation(cx: Context, node: Node, type_: Type | None) -> _Shape:
    if node.type in ("parenthesized_variable_designation", "tuple_pattern"):
        return [_designation(cx, each, None) for each in node.named_children]
    return _New(None if cx.text(node) == "_" else node, type_)


def _leaves(shape: _Shape) -> list[_New | Expr | Accessor]:
    return [leaf for each in shape for leaf in _leaves(each)] if isinstance(shape, list) else [shape]


def _tuple_type(shape: _Shape, value: Expr) -> Type | None:
    """The type that the value must have, if it is made of tuples all the way down."""
    if not isinstance(shape, list):
        return shape.type or (value.type if relations.has_type(value) else UNKNOWN)
    if isinstance(value, aggregates.TupleLiteral):
        items = value.items
    else:
        items = [Expr(type=each) for each in value.type.arguments] if value.type.kind == "tuple" else []
    if len(items) != len(shape):
        return None
    types = [found for each, item in zip(shape, items, strict=True) if (found := _tuple_type(each, item))]
    return tuple_of(types, value.type.labels) if len(types) == len(shape) else None


def _pattern(cx: Context, shape: _Shape, type_: Type, later: list[Statement]) -> Pattern:
    """What is not a new variable goes through a temporary, and is assigned `later`."""
    if isinstance(shape, list):
        return TuplePattern(
            [_pattern(cx, each, item, later) for each, item in zip(shape, type_.arguments, strict=True)]
        )
    if isinstance(shape, _New):
        return at(shape.name, Anything(cx.declare(shape.name, type_))) if shape.name else Anything()
    variable = temporary("value", type_)
    later += as_statements(assignments.store(cx, shape, read(variable)))
    return Anything(variable)


def _targets(cx: Context, shape: _Shape, type_: Type) -> Expr:
    if isinstance(shape, list):
        return TupleOf(
            [_targets(cx, each, item) for each, item in zip(shape, type_.arguments, strict=True)], type=type_
        )
    if isinstance(shape, _New):
        return (
            at(shape.name, Local(cx.declare(shape.name, type_), True, type=type_))
            if shape.name
            else Discard(type=type_)
        )
    return shape if isinstance(shape, Expr) else gap("assignment", type=type_)


def _take_apart(cx: Context, shape: _Shape, value: Expr) -> list[Statement]:
    if isinstance(shape, _New):
        value = conversions.convert(cx, value, shape.type) if shape.type else settled(value)
        if shape.name is None:
            return [] if isinstance(value, Call) or is_pure(value) else as_statements(value)
        return [Declare(cx.declare(shape.name, value.type), value)]
    if not isinstance(shape, list):
        return as_statements(assignments.store(cx, shape, value))
    leaves, done = _leaves(shape), list[Statement]()
    only_declares = all(isinstance(leaf, _New) for leaf in leaves)
    if type_ := _tuple_type(shape, value):
        value = conversions.convert(cx, value, type_)
        if only_declares or any(isinstance(leaf, Accessor | Unknown) for leaf in leaves):
            pattern = _pattern(cx, shape, type_, done)
            return [Destructure(value, pattern), *done]
        return [Evaluate(Assign(_targets(cx, shape, type_), value, type=type_))]
    whole = (reuse if only_declares else spill)(settled(value), done, "whole")
    parts = components(cx, whole, len(shape), done) or [gap("deconstruction", whole()) for _ in shape]
    return [
        *done,
        *(statement for each, item in zip(shape, parts, strict=True) for statement in _take_apart(cx, each, item)),
    ]


def assignment(cx: Context, left: Node, right: Node, used: bool) -> Expr:
    shape = _shape(cx, left)
    done = _take_apart(cx, shape, expressions.operand(cx, right))
    if used and len(done) == 1 and isinstance(done[0], Evaluate):
        return done[0].value
    return Sequence(done, gap("value of a deconstruction") if used else nothing(), type=UNKNOWN if used else VOID)


def declaration(cx: Context, names: Node, right: Node) -> list[Statement]:
    return _take_apart(cx, _designation(cx, names, None), expressions.operand(cx, right))


def loop_pattern(cx: Context, left: Node, element: Type, first: list[Statement]) -> Pattern:
    """For `foreach`. What a pattern cannot do goes `first` in the body."""
    shape = _designation(cx, left, None) if left.type == "tuple_pattern" else _shape(cx, left)
    type_ = _tuple_type(shape, Expr(type=element))
    if type_ and same(type_, element):
        return _pattern(cx, shape, element, first)
    item = temporary("item", element)
    first += _take_apart(cx, shape, read(item))
    return Anything(item)
