"""Assignments, plain and compound, to places and through accessors."""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node

from autoclaude.csharp.binder import (
    arithmetic,
    branching,
    calls,
    candidates,
    conversions,
    deconstruction,
    expressions,
    lookup,
    overloads,
    typenames,
)
from autoclaude.csharp.binder.building import Again, at, integer, is_null, nothing, reuse, sequence, spill, tests_null
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import part, unparenthesized
from autoclaude.csharp.binder.meanings import Accessor, Argument, Meaning
from autoclaude.csharp.binder.pending import TargetTyped, settled
from autoclaude.csharp.binder.shapes import UNTYPED, plain
from autoclaude.csharp.bound import (
    Assign,
    Block,
    Coalesce,
    Convert,
    Current,
    Discard,
    Element,
    Evaluate,
    Expr,
    FieldRef,
    If,
    LibraryCall,
    Local,
    Sequence,
    Statement,
    This,
    TupleItem,
    Unknown,
)
from autoclaude.csharp.types import UNKNOWN, Type

Target = Expr | Accessor
_PLACES = (Local, This, FieldRef, Element, TupleItem, LibraryCall, Discard)


def is_discard(cx: Context, node: Node) -> bool:
    return node.type in ("identifier", "discard") and cx.text(node) == "_" and "_" not in cx.names


def target(cx: Context, node: Node) -> Target:
    return place(cx, lookup.meaning(cx, unparenthesized(node)), node)


def place(cx: Context, found: Meaning, node: Node) -> Target:
    if isinstance(found, Accessor):
        stored = lookup.storage(cx, found, writing=True)
        return at(node, stored) if stored else found
    return at(node, settled(lookup.as_operand(cx, found)))


def out_target(cx: Context, node: Node) -> Expr:
    """The argument after `out`, which may declare its variable."""
    if is_discard(cx, node):
        return at(node, TargetTyped(lambda type_: Discard(type=type_), type=UNTYPED))
    if node.type != "declaration_expression":
        return expressions.value(cx, node)
    name, written = node.children[-1], part(node, "type")
    variable = None if cx.text(name) == "_" else cx.declare(name, UNKNOWN)

    def declared(type_: Type) -> Expr:
        if variable is None:
            return at(node, Discard(type=type_))
        variable.type = type_
        return at(node, Local(variable, declares=True, type=type_))

    return (
        at(node, TargetTyped(declared, type=UNTYPED))
        if typenames.is_implicit(cx.scope, written)
        else declared(cx.type(written))
    )


def assignment(cx: Context, node: Node, used: bool = True) -> Expr:
    left, symbol, right = part(node, "left"), part(node, "operator").type[:-1], part(node, "right")
    if left.type == "conditional_access_expression":
        return branching.if_present(cx, left, lambda inner, rest: _assign(inner, rest, symbol, right, used))
    if left.type in ("tuple_expression", "declaration_expression"):
        return deconstruction.assignment(cx, left, right, used)
    if not symbol and is_discard(cx, left):
        value = expressions.value(cx, right)
        return Assign(at(left, Discard(type=value.type)), value, type=value.type)
    return _assign(cx, left, symbol, right, used)


def _assign(cx: Context, left: Node, symbol: str, right: Node, used: bool) -> Expr:
    written = target(cx, left)
    value = expressions.initializer(cx, right, written.type)
    if not symbol:
        return store(cx, written, value, used)
    if isinstance(written, Accessor) and written.declared.event:
        handler = conversions.convert(cx, value, written.type)
        return lookup.accessor_call(written, "get" if symbol == "+" else "set", written.receiver, [handler])
    if isinstance(written, Expr) and lookup.visible(cx, written.type, f"{symbol}="):
        return calls.call_member(cx, written, f"{symbol}=", [value])
    if symbol == "??":
        return _fill(cx, written, value, used)
    return _update(cx, written, lambda old: arithmetic.binary(cx, old, symbol, value), used)


def store(cx: Context, written: Target, value: Expr, used: bool = False) -> Expr:
    value = conversions.convert(cx, value, written.type)
    if isinstance(written, Expr):
        return _direct(written, value)
    if not used:
        return lookup.accessor_call(written, "set", written.receiver, [*written.indexes, value])
    before: list[Statement] = []
    _, write = _held(written, before)
    result = spill(value, before)
    return sequence([*before, Evaluate(write(result()))], result())


def _direct(written: Expr, value: Expr, compound: bool = False, gives_old: bool = False) -> Expr:
    if isinstance(written, Sequence):
        return sequence(written.statements, _direct(written.result, value, compound, gives_old))
    if isinstance(written, _PLACES):
        return Assign(written, value, compound, gives_old, type=written.type)
    construct = written.construct if isinstance(written, Unknown) else "assignment to a reference"
    if compound:
        # There is no `Current` outside an `Assign`.
        return Unknown(construct, arguments=[written], type=written.type)
    return Unknown(construct, "operator", "=", None, [written, value], type=written.type)


def _held(accessor: Accessor, before: list[Statement]) -> tuple[Again, Callable[[Expr], Expr]]:
    """Reading and writing, with the receiver and the indexes evaluated once."""
    receiver = reuse(accessor.receiver, before, "target") if accessor.receiver else lambda: None
    indexes = [reuse(index, before, "index") for index in accessor.indexes]
    return (
        lambda: lookup.accessor_call(accessor, "get", receiver(), [index() for index in indexes]),
        lambda value: lookup.accessor_call(accessor, "set", receiver(), [*(index() for index in indexes), value]),
    )


def _update(cx: Context, written: Target, change: Callable[[Expr], Expr], used: bool, gives_old: bool = False) -> Expr:
    def changed(old: Expr) -> Expr:
        return conversions.convert(cx, change(old), written.type, explicit=True)

    if isinstance(written, Expr):
        return _direct(written, changed(at(written, Current(type=written.type))), True, gives_old)
    before: list[Statement] = []
    fetch, write = _held(written, before)
    if not used:
        return sequence(before, write(changed(fetch())))
    result = spill(fetch() if gives_old else changed(fetch()), before)
    return sequence([*before, Evaluate(write(changed(result()) if gives_old else result()))], result())


def _fill(cx: Context, written: Target, value: Expr, used: bool) -> Expr:
    """`??=`, which calls a setter only if the value is missing."""
    type_ = written.type
    is_plain = not is_null(value) and not value.type.annotated and conversions.converts(cx, value, plain(type_))
    if isinstance(written, Expr):
        kept = Coalesce(at(written, Current(type=type_)), conversions.convert(cx, value, type_), type=type_)
        result = _direct(written, kept, compound=True)
    else:
        before: list[Statement] = []
        fetch, write = _held(written, before)
        value = conversions.convert(cx, value, type_)
        if not used:
            return sequence([*before, If(tests_null(fetch()), Block([Evaluate(write(value))]))], nothing())
        filling: list[Statement] = []
        filled = spill(value, filling)
        result = sequence(
            before, Coalesce(fetch(), sequence([*filling, Evaluate(write(filled()))], filled()), type=type_)
        )
    return Convert(result, "unwrap", type=type_.unwrapped) if used and is_plain and type_.kind == "nullable" else result


def step(cx: Context, node: Node, used: bool) -> Expr:
    """`++` and `--`, before or after."""
    is_postfix = node.type == "postfix_unary_expression"
    operand, symbol = (
        (node.children[0], node.children[-1].type) if is_postfix else (node.children[-1], node.children[0].type)
    )

    def stepped(old: Expr) -> Expr:
        if match := overloads.choose(cx, candidates.operators_of(cx, old.type, symbol), [Argument(old)]):
            return overloads.call(cx, match, None)
        return arithmetic.binary(cx, old, symbol[0], integer(1))

    return _update(cx, target(cx, operand), stepped, used, is_postfix)
