"""Constants."""

import math
import re
import struct
from decimal import Decimal

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import limits
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.rust import tree as rs
from autoclaude.rust.literals import char_literal
from autoclaude.rust.printer import show
from autoclaude.translate import build, defaults, enums
from autoclaude.translate.build import call
from autoclaude.translate.rust_types import natural_type
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, behind

_RADIX = re.compile(r"0([xXbB])_*([0-9A-Fa-f_]+?)[uUlL]*")
_GROUPED_FROM = 1_000_000


def literal(cx: Scope, node: b.Literal | b.Default) -> Value:
    shape = cx.shape(node)
    if isinstance(node, b.Literal):
        return constant(cx, node.value, shape, node.spelling)
    if node.type.kind == "parameter":
        target = cx.target(node)
        return Value(build.NONE, shape, optional=True) if target.optional else Value(call("Default::default"), shape)
    return Value(defaults.required(cx, shape), shape, optional=shape.optional)


def constant(cx: Scope, value: bool | int | float | Decimal | str | None, shape: Shape, spelling: str = "") -> Value:
    type_ = shape.type
    if value is None:
        return Value(build.NONE, shape, optional=True)
    if isinstance(value, str):
        is_raw = "\\" in value and '"' not in value and value.isprintable()
        return behind(rs.Lit(f'r"{value}"') if is_raw else build.text(value), shape, unsized=True)
    if isinstance(value, bool):
        return Value(build.TRUE if value else build.FALSE, shape)
    if type_.is_enum:
        return Value(enums.of_constant(cx, shape, int(value)), shape)
    if type_.name == "char":
        return Value(rs.Lit(char_literal(int(value))), shape)
    if type_.name == "decimal":
        return Value(_decimal(Decimal(value)), shape)
    if type_.is_float:
        return _float(float(value), shape)
    return _integer(int(value), shape, spelling)


def _integer(value: int, shape: Shape, spelling: str) -> Value:
    if (radix := _RADIX.fullmatch(spelling)) and int(radix[2].replace("_", ""), 16 if radix[1] in "xX" else 2) == value:
        return Value(rs.Lit(f"0{radix[1].lower()}{radix[2].upper()}"), shape, loose=())
    if not shape.type.is_integer:
        return Value(build.integer(value), shape, loose=())
    low, high = limits(shape.type.name)
    if value in (low, high) and abs(value) > 1 << 16:
        return Value(rs.Name(f"{natural_type(shape)}::{'MAX' if value == high else 'MIN'}"), shape)
    digits = rs.Lit(f"{abs(value):_}" if abs(value) >= _GROUPED_FROM or "_" in spelling else str(abs(value)))
    return Value(rs.Unary("-", digits) if value < 0 else digits, shape, loose=())


def _float(value: float, shape: Shape) -> Value:
    rust = natural_type(shape)
    if not math.isfinite(value):
        infinity = "INFINITY" if value > 0 else "NEG_INFINITY"
        name = "NAN" if math.isnan(value) else infinity
        return Value(rs.Name(f"{rust}::{name}"), shape)
    text = repr(abs(value) if rust == "f64" else _shortest_single(abs(value))).replace("e+", "e").replace("e-0", "e-")
    return Value(rs.Unary("-", rs.Lit(text)) if math.copysign(1, value) < 0 else rs.Lit(text), shape, loose=())


def _shortest_single(value: float) -> float:
    exact = struct.pack("f", value)
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, 10))
    return next((each for each in candidates if each < 3.4028235e38 and struct.pack("f", each) == exact), value)


def _decimal(value: Decimal) -> rs.Expr:
    names = {"0": "ZERO", "1": "ONE", "2": "TWO", "10": "TEN", "100": "ONE_HUNDRED"}
    text = f"{value:f}"
    if text in names:
        return rs.Name(f"rust_decimal::Decimal::{names[text]}")
    return rs.Macro("rust_decimal::dec", (rs.Name(text),))


def spelled(cx: Scope, value: int | str, shape: Shape) -> str:
    """As a pattern."""
    return show(build.undereferenced(constant(cx, value, shape).code))
