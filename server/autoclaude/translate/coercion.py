"""Makes a value into what its context needs: owned, borrowed, unwrapped or iterated."""

import re
from dataclasses import replace

from autoclaude.csharp.facts.shapes import Shape, is_value_type
from autoclaude.rust import tree as rs
from autoclaude.translate import aggregates, boxing, build, defaults, sequences
from autoclaude.translate.build import call, deref, method, ref
from autoclaude.translate.ported import limits
from autoclaude.translate.report import Unsupported
from autoclaude.translate.rust_types import is_multicast, natural_type
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, behind

_NUMBER = re.compile(r"(0x[0-9A-Fa-f_]+|0b[01_]+|[0-9][0-9_]*(\.[0-9_]+)?(e[+-]?[0-9]+)?)")

_VALUE_BITS = {"i8": 7, "u8": 8, "i16": 15, "u16": 16}


def own(cx: Scope, value: Value, target: Shape | None = None, integer: str = "") -> rs.Expr:
    """As a place of the target's shape would store it."""
    target = target or value.shape
    if value.is_null:
        limits.check_null(target)
        return build.NONE if target.optional else defaults.required(cx, target)
    if target.doubly_optional:
        return method(own(cx, value, cx.places.optional(target), integer), "map", rs.Name("Some"))
    if value.optional and target.optional:
        inner = Value(rs.Name(cx.unused("value")), value.shape, integer=value.integer, bare=value.bare)
        converted = _own_present(cx, inner, target, integer, explicit=True)
        option = _own_option(cx, value)
        return (
            option if converted is inner.code else method(option, "map", build.closure(cx.unused("value"), converted))
        )
    explicit = cx.exit.style == "inferred" or target.outer_null is not None
    code = _own_present(cx, present(cx, value), target, integer, explicit)
    return call("Some", code) if target.optional else code


def _own_present(cx: Scope, value: Value, target: Shape, integer: str, explicit: bool) -> rs.Expr:
    if target.category == "view":
        return ref(inside(cx, value).code)
    if target.category == "sequence":
        return sequences.stored(cx, value, target)
    if target.type.kind == "string" and "string" in cx.types.mappings and not target.is_literal:
        is_stored = value.form == "place" and not as_place(value).unsized
        return taken(cx, value) if is_stored else method(as_place(value).code, "into")
    if value.shape.is_literal and not target.is_literal:
        text = as_place(value).code
        code = call("String::new") if ref(text) == build.text("") else _added(method(text, "to_string"))
        return boxing.fitted(cx, Value(code, cx.types.string), target, explicit)
    code = taken(cx, value)
    if value.shape.type.is_integer and target.type.is_integer:
        wanted = integer or natural_type(target)
        code = cast(value.but(code=code), wanted)
        return definite(value.but(code=code, integer=wanted)) if explicit and wanted != "i32" else code
    if explicit and value.number == "f32":
        return definite(value.but(code=code))
    return boxing.fitted(cx, value.but(code=code), target, explicit)


def taken(cx: Scope, value: Value) -> rs.Expr:
    """The value itself, moved or copied out of its place."""
    code, shape = value.code, value.shape
    if value.optional:
        return _own_option(cx, value)
    if shape.is_literal:
        return ref(as_place(value).code)
    if value.form != "place" or (value.movable and not value.unsized) or cx.is_copy(shape):
        return code
    limits.check_copy(cx, value)
    if value.unsized and cx.types.is_dynamic(shape):
        if shape.shared:
            raise Unsupported("keeping an object that Equals, CompareTo or ToString was only lent")
        return _added(call("dyn_clone::clone_box", ref(code)))
    if value.unsized:
        return _added(method(code, "to_string" if shape.type.kind == "string" else "to_vec"))
    return cloned(code)


def as_place(value: Value) -> Value:
    """A `&'static str` is used as the `str` that it points at."""
    if not value.shape.is_literal or value.unsized or value.optional:
        return value
    return value.but(code=rs.Unary("*", value.code), form="place", unsized=True, movable=False)


def cloned(place: rs.Expr) -> rs.Expr:
    # Cloning a reference to a reference would give a reference.
    twice = isinstance(place, rs.Unary) and build.is_deref(place) and build.is_deref(place.operand)
    if twice and isinstance(place, rs.Unary):
        return _added(call("Clone::clone", place.operand))
    return _added(method(place, "clone"))


def _own_option(cx: Scope, value: Value) -> rs.Expr:
    if not value.lent:
        return value.code if value.form != "place" or value.movable or cx.is_copy(value.shape) else cloned(value.code)
    if not value.unsized:
        return method(value.code, "copied" if cx.is_copy(value.shape) else "cloned")
    name = cx.unused("value")
    return method(value.code, "map", build.closure(name, taken(cx, behind(rs.Name(name), value.shape, unsized=True))))


def lend(cx: Scope, value: Value, target: Shape, mutable: bool = False, exact: bool = False) -> rs.Expr:
    """A reference, as a parameter of the target's shape takes it. An `exact` one points at the owned type itself."""
    if target.is_literal and exact:
        return ref(taken(cx, value))
    if target.optional and not exact:
        return _lend_option(cx, value, target, mutable)
    if target.optional:
        same = value.optional and not value.lent and not value.is_null and not value.integer
        same = same and value.shape.type.symbol is target.type.symbol
        return ref(value.code if same else own(cx, value, target), mutable)
    if value.is_null:
        limits.check_null(target)
        empty = defaults.required(cx, target)
        return empty if target.category == "view" else ref(empty, mutable)
    value = as_place(present(cx, value, mutable))
    unsized = cx.types.is_unsized(target, mutable) and not exact
    if target.category in ("sequence", "view") and unsized and sequences.is_slice(cx, value):
        return ref(aggregates.as_array(inside(cx, value, mutable).code), mutable)
    if cx.types.is_dynamic(target) and unsized and value.shape.type.symbol is not None:
        is_boxed = cx.types.is_dynamic(value.shape) and not value.unsized and not value.bare
        return method(value.code, "as_mut" if mutable else "as_ref") if is_boxed else ref(value.code, mutable)
    needs_box = value.bare and (cx.types.is_handle(target) or cx.types.is_dynamic(target))
    differs = value.shape.type.symbol is not target.type.symbol or value.number != natural_type(target)
    restored = target.category == "sequence" and not sequences.is_stored_as(cx, value, target)
    if needs_box or differs or restored or (value.unsized and not unsized):
        explicit = differs or (needs_box and cx.types.is_dynamic(target))
        return _added(rs.Unary("&mut" if mutable else "&", _own_present(cx, value, target, "", explicit)))
    if exact and build.is_deref(value.code) and build.is_guard(build.undereferenced(value.code)):
        return rs.Unary("&mut" if mutable else "&", value.code)
    if target.outer_null is not None and value.number not in ("", "i32", "f64"):
        # It tells Rust the type argument.
        return ref(definite(value), mutable)
    return ref(aggregates.as_array(value.code) if unsized else value.code, mutable)


def _lend_option(cx: Scope, value: Value, target: Shape, mutable: bool) -> rs.Expr:
    if value.is_null:
        return build.NONE
    if not value.optional:
        return call("Some", lend(cx, value, target.present(), mutable))
    if value.shape.type.symbol is not target.type.symbol or value.bare:
        value = Value(own(cx, value, target), target, optional=True)
    return borrowed_option(cx, value, mutable).code


def borrowed_option(cx: Scope, value: Value, mutable: bool = False) -> Value:
    if value.lent:
        reborrow = "as_deref_mut" if mutable else "as_deref" if value.exclusive else ""
        return value.but(code=method(value.code, reborrow), exclusive=False) if reborrow else value
    unsized = cx.types.is_unsized(value.shape, mutable)
    view = "as_deref" if unsized else "as_ref"
    mutable_view = "as_deref_mut" if unsized else "as_mut"
    name = mutable_view if mutable else view
    return value.but(code=method(value.code, name), form="value", lent=True, unsized=unsized, movable=False)


def present(cx: Scope, value: Value, mutable: bool = False) -> Value:
    """Out of its `Option`. It panics where C# would find null."""
    if not value.optional:
        return value
    if value.is_null:
        raise Unsupported("null where a value is needed")
    value = openable(cx, value, mutable)
    return contents(value, _added(method(value.code, "unwrap")))


def openable(cx: Scope, value: Value, mutable: bool = False) -> Value:
    """An `Option` that can be consumed: the value itself, or a borrow of it."""
    by_value = value.form == "value" or value.movable or (cx.is_copy(value.shape) and not mutable)
    return value if by_value and not value.lent else borrowed_option(cx, value, mutable)


def contents(option: Value, code: rs.Expr) -> Value:
    """What `code` is, given that it came out of an `openable` option."""
    if option.lent:
        return option.but(code=deref(code), form="place", optional=False, lent=False, movable=False)
    return option.but(code=code, form="value", optional=False, movable=False, loose=None)


def inside(cx: Scope, value: Value, mutable: bool = False) -> Value:
    """The collection itself, out of its `Option` and its cell."""
    shared = value.shape.category == "mutable" and value.shape.shared
    value = present(cx, value, mutable and not shared)
    if not shared or value.bare:
        return value
    cx.guards.append((value.shape.group, mutable))
    guard = method(value.code, "borrow_mut" if mutable else "borrow")
    return Value(rs.Unary("*", guard), value.shape, "place", bare=True)


def cast(value: Value, rust: str) -> rs.Expr:
    if value.number == rust:
        return value.code
    constant = build.integer_of(value.code) if value.loose == () and rust[0] != "f" else None
    if constant is not None and 0 <= constant < 2 ** _VALUE_BITS.get(rust, 31):
        return value.code
    if (
        isinstance(value.code, rs.Lit)
        and value.loose == ()
        and rust in ("usize", "i64")
        and value.shape.type.is_integer
    ):
        return value.code
    return _added(rs.Cast(definite(value) if value.number != "i32" else settled(value), rust))


def settled(value: Value) -> rs.Expr:
    """For where Rust would infer another type than its default for an unmarked number."""
    return value.code if value.loose is None or value.loose else _suffixed(value.code, value.number)


def definite(value: Value) -> rs.Expr:
    """With a type that Rust knows already, as a method's receiver must have."""
    for mark in value.loose or ():
        mark.wanted = True
    return settled(value)


def _suffixed(code: rs.Expr, rust: str) -> rs.Expr:
    match code:
        case rs.Lit(text) if _NUMBER.fullmatch(text):
            return replace(code, text=f"{text}_{rust}")
        case rs.Unary(_, operand):
            return replace(code, operand=_suffixed(operand, rust))
        case rs.Binary(left):
            return replace(code, left=_suffixed(left, rust))
        case rs.If(_, then):
            return replace(code, then=build.as_block(_suffixed(then, rust)))
        case rs.Block(_, tail) if tail is not None:
            return replace(code, tail=_suffixed(tail, rust))
        case rs.Match(_, (first, *others)):
            return replace(code, arms=(replace(first, body=_suffixed(first.body, rust)), *others))
    return code


def as_text(cx: Scope, value: Value) -> rs.Expr:
    """A `&str`. Null is empty."""
    value = as_place(value)
    if value.is_null:
        return build.text("")
    if value.optional:
        return method(borrowed_option(cx, value).code, "unwrap_or_default")
    return ref(value.code)


def exact_str(cx: Scope, value: Value) -> rs.Expr:
    """A `&str` for where Rust does not coerce."""
    value = as_place(present(cx, value))
    return ref(value.code) if value.unsized else method(value.code, "as_str")


def is_cheap(cx: Scope, shape: Shape) -> bool:
    """A copy of it is the same object, or as good as that."""
    pointer = cx.types.is_handle(shape) or shape.type.kind in ("delegate", "object", "exception") or is_multicast(shape)
    return pointer or cx.is_copy(shape) or cx.types.style(shape) == "exception"


def has_value_semantics(shape: Shape) -> bool:
    return is_value_type(shape.type) or shape.type.kind == "string"


def _added(code: rs.Expr) -> rs.Expr:
    """Marks the code as a coercion, which learning leaves out."""
    match code:
        case rs.MethodCall(inner) | rs.Cast(inner) | rs.Unary(_, inner) | rs.Call(_, (inner,)) if inner.source:
            return replace(code, source=rs.Source(inner.source.start, inner.source.end, coercion=True))
    return code
