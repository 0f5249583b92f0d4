"""Automatic properties as methods, where the conventions ask for that."""

from autoclaude.csharp.symbols import Field
from autoclaude.rust import tree as rs
from autoclaude.translate import build, signatures
from autoclaude.translate.report import Part
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value


def through(cx: Scope, holder: rs.Expr, field: Field, value: Value, mutable: bool) -> Value:
    name = cx.names.members[field]
    if mutable:
        return value.but(code=build.deref(build.method(holder, f"{name.removeprefix('r#')}_mut")))
    code = build.method(holder, cx.names.getter(field.owner, name))
    return value.but(code=code, form="value") if cx.is_copy(value.shape) else value.but(code=build.deref(code))


def declare(cx: Scope, field: Field) -> list[Part]:
    shape, name, container = cx.places.of(field), cx.names.members[field], cx.types.impl(field.owner)
    rust, place = cx.facts.integers.types.get(field) or cx.types.owned(shape), build.field(rs.Name("self"), name)
    visibility, copies = signatures.visibility(cx, field), cx.is_copy(shape)
    reader = cx.names.getter(field.owner, name)
    getter = rs.Function(
        f"{visibility}fn {reader}(&self) -> {'' if copies else '&'}{rust}",
        rs.Block((), place if copies else build.ref(place)),
    )
    changer = f"{name.removeprefix('r#')}_mut"
    setter = rs.Function(
        f"{visibility}fn {changer}(&mut self) -> &mut {rust}", rs.Block((), build.ref(place, mutable=True))
    )
    return [
        Part("fn", reader, getter, container),
        *([] if field.readonly and copies else [Part("fn", changer, setter, container)]),
    ]
