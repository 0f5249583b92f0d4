"""Built-in operators, with C#'s rules for overflow, shifts and null."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold, overflows
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.types import INTEGERS
from autoclaude.rust import tree as rs
from autoclaude.translate import build, coercion, comparisons, conditions, errors, expressions, literals, ordering
from autoclaude.translate.build import call, method
from autoclaude.translate.report import Unsupported
from autoclaude.translate.rust_types import natural_type
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_NAMES = {"+": "add", "-": "sub", "*": "mul"}
_DECIMAL = {"+": "plus", "-": "minus", "*": "times", "/": "divided_by", "%": "modulo"}


def operate(cx: Scope, node: b.Unary | b.Binary) -> Value:
    shape = cx.shape(node)
    if node.type.is_integer and overflows(node) and (constant := fold(node)) is not None:
        return literals.constant(cx, constant, shape)
    if isinstance(node, b.Unary):
        return _unary(cx, node)
    if node.operator in ("&&", "||"):
        return Value(conditions.boolean(cx, node), shape)
    if node.operator in COMPARISONS:
        return Value(comparisons.compare(cx, node), shape)
    if node.type.kind == "delegate":
        left, right = (expressions.owned(cx, side, shape) for side in (node.left, node.right))
        return Value(
            call("dotnet::Handlers::plus", build.ref(left), right)
            if node.operator == "+"
            else call("dotnet::Handlers::minus", build.ref(left), build.ref(right)),
            shape,
        )
    if node.type.kind == "nullable":
        return _lifted(cx, node)
    return binary(cx, node, *pair(cx, node.left, node.right))


def pair(cx: Scope, left: b.Expr, right: b.Expr, nullable: bool = False) -> tuple[Value, Value]:
    """Two operands, the first of which keeps the value that it had before the second ran."""
    values: list[Value] = []

    def make(node: b.Expr, early: bool) -> rs.Expr:
        value = expressions.lower(cx, node) if nullable else expressions.operand(cx, node)
        if early and not cx.is_copy(value.shape):
            value = Value(coercion.own(cx, value), value.shape, optional=value.shape.optional)
        values.append(value)
        return value.code

    # `x += f()` reads x last in Rust, and a comparison borrows its operands.
    late_read = isinstance(left, b.Current) or not cx.is_copy(cx.shape(left))
    reader = _assignment_of(cx, left).target if isinstance(left, b.Current) else left
    early = late_read and ordering.changes_place(cx, reader, right)
    operands = [
        ordering.Operand(left, lambda: make(left, early), early=early),
        ordering.Operand(right, lambda: make(right, False)),
    ]
    first, second = ordering.in_order(cx, operands)
    return values[0].but(code=first), values[1].but(code=second)


def lifted_pair(cx: Scope, node: b.Binary, left: Value, right: Value) -> tuple[Value, Value]:
    """Both operands are evaluated, in their order, even if one is null."""
    if not (left.optional or right.optional) or not ordering.has_effects(cx, node):
        return left, right
    first, second = (side if side.is_null else expressions.settled(cx, side, "operand") for side in (left, right))
    return first, second


def _assignment_of(cx: Scope, current: b.Current) -> b.Assign:
    return next(parent for parent in cx.outline.enclosing(current) if isinstance(parent, b.Assign) and parent.compound)


def index(cx: Scope, node: b.Expr) -> Value:
    """For where a negative number is an error anyway, so that a last subtraction may be of `usize`s."""
    is_unpinned_int = node.type.name == "int" and node not in cx.pinned
    if is_unpinned_int and isinstance(node, b.Binary) and node.operator == "-" and fold(node) is None:
        left, right = pair(cx, node.left, node.right)
        if _share_usize(left, right):
            return Value(rs.Binary(left.code, "-", right.code), left.shape, integer="usize")
        return binary(cx, node, left, right)
    return expressions.lower(cx, node)


def _share_usize(left: Value, right: Value) -> bool:
    return "usize" in (left.integer, right.integer) and all(
        v.integer == "usize" or is_natural_literal(v) for v in (left, right)
    )


def is_natural_literal(value: Value) -> bool:
    return isinstance(value.code, rs.Lit) and value.loose == ()


def plain(value: Value) -> Value:
    """In the Rust type of its C# type."""
    if not value.integer:
        return value
    return Value(coercion.cast(value, natural_type(value.shape)), value.shape)


def binary(cx: Scope, node: b.Binary, left: Value, right: Value) -> Value:
    shape, operator = cx.shape(node).present(), node.operator
    type_ = shape.type
    if type_.is_enum:
        return Value(rs.Binary(left.code, operator, right.code), shape)
    if type_.name == "decimal" and node in cx.facts.throwing.failing:
        return Value(errors.propagate(cx, method(left.code, f"checked_{_DECIMAL[operator]}", right.code), node), shape)
    if type_.name == "decimal":
        return Value(method(left.code, _DECIMAL[operator], right.code), shape)
    if type_.kind != "primitive":
        raise Unsupported(f"operator {operator} of {type_.name}")
    if operator in ("<<", ">>", ">>>"):
        return _shift(node, plain(left), right, shape)
    failing = node in cx.facts.throwing.failing
    wraps = operator in _NAMES and type_.is_integer and cx.facts.integers.wraps(node)
    if operator in "+*/%" and _share_usize(left, right) and not (failing or wraps or node.checked):
        return Value(rs.Binary(left.code, operator, right.code), shape, integer="usize")
    left, right = plain(left), plain(right)
    if failing and operator in "/%":
        divided = call(
            "dotnet::quotient" if operator == "/" else "dotnet::remainder", coercion.settled(left), right.code
        )
        return Value(errors.propagate(cx, divided, node), shape)
    if operator in _NAMES and type_.is_integer and node.checked and fold(node) is None:
        return Value(
            unless_overflown(cx, node, method(coercion.definite(left), f"checked_{_NAMES[operator]}", right.code)),
            shape,
        )
    if wraps and fold(node) is None:
        return Value(method(coercion.definite(left), f"wrapping_{_NAMES[operator]}", right.code), shape)
    loose = None if left.loose is None and right.loose is None else (*(left.loose or ()), *(right.loose or ()))
    if loose == () and (left.loose is None or right.loose is None):
        loose = None
    return Value(rs.Binary(left.code, operator, right.code), shape, loose=loose)


def unless_overflown(cx: Scope, node: b.Expr, option: rs.Expr) -> rs.Expr:
    if node in cx.facts.throwing.failing:
        return errors.propagate(cx, method(option, "ok_or_else", rs.Name("dotnet::overflow")), node)
    return method(option, "expect", build.text("arithmetic overflow"))


def _shift(node: b.Binary, value: Value, count: Value, shape: Shape) -> Value:
    bits, signed = INTEGERS[shape.type.name]
    constant = fold(node.right)
    if isinstance(constant, int):
        amount = count.code if 0 <= constant < bits else rs.Lit(str(constant % bits))
    else:
        # C# uses only the count's low bits, where Rust would panic.
        amount = count.code if _is_below(node.right, bits) else rs.Binary(count.code, "&", rs.Lit(str(bits - 1)))
    shifted = value.code if value.number == "i32" else coercion.definite(value)
    if node.operator == ">>>" and signed:
        unsigned = rs.Binary(rs.Cast(coercion.settled(value), f"u{bits}"), ">>", amount)
        return Value(rs.Cast(unsigned, value.number), shape)
    return Value(
        rs.Binary(shifted, node.operator[:2], amount), shape, loose=value.loose if value.number == "i32" else None
    )


def _is_below(count: b.Expr, bits: int) -> bool:
    mask = fold(count.right) if isinstance(count, b.Binary) and count.operator == "&" else None
    return isinstance(mask, int) and 0 <= mask < bits


def _unary(cx: Scope, node: b.Unary) -> Value:
    shape = cx.shape(node)
    if node.type.kind == "nullable":
        option = expressions.owned(cx, node.operand, shape)
        applied = rs.Unary("-" if node.operator == "-" else "!", rs.Name("value"))
        return Value(method(option, "map", build.closure("value", applied)), shape, optional=True)
    if node.operator == "!":
        return Value(build.negated(conditions.boolean(cx, node.operand)), shape)
    value = plain(expressions.operand(cx, node.operand))
    if node.operator == "-" and node.type.is_integer and fold(node) is None:
        if node.checked:
            return Value(unless_overflown(cx, node, method(coercion.definite(value), "checked_neg")), shape)
        if cx.facts.integers.wraps(node):
            return Value(method(coercion.definite(value), "wrapping_neg"), shape)
    return Value(rs.Unary("-" if node.operator == "-" else "!", value.code), shape, loose=value.loose)


def _lifted(cx: Scope, node: b.Binary) -> Value:
    shape = cx.shape(node)
    sides = lifted_pair(cx, node, *pair(cx, node.left, node.right, nullable=True))
    if shape.type.name == "bool" and node.operator != "^":
        options = (coercion.own(cx, side, shape) for side in sides)
        return Value(call("dotnet::both" if node.operator == "&" else "dotnet::either", *options), shape, optional=True)
    names = [cx.unused(name) for name in "ab"]
    inner = [Value(rs.Name(n), side.shape) if side.optional else side for n, side in zip(names, sides, strict=True)]
    result = cx.nested(lambda: coercion.own(cx, binary(cx, node, inner[0], inner[1]), shape.present()))
    tests = [
        rs.Matches(f"Some({name})", rs.Name(f"None::<{cx.types.present(side.shape)}>") if side.is_null else side.code)
        for name, side in zip(names, sides, strict=True)
        if side.optional
    ]
    if not tests:
        return Value(result, shape)
    return Value(build.choice(build.joined("&&", tests), call("Some", result), build.NONE), shape, optional=True)
