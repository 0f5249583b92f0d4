"""User-defined operators, as Rust's operator traits wherever those can hold them."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.idioms import code_of
from autoclaude.csharp.symbols import Method, TypeSymbol
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    build,
    calls,
    coercion,
    comparisons,
    functions,
    operators,
    ordering,
    signatures,
    statics,
)
from autoclaude.translate.report import Part
from autoclaude.translate.rust_types import ARITHMETIC
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, made

_BINARY = {
    "+": "Add",
    "-": "Sub",
    "*": "Mul",
    "/": "Div",
    "%": "Rem",
    "&": "BitAnd",
    "|": "BitOr",
    "^": "BitXor",
    "<<": "Shl",
    ">>": "Shr",
}
_UNARY = {"-": "Neg", "!": "Not"}


def trait_of(cx: Scope, method: Method) -> str | None:
    if method.kind != "operator" or method in cx.facts.throwing.fallible or method.body is None or not method.static:
        return None
    shapes = [cx.places.of(parameter) for parameter in method.parameters]
    if any(s.optional or s.shared or cx.types.is_dynamic(s) or s.type.kind == "parameter" for s in shapes):
        return None
    if any(parameter in cx.facts.closures.boxed for parameter in method.parameters) or cx.names.is_free(method):
        return None
    if method.virtual or method.implements:
        return None
    return (_BINARY if len(shapes) == 2 else _UNARY).get(method.name)


def restates_contract(method: Method) -> bool:
    """It only says what `Equals` or `CompareTo` says, which Rust's own operator does too."""
    match code_of(method.body) if method.kind == "operator" else None:
        case [b.Return(b.Binary(compared, operator, b.Literal(0)))] if operator == method.name:
            return operator not in ("==", "!=") and _is_role(compared, method, "compare_to")
        case [b.Return(b.Unary("!", b.Call(None, other, [b.Local(), b.Local()])))] if (method.name, other.name) == (
            "!=",
            "==",
        ):
            return restates_contract(other)
        case [b.Return(b.Unary("!", compared))] if method.name == "!=":
            return _is_role(compared, method, "equals")
        case [b.Return(b.Expr() as compared)] if method.name == "==":
            return _is_role(compared, method, "equals")
    return False


def _is_role(node: b.Expr, method: Method, role: str) -> bool:
    named = (isinstance(node, b.Call) and node.method.role == role) or (
        isinstance(node, b.Intrinsic) and node.name == role
    )
    operands = [child.variable if isinstance(child, b.Local) else None for child in b.children(node)]
    return named and operands == method.parameters and any(other.role == role for other in method.owner.methods)


def applied(cx: Scope, node: b.Call) -> Value | None:
    method, shape = node.method, cx.shape(node)
    if restates_contract(method):
        left, right = operators.pair(cx, node.arguments[0], node.arguments[1], nullable=True)
        if method.name not in ("==", "!="):
            return Value(comparisons.ordered(cx, left, method.name, right), shape)
        equal = comparisons.equal(cx, left, right)
        return Value(equal if method.name == "==" else build.negated(equal), shape)
    if trait_of(cx, method) is None:
        return None
    cx.report.mentioned[method] = None
    first, *others = ordering.in_order(cx, calls.arguments(cx, method, node.arguments, []))
    return made(rs.Binary(first, method.name, others[0]) if others else rs.Unary(method.name, first), shape)


def declare(cx: Scope, method: Method, trait: str) -> list[Part]:
    first, *others = method.parameters
    cx.rename(first, "self")
    this, target = signatures.bind_parameter(cx, first), signatures.parameter_type(cx, first)
    operands = [(signatures.bind_parameter(cx, other), signatures.parameter_type(cx, other)) for other in others]
    argument = "".join(f"<{rust}>" for _, rust in operands if rust != target)
    container, result = (
        cx.types.impl(method.owner, f"std::ops::{trait}{argument}", target),
        signatures.result_type(cx, method),
    )
    parameters = ", ".join([this, *(f"{name}: {rust}" for name, rust in operands)])
    function = rs.Function(
        f"{signatures.preamble(method)}fn {trait.lower()}({parameters}) -> {result}", functions.whole_body(cx, method)
    )
    return [
        Part("type", "Output", rs.Verbatim(f"type Output = {result};"), container),
        Part("fn", trait.lower(), function, container),
    ]


def arithmetic(cx: Scope, symbol: TypeSymbol) -> list[Part]:
    """The traits through which generic code does arithmetic on it."""
    parts = []
    for trait, (signature, name) in ARITHMETIC.items():
        if trait in cx.facts.traits.needed[symbol]:
            operands = [rs.Name(each) for each in ("self", "other") if each in signature]
            body = rs.Block((), _own_arithmetic(cx, symbol, name, operands))
            container = cx.types.impl(symbol, f"dotnet::{trait}")
            parts.append(
                Part("fn", signature.partition("(")[0], rs.Function(f"fn {signature} -> Self", body), container)
            )
    return parts


def _own_arithmetic(cx: Scope, symbol: TypeSymbol, name: str, operands: list[rs.Name]) -> rs.Expr:
    shape, types = cx.types.own_shape(symbol), [symbol.type] * len(operands)
    stored = next((field for field in symbol.fields if field.name == name), None)
    found = next((m for m in symbol.methods if m.name == name and [p.type for p in m.parameters] == types), None)
    if shape.shared or (found or stored) is None or found in cx.facts.throwing.fallible:
        return cx.report.gap(f"generic math on {symbol.name}", symbol.start, symbol.end)
    if found is None:
        assert stored is not None
        return coercion.own(cx, statics.read(cx, b.FieldRef(None, stored, type=symbol.type)))
    given = [
        each if signatures.passing(cx, parameter).how == "own" else build.ref(each)
        for each, parameter in zip(operands, found.parameters, strict=True)
    ]
    cx.report.mentioned[found] = None
    if trait_of(cx, found) is None:
        return build.call(f"Self::{cx.names.members[found]}", *given)
    return rs.Binary(given[0], name, given[1]) if given[1:] else rs.Unary(name, given[0])
