"""Tells an idiom for some arithmetic from a change to it, by working both out on many numbers."""

import math
import operator
import random
from collections.abc import Callable, Mapping
from typing import Any

from autoclaude.csharp.types import INTEGERS
from autoclaude.learn.coercions import bare, last_name
from autoclaude.learn.holes import Abstraction
from autoclaude.rust import tree as rs
from autoclaude.rust.walk import walk

_TRIALS = 400
_UNPROVEN = "nothing shows that it gives the same result"
_CONSTANTS = {"PI": math.pi, "TAU": math.tau, "E": math.e}
_OPERATIONS: Mapping[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: int(a / b) if isinstance(a, int) else a / b,
    "%": lambda a, b: type(a)(math.fmod(a, b)),
    "&": operator.and_,
    "|": operator.or_,
    "&&": operator.and_,
    "||": operator.or_,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# Not `wrapping_add`, `saturating_sub` or `mul_add`: they are chosen for the very cases in which they differ.
_METHODS: Mapping[str, Callable[..., Any]] = {
    "abs": abs,
    "abs_diff": lambda a, b: abs(a - b),
    "clamp": lambda a, low, high: min(max(a, low), high) if low <= high else math.nan,
    "div_ceil": lambda a, b: -(-a // b),
    "fract": lambda a: math.fmod(a, 1),
    "is_multiple_of": lambda a, b: a % b == 0,
    "is_nan": math.isnan,
    "is_power_of_two": lambda a: a > 0 and a.bit_count() == 1,
    "max": lambda a, b: b if math.isnan(a) else max(a, b),
    "midpoint": lambda a, b: _OPERATIONS["/"](a + b, 2),
    "min": lambda a, b: b if math.isnan(a) else min(a, b),
    "next_multiple_of": lambda a, b: -(-a // b) * b,
    "pow": pow,
    "powi": pow,
    "recip": lambda a: 1 / a,
    "rem_euclid": lambda a, b: a % abs(b),
    "to_degrees": math.degrees,
    "to_radians": math.radians,
}


class _Unknown(Exception):
    """There is no telling what the code gives."""


def calls_a_numeric_method(code: rs.Node) -> bool:
    return any(isinstance(node, rs.MethodCall) and node.name in _METHODS for node in walk(code))


def against_arithmetic(found: Abstraction, old: rs.Node) -> str:
    """Nothing if they agree, whatever fills the holes. Where the old divides by zero, the new may do as it likes."""
    types = {key: part.type for part, key in found.holes.items()}
    if not types or not all(each.is_integer or each.is_float for each in types.values()):
        return _UNPROVEN
    holes = {bare(code, short_paths=True): key for part, key in found.holes.items() for code in part.codes}
    chance = random.Random(0)
    try:
        literals = (_value(node, {}, {}) for code in (old, found.template) for node in walk(code) if _is_number(node))
        numbers = [*range(9), 97, 1000, *(each + step for each in literals for step in (-1, 0, 1))]
        for _ in range(_TRIALS):
            values = {key: _sample(chance, numbers, each.name) for key, each in types.items()}
            try:
                was = _value(old, holes, values)
            except (ArithmeticError, ValueError):
                continue
            now = _value(found.template, {}, values)
            if not (math.isclose(was, now, rel_tol=1e-12) or (math.isnan(was) and math.isnan(now))):
                given = " and ".join(f"`{key}` is {value:g}" for key, value in sorted(values.items()))
                return f"it gives another result where {given}"
    except (_Unknown, ArithmeticError, ValueError, TypeError, AttributeError):
        return _UNPROVEN
    return ""


def _is_number(code: rs.Node) -> bool:
    return isinstance(code, rs.Lit) and code.text[0].isdigit()


def _sample(chance: random.Random, numbers: list[float], csharp: str) -> float:
    number = chance.choice(numbers) * chance.choice((1, -1))
    if csharp not in INTEGERS:
        return chance.choice((float(number), float(number), number + chance.random(), math.nan))
    return int(number) if INTEGERS[csharp][1] else abs(int(number))


def _value(code: rs.Node | None, holes: Mapping[rs.Node, str], values: Mapping[str, float]) -> Any:
    def of(part: rs.Node | None) -> Any:
        return _value(part, holes, values)

    if code is not None and holes and (key := holes.get(bare(code, short_paths=True))):
        return values[key]
    match code:
        case rs.Hole(name):
            return values[name]
        case rs.Lit() if _is_number(code) and isinstance(digits := bare(code), rs.Lit):
            return float(digits.text) if "." in digits.text else int(digits.text, 0)
        case rs.Name(path) if "consts::" in path and last_name(path) in _CONSTANTS:
            return _CONSTANTS[last_name(path)]
        case rs.Unary("-", inner):
            return -of(inner)
        case rs.Block((), inner):
            return of(inner)
        case rs.If(condition, then, otherwise):
            return of(then if of(condition) else otherwise)
        case rs.Binary(left, symbol, right) if symbol in _OPERATIONS:
            return _OPERATIONS[symbol](of(left), of(right))
        case rs.MethodCall(receiver, name, arguments) if name in _METHODS:
            return _METHODS[name](of(receiver), *map(of, arguments))
    raise _Unknown
