"""Makes C# values into the Rust types that a person chose, and back. What cannot be converted is a gap."""

from copy import copy

from autoclaude.csharp.facts.shapes import Shape
from autoclaude.rust import tree as rs
from autoclaude.rust.declarations import RustType, parse_type
from autoclaude.translate import build, coercion, enums, sequences
from autoclaude.translate.build import call, method
from autoclaude.translate.ported import forms
from autoclaude.translate.report import Report, Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, behind

_UNSIZED = ("str", "[]", "dyn")


def quiet(cx: Scope) -> Scope:
    """For spelling a type only in order to compare it."""
    other = copy(cx)
    other.types = copy(cx.types)
    other.report = other.types.report = Report(cx.report.unit)
    return other


def spells(cx: Scope, ours: str, theirs: RustType) -> bool:
    return forms.same(parse_type(ours), theirs, [parameter.name for parameter in cx.top.owner.type_parameters])


def holds(cx: Scope, shape: Shape, rust: RustType) -> bool:
    """Whether it is the very type that a value of this shape has when it is not null."""
    return (rust.name == "impl" and not rust.arguments) or spells(cx, quiet(cx).types.present(shape), rust)


def _is_view(cx: Scope, shape: Shape, rust: RustType, mutable: bool = False) -> bool:
    return spells(cx, quiet(cx).types.borrowed(shape, mutable), rust)


def _is_bare(cx: Scope, shape: Shape, rust: RustType) -> bool:
    return spells(cx, quiet(cx).types.bare(shape), rust)


def _unfit(shape: Shape, rust: RustType) -> Unsupported:
    return Unsupported(f"{shape.type} as the Rust's {rust.text or rust.name}")


def given(cx: Scope, value: Value, shape: Shape, rust: RustType) -> rs.Expr:
    """The value as a parameter or a field of this Rust type takes it. `shape` is that of the C# place."""
    if inner := rust.inside("Option"):
        return _given_option(cx, value, shape, inner)
    if rust.is_reference and rust.arguments[0].name == "Option":
        is_there = value.optional and not value.lent and holds(cx, value.shape, rust.arguments[0].arguments[0])
        code = value.code if is_there else given(cx, value, shape, rust.arguments[0])
        return build.ref(code, rust.name == "&mut")
    if value.is_null:
        raise Unsupported(f"null as the Rust's {rust.text}")
    shape = shape.present()
    value = coercion.as_place(coercion.present(cx, value, rust.name == "&mut"))
    if rust.is_reference:
        return _lent(cx, value, shape, rust)
    if rust.name == "impl":
        return _generic(cx, value, shape, rust)
    if holds(cx, shape, rust):
        return coercion.own(cx, value, shape)
    if (number := _number(cx, value, rust)) is not None:
        return number
    return _wrapped(cx, value, shape, rust)


def _given_option(cx: Scope, value: Value, shape: Shape, inner: RustType) -> rs.Expr:
    if value.is_null:
        return build.NONE
    if not value.optional:
        return call("Some", given(cx, value, shape, inner))
    optional, mutable = cx.places.optional(shape), inner.name == "&mut"
    if holds(cx, shape, inner):
        return coercion.own(cx, value, optional)
    if inner.is_reference and _is_view(cx, shape, inner.arguments[0], mutable):
        return coercion.lend(cx, value, optional, mutable)
    name = cx.unused("value")
    option = coercion.borrowed_option(cx, value, mutable) if inner.is_reference else coercion.openable(cx, value)
    converted = given(cx, coercion.contents(option, rs.Name(name)), shape, inner)
    return method(option.code, "map", build.closure(name, converted))


def _lent(cx: Scope, value: Value, shape: Shape, rust: RustType) -> rs.Expr:
    target, mutable = rust.arguments[0], rust.name == "&mut"
    if target.name == "impl" and cx.types.is_dynamic(shape) and not cx.types.is_dynamic(value.shape):
        return build.ref(value.code, mutable)
    if _is_view(cx, shape, target, mutable):
        return coercion.lend(cx, value, shape, mutable)
    if holds(cx, shape, target):
        return coercion.lend(cx, value, shape, mutable, exact=True)
    if _is_bare(cx, shape, target) or _is_view(cx, shape, target):
        return build.ref(coercion.inside(cx, value, mutable).code, mutable)
    if mutable:
        raise _unfit(shape, rust)  # The function would change a copy.
    if target.name == "[]":
        return rs.Unary("&", _collected(cx, value, shape, target))
    return rs.Unary("&", given(cx, value, shape, target))


def _generic(cx: Scope, value: Value, shape: Shape, rust: RustType) -> rs.Expr:
    if (into := forms.bound(rust, "Into")) and into.arguments:
        target = into.arguments[0]
        if shape.type.kind == "string" and isinstance(build.ref(value.code), rs.Lit):
            return build.ref(value.code)
        if _converts(cx, shape, target) or (shape.type.kind == "string" and forms.core(target).name == "str"):
            return coercion.definite(value.but(code=coercion.own(cx, value, shape)))
        return _typed(cx, value, shape, target)
    if (view := forms.bound(rust, "AsRef", "Borrow")) and view.arguments:
        is_text = shape.type.kind == "string" and view.arguments[0].name in ("str", "Path", "OsStr")
        return coercion.lend(cx, value, shape) if is_text else _lent(cx, value, shape, RustType("&", view.arguments))
    if (items := forms.bound(rust, *forms.ITERATORS)) and items.arguments and shape.library:
        code = _items(cx, value, shape, items.arguments[0])
        return sequences.into_iterator(code) if items.name == "IntoIterator" else code
    if forms.bound(rust, "Display", "ToString") and shape.type.kind == "string":
        return coercion.lend(cx, value, shape)
    if cx.types.is_dynamic(shape) and not cx.types.is_dynamic(value.shape):
        return coercion.taken(cx, value)
    return coercion.own(cx, value, shape)


def _typed(cx: Scope, value: Value, shape: Shape, rust: RustType) -> rs.Expr:
    """Rust cannot infer a literal's type from a bound."""
    code = given(cx, value, shape, rust)
    is_number = forms.is_integer(rust) or forms.is_float(rust)
    return coercion.definite(value.but(code=code, integer=rust.name)) if is_number and code is value.code else code


def _number(cx: Scope, value: Value, rust: RustType) -> rs.Expr | None:
    type_ = value.shape.type
    if forms.is_integer(rust) and (type_.is_integer or type_.is_enum):
        return coercion.cast(enums.to_number(cx, value) if type_.is_enum else value, rust.name)
    if not forms.is_float(rust) or not (type_.is_float or type_.is_integer):
        return None
    if (value.number, rust.name) == ("f64", "f32"):
        cx.report.note("The Rust takes an f32 where the C# has a double, which loses precision.")
    return (
        value.code
        if isinstance(value.code, rs.Lit) and value.loose == () and type_.is_float
        else (coercion.cast(value, rust.name))
    )


def _items(cx: Scope, value: Value, shape: Shape, item: RustType) -> rs.Expr:
    element, items = sequences.element_of(cx, shape), sequences.iterate(cx, value)
    if spells(cx, quiet(cx).types.owned(element), item):
        return sequences.owned_items(cx, value, element)
    name = cx.unused("item")
    each = behind(rs.Name(name), element) if items.lent else Value(rs.Name(name), element)
    converted = given(cx, each.but(optional=element.optional), element, item)
    if item.name == "&" and item.arguments[0].name == "str":
        converted = method(rs.Name(name), "as_str") if not element.is_literal else build.deref(rs.Name(name))
    return items.code if converted == rs.Name(name) else method(items.code, "map", build.closure(name, converted))


def _collected(cx: Scope, value: Value, shape: Shape, rust: RustType) -> rs.Expr:
    if not _is_list(shape):
        raise _unfit(shape, rust)
    return method(_items(cx, value, shape, rust.arguments[0]), "collect::<Vec<_>>")


def _is_list(shape: Shape) -> bool:
    return shape.type.name in ("[]", "List") or shape.category in ("sequence", "view")


def _converts(cx: Scope, shape: Shape, rust: RustType) -> bool:
    """The person's type implements `From` for the C# value's."""
    real = cx.types.ported.inputs.types.get(rust.path)
    sources = (trait.arguments[0] for trait in real.traits if trait.inside("From")) if real else ()
    return any(holds(cx, shape, source) for source in sources)


def _newtype(cx: Scope, rust: RustType) -> RustType | None:
    """What a tuple struct holds in its only field, if that can be named here."""
    real = cx.types.ported.inputs.types.get(rust.path)
    fields = real.fields if real else []
    return fields[0].type if [field.name for field in fields] == ["0"] and cx.types.sees(fields[0].scope) else None


def _wrapped(cx: Scope, value: Value, shape: Shape, rust: RustType) -> rs.Expr:
    inner = rust.arguments[0] if rust.arguments else None
    if shape.type.kind == "string" and inner and inner.name == "str":
        is_literal = isinstance(build.ref(value.code), rs.Lit)
        return method(build.ref(value.code) if is_literal else coercion.own(cx, value, shape), "into")
    if inner and rust.name == "Vec" and not _is_bare(cx, shape, rust):
        return _collected(cx, value, shape, rust)
    if inner and rust.name == "[;]" and _is_list(shape) and holds(cx, shape.arguments[0], inner):
        whole = rs.Index(build.undereferenced(coercion.inside(cx, value).code), rs.Range(None, None))
        return method(method(method(whole, "to_vec"), "try_into"), "expect", build.text("wrong length"))
    is_alone = value.form == "value" or value.movable or coercion.has_value_semantics(shape)
    if inner and rust.name in (*forms.POINTERS, "RefCell", "Mutex", "RwLock") and (is_alone or rust.name == "Box"):
        is_sized = not cx.types.is_dynamic(value.shape) and inner.name == "dyn" and _is_bare(cx, shape, inner)
        code = coercion.taken(cx, value) if is_sized else given(cx, value, shape, inner)
        return call(f"{cx.types.spelled(RustType(rust.name, (), rust.path))}::new", code)
    if _is_bare(cx, shape, rust) and value.bare:
        return coercion.taken(cx, value)
    if held := _newtype(cx, rust):
        return call(cx.types.spelled(rust), given(cx, value, shape, held))
    if _converts(cx, shape, rust):
        return call(
            f"{cx.types.spelled(rust)}::from", coercion.definite(value.but(code=coercion.own(cx, value, shape)))
        )
    raise _unfit(shape, rust)


def received(cx: Scope, found: Value, rust: RustType) -> Value:
    """`found` is a result or a place of this Rust type, with the shape that the C# expects of it."""
    code, shape = found.code, found.shape
    if inner := rust.inside("Option"):
        return _received_option(cx, found, inner)
    if holds(cx, shape, rust) or (rust.name == "impl" and shape.type.kind == "parameter"):
        return found
    if rust.is_reference:
        target = rust.arguments[0]
        if target.name in _UNSIZED and (_is_view(cx, shape, target) or _is_bare(cx, shape, target)):
            place = behind(code, shape, unsized=True)
            return place.but(bare=cx.types.is_handle(shape))
        return received(cx, behind(code, shape), target)
    if forms.is_integer(rust) and shape.type.is_integer:
        return found.but(integer=rust.name)
    if (forms.is_float(rust) or forms.is_integer(rust)) and shape.type.is_float:
        return Value(rs.Cast(code, cx.types.bare(shape)), shape)
    if _is_bare(cx, shape, rust):
        return found.but(bare=True)
    return _unwrapped(cx, found, rust)


def _received_option(cx: Scope, found: Value, inner: RustType) -> Value:
    shape = found.shape if found.shape.optional else cx.places.optional(found.shape)
    if holds(cx, shape, inner) or (forms.is_integer(inner) and shape.type.is_integer):
        return found.but(shape=shape, optional=True, integer="" if holds(cx, shape, inner) else inner.name)
    target = inner.inside("&", "&mut")
    if target and found.form == "value" and (holds(cx, shape, target) or _is_view(cx, shape, target)):
        return found.but(shape=shape, optional=True, lent=True, unsized=target.name in _UNSIZED)
    name, is_place = cx.unused("value"), found.form == "place"
    each = behind(rs.Name(name), shape) if is_place else Value(rs.Name(name), shape)
    converted = coercion.own(cx, received(cx, each, inner), shape.present())
    option = method(found.code, "as_ref") if is_place else found.code
    return Value(method(option, "map", build.closure(name, converted)), shape, optional=True)


def _unwrapped(cx: Scope, found: Value, rust: RustType) -> Value:
    code, shape = found.code, found.shape
    inner = rust.arguments[0] if rust.arguments else None
    items = forms.bound(rust, *forms.ITERATORS)
    if _is_list(shape) and items and items.arguments:
        return _received_items(cx, method(code, "into_iter") if items.name == "IntoIterator" else code, shape, items)
    if _is_list(shape) and inner and rust.name in ("Vec", "[]", "[;]", "VecDeque"):
        if rust.name == "[;]" and holds(cx, shape.arguments[0], inner):
            return Value(rs.Index(build.undereferenced(code), rs.Range(None, None)), shape, "place", unsized=True)
        lent = RustType("&", (inner,))
        return _received_items(cx, method(code, "iter"), shape, RustType("Iterator", (lent,)))
    if inner and rust.name in (*forms.POINTERS, "Cow", "LazyLock", "Lazy"):
        if inner.name == "str" and shape.type.kind == "string":
            return Value(method(code, "to_string"), shape)
        return received(cx, found.but(code=build.smart_deref(code), form="place", movable=False), inner)
    if held := _newtype(cx, rust):
        return received(cx, found.but(code=build.field(code, "0"), form="place", movable=found.form == "value"), held)
    raise Unsupported(f"the Rust's {rust.text or rust.name} as {shape.type}")


def _received_items(cx: Scope, code: rs.Expr, shape: Shape, items: RustType) -> Value:
    element, name = shape.arguments[0], cx.unused("item")
    converted = coercion.own(cx, received(cx, Value(rs.Name(name), element), items.arguments[0]), element)
    code = code if converted == rs.Name(name) else method(code, "map", build.closure(name, converted))
    if shape.category == "sequence":
        return Value(code, shape, "iterator")
    return Value(method(code, "collect::<Vec<_>>"), shape, bare=cx.types.is_handle(shape))
