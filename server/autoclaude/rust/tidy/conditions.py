"""Tests, in the words that Rust has for them."""

import re

from autoclaude.rust import tree as rs
from autoclaude.rust.tidy.shapes import FALSE, INTEGER_TYPES, TRUE, chain, is_variable, operands

_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_OPPOSITE_METHOD = {"is_some": "is_none", "is_none": "is_some"}
_VARIANT_TESTS = {"Some(_)": "is_some", "None": "is_none", "Ok(_)": "is_ok", "Err(_)": "is_err"}
_MEANS_EMPTY = {("==", 0): True, ("<=", 0): True, ("<", 1): True, ("!=", 0): False, (">", 0): False, (">=", 1): False}
# Iterators have `len` and no `is_empty`.
_ITERATORS = frozenset(
    ("iter", "into_iter", "keys", "values", "bytes", "rev", "map", "skip", "take", "cloned", "copied")
)
_ASCII_TESTS = {(48, 57): "is_ascii_digit", (65, 90): "is_ascii_uppercase", (97, 122): "is_ascii_lowercase"}
_INTEGER = re.compile(r"(0x[\da-fA-F_]+|0b[01_]+|\d[\d_]*)(?:[iu](?:\d+|size))?")
_FLOAT = re.compile(r"(\d[\d_]*(?:\.[\d_]*)?(?:[eE][+-]?\d+)?)_?(?:f32|f64)?")
_CHARACTER = re.compile(r"b?'([^\\])'")


def negate(node: rs.Expr) -> rs.Expr:
    return _opposite(node) or rs.Unary("!", node)


def negation(node: rs.Unary) -> rs.Node | None:
    return _opposite(node.operand) if node.operator == "!" else None


def _opposite(node: rs.Expr) -> rs.Expr | None:
    match node:
        case rs.Unary("!", operand):
            return operand
        case rs.Lit("true" | "false"):
            return FALSE if node == TRUE else TRUE
        case rs.MethodCall(receiver, name, ()) if name in _OPPOSITE_METHOD:
            return rs.MethodCall(receiver, _OPPOSITE_METHOD[name])
        # With a NaN, `a < b` and `a >= b` are both false.
        case rs.Binary(left, operator, right) if operator in _OPPOSITE:
            if operator in ("==", "!=") or _is_discrete(left) or _is_discrete(right):
                return rs.Binary(left, _OPPOSITE[operator], right)
        case rs.Binary(rs.Unary("!", left), "&&" | "||" as operator, rs.Unary("!", right)):
            return rs.Binary(left, "||" if operator == "&&" else "&&", right)
    return None


def _is_discrete(node: rs.Expr) -> bool:
    """Whether it is surely an integer or a character, and so is whatever it is compared with."""
    if isinstance(node, rs.Cast):
        return node.type in INTEGER_TYPES
    return isinstance(_value(node), int) or _measured(node) is not None


def _value(node: rs.Expr) -> int | float | None:
    match node:
        case rs.Unary("-", operand) if (value := _value(operand)) is not None:
            return -value
        case rs.Lit(text) if found := _INTEGER.fullmatch(text):
            digits = found[1].replace("_", "")
            return int(digits) if digits.isdigit() else int(digits, 0)
        case rs.Lit(text) if found := _FLOAT.fullmatch(text):
            return float(found[1].replace("_", ""))
        case rs.Lit(text) if found := _CHARACTER.fullmatch(text):
            return ord(found[1])
    return None


def against_bool(node: rs.Binary) -> rs.Node | None:
    if node.operator in ("==", "!="):
        for value, literal in ((node.left, node.right), (node.right, node.left)):
            if literal in (TRUE, FALSE):
                return value if (literal == TRUE) == (node.operator == "==") else negate(value)
    return None


def _measured(node: rs.Expr) -> rs.Expr | None:
    """The collection whose length this is."""
    match node:
        case rs.Cast(operand, "i32" | "u32" | "i64" | "u64" | "isize" | "usize"):
            return _measured(operand)
        case rs.MethodCall(receiver, "len", ()):
            return receiver
    return None


def _against_literal(node: rs.Expr) -> tuple[rs.Expr, str, rs.Expr, int | float] | None:
    """A comparison, turned so that its literal is on the right, and that literal's value."""
    if isinstance(node, rs.Binary) and node.operator in _MIRRORED:
        if (value := _value(node.right)) is not None:
            return node.left, node.operator, node.right, value
        if (value := _value(node.left)) is not None:
            return node.right, _MIRRORED[node.operator], node.left, value
    return None


def emptiness(node: rs.Binary) -> rs.Node | None:
    match _against_literal(node):
        case length, operator, _, int(value) if (operator, value) in _MEANS_EMPTY and (items := _measured(length)):
            if items != rs.Name("self") and not (isinstance(items, rs.MethodCall) and items.name in _ITERATORS):
                test = rs.MethodCall(items, "is_empty")
                return test if _MEANS_EMPTY[operator, value] else rs.Unary("!", test)
    return None


def range_test(node: rs.Binary) -> rs.Node | None:
    """`x >= 1 && x <= 9`, and `x < 1 || x > 9`, at the end of a chain. Every pair of links is that at some level."""
    if node.operator not in ("&&", "||"):
        return None
    before = node.left.right if isinstance(node.left, rs.Binary) and node.left.operator == node.operator else node.left
    if node.operator == "&&":
        test = _within(before, node.right)
    else:
        inside = [_opposite(link) if isinstance(link, rs.Binary) else None for link in (before, node.right)]
        test = inside[0] and inside[1] and _within(inside[0], inside[1])
        test = test and rs.Unary("!", test)
    return test and chain([*operands(node.left, node.operator)[:-1], test], node.operator)


def _within(first: rs.Expr, second: rs.Expr) -> rs.Expr | None:
    for lower, upper in ((first, second), (second, first)):
        match _against_literal(lower), _against_literal(upper):
            case (subject, ">=", low, least), (other, "<=" | "<" as operator, high, most):
                if subject != other or not is_variable(subject) or least >= most:
                    return None
                if operator == "<=" and isinstance(low, rs.Lit) and low.text.endswith("'"):
                    method = _ASCII_TESTS.get((int(least), int(most)))
                    if method is not None:
                        return rs.MethodCall(subject, method)
                return rs.MethodCall(rs.Range(low, high, operator == "<="), "contains", (rs.Unary("&", subject),))
    return None


def variant_test(node: rs.Matches) -> rs.Node | None:
    return fits(node.value, node.pattern) if node.pattern in _VARIANT_TESTS else None


def fits(subject: rs.Expr, pattern: str) -> rs.Expr:
    """Whether the subject matches a pattern that binds nothing for later."""
    if pattern in ("true", "false"):
        return subject if pattern == "true" else negate(subject)
    if pattern not in _VARIANT_TESTS:
        return rs.Macro("matches", (subject, rs.Name(pattern)))
    if isinstance(subject, rs.Unary) and subject.operator in ("&", "&mut"):
        subject = subject.operand
    return rs.MethodCall(subject, _VARIANT_TESTS[pattern])
