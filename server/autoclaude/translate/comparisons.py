"""Equality, identity and order."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.hierarchy import class_chain
from autoclaude.csharp.facts.places import generic_of
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.types import REFERENCE_TUPLES
from autoclaude.rust import tree as rs
from autoclaude.rust.walk import walk
from autoclaude.translate import build, coercion, enums, errors, expressions, operators
from autoclaude.translate.build import call, method
from autoclaude.translate.ported import std_traits as ported
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value

_TESTS = {"==": "is_eq", "!=": "is_ne", "<": "is_lt", "<=": "is_le", ">": "is_gt", ">=": "is_ge"}


def compare(cx: Scope, node: b.Binary) -> rs.Expr:
    operator, type_ = node.operator, node.left.type.unwrapped
    if (moved := _without_subtraction(cx, node)) is not None:
        return moved
    if (
        isinstance(node.left, b.Intrinsic)
        and node.left.name == "compare_to"
        and fold(node.right) == 0
        and operator[0] in "<>"
    ):
        first, second = node.left.arguments
        if _is_totally_ordered(cx, cx.shape(first)) and cx.shape(first).optional == cx.shape(second).optional:
            left, right = operators.pair(cx, first, second, nullable=True)
            if (left.optional, left.lent, left.bare) == (right.optional, right.lent, right.bare):
                return _operated(left, operator, right)
            return method(order(cx, left, right), _TESTS[operator])
    left, right = operators.pair(
        cx, node.left, node.right, nullable=type_.kind != "primitive" or node.left.type != type_
    )
    if left.ordering is not None and build.integer_of(right.code) == 0:
        return method(left.ordering, _TESTS[operator])
    if operator not in ("==", "!="):
        left, right = operators.lifted_pair(cx, node, left, right)
        return ordered(cx, left, operator, right)
    if type_.kind == "tuple" and type_.name in REFERENCE_TUPLES and not (left.is_null or right.is_null):
        raise Unsupported(f"identity of {type_.name} objects")
    symbol = type_.symbol
    is_class = symbol is not None and symbol.kind in ("class", "interface") and not symbol.record
    by_identity = is_class or left.shape.category in ("mutable", "object")
    test = same(cx, left, right) if by_identity else equal(cx, left, right)
    return test if operator == "==" else build.negated(test)


def _is_totally_ordered(cx: Scope, shape: Shape) -> bool:
    """Rust's `<` on it agrees with `CompareTo`, which for a float it does only without NaN."""
    if shape.type.kind != "parameter":
        return shape.type.is_integer
    return bool(cx.places.instances[generic_of(shape.type.name, cx.top)]) and not cx.facts.borrows.objects.may_be_float(
        shape, cx.top
    )


def _without_subtraction(cx: Scope, node: b.Binary) -> rs.Expr | None:
    """`i < n - 1` is `i + 1 < n`, which needs no signed numbers."""
    integers, right = cx.facts.integers, node.right
    if not (isinstance(right, b.Binary) and right.operator == "-" and right.type.name == "int"):
        return None
    if not (integers.is_usize(node.left) and integers.is_usize(right.left) and isinstance(right.right, b.Literal)):
        return None
    left, limit = operators.pair(cx, node.left, right.left)
    raised = rs.Binary(coercion.cast(left, "usize"), "+", rs.Lit(str(right.right.value)))
    return rs.Binary(raised, node.operator, coercion.cast(limit, "usize"))


def ordered(cx: Scope, left: Value, operator: str, right: Value) -> rs.Expr:
    if left.is_null or right.is_null:
        return build.FALSE
    if (left.optional or right.optional) and any(isinstance(n, rs.Try) for v in (left, right) for n in walk(v.code)):
        # A closure cannot pass an error on.
        left, right = (expressions.settled(cx, value, "operand") for value in (left, right))
    if left.optional:
        name = cx.unused("a")
        test = ordered(cx, Value(rs.Name(name), left.shape), operator, right)
        return method(coercion.taken(cx, left), "is_some_and", build.closure(name, test))
    if right.optional:
        name = cx.unused("b")
        test = ordered(cx, left, operator, Value(rs.Name(name), right.shape))
        return method(coercion.taken(cx, right), "is_some_and", build.closure(name, test))
    if left.shape.type.is_enum and enums.is_flags(cx, left.shape):
        return rs.Binary(method(left.code, "bits"), operator, method(right.code, "bits"))
    return _operated(left, operator, right)


def _operated(left: Value, operator: str, right: Value) -> rs.Expr:
    fitting = any(a.integer and operators.is_natural_literal(c) for a, c in ((left, right), (right, left)))
    if left.number != right.number and not fitting:
        left, right = operators.plain(left), operators.plain(right)
    untyped = left.loose == () and right.loose == () and left.number not in ("i32", "f64")
    first, second = coercion.settled(left) if untyped else left.code, right.code
    if build.is_deref(first) and build.is_deref(second) and not left.number:
        references = build.ref(first), build.ref(second)
        if not any(isinstance(each, rs.Unary) for each in references):
            return rs.Binary(references[0], operator, references[1])
    elif left.shape.type.kind == "string":
        first, second = (build.ref(v.code) if v.unsized and build.is_deref(v.code) else v.code for v in (left, right))
    return rs.Binary(first, operator, second)


def equal(cx: Scope, left: Value, right: Value) -> rs.Expr:
    """As `Equals` has it."""
    if left.is_null or right.is_null:
        return _is_null(right if left.is_null else left)
    if left.shape.category == "mutable":
        return same(cx, left, right)
    if (fitted := ported.equality(cx, left, right)) is not None:
        return fitted
    left, right = coercion.as_place(left), coercion.as_place(right)
    if right.code == build.deref(build.text("")) and left.shape.type.kind == "string" and not left.optional:
        return method(left.code, "is_empty")
    common = _common(cx, left.shape, right.shape)
    if left.optional or right.optional:
        optional = cx.places.optional(common)
        if cx.is_copy(common):
            return rs.Binary(coercion.own(cx, left, optional), "==", coercion.own(cx, right, optional))
        return rs.Binary(_option_of_exact(cx, left, optional), "==", _option_of_exact(cx, right, optional))
    if left.shape.type != right.shape.type or left.bare != right.bare:
        left, right = (
            Value(build.deref(coercion.lend(cx, v, common, exact=True)), common, "place") for v in (left, right)
        )
    elif cx.types.is_dynamic(common):
        return (
            method(left.code, "eq", build.ref(right.code)) if left.unsized == right.unsized else same(cx, left, right)
        )
    return _operated(left, "==", right)


def equal_or_nan(cx: Scope, left: Value, right: Value) -> rs.Expr:
    """For fields, which .NET compares by `Equals`."""
    if cx.facts.traits.minds_nan and left.shape.type.is_float:
        return call("dotnet::is_same_number", build.ref(left.code), build.ref(right.code))
    return equal(cx, left, right)


def _option_of_exact(cx: Scope, value: Value, shape: Shape) -> rs.Expr:
    if not value.optional and shape.type.kind == "string":
        return call("Some", coercion.exact_str(cx, value))
    return coercion.lend(cx, value, shape)


def _common(cx: Scope, first: Shape, second: Shape) -> Shape:
    mine, theirs = first.type.symbol, second.type.symbol
    wider = second.type.kind == "object" or (mine is not None and theirs in cx.hierarchy.ancestors[mine])
    if (
        mine is not None
        and theirs is not None
        and not wider
        and mine is not theirs
        and mine not in cx.hierarchy.ancestors[theirs]
    ):
        shared = next((base for base in class_chain(mine) if base in class_chain(theirs)), mine)
        return cx.types.own_shape(shared)
    return (second if wider else first).present()


def _is_null(value: Value) -> rs.Expr:
    if value.is_null:
        return build.TRUE
    return method(value.code, "is_none") if value.optional else build.FALSE


def same(cx: Scope, left: Value, right: Value) -> rs.Expr:
    """As `ReferenceEquals` has it."""
    if left.is_null or right.is_null:
        return _is_null(right if left.is_null else left)
    if left.shape.type.kind == right.shape.type.kind == "object" and not (left.optional or right.optional):
        return call("dotnet::Object::same", build.ref(left.code), build.ref(right.code))
    is_text_or_object = left.shape.type.kind in ("string", "object") or right.shape.type.kind == "object"
    if is_text_or_object or errors.is_exception(cx, left.shape):
        return equal(cx, left, right)
    if left.optional or right.optional:
        return rs.Binary(_optional_address(cx, left), "==", _optional_address(cx, right))
    if cx.types.is_handle(left.shape) and left.shape.type == right.shape.type and not (left.bare or right.bare):
        return call(f"{cx.types.handle}::ptr_eq", build.ref(left.code), build.ref(right.code))
    return rs.Binary(address(cx, left), "==", address(cx, right))


def object_itself(cx: Scope, value: Value) -> rs.Expr:
    """A reference that is the same for every name of the object."""
    types = cx.types
    if value.shape.type.kind == "object":
        return method(value.code, "identity")
    boxed = types.is_handle(value.shape) or types.is_dynamic(value.shape) or value.shape.type.name == "Lock"
    return method(value.code, "as_ref") if boxed and not value.bare and not value.unsized else build.ref(value.code)


def address(cx: Scope, value: Value) -> rs.Expr:
    return call("dotnet::address", object_itself(cx, value))


def _optional_address(cx: Scope, value: Value) -> rs.Expr:
    if not value.optional:
        return call("Some", address(cx, value))
    if cx.types.is_handle(value.shape) and not value.lent:
        return method(method(value.code, "as_deref"), "map", rs.Name("dotnet::address"))
    option, name = coercion.borrowed_option(cx, value), cx.unused("value")
    return method(option.code, "map", build.closure(name, address(cx, coercion.contents(option, rs.Name(name)))))


def order(cx: Scope, left: Value, right: Value) -> rs.Expr:
    """The `Ordering` that `CompareTo` gives."""
    type_ = left.shape.type
    if left.optional or right.optional:
        optional = cx.places.optional(left.shape)
        return call(
            "dotnet::order", build.ref(coercion.lend(cx, left, optional)), build.ref(coercion.lend(cx, right, optional))
        )
    if type_.kind == "string":
        return call("dotnet::compare", build.ref(left.code), build.ref(right.code))
    left, right = operators.plain(left), operators.plain(right)
    if type_.is_integer or type_.name in ("char", "bool", "decimal") or type_.is_enum:
        receiver = coercion.definite(left)
        return rs.MethodCall(
            receiver
            if build.is_deref(receiver) and build.is_deref(build.ref(receiver))
            else build.undereferenced(receiver),
            "cmp",
            (build.ref(right.code),),
        )
    return call(
        "dotnet::order", *(coercion.lend(cx, value, left.shape.present(), exact=True) for value in (left, right))
    )


def ordering_of(value: Value) -> rs.Expr:
    return value.ordering or method(coercion.definite(operators.plain(value)), "cmp", build.ref(rs.Lit("0")))


def as_integer(ordering: rs.Expr, shape: Shape) -> Value:
    return Value(rs.Cast(ordering, "i32"), shape, ordering=ordering)
