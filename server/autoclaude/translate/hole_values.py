"""Lowers the argument in a template's hole to the form that the catalogue's signature and the template ask for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.rust import tree as rs
from autoclaude.rust.walk import walk
from autoclaude.translate import (
    build,
    coercion,
    defaults,
    expressions,
    formats,
    locals_,
    operators,
    ordering,
    places,
    sequences,
    templates,
)
from autoclaude.translate.build import method
from autoclaude.translate.report import Unsupported
from autoclaude.translate.rust_types import is_multicast
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, behind, made

if TYPE_CHECKING:
    from autoclaude.translate.holes import Filling, Hole


def lower(filling: Filling, hole: Hole, mutable: bool) -> Value:
    value = _value(filling, hole, mutable)
    if "called" in hole.uses and "move |" in filling.entry.rust:
        # The template's closure keeps the delegate.
        kept = filling.cx.spill(coercion.taken(filling.cx, value), ordering.hint_of(hole.node))
        return value.but(code=kept, form="place")
    reused = hole.repeated or "called" in hole.uses
    must_stay = value.form == "iterator" or (mutable and value.form == "place")
    if reused and not must_stay and not build.is_simple(value.code):
        return _evaluated_once(filling.cx, value, ordering.hint_of(hole.node))
    return value


def _evaluated_once(cx: Scope, value: Value, hint: str) -> Value:
    borrowable = value.form == "place" and not cx.is_copy(value.shape) and not cx.guards and not value.optional
    if value.unsized or borrowable:
        return value.but(code=build.deref(cx.spill(build.ref(value.code), hint)))
    may_be_str = value.shape.type.kind == "string" and not value.optional and build.is_deref(value.code)
    return expressions.settled(cx, value.but(unsized=True) if may_be_str else value, hint)


def _value(filling: Filling, hole: Hole, mutable: bool) -> Value:
    cx, node = filling.cx, hole.node
    is_generic = hole.spelled in filling.node.types
    target = cx.target(node) if is_generic or hole.nullable else cx.target(node).present()
    if isinstance(node, b.ByRef):
        return _by_reference(cx, hole, node.target, target)
    if hole.spelled == "usize":
        return _position(filling, node, target)
    if hole.nullable and not target.optional and not is_multicast(target):
        target = cx.places.optional(target)
    if hole.nullable and target.type.kind == "string":
        code = expressions.lent(cx, node, cx.places.optional(target))
        return Value(code, target, optional=True, lent=True, unsized=True)
    if hole.spelled in ("str", "text") and hole.name != "this":
        return _text(filling, hole, target)
    if target.category == "sequence" and hole.spelled in ("IEnumerable", "IOrderedEnumerable"):
        return _items(filling, hole, target)
    if ordering.is_number(target) and not target.optional and not mutable and not isinstance(node, b.Unknown):
        return operators.plain(expressions.operand(cx, node))
    # A collection that the signature names is opened; an element that happens to be one is not.
    is_collection = target.category == "mutable" and not is_generic and not (hole.nullable and "receiver" in hole.uses)
    if set(hole.uses) == {"own"} and target.category != "view":
        return _contents(cx, node, target) if is_collection else _owned(filling, node, target)
    if hole.name == "this" or is_collection or target.category == "view" or "called" in hole.uses:
        return _in_place(cx, node, mutable)
    return _lent(filling, hole, target, mutable)


def _by_reference(cx: Scope, hole: Hole, place: b.Expr, target: Shape) -> Value:
    if isinstance(place, b.Discard):
        return Value(defaults.required(cx, target), target)
    if isinstance(place, b.Local) and place.declares:
        if hole.spelled == "usize":
            cx.facts.integers.types[place.variable] = "usize"
        locals_.declare_early(cx, place.variable)
    return expressions.lower(cx, place, mutable=True)


def _position(filling: Filling, node: b.Expr, target: Shape) -> Value:
    cx = filling.cx

    def length() -> rs.Expr:
        receiver = filling.holes["this"]
        assert receiver.value is not None
        return places.length_of(cx, receiver.node, receiver.value)()

    exact = filling.node not in cx.facts.throwing.failing
    code = expressions.or_gap(cx, node, lambda: places.position(cx, node, length, exact))
    return Value(code, target, integer="usize", loose=() if isinstance(code, rs.Lit) else None)


def _text(filling: Filling, hole: Hole, target: Shape) -> Value:
    cx = filling.cx
    null_is_empty = hole.spelled == "text" or filling.entry.owner.name == "StringBuilder"

    def text() -> Value:
        value = expressions.lower(cx, hole.node)
        if value.optional and null_is_empty:
            return behind(coercion.as_text(cx, value), value.shape, unsized=True)
        return coercion.present(cx, value)

    if "own" not in hole.uses:
        return text()
    return behind(expressions.or_gap(cx, hole.node, lambda: build.ref(text().code)), target, unsized=True)


def _items(filling: Filling, hole: Hole, target: Shape) -> Value:
    cx, element = filling.cx, target.arguments[0]
    source, is_ordered = expressions.lower(cx, hole.node), hole.spelled == "IOrderedEnumerable"
    if is_ordered and source.form != "iterator":
        raise Unsupported("ThenBy on a stored query")
    items = sequences.iterate(cx, source)
    can_lend = items.lent and hole.name == "this" and filling.entry.refs
    if can_lend and (is_ordered or not cx.is_copy(element)):
        filling.lends_items = True
        return items
    if templates.only_prints(filling.template, hole.name):
        code = _printable(cx, items, element)
    else:
        code = sequences.owned_items(cx, items, element)
    if element.optional and hole.node.type.arguments[0].kind == "primitive" and not filling.node.types.get("T"):
        # Generic code made them, and its null is their zero.
        code = method(code, "map", rs.Name("Option::unwrap_or_default"))
    if element.optional and _refuses_nulls(filling, hole):
        code = method(code, "map", rs.Name("Option::unwrap"))
    if _reads_changing_receiver(filling, hole, code):
        code = method(cx.spill(method(code, "collect::<Vec<_>>"), "items"), "into_iter")
    if "receiver" not in hole.uses and templates.takes_any_iterable(filling.template, hole.name):
        code = sequences.into_iterator(code)
    return Value(code, target, "iterator")


def _refuses_nulls(filling: Filling, hole: Hole) -> bool:
    """The signature names the items' type, and .NET throws on a null among them."""
    spelled = next((p.type.arguments for p in filling.entry.parameters if p.name == hole.name), ())
    return [each.name for each in spelled] == ["Exception"]


def _printable(cx: Scope, items: Value, element: Shape) -> rs.Expr:
    code = items.code if items.lent else sequences.owned_items(cx, items, element)
    if not any(part.type.name in ("KeyValuePair", "anonymous") for part in element.parts()):
        return code
    # As Rust has them they are plain tuples, which print otherwise.
    item = rs.Name(cx.unused("item"))
    return method(code, "map", build.closure(item.text, formats.string_of(cx, Value(item, element, "place"))))


def _reads_changing_receiver(filling: Filling, hole: Hole, items: rs.Expr) -> bool:
    """Two cells may be the same one."""
    receiver = filling.holes.get("this")
    if receiver is None or receiver is hole or "this" not in filling.changed:
        return False
    are_cells = receiver.value and all(any(map(build.is_guard, walk(code))) for code in (receiver.value.code, items))
    return are_cells or ordering.touches(filling.cx, hole.node, receiver.node)


def _contents(cx: Scope, node: b.Expr, target: Shape) -> Value:
    return Value(coercion.taken(cx, coercion.inside(cx, expressions.lower(cx, node))), target, bare=True)


def _owned(filling: Filling, node: b.Expr, target: Shape) -> Value:
    cx, receiver = filling.cx, filling.holes.get("this")
    # The receiver's type tells Rust the types of the other holes.
    anchored = receiver is not None and cx.shape(receiver.node).category != "sequence"
    return made((expressions.owned if anchored else expressions.stated)(cx, node, target), target)


def _in_place(cx: Scope, node: b.Expr, mutable: bool) -> Value:
    changes = mutable and not cx.types.is_handle(cx.shape(node))
    value = operators.plain(coercion.inside(cx, expressions.lower(cx, node, changes), mutable))
    if mutable or node not in cx.facts.usage.unborrowable:
        return value
    copy = cx.spill(coercion.taken(cx, value), ordering.hint_of(node))
    return Value(copy, value.shape, "place", bare=value.bare)


def _lent(filling: Filling, hole: Hole, target: Shape, mutable: bool) -> Value:
    # A `&str` finds a `String` key.
    exact = not (target.type.kind == "string" and _is_key(filling, hole))
    code = expressions.lent(filling.cx, hole.node, target, mutable, exact)
    return behind(code, target).but(optional=target.optional)


def _is_key(filling: Filling, hole: Hole) -> bool:
    owner, receiver = filling.entry.owner.name, filling.node.holes.get("this")
    if receiver is not None and filling.cx.shape(receiver).has_comparer:
        return False
    in_map = hole.name == "key" and "Dictionary" in owner
    return in_map or (owner.endswith("Set") and filling.entry.name == "Contains")
