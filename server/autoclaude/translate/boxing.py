"""Puts owned values into the form of their place: behind a pointer, in a family's enum, or in an `object`."""

from autoclaude.csharp.facts.shapes import Shape
from autoclaude.rust import tree as rs
from autoclaude.rust.walk import walk
from autoclaude.translate import build, coercion, comparisons, enums, formats
from autoclaude.translate.build import call
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, behind


def fitted(cx: Scope, value: Value, target: Shape, explicit: bool) -> rs.Expr:
    """`explicit` says that Rust does not know the target's type there, and so would not unsize by itself."""
    types, code, shape = cx.types, value.code, value.shape
    source, wanted = shape.type.symbol, target.type.symbol
    if target.type.kind == "object" and shape.type.kind not in ("object", "unknown"):
        return as_object(cx, value)
    if target.type.kind == "delegate":
        return rs.Cast(code, types.present(target)) if explicit and value.bare else code
    if types.is_dynamic(target):
        is_pointer = not value.bare and (types.is_dynamic(shape) or types.is_handle(shape))
        if shape.type.kind == "parameter" and wanted is not None and types.is_handle(target):
            # The argument is a pointer already, and a second one around it would be another object.
            types.bring_trait(wanted)
            return build.method(call(f"{types.handle}::new", code), f"as_dyn_{cx.names.lower(wanted)}")
        if not is_pointer:
            code = call(f"{types.handle if types.is_handle(target) else 'Box'}::new", code)
        changed = not is_pointer or source is not wanted
        return rs.Cast(code, types.present(target)) if explicit and changed else code
    if value.bare and types.is_handle(shape if source else target):
        code = call(f"{types.handle}::new", code if source else call(f"{types.cell(target)}::new", code))
    if types.style(target) == "enum" and source is not None and wanted is not None and source is not wanted:
        return call(f"{types.struct(wanted)}::{cx.names.types[source]}", code)
    return code


def as_object(cx: Scope, value: Value) -> rs.Expr:
    shape = value.shape
    if shape.type.kind in ("primitive", "string") or shape.category == "copy" or shape.type.name == "BigInteger":
        plain = value.but(code=coercion.cast(value, cx.types.bare(shape)), integer="") if value.integer else value
        return call("dotnet::Object::new", coercion.definite(plain))
    if shape.type.kind == "delegate" or shape.category in ("sequence", "view"):
        raise Unsupported(f"{shape.type.name} as object")
    code = fitted(cx, value, shape.present(), explicit=True)
    first, second = (behind(rs.Name(name), shape) for name in "ab")
    comparable = cx.facts.traits.is_comparable_as_object(shape)
    equals = comparisons.equal(cx, first, second) if comparable else comparisons.same(cx, first, second)
    is_generic = shape.type.kind == "parameter"
    is_empty = bool(shape.arguments) and any(isinstance(n, rs.Call) and not n.arguments for n in walk(code))
    stated = f"::<{cx.types.present(shape)}>" if is_empty else ""
    boxed = call(
        "dotnet::Object::of_any" if is_generic else f"dotnet::Object::with{stated}",
        code,
        *([] if is_generic else [build.text(shape.type.name)]),
        build.closure("a", formats.string_of(cx, first)),
        rs.Closure(("a", "b"), equals),
    )
    if not (shape.type.is_enum or (is_generic and "Cases" in cx.facts.traits.bounds_of(shape, cx.top))):
        return boxed
    number = rs.Closure((f"a: &{cx.types.bare(shape)}",), enums.to_number(cx, first).code)
    return build.method(boxed, "numbered", number)
