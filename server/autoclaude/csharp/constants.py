"""Evaluates constant expressions as the C# compiler does."""

from __future__ import annotations

import math
import operator
import struct
import sys
from collections.abc import Callable, Mapping
from decimal import Context as DecimalContext
from decimal import Decimal
from typing import Any

from autoclaude.csharp.bound import (
    Binary,
    Conditional,
    Convert,
    Default,
    Expr,
    FieldRef,
    Format,
    LibraryCall,
    Literal,
    Local,
    Placeholder,
    Unary,
)
from autoclaude.csharp.symbols import Field, Variable
from autoclaude.csharp.types import CHAR, INT, INTEGERS, STRING, Type

Value = bool | int | float | Decimal | str

_DECIMAL = DecimalContext(prec=29)
_DECIMAL_MAX = Decimal(2**96 - 1)
_FLOAT_MAX = float.fromhex("0x1.fffffep127")
_COMPARISONS: Mapping[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_PLAIN: Mapping[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "&&": operator.and_,
    "||": operator.or_,
}
_DECIMAL_OPERATIONS = {
    "+": _DECIMAL.add,
    "-": _DECIMAL.subtract,
    "*": _DECIMAL.multiply,
    "/": _DECIMAL.divide,
    "%": _DECIMAL.remainder,
}


def limits(name: str) -> tuple[int, int]:
    """The least and the greatest value of an integer type or of `char`."""
    bits, signed = INTEGERS["ushort" if name == "char" else name]
    return (-(1 << bits - 1), (1 << bits - 1) - 1) if signed else (0, (1 << bits) - 1)


_NAMED: Mapping[tuple[str, str], Value] = {
    **{(name, "MinValue"): limits(name)[0] for name in (*INTEGERS, "char")},
    **{(name, "MaxValue"): limits(name)[1] for name in (*INTEGERS, "char")},
    **{
        (name, member): value
        for name, most, least in (("double", sys.float_info.max, 5e-324), ("float", _FLOAT_MAX, 2.0**-149))
        for member, value in {
            "MaxValue": most,
            "MinValue": -most,
            "Epsilon": least,
            "NaN": math.nan,
            "PositiveInfinity": math.inf,
            "NegativeInfinity": -math.inf,
        }.items()
    },
    **{(name, member): getattr(math, member.lower()) for name in ("Math", "MathF") for member in ("PI", "E", "Tau")},
    ("decimal", "MaxValue"): _DECIMAL_MAX,
    ("decimal", "MinValue"): _DECIMAL_MAX.copy_negate(),
    ("decimal", "Zero"): Decimal(0),
    ("decimal", "One"): Decimal(1),
    ("decimal", "MinusOne"): Decimal(-1),
    **{
        ("TimeSpan", f"TicksPer{unit}"): milliseconds * 10_000
        for unit, milliseconds in {
            "Millisecond": 1,
            "Second": 1000,
            "Minute": 60_000,
            "Hour": 3_600_000,
            "Day": 86_400_000,
        }.items()
    },
}


def fold(expr: Expr) -> Value | None:
    """The value of a constant expression, wrapped round to its type. None if it is null or is not constant."""
    exact = _exact(expr)
    return None if exact is None else cast(exact, expr.type)


def overflows(expr: Expr) -> bool:
    """Whether it is a constant whose last step wraps round."""
    exact = _exact(expr)
    return type(exact) is int and cast(exact, expr.type) != exact and not expr.type.is_float


def cast(value: Value, target: Type) -> Value | None:
    """The value after an unchecked conversion."""
    if target.is_enum and target.symbol:
        target = target.symbol.base or INT
    if isinstance(value, bool | str):
        return value
    if target.is_float:
        return _single(float(value)) if target.name == "float" else float(value)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if target.is_integer or target == CHAR:
        low, high = limits(target.name)
        if not isinstance(value, int) and not low <= int(value) <= high:
            return None
        return (int(value) - low) % (high - low + 1) + low
    if target.name == "decimal":
        return _fit_decimal(Decimal(f"{value:.15g}") if isinstance(value, float) else Decimal(value))
    return None


def _single(value: float) -> float:
    try:
        return float(struct.unpack("f", struct.pack("f", value))[0])
    except OverflowError:
        return math.copysign(math.inf, value)


def _fit_decimal(value: Decimal) -> Decimal | None:
    """A decimal has 96 bits of digits and at most 28 places."""
    if value.copy_abs() > _DECIMAL_MAX:
        return None
    wide = DecimalContext(prec=60)
    places = min(28, max(0, -int(value.as_tuple().exponent)))
    while wide.scaleb(value.copy_abs(), places) > _DECIMAL_MAX:
        places -= 1
    return wide.quantize(value, Decimal(1).scaleb(-places))


def _exact(expr: Expr) -> Value | None:
    match expr:
        case Literal():
            return expr.value
        case (
            Local(variable=Variable(constant=Literal(value=value)))
            | FieldRef(field=Field(constant=Literal(value=value)))
        ):
            return value
        case Default() if expr.type.is_enum:
            return 0
        case Convert(kind="numeric"):
            return fold(expr.operand)
        case Unary():
            return _unary(expr.operator, fold(expr.operand), expr.type)
        case Binary():
            right = fold(expr.right)
            return None if right is None else _binary(fold(expr.left), expr.operator, right, expr.left.type)
        case Conditional():
            condition, then, otherwise = fold(expr.condition), fold(expr.then), fold(expr.otherwise)
            return None if None in (condition, then, otherwise) else then if condition else otherwise
        case Format():
            texts = [part if isinstance(part, str) else _text(part) for part in expr.parts]
            return None if None in texts else "".join(map(str, texts))
        case LibraryCall():
            return _library(expr)
    return None


def _text(part: Placeholder) -> Value | None:
    return fold(part.value) if part.value.type == STRING and not part.width and not part.format else None


def _library(call: LibraryCall) -> Value | None:
    entry = call.entry
    if entry.kind == "property":
        return _NAMED.get((entry.owner.name, entry.name))
    if entry.owner.name != "decimal" or entry.kind not in ("operator", "implicit", "explicit"):
        return None
    values = [fold(hole) for hole in call.holes.values()]
    if entry.kind != "operator":
        single = isinstance(values[0], float) and next(iter(call.holes.values())).type.name == "float"
        return Decimal(f"{values[0]:.7g}") if single else values[0]
    if len(values) == 1:
        return _unary(entry.name, values[0], call.type)
    return None if values[1] is None else _binary(values[0], entry.name, values[1], call.type)


def _unary(symbol: str, value: Value | None, result: Type) -> Value | None:
    if isinstance(value, bool):
        return not value
    if value is None or isinstance(value, str) or symbol not in ("-", "~"):
        return None
    if isinstance(value, Decimal):
        return value.copy_negate()
    return -value if symbol == "-" else cast(~int(value), result)


def _binary(left: Any, symbol: str, right: Any, operands: Type) -> Value | None:
    if left is None:
        return None
    if symbol in _COMPARISONS:
        return _COMPARISONS[symbol](left, right)
    if symbol in ("<<", ">>", ">>>"):
        bits = INTEGERS[operands.name][0]
        count = right % bits
        shifted = left << count if symbol == "<<" else (left if symbol == ">>" else left % (1 << bits)) >> count
        return cast(shifted, operands)
    if symbol in ("/", "%") and right == 0:
        if not isinstance(left, float):
            return None
        return math.nan if symbol == "%" or left == 0 else left * math.copysign(math.inf, right)
    if isinstance(left, Decimal):
        return _DECIMAL_OPERATIONS[symbol](left, right)
    result: Value
    if symbol in _PLAIN:
        result = _PLAIN[symbol](left, right)
    elif isinstance(left, float):
        result = left / right if symbol == "/" else math.fmod(left, right) if math.isfinite(left) else math.nan
    else:
        quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
        result = quotient if symbol == "/" else left - quotient * right
    return result
