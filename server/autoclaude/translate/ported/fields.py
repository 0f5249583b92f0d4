"""Fields, properties and constants that a person ported, reached as their Rust allows."""

from collections.abc import Callable, Mapping
from functools import partial

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.hierarchy import base_class
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Field, TypeSymbol
from autoclaude.rust import tree as rs
from autoclaude.rust.declarations import parse_type
from autoclaude.translate import build, coercion, expressions, literals, places, struct_literals
from autoclaude.translate.ported import failures, forms, values
from autoclaude.translate.ported.counterparts import Access
from autoclaude.translate.ported.inputs import RealItem
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value


def absent(name: str, owner: TypeSymbol) -> Unsupported:
    return Unsupported(f"{owner.name}.{name}, which its Rust does not have")


def _embedded(cx: Scope, symbol: TypeSymbol) -> str | None:
    """The field that holds its base class, whatever a person named that."""
    real, inherited = cx.types.ported.data(symbol), cx.types.ported.data(base_class(symbol))
    if real is None or (inherited is None and cx.types.ported.theirs(symbol) is None):
        return "base"
    return next(
        (field.name for field in real.fields if inherited and field.type.path == inherited.home.definition), None
    )


def base_name(cx: Scope, symbol: TypeSymbol) -> str:
    if (name := _embedded(cx, symbol)) is None:
        raise absent("base", symbol)
    return name


def holder(cx: Scope, owner: Value, declaring: TypeSymbol) -> rs.Expr | None:
    """The part of a struct that is one of its base classes."""
    symbol, code = owner.shape.type.symbol, owner.code
    while symbol is not None and symbol is not declaring:
        if (name := _embedded(cx, symbol)) is None:
            return None
        symbol, code = base_class(symbol), build.field(code, name)
    return code if symbol else None


def _way_to(cx: Scope, owner: Value, field: Field) -> tuple[rs.Expr, Access] | None:
    """What holds the field, and how it is reached there. None if a person has had no hand in that."""
    found, symbol = cx.types.ported, owner.shape.type.symbol
    real, access = found.theirs(symbol), found.fields.get(field)
    if real is not None and symbol is not field.owner:
        if flattened := found.access(real.members, field):
            return owner.code, flattened
        code = holder(cx, owner, field.owner)
        if access is None or (code is None and not (access.getter and access.getter.trait)):
            raise absent(field.name, field.owner)
        return code or owner.code, access
    if field in found.missing:
        raise absent(field.name, field.owner)
    if access is None:
        return None
    is_called = access.stored is None or (cx.types.is_dynamic(owner.shape) and not found.data(field.owner))
    return (owner.code if is_called else places.data_of(cx, owner, field.owner, mutable=False)), access


def _is_open(cx: Scope, access: Access) -> bool:
    return access.stored is not None and cx.types.sees(access.stored.scope)


def _is_usual(cx: Scope, field: Field, access: Access) -> bool:
    """The Rust has it just as a draft would."""
    if access.stored is None or not _is_open(cx, access):
        return False
    types, shape = values.quiet(cx).types, cx.places.of(field)
    rust = cx.facts.integers.types.get(field) or types.owned(shape)
    rust = f"{types.cell(shape)}<{rust}>" if places.is_cell(cx, field) else rust
    return forms.same(parse_type(rust), access.stored.type, [p.name for p in field.owner.type_parameters])


def reach(cx: Scope, item: RealItem, code: rs.Expr | None, *arguments: rs.Expr) -> rs.Expr:
    """The field or constant itself, or a call of the function. `code` is the object, unless the item is static."""
    cx.types.require(item)
    if code is not None and item.declared.kind == "field":
        return build.field(code, item.name)
    if code is not None and item.declared.receiver is not None:
        return build.method(code, item.name, *arguments)
    path = cx.types.reached(item.home)
    if item.is_held:
        own = cx.types.ported.data(cx.top.owner)
        is_own = cx.in_impl and own is not None and own.home == item.home and not own.declared.generics
        path = f"{'Self' if is_own else path}::{item.name}"
    return build.call(path, *arguments) if item.declared.kind == "fn" else rs.Name(path)


def read(cx: Scope, owner: Value, field: Field, shape: Shape, mutable: bool) -> Value | None:
    way = _way_to(cx, owner, field)
    if way is None or (_is_usual(cx, field, way[1]) and _is_laid_out(cx, owner, field)):
        return None
    return through(cx, way[0], way[1], shape, mutable)


def _is_laid_out(cx: Scope, owner: Value, field: Field) -> bool:
    symbol = owner.shape.type.symbol
    return symbol is field.owner or cx.types.ported.theirs(symbol) is None


def read_static(cx: Scope, field: Field, shape: Shape, mutable: bool = False) -> Value | None:
    found = cx.types.ported
    if field in found.missing:
        if field.constant is None or field.kind == "case":
            raise absent(field.name, field.owner)
        cx.report.note(f"The Rust has no {field.owner.name}.{field.name}, so its value is written out.")
        return literals.constant(cx, fold(field.constant), shape)
    if field not in found.fields:
        return None
    item = found.fields[field].stored
    if item is not None and places.is_cell(cx, field):
        code = reach(cx, item, None)
        return Value(build.smart_deref(code) if item.type.name == "LazyLock" else code, shape, "place", shape.optional)
    return through(cx, None, found.fields[field], shape, mutable)


def through(cx: Scope, code: rs.Expr | None, access: Access, shape: Shape, mutable: bool) -> Value:
    function = access.changer if mutable else access.getter
    item = access.stored if _is_open(cx, access) else function
    if item is None and access.stored and not access.getter:
        raise Unsupported(f"the Rust's private {access.stored.name}")
    if item is None:
        raise Unsupported(
            "change to what the Rust only lets be read" if mutable else "property that the Rust only sets"
        )
    found, type_ = reach(cx, item, code), item.type
    if item.declared.kind == "fn" and (error := forms.failure(type_)):
        found, type_ = failures.or_panic(cx, found, error), forms.success(type_)
    value = values.received(
        cx, Value(found, shape, "value" if item.declared.kind in ("fn", "const") else "place"), type_
    )
    if mutable and (value.form != "place" or type_.name == "&"):
        raise Unsupported(f"change to the Rust's {type_.text}")
    if value.optional and not shape.optional:
        cx.report.note(f"The Rust's {item.name} can be None, which the C# cannot. That panics here.")
        return coercion.present(cx, value, mutable).but(shape=shape)
    return value


def is_indirect(cx: Scope, target: b.Expr) -> bool:
    """Assigning to it takes a setter or a conversion."""
    if not isinstance(target, b.FieldRef) or (isinstance(target.receiver, b.This) and target.field in cx.bindings):
        return False
    access = cx.types.ported.fields.get(target.field)
    is_static = target.receiver is None or target.field.static
    return access is not None and not (
        places.is_cell(cx, target.field) if is_static else _is_usual(cx, target.field, access)
    )


def store(cx: Scope, target: b.FieldRef, make: Callable[[str], rs.Expr]) -> rs.Expr:
    field, shape = target.field, cx.shape(target)
    integer = cx.facts.integers.types.get(field, "")
    value = uncopied(Value(make(integer), shape, optional=shape.optional, integer=integer))
    if target.receiver is None or field.static:
        return write(cx, None, cx.types.ported.fields[field], value)
    owner = coercion.present(cx, expressions.lower(cx, target.receiver, mutable=True), mutable=True)
    return write_field(cx, owner, field, value)


def uncopied(value: Value) -> Value:
    """An owned value as the place that it was copied from, in case a reference will do."""
    match value.code:
        case rs.MethodCall(rs.Lit() as text, "to_string", ()):
            return value.but(code=rs.Unary("*", text), form="place", unsized=True)
        case rs.Call(rs.Name("Some"), (inner,)):
            return uncopied(value.but(code=inner, optional=False))
    return value


def write_field(cx: Scope, owner: Value, field: Field, value: Value) -> rs.Expr:
    way = _way_to(cx, owner, field)
    if way is None:
        return rs.Assign(
            places.field_of(cx, owner, field, mutable=True).code, coercion.own(cx, value, cx.places.of(field))
        )
    return write(cx, *way, value)


def write(cx: Scope, code: rs.Expr | None, access: Access, value: Value) -> rs.Expr:
    stored, setter, changer = access.stored, access.setter, access.changer
    stored = stored if stored and stored.declared.kind == "field" else None
    if stored and _is_open(cx, access):
        return rs.Assign(reach(cx, stored, code), values.given(cx, value, value.shape, stored.type))
    if setter and (setter.declared.receiver is None or setter.declared.receiver.is_reference):
        called = reach(cx, setter, code, values.given(cx, value, value.shape, setter.declared.slots[0].type))
        return failures.or_panic(cx, called, error) if (error := forms.failure(setter.type)) else called
    if changer and (target := changer.type.inside("&mut")):
        return rs.Assign(build.deref(reach(cx, changer, code)), values.given(cx, value, value.shape, target))
    raise Unsupported(f"the Rust's private {stored.name}" if stored else "change to what the Rust only lets be read")


def literal(cx: Scope, symbol: TypeSymbol, given: Mapping[Field, rs.Expr], whole: bool) -> list[rs.FieldValue]:
    """The fields of a struct literal. In a `whole` one, those that only a person's struct has are gaps."""
    found, real = cx.types.ported, cx.types.ported.data(symbol)
    if real is not None and real.declared.kind != "struct":
        raise Unsupported(f"{symbol.name}, which is no struct in the Rust")
    fields = []
    for field, code in given.items():
        access = found.fields.get(field)
        if field in found.missing or (access is not None and access.stored is None):
            cx.report.note(f"{field.name} is not stored: the Rust's {cx.names.struct(symbol)} has no such field.")
            cx.prelude += [] if build.is_simple(code) else [rs.Let("_", code)]
        else:
            fields.append(rs.FieldValue(cx.names.members[field], _initial(cx, field, code)))
    named = {*(field.name for field in fields), _embedded(cx, symbol), "marker" * (found.theirs(symbol) is None)}
    extra = [field for field in real.fields if field.name not in named] if real and whole else []
    return fields + [rs.FieldValue(each.name, cx.report.lacking("field", each.name, each.type.text)) for each in extra]


def _initial(cx: Scope, field: Field, code: rs.Expr) -> rs.Expr:
    access, shape = cx.types.ported.fields.get(field), cx.places.of(field)
    if access is None or access.stored is None or _is_usual(cx, field, access) or build.is_gap(code):
        return struct_literals.in_cell(cx, field, code)
    value = Value(code, shape, optional=shape.optional, integer=cx.facts.integers.types.get(field, ""))
    make = partial(values.given, cx, uncopied(value), shape, access.stored.type)
    return expressions.or_gap(cx, b.Block([], start=field.start, end=field.end), make)
