"""Short ways to write common Rust trees."""

from collections.abc import Iterable, Sequence
from functools import reduce

from autoclaude.rust import tree as rs
from autoclaude.rust.literals import string_literal

UNIT = rs.Tuple()
NONE = rs.Name("None")
TRUE, FALSE = rs.Lit("true"), rs.Lit("false")


def call(path: str, *arguments: rs.Expr) -> rs.Expr:
    return rs.Call(rs.Name(path), arguments)


def method(receiver: rs.Expr, name: str, *arguments: rs.Expr) -> rs.Expr:
    return rs.MethodCall(undereferenced(receiver), name, arguments)


def field(receiver: rs.Expr, name: str) -> rs.Expr:
    return rs.Field(undereferenced(receiver), name)


def deref(reference: rs.Expr) -> rs.Expr:
    if isinstance(reference, rs.Unary) and reference.operator in ("&", "&mut"):
        # The place in a `LazyLock` must stay apart from the static itself.
        inner = reference.operand
        named = undereferenced(inner)
        is_static = is_deref(inner) and isinstance(named, rs.Name) and named.text.rpartition("::")[2].isupper()
        return rs.Unary("*", reference) if is_static else inner
    return rs.Unary("*", reference)


def smart_deref(pointer: rs.Expr) -> rs.Expr:
    """The place behind something that is no reference, and so cannot stand for one."""
    return rs.Unary("*", rs.Unary("&", rs.Unary("*", pointer)))


def is_deref(code: rs.Expr) -> bool:
    return _is_unary(code, "*")


def undereferenced(code: rs.Expr) -> rs.Expr:
    """For where Rust dereferences by itself."""
    while isinstance(code, rs.Unary) and code.operator == "*":
        code = code.operand
        code = code.operand if isinstance(code, rs.Unary) and code.operator == "&" else code
    return code


def together(parts: Sequence[str]) -> str:
    """One type or pattern, or a tuple of several."""
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def is_gap(code: rs.Expr) -> bool:
    return isinstance(code, rs.Macro) and code.name == "todo"


def is_guard(code: rs.Node) -> bool:
    return isinstance(code, rs.MethodCall) and code.name in ("borrow", "borrow_mut", "lend_mut") and not code.arguments


def ref(place: rs.Expr, mutable: bool = False) -> rs.Expr:
    operator = "&mut" if mutable else "&"
    if isinstance(place, rs.Unary) and place.operator == "*":
        return rs.Unary(operator, place.operand) if is_guard(place.operand) else place.operand
    return rs.Unary(operator, place)


def negated(condition: rs.Expr) -> rs.Expr:
    return rs.Unary("!", condition)


def joined(operator: str, operands: Iterable[rs.Expr]) -> rs.Expr:
    found = list(operands)
    if not found:
        return TRUE if operator == "&&" else FALSE
    return reduce(lambda left, right: rs.Binary(left, operator, right), found)


def text(content: str) -> rs.Expr:
    return rs.Lit(string_literal(content))


def integer(value: int) -> rs.Expr:
    return rs.Unary("-", rs.Lit(str(-value))) if value < 0 else rs.Lit(str(value))


def integer_of(code: rs.Expr) -> int | None:
    if isinstance(code, rs.Unary) and code.operator == "-":
        return None if (inner := integer_of(code.operand)) is None else -inner
    digits = code.text.partition("_i")[0].partition("_u")[0].replace("_", "") if isinstance(code, rs.Lit) else ""
    return int(digits) if digits.isdecimal() else None


def closure(parameter: str, body: rs.Expr) -> rs.Expr:
    return rs.Closure((parameter,) if parameter else (), body)


def vector(items: Sequence[rs.Expr]) -> rs.Expr:
    return rs.Macro("vec", (rs.Array(tuple(items)),)) if items else call("Vec::new")


def after(statements: Sequence[rs.Node], result: rs.Expr) -> rs.Expr:
    return rs.Block(tuple(statements), result) if statements else result


def as_block(code: rs.Expr) -> rs.Block:
    return code if isinstance(code, rs.Block) and not code.prefix else rs.Block((), code)


def choice(condition: rs.Expr, then: rs.Expr, otherwise: rs.Expr) -> rs.Expr:
    return rs.If(condition, as_block(then), as_block(otherwise))


def is_simple(code: rs.Expr) -> bool:
    """It costs nothing and does nothing, so it may be written twice."""
    match code:
        case rs.Name() | rs.Lit():
            return True
        case rs.Field(inner) | rs.Unary(_, inner) | rs.Cast(inner):
            return is_simple(inner)
        case rs.Index(left, right) | rs.Binary(left, _, right):
            return is_simple(left) and is_simple(right)
        case rs.MethodCall(receiver, "len" | "as_str" | "as_ref" | "as_deref", ()):
            return is_simple(receiver)
    return False


def _is_unary(code: rs.Expr, *operators: str) -> bool:
    return isinstance(code, rs.Unary) and code.operator in operators
