"""Constants and static fields."""

from typing import Literal

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.hierarchy import class_chain, instance_fields
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Field, Method, TypeSymbol
from autoclaude.rust import tree as rs
from autoclaude.translate import build, coercion, defaults, enums, expressions, literals, ordering, places, signatures
from autoclaude.translate.build import call
from autoclaude.translate.report import Part
from autoclaude.translate.rust_types import is_lazy
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, behind, stored

Storage = Literal["const", "slice", "locked", "lazy", "per_thread"]
_STATIC = "&'static "
_SYNC_HELPERS = (
    "dotnet::Regex",
    "dotnet::Random",
    "dotnet::Stopwatch",
    "dotnet::PriorityQueue",
    "dotnet::SemaphoreSlim",
)


def is_sync(cx: Scope, shape: Shape, seen: frozenset[TypeSymbol] = frozenset()) -> bool:
    symbol, library = shape.type.symbol, shape.library
    pointer = cx.types.is_handle(shape) or cx.types.is_dynamic(shape) or shape.type.kind == "delegate"
    if (
        (pointer and not cx.facts.starts_threads)
        or is_lazy(shape)
        or shape.has_comparer
        or shape.type.kind in ("object", "parameter")
    ):
        return False
    if (
        library is not None
        and library.kind != "copy"
        and library.rust.startswith("dotnet::")
        and not library.rust.startswith(_SYNC_HELPERS)
        and not (library.threaded and cx.facts.starts_threads)
    ):
        return False
    parts = list(shape.arguments)
    if symbol is not None and symbol not in seen:
        owners = [*class_chain(symbol), *cx.hierarchy.descendants[symbol]]
        parts += [cx.places.of(field) for owner in owners for field in instance_fields(owner)]
        parts += [cx.types.own_shape(variant) for variant in cx.hierarchy.descendants[symbol]]
        seen |= {symbol}
    return all(is_sync(cx, part, seen) for part in parts)


def _is_literal(cx: Scope, node: b.Expr | None) -> bool:
    if isinstance(node, b.TupleOf):
        return all(_is_literal(cx, item) for item in node.items)
    return node is not None and fold(node) is not None and cx.is_copy(cx.target(node))


def storage(cx: Scope, field: Field) -> Storage:
    shape, value = cx.places.of(field), field.initializer
    if field.constant is not None:
        return "const"
    is_per_thread = any(name == "ThreadStatic" for name, _ in field.attributes)
    if is_per_thread or field.owner.type_parameters or not is_sync(cx, shape):
        return "per_thread"
    if places.is_cell(cx, field):
        starts_at_zero = value is None and not shape.type.symbol and not shape.library
        return "locked" if cx.is_copy(shape) and (_is_literal(cx, value) or starts_at_zero) else "lazy"
    is_text = shape.type.kind == "string" and not shape.optional
    if _is_literal(cx, value) or (is_text and value is not None and fold(value) is not None):
        return "const"
    listed = shape.type.name in ("[]", "List") and not shape.shared and not shape.optional
    return (
        "slice"
        if listed and isinstance(value, b.Collection) and all(_is_literal(cx, item) for item in value.items)
        else "lazy"
    )


def read(cx: Scope, node: b.FieldRef) -> Value:
    """For a field that is in a cell, the cell."""
    field, types = node.field, cx.types
    shape, name, kind = (
        cx.shape(node) if field.owner.type_parameters else cx.places.of(field),
        cx.names.members[field],
        storage(cx, field),
    )
    if field.kind == "case":
        return Value(enums.case(cx, field), shape)
    if field.constant is None and cx.top.owner is not field.owner:
        cx.prelude += _initialize(cx, field.owner)
    if kind == "per_thread":
        own = map(cx.places.fresh, node.owner_types or field.owner.type.arguments)
        code = build.deref(call(types.path(field, f"static_{name.lower()}") + types.arguments(own, turbofish=True)))
        return stored(code, shape, cx.facts.integers.types.get(field, ""))
    cx.report.mentioned[field] = None
    owner = "Self" if cx.in_impl and cx.top.owner is field.owner else None
    code = rs.Name(
        types.path(field, name) if cx.names.is_free(field) else f"{owner or types.struct(field.owner)}::{name}"
    )
    if kind == "slice" or (kind == "const" and shape.type.kind == "string" and not shape.optional):
        return behind(code, shape, unsized=True)
    if kind == "const":
        return Value(code, shape, optional=shape.optional, integer=cx.facts.integers.types.get(field, ""))
    return stored(build.smart_deref(code) if kind == "lazy" else code, shape, cx.facts.integers.types.get(field, ""))


def declare(cx: Scope, field: Field) -> Part:
    types, shape, kind, name = cx.types, cx.places.of(field), storage(cx, field), cx.names.members[field]
    prefix, integer = (
        signatures.preamble(field) + signatures.visibility(cx, field),
        cx.facts.integers.types.get(field, ""),
    )
    rust = integer or types.owned(shape)
    rust = rust if kind == "per_thread" else rust.replace(_STATIC, "&")
    if kind == "const":
        is_text = shape.type.kind == "string" and not shape.optional
        container = "" if cx.names.is_free(field) else types.impl(field.owner)
        return Part(
            "const",
            name,
            rs.Constant(f"{prefix}const {name}: {'&str' if is_text else rust}", _constant(cx, field, is_text)),
            container,
        )
    value = cx.nested(lambda: _initial(cx, field, integer))
    if kind == "slice":
        items = value.arguments[0] if isinstance(value, rs.Macro) else rs.Array()
        return Part(
            "const",
            name,
            rs.Constant(f"{prefix}const {name}: &{types.borrowed(shape).replace(_STATIC, '&')}", rs.Unary("&", items)),
        )
    if field.initializer is not None and ordering.has_effects(cx, field.initializer):
        cx.report.note(f"{field.name} is initialised when it is first read, not together with its class.", field.start)
    if places.is_cell(cx, field):
        cell = types.cell(shape) if kind == "per_thread" else "dotnet::Locked"
        rust, value = f"{cell}<{rust}>", call(f"{cell}::new", value)
    if kind == "per_thread" and cx.facts.starts_threads:
        cx.report.note(f"Each thread has its own {field.name}, because threads cannot share its type.", field.start)
    if kind == "per_thread":
        name, generics = f"static_{name.lower()}", types.generics(field.owner.type_parameters, field.owner)
        body = rs.Block(
            (), call(f"dotnet::global::<{rust}>" if "dyn " in rust else "dotnet::global", build.closure("", value))
        )
        return Part("fn", name, rs.Function(f"{prefix}fn {name}{generics}() -> &'static {rust}", body))
    if kind == "lazy":
        rust, value = f"std::sync::LazyLock<{rust}>", call("std::sync::LazyLock::new", build.closure("", value))
    return Part("static", name, rs.Constant(f"{prefix}static {name}: {rust}", value))


def _initial(cx: Scope, field: Field, integer: str) -> rs.Expr:
    shape = cx.places.of(field)
    if field.initializer is None:
        return defaults.default_of(cx, shape) or cx.report.gap(f"default of {shape.type.name}", field.start, field.end)
    return expressions.owned(cx, field.initializer, shape, integer)


def _constant(cx: Scope, field: Field, is_text: bool) -> rs.Expr:
    """Plain arithmetic keeps its form. Anything else may not be constant in Rust, and is worked out."""
    shape, node = cx.places.of(field), field.initializer
    plain = node is not None and shape.type.kind == "primitive" and _is_arithmetic(node)
    source = field.constant or node
    value = fold(source) if source else None
    if node is not None and (plain or value is None):
        return expressions.owned(cx, node, shape, cx.facts.integers.types.get(field, ""))
    constant = literals.constant(cx, value, shape)
    return build.ref(constant.code) if is_text else coercion.own(cx, constant, shape)


def _is_arithmetic(node: b.Expr) -> bool:
    return isinstance(node, b.Literal) or all(
        isinstance(part, b.Literal | b.FieldRef | b.Unary | b.Binary | b.Convert)
        and part.type.kind == "primitive"
        and part.type.name != "char"
        for part in b.walk(node)
    )


def initializer_of(symbol: TypeSymbol) -> Method | None:
    return next((method for method in symbol.methods if method.kind == "static_constructor"), None)


def _initialize(cx: Scope, symbol: TypeSymbol) -> list[rs.Node]:
    method = initializer_of(symbol)
    if method is None or symbol.type_parameters:
        return []
    name = cx.names.members[method]
    cx.report.mentioned[method] = None
    return [call(cx.types.path(method, name) if cx.names.is_free(method) else f"{cx.types.struct(symbol)}::{name}")]


def initialization(cx: Scope, method: Method) -> list[rs.Node]:
    """What a function must do first, so that its class's static constructor runs once and in time."""
    if method.kind == "static_constructor":
        local = any(field.static and storage(cx, field) == "per_thread" for field in method.owner.fields)
        first = call("dotnet::first_time_on_thread" if local else "dotnet::first_time", build.closure("", build.UNIT))
        return [rs.If(build.negated(first), rs.Block((rs.Jump("return"),)))]
    own = initializer_of(method.owner)
    if own is None or method.parent is not None:
        return []
    if not own.synthesized:
        return _initialize(cx, method.owner) if method.static or method.kind == "constructor" else []
    # Without a static constructor, .NET waits until a static field is used.
    fields = (node.field for node in b.walk(method.body or b.Block([])) if isinstance(node, b.FieldRef))
    uses = any(field.static and field.constant is None and field.owner is method.owner for field in fields)
    return _initialize(cx, method.owner) if uses else []
