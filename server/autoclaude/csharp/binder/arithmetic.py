"""Unary and binary operators: built in, lifted, declared and catalogued."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from tree_sitter import Node

from autoclaude.csharp.binder import (
    aggregates,
    assignments,
    branching,
    calls,
    candidates,
    conversions,
    expressions,
    formats,
    overloads,
    ranges,
    relations,
)
from autoclaude.csharp.binder.building import gap, is_null, read, reuse, sequence, temporary, tests_null
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import part
from autoclaude.csharp.binder.meanings import Argument, Candidate
from autoclaude.csharp.binder.pending import settled
from autoclaude.csharp.binder.shapes import DECIMAL, FLOAT, UNTYPED, primitive, underlying
from autoclaude.csharp.bound import Binary, Conditional, Expr, Is, Literal, OfType, Statement, Unary, Unknown
from autoclaude.csharp.symbols import Method
from autoclaude.csharp.types import BOOL, CHAR, DOUBLE, INT, INTEGERS, LONG, OBJECT, STRING, UNKNOWN, Type, nullable

_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})
_BITWISE = frozenset({"&", "|", "^"})
_SHIFTS = frozenset({"<<", ">>", ">>>"})
_INTEGRAL = tuple(map(primitive, ("int", "uint", "long", "ulong")))
_NATIVE = tuple(map(primitive, ("nint", "nuint")))


def binary_expression(cx: Context, node: Node) -> Expr:
    symbol = part(node, "operator").type
    left = expressions.operand(cx, part(node, "left"))
    right = expressions.operand(cx, part(node, "right"))
    return branching.coalesce(cx, left, right) if symbol == "??" else binary(cx, left, symbol, right)


def binary(cx: Context, left: Expr, symbol: str, right: Expr) -> Expr:
    if symbol in ("&&", "||"):
        return Binary(conversions.convert(cx, left, BOOL), symbol, conversions.convert(cx, right, BOOL), type=BOOL)
    left, right = _give_type(cx, left, right), _give_type(cx, right, left)
    if symbol in ("==", "!=") and (is_null(left) or is_null(right)):
        return tests_null(settled(right if is_null(left) else left), symbol == "==")
    kinds = {left.type.unwrapped.kind, right.type.unwrapped.kind}
    found = None
    if UNKNOWN not in (left.type, right.type) and kinds & {"declared", "library", "parameter"}:
        found = _declared(cx, symbol, [left, right])
    if found is None and symbol == "+" and STRING in (left.type, right.type):
        return formats.concatenate([left, right])
    if found is None and UNKNOWN not in (left.type, right.type):
        found = _built_in(cx, left, symbol, right)
    return found or _extended(cx, symbol, [left, right]) or _unknown(symbol, [left, right])


def _give_type(cx: Context, value: Expr, other: Expr) -> Expr:
    if value.type == UNTYPED and relations.has_type(other) and not isinstance(value, aggregates.TupleLiteral):
        return conversions.convert(cx, value, other.type)
    return value if isinstance(value, aggregates.TupleLiteral) else settled(value)


def _unknown(symbol: str, values: list[Expr]) -> Expr:
    owner = next((each.type.unwrapped for each in values if each.type.kind != "primitive"), values[0].type)
    result = BOOL if symbol in _COMPARISONS or symbol == "!" else UNKNOWN
    return Unknown(
        f"{owner.name}.operator {symbol}", "operator", symbol, None, [settled(each) for each in values], type=result
    )


def _declared(cx: Context, symbol: str, values: list[Expr]) -> Expr | None:
    owners = dict.fromkeys(each.type.unwrapped for each in values)
    offered = list(
        {
            (c.target if isinstance(c.target, Method) else id(c.target)): c
            for o in owners
            for c in candidates.operators_of(cx, o, symbol)
        }.values()
    )
    if not offered:
        return None
    if match := overloads.choose(cx, offered, [Argument(each) for each in values]):
        return overloads.call(cx, match, None)
    if all(each.type.kind != "nullable" for each in values):
        return None
    inner = [Expr(type=each.type.unwrapped) if each.type.kind == "nullable" else each for each in values]
    match = overloads.choose(cx, offered, [Argument(each) for each in inner])
    if match is None or (symbol in ("==", "!=") and not isinstance(match.candidate.target, Method)):
        return None
    return _lifted(cx, symbol, values, match.candidate)


def _extended(cx: Context, symbol: str, values: list[Expr]) -> Expr | None:
    """An extension block's operator applies only where no other does."""
    for tier in [] if any(each.type == UNKNOWN for each in values) else calls.extension_tiers(cx, symbol):
        offered = [candidates.of_method(cx.registry, each.member) for each in tier if isinstance(each.member, Method)]
        if match := overloads.choose(cx, offered, [Argument(each) for each in values]):
            return overloads.call(cx, match, None)
    return None


def _lifted(cx: Context, symbol: str, values: list[Expr], candidate: Candidate) -> Expr:
    """The operator is called if no operand is null."""
    before: list[Statement] = []
    held = [reuse(value, before) for value in values]
    tests: list[Expr] = []
    given = []
    for again, slot in zip(held, candidate.slots, strict=True):
        value = again()
        if value.type.kind == "nullable":
            variable = temporary(slot.name, value.type.unwrapped)
            tests.append(Is(value, OfType(variable), type=BOOL))
            value = read(variable)
        given.append(conversions.convert(cx, value, slot.type))
    present = tests[0] if len(tests) == 1 else Binary(tests[0], "&&", tests[1], type=BOOL)
    called = candidate.apply(None, given)
    absent: Expr
    if symbol not in _COMPARISONS:
        called, absent = (
            conversions.convert(cx, called, cx.optional(called.type)),
            Literal(None, type=cx.optional(called.type)),
        )
    elif symbol in ("==", "!=") and len(tests) == 2:
        absent = Binary(tests_null(held[0]()), symbol, tests_null(held[1]()), type=BOOL)
    else:
        absent = Literal(symbol == "!=", type=BOOL)
    return sequence(before, Conditional(present, called, absent, type=called.type))


def _built_in(cx: Context, left: Expr, symbol: str, right: Expr) -> Expr | None:
    is_lifted = any(each.type.kind in ("nullable", "null") for each in (left, right))

    def lift(type_: Type) -> Type:
        return nullable(type_) if is_lifted else type_

    def operate(operands: Type, count: Type | None = None) -> Expr:
        first = conversions.convert(cx, left, operands, explicit=True)
        second = conversions.convert(cx, right, count or operands, explicit=True)
        made = Binary(first, symbol, second, cx.checked, type=BOOL if symbol in _COMPARISONS else operands)
        return conversions.folded_if_wrapping(cx, made)

    def suits(type_: Type) -> bool:
        return conversions.converts(cx, left, type_) and conversions.converts(cx, right, type_)

    ours, theirs = left.type.unwrapped, right.type.unwrapped
    if ours.is_enum or theirs.is_enum:
        enum = ours if ours.is_enum else theirs
        if symbol in _COMPARISONS | _BITWISE and suits(lift(enum)):
            return operate(lift(enum))
        if symbol in ("+", "-"):
            result = underlying(enum) if ours == theirs else enum
            return conversions.convert(cx, operate(lift(_promoted(underlying(enum)))), lift(result), explicit=True)
    if symbol in _SHIFTS:
        shifted = next(
            (lift(each) for each in _operand_types(symbol, [ours]) if conversions.converts(cx, left, lift(each))), None
        )
        return operate(shifted, lift(INT)) if shifted and conversions.converts(cx, right, lift(INT)) else None
    if ours == theirs == CHAR and symbol in _COMPARISONS:
        return operate(lift(CHAR))
    logical = [BOOL] if symbol in _BITWISE or symbol in ("==", "!=") else []
    if chosen := next(
        (lift(each) for each in (*_operand_types(symbol, [ours, theirs]), *logical) if suits(lift(each))), None
    ):
        return operate(chosen)
    if symbol in ("+", "-") and "delegate" in (ours.kind, theirs.kind):
        return operate(ours if ours.kind == "delegate" else theirs)
    common = _equatable(cx, left, right) if symbol in ("==", "!=") else None
    return operate(common) if common else None


def _promoted(type_: Type) -> Type:
    return INT if type_ == CHAR or INTEGERS[type_.name][0] < 32 else type_


def _operand_types(symbol: str, given: list[Type]) -> tuple[Type, ...]:
    """In order of preference."""
    integral = (*_INTEGRAL[:2], *_NATIVE, *_INTEGRAL[2:]) if set(given) & set(_NATIVE) else _INTEGRAL
    return integral if symbol in _BITWISE | _SHIFTS or symbol == "~" else (*integral, FLOAT, DOUBLE)


def _equatable(cx: Context, left: Expr, right: Expr) -> Type | None:
    """The type as which two values are compared."""
    types = [each.type for each in (left, right) if relations.has_type(each)]
    if any(each.kind in ("unknown", "mapped") for each in types):
        return None
    types += [
        nullable(each)
        for each in types
        if cx.is_value(each) and each.kind != "nullable" and any(t.kind == "nullable" for t in types)
    ]
    for type_ in types:
        if conversions.converts(cx, left, type_) and conversions.converts(cx, right, type_):
            return type_
    return OBJECT if len(types) == 2 and not any(map(cx.is_value, types)) else None


def prefix_expression(cx: Context, node: Node) -> Expr:
    symbol, written = node.children[0].type, node.children[-1]
    if symbol in ("++", "--"):
        return assignments.step(cx, node, used=True)
    value = expressions.value(cx, written)
    if symbol == "^":
        return ranges.position(cx, value, from_end=True)
    if symbol in ("&", "*"):
        return gap("pointer", value)
    return unary(cx, symbol, value)


def unary(cx: Context, symbol: Any, value: Expr) -> Expr:
    if symbol == "-" and isinstance(value, Literal) and (negated := _negated(value)):
        return negated
    if symbol == "+" and value.type == DECIMAL:
        return value
    type_ = value.type.unwrapped
    if type_.kind in ("declared", "library", "parameter") and (found := _declared(cx, symbol, [value])):
        return found
    if symbol == "!":
        options: Iterable[Type] = [BOOL]
    elif symbol == "~" and type_.is_enum:
        options = [type_]
    else:
        options = [
            each for each in _operand_types(symbol, [type_]) if symbol != "-" or not each.name.startswith(("u", "nu"))
        ]
    for option in options if type_ != UNKNOWN or symbol == "!" else ():
        wanted = nullable(option) if value.type.kind == "nullable" else option
        if conversions.converts(cx, value, wanted):
            operand = conversions.convert(cx, value, wanted)
            return (
                operand
                if symbol == "+"
                else conversions.folded_if_wrapping(cx, Unary(symbol, operand, cx.checked, type=wanted))
            )
    return _extended(cx, symbol, [value]) or _unknown(symbol, [value])


def _negated(literal: Literal) -> Literal | None:
    value, type_ = literal.value, literal.type
    if value is None or isinstance(value, bool | str) or type_ == CHAR or literal.spelling[:1] in ("-", ""):
        return None
    if type_.is_integer and type_.name not in ("int", "long"):
        # The least int and long are written with a magnitude that the type itself cannot hold.
        type_ = INT if value == 1 << 31 and literal.spelling.replace("_", "").isdigit() else LONG
        if literal.type.name != "uint" and value != 1 << 63:
            return None
    return Literal(value.copy_negate() if isinstance(value, Decimal) else -value, f"-{literal.spelling}", type=type_)
