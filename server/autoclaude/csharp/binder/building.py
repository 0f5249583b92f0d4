"""Small makers of bound nodes."""

from __future__ import annotations

import copy
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from typing import TypeVar

from tree_sitter import Node

from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.shapes import DECIMAL
from autoclaude.csharp.bound import (
    Assign,
    Convert,
    Current,
    Declare,
    Default,
    Element,
    Evaluate,
    Expr,
    FieldRef,
    FromEnd,
    Is,
    Literal,
    Local,
    Not,
    Null,
    Sequence,
    Statement,
    This,
    TupleItem,
    Unknown,
)
from autoclaude.csharp.bound import Node as BoundNode
from autoclaude.csharp.symbols import Variable
from autoclaude.csharp.types import BOOL, INT, STRING, UNKNOWN, VOID, Type

N = TypeVar("N", bound=BoundNode)
Again = Callable[[], Expr]
"""Makes a new node for the same value each time, since nodes are never shared."""


def at(node: Node | BoundNode, made: N) -> N:
    """Gives a node its place in the source, unless it has one."""
    if not made.end:
        made.start, made.end = (node.start, node.end) if isinstance(node, BoundNode) else node.byte_range
    return made


def gap(construct: str, *inside: Expr, type: Type = UNKNOWN) -> Unknown:
    return Unknown(construct, arguments=list(inside), type=type)


def temporary(name: str, type_: Type) -> Variable:
    return Variable(name=name, type=type_, kind="temporary")


def read(variable: Variable) -> Local:
    return Local(variable, type=variable.type)


def integer(value: int) -> Literal:
    return Literal(value, type=INT)


def string(value: str) -> Literal:
    return Literal(value, type=STRING)


def is_null(expr: Expr) -> bool:
    return isinstance(expr, Literal) and expr.value is None


def tests_null(subject: Expr, wanted: bool = True) -> Is:
    return Is(subject, Null() if wanted else Not(Null()), type=BOOL)


def item_of(source: Expr, index: int) -> TupleItem:
    return TupleItem(source, index, type=source.type.arguments[index])


def is_pure(expr: Expr) -> bool:
    """Whether reading it is cheap and has no effect."""
    match expr:
        case Literal() | This() | Default() | Current():
            return True
        case Local():
            return not expr.declares
        case FieldRef():
            return expr.receiver is None or is_pure(expr.receiver)
        case TupleItem():
            return is_pure(expr.source)
        case Element():
            return all(map(is_pure, (expr.source, *expr.indexes)))
        case Convert():
            return is_pure(expr.operand)
        case FromEnd():
            return is_pure(expr.value)
    return False


def duplicate(expr: Expr) -> Expr:
    """A copy of a pure expression."""
    twin = copy.copy(expr)
    for name, value in vars(expr).items():
        if isinstance(value, Expr):
            setattr(twin, name, duplicate(value))
        elif isinstance(value, list):
            setattr(twin, name, [duplicate(each) for each in value])
    return twin


def spill(expr: Expr, before: list[Statement], name: str = "value") -> Again:
    """Evaluates it now, into a temporary."""
    if isinstance(expr, Literal | This):
        return lambda: duplicate(expr)
    variable = temporary(name, expr.type)
    before.append(at(expr, Declare(variable, expr)))
    return lambda: at(expr, read(variable))


def reuse(expr: Expr, before: list[Statement], name: str = "value") -> Again:
    """For reading it several times in a row. A place stays a place, so that a struct is not copied."""
    if is_pure(expr):
        return lambda: duplicate(expr)
    match expr:
        case Element():
            source = reuse(expr.source, before, name)
            indexes = [reuse(index, before, "index") for index in expr.indexes]
            return lambda: replace(expr, source=source(), indexes=[index() for index in indexes])
        case FromEnd():
            offset = spill(expr.value, before, "offset")
            return lambda: replace(expr, value=offset())
        case FieldRef(receiver=Expr() as receiver):
            holder = reuse(receiver, before, name)
            return lambda: replace(expr, receiver=holder())
    return spill(expr, before, name)


def sequence(before: list[Statement], result: Expr) -> Expr:
    return Sequence(before, result, type=result.type) if before else result


def as_statements(expr: Expr) -> list[Statement]:
    """For an expression whose value is unused."""
    if isinstance(expr, Sequence):
        return [*expr.statements, *([] if is_pure(expr.result) else as_statements(expr.result))]
    return [at(expr, Evaluate(expr))]


def nothing() -> Expr:
    """The result of a `Sequence` that has none."""
    return Default(type=VOID)


def assign(target: Expr, value: Expr) -> Statement:
    return at(value, Evaluate(Assign(target, value, type=target.type)))


def default_of(cx: Context, type_: Type) -> Expr:
    if type_.kind == "primitive":
        return Literal(False if type_ == BOOL else 0.0 if type_.is_float else 0, type=type_)
    if type_ == DECIMAL:
        return Literal(Decimal(0), type=type_)
    if type_.kind in ("parameter", "unknown", "mapped") or (type_.kind != "nullable" and cx.is_value(type_)):
        return Default(type=type_)
    return Literal(None, type=type_)
