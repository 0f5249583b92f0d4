"""Turns collections into iterators, and iterators into stored sequences."""

from dataclasses import replace

from autoclaude.catalogue.loader import load
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.rust import tree as rs
from autoclaude.rust.templates import parse_template
from autoclaude.rust.walk import rebuild
from autoclaude.translate import aggregates, build, calls, coercion
from autoclaude.translate.build import call, method
from autoclaude.translate.report import Unsupported
from autoclaude.translate.rust_types import is_lazy
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value

_PLAIN_ITEMS = "$this.iter()"


def iterate(cx: Scope, value: Value) -> Value:
    """It lends its items where that saves copying them."""
    if value.form == "iterator":
        return value
    value = coercion.inside(cx, value)
    shape, library = value.shape, cx.types.library(value.shape)
    result = Value(value.code, shape, "iterator")
    if shape.type.symbol is not None:
        return result.but(code=calls.call_role(cx, value, "get_enumerator"))
    if is_lazy(shape):
        return result.but(code=method(value.code, "iter"))
    if library is None or library.items is None:
        raise Unsupported(f"enumerating {shape.type.name}")
    consumed = value.form == "value" or value.movable
    if consumed and library.into_items and shape.type.kind != "string":
        code = value.code
        if isinstance(code, rs.MethodCall) and code.name == "collect::<Vec<_>>" and value.unhurried:
            return result.but(code=code.receiver)
        items = aggregates.as_array(code)
        if isinstance(items, rs.MethodCall) and items.name == "as_bytes":
            return result.but(code=method(items, "iter"), lent=True)
        return result.but(code=on(library.into_items, value.but(code=items)))
    if library.item_refs and not is_map(cx, shape):
        return result.but(code=on(library.item_refs, value), lent=True)
    if is_map(cx, shape) and library.into_items:
        return result.but(code=on(library.into_items, value.but(code=coercion.cloned(value.code))))
    return result.but(code=on(library.items, value))


def owned_items(cx: Scope, value: Value, element: Shape | None = None) -> rs.Expr:
    items = iterate(cx, value)
    element = element or element_of(cx, value.shape)
    return method(items.code, "copied" if cx.is_copy(element) else "cloned") if items.lent else items.code


def into_iterator(items: rs.Expr) -> rs.Expr:
    """For where anything that is `IntoIterator` will do."""
    return items.receiver if isinstance(items, rs.MethodCall) and items.name == "into_iter" else items


def stored(cx: Scope, value: Value, target: Shape) -> rs.Expr:
    if is_stored_as(cx, value, target):
        return coercion.taken(cx, value)
    if is_lazy(target) and is_slice(cx, value) and value.shape.shared:
        return _live(cx, value)
    if is_slice(cx, value):
        items = coercion.taken(cx, coercion.inside(cx, value))
        return call("dotnet::Seq::from", items) if is_lazy(target) else items
    container = "dotnet::Seq" if is_lazy(target) else "Vec"
    return method(owned_items(cx, value, target.arguments[0]), f"collect::<{container}<_>>")


def _live(cx: Scope, value: Value) -> rs.Expr:
    """A sequence that sees the later changes of a shared list."""
    items = method(method(method(rs.Name("items"), "borrow"), "clone"), "into_iter")
    source = rs.Let("items", coercion.taken(cx, value))
    return rs.Block((source,), call("dotnet::Seq::new", rs.Closure((), items, move=True)))


def is_stored_as(cx: Scope, value: Value, target: Shape) -> bool:
    if value.form == "iterator" or is_lazy(value.shape) != is_lazy(target):
        return False
    return is_lazy(target) or (is_slice(cx, value) and not cx.types.is_handle(value.shape))


def is_slice(cx: Scope, value: Value) -> bool:
    """Its items lie in order in a `Vec` or a slice."""
    library = cx.types.library(value.shape)
    if value.form == "iterator" or library is None or is_lazy(value.shape):
        return False
    return library.item_refs == _PLAIN_ITEMS and library.rust.startswith(("Vec<", "["))


def is_map(cx: Scope, shape: Shape) -> bool:
    library = cx.types.library(shape)
    return library is not None and library.element is not None and library.element.name == "KeyValuePair"


def element_of(cx: Scope, shape: Shape) -> Shape:
    if is_map(cx, shape):
        return cx.flow.element(shape)
    return shape.arguments[-1] if shape.arguments else shape


def on(template: str, value: Value) -> rs.Expr:
    """A template whose only hole is `$this`."""

    def fill(node: rs.Node) -> rs.Node:
        match node:
            case rs.Unary("&", rs.Hole()):
                return build.ref(value.code)
            case rs.MethodCall(rs.Hole()) | rs.Field(rs.Hole()):
                return replace(node, receiver=build.undereferenced(value.code))
            case rs.Hole():
                return value.code
        return rebuild(node, fill)

    filled = fill(parse_template(template))
    assert isinstance(filled, rs.Expr)
    return filled


def disposal(shape: Shape) -> str | None:
    """The template of a library type's `Dispose`."""
    return next((entry.rust for entry in load().members(shape.type.name, "Dispose")), None)
