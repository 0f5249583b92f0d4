"""Text: interpolation, concatenation and `ToString`."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.rust import tree as rs
from autoclaude.rust.literals import format_text
from autoclaude.translate import build, coercion, dispatch, enums, errors, expressions, ordering
from autoclaude.translate.build import call, method
from autoclaude.translate.ported import std_traits as ported
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, behind, stored

Parts = Sequence[str | b.Placeholder]
_INTEGER_FORMAT = re.compile(r"([DdXxBb])(\d*)")


def string(cx: Scope, node: b.Format) -> Value:
    return _joined(cx, node.parts, cx.shape(node))


def _joined(cx: Scope, parts: Parts, shape: Shape) -> Value:
    match parts:
        case _ if all(isinstance(part, str) for part in parts):
            return behind(build.text("".join(map(str, parts))), shape, unsized=True)
        case [b.Placeholder(value, None, None)]:
            return _alone(cx, expressions.lower(cx, value), shape)
    template, *values = arguments(cx, parts)
    if template == rs.Lit('"{}"') and isinstance(values[0], rs.MethodCall | rs.Call):
        return Value(values[0], shape)
    return Value(rs.Macro("format", (template, *values)), shape)


def _alone(cx: Scope, value: Value, shape: Shape) -> Value:
    if value.shape.type.kind == "string" and not value.optional:
        return value
    if value.shape.type.name == "StringBuilder" and not value.optional:
        return coercion.inside(cx, value).but(shape=shape, bare=False)
    return Value(string_of(cx, value), shape)


def arguments(cx: Scope, parts: Parts) -> list[rs.Expr]:
    """For a formatting macro."""
    placeholders = [part for part in parts if isinstance(part, b.Placeholder)]
    specifications: dict[b.Placeholder, str] = {}

    def make(part: b.Placeholder, early: bool) -> rs.Expr:
        since = len(cx.guards)
        value = expressions.lower(cx, part.value)
        specifications[part], code = _placeholder(cx, part, value, _must_show_at_once(cx, part, placeholders))
        if (early or len(cx.guards) > since) and value.form == "place" and build.undereferenced(value.code) is code:
            kept = value.code if cx.is_copy(value.shape) else method(code, "to_string")
            released = ordering.released(cx, part.value, kept, since)
            return code if released is kept and not early else released
        return ordering.released(cx, part.value, code, since)

    operands = []
    for at, part in enumerate(placeholders):
        # The macro holds a reference to each value until it has them all.
        later = [other.value for other in placeholders[at + 1 :]]
        read = part.value.target if isinstance(part.value, b.Assign) else part.value
        early = isinstance(
            read, b.Local | b.FieldRef | b.Element | b.LibraryCall | b.TupleItem
        ) and ordering.changes_place(cx, read, *later)
        lower = partial(expressions.or_gap, cx, part.value, partial(make, part, early))
        operands.append(ordering.Operand(part.value, lower, early=early))
    values = [_printable(code) for code in ordering.in_order(cx, operands)]
    pieces = (format_text(p) if isinstance(p, str) else f"{{{specifications.get(p, '')}}}" for p in parts)
    return [rs.Lit(f'"{"".join(pieces)}"'), *values]


def _must_show_at_once(cx: Scope, part: b.Placeholder, placeholders: Sequence[b.Placeholder]) -> bool:
    """The macro shows its values only once it has them all, by when a later one may have changed a shared object."""
    if cx.facts.closures.acts(part):
        return True
    if not any(each.type.symbol and not each.type.is_enum for each in cx.shape(part.value).parts()):
        return False
    later = placeholders[placeholders.index(part) + 1 :]
    return any(a.changes and a.path.cell is not None for each in later for a in cx.facts.sharing.accesses(each.value))


def _printable(code: rs.Expr) -> rs.Expr:
    """A gap has no type that could be printed."""
    return call("std::convert::identity::<&str>", code) if build.is_gap(code) else code


def _placeholder(cx: Scope, part: b.Placeholder, value: Value, is_at_once: bool) -> tuple[str, rs.Expr]:
    type_, width = value.shape.type, fold(part.width) if part.width else None
    wanted = fold(part.format) if part.format else None
    numeric = (
        _INTEGER_FORMAT.fullmatch(wanted)
        if isinstance(wanted, str) and type_.is_integer and not value.optional
        else None
    )
    if numeric and width is None and (numeric[1] not in "Dd" or not numeric[2] or _is_unsigned(cx, part, value)):
        style = {"D": "", "d": "", "B": "b"}.get(numeric[1], numeric[1])
        digits = f"0{numeric[2]}" if numeric[2] else ""
        return f":{digits}{style}" if digits or style else "", _shown(value)
    if part.format is not None and type_.kind != "string" and type_.name not in ("bool", "char"):
        code = _formatted(cx, value, expressions.lent(cx, part.format, cx.shape(part.format).present()), wanted)
    else:
        code = string_of(cx, value) if is_at_once else displayed(cx, value)
    if part.width is None:
        return "", code
    if isinstance(width, int) and not cx.facts.has_surrogates and type_.symbol is not None and not type_.is_enum:
        return f":{'<' if width < 0 else '>'}{abs(width)}", string_of(cx, value)
    is_library_text = type_.symbol is None and type_.kind in ("string", "tuple", "library")
    is_scalar = type_.kind == "primitive" or type_.is_enum or type_.name in ("decimal", "BigInteger")
    is_ascii = is_scalar or (is_library_text and not cx.facts.has_surrogates)
    if isinstance(width, int) and (is_ascii or (isinstance(part.value, b.Literal) and str(part.value.value).isascii())):
        return f":{'<' if width < 0 else '>'}{abs(width)}", code
    # Rust pads by characters, and .NET by UTF-16 code units.
    if type_.kind == "string" and not value.optional:
        text = build.ref(value.code)
    else:
        text = build.ref(code if part.format else string_of(cx, value))
    return "", call("dotnet::align", text, expressions.owned(cx, part.width, cx.shape(part.width)))


def _is_unsigned(cx: Scope, part: b.Placeholder, value: Value) -> bool:
    return value.number.startswith("u") or cx.facts.integers.is_natural(part.value)


def _formatted(cx: Scope, value: Value, format_: rs.Expr, constant: object) -> rs.Expr:
    shape, library = value.shape, value.shape.library
    if shape.type.is_enum and not value.optional:
        return string_of(cx, enums.to_number(cx, value) if constant in ("D", "d") else value)
    is_generic = shape.type.kind == "parameter" and "Format" in cx.facts.traits.bounds_of(shape, cx.top)
    if shape.type.kind == "primitive" or is_generic or (library is not None and "Format" in library.traits):
        return method(_shown(value), "format", format_)
    if shape.type.symbol is None or any(i.name == "IFormattable" for i in shape.type.symbol.interfaces):
        raise Unsupported(f"format string for {shape.type.name}")
    return string_of(cx, value)


def _shown(value: Value) -> rs.Expr:
    code = value.code if value.number in ("i32", "f64") else coercion.settled(value)
    shown = build.undereferenced(code)
    # A `LazyLock` is no reference, and prints nothing of its own.
    return build.deref(shown) if code == build.smart_deref(shown) else shown


def has_display(cx: Scope, shape: Shape) -> bool:
    type_, library = shape.type, shape.library
    if type_.kind == "primitive":
        return not type_.is_float and type_.name != "bool"
    if errors.is_exception(cx, shape) and dispatch.exception_overrides(cx, "ToString"):
        return False
    return (
        type_.symbol is not None
        or type_.kind in ("object", "exception", "mapped")
        or (library is not None and "Display" in library.traits)
    )


def displayed(cx: Scope, value: Value) -> rs.Expr:
    """Something whose `Display` prints what .NET would."""
    shape = value.shape
    if value.is_null:
        return build.text("")
    if value.optional and shape.type.kind == "string":
        return coercion.as_text(cx, value)
    if has_display(cx, shape) and not value.optional:
        return ported.text(cx, value) or _shown(coercion.inside(cx, value))
    return string_of(cx, value)


def string_of(cx: Scope, value: Value) -> rs.Expr:
    """A `String`."""
    shape, library = value.shape, value.shape.library
    if value.is_null:
        return call("String::new")
    if value.optional and shape.type.kind != "primitive":
        option, name = coercion.borrowed_option(cx, value), cx.unused("value")
        inner = string_of(cx, coercion.contents(option, rs.Name(name)))
        return method(method(option.code, "map", build.closure(name, inner)), "unwrap_or_default")
    if has_display(cx, shape) and not value.optional:
        return ported.text(cx, value) or method(_shown(coercion.inside(cx, value)), "to_string")
    if shape.type.kind == "tuple":
        return _tuple(cx, expressions.settled(cx, value, "tuple"))
    if shape.type.kind in ("primitive", "parameter") or (library is not None and "Text" in library.traits):
        return method(_shown(value), "text")
    if errors.is_exception(cx, shape):
        error = expressions.settled(cx, value, "error")
        return dispatch.by_kind(
            cx, error, dispatch.exception_overrides(cx, "ToString"), [], method(error.code, "to_string")
        )
    if shape.category in ("mutable", "sequence"):
        return method(build.text(runtime_name(shape)), "to_string")
    raise Unsupported(f"ToString of {shape.type.name}")


def runtime_name(shape: Shape) -> str:
    """What .NET prints for a type that has no `ToString` of its own."""
    type_ = shape.type
    if type_.kind == "array":
        return runtime_name(shape.arguments[0]) + type_.name
    if type_.kind in ("primitive", "string", "object") or type_.name == "decimal":
        return f"System.{_SYSTEM_NAMES.get(type_.name, type_.name.capitalize())}"
    name = f"System.Collections.Generic.{type_.name}"
    if (symbol := type_.symbol) is not None:
        name = symbol.full_name.partition("<")[0]
        name = "+".join(name.rsplit(".", 1)) if symbol.outer else name
    inside = ",".join(map(runtime_name, shape.arguments))
    return f"{name}`{len(shape.arguments)}[{inside}]" if inside else name


_SYSTEM_NAMES = {
    "int": "Int32", "long": "Int64", "short": "Int16", "uint": "UInt32", "ulong": "UInt64", "ushort": "UInt16",
    "sbyte": "SByte", "bool": "Boolean", "float": "Single",
}  # fmt: skip


def _tuple(cx: Scope, value: Value) -> rs.Expr:
    type_ = value.shape.type
    items = [
        displayed(cx, stored(build.field(value.code, str(at)), part)) for at, part in enumerate(value.shape.arguments)
    ]
    if type_.name == "anonymous":
        template = "{{ " + ", ".join(f"{label} = {{}}" for label in type_.labels) + " }}"
    else:
        opening, closing = "[]" if type_.name == "KeyValuePair" else "()"
        template = opening + ", ".join("{}" for _ in items) + closing
    return rs.Macro("format", (rs.Lit(f'"{template}"'), *items))


def append(cx: Scope, target: Callable[[], rs.Expr], parts: Parts) -> rs.Expr:
    match parts:
        case [b.Placeholder(value, None, None)] if value.type.name == "char":
            unit = expressions.owned(cx, value)
            return (
                method(target(), "push", unit)
                if isinstance(unit, rs.Lit) or not cx.facts.has_surrogates
                else call("dotnet::push_char", build.ref(target(), True), unit)
            )
    text = build.ref(_joined(cx, parts, cx.types.string).code)
    return method(target(), "push_str", text)


def short_name(shape: Shape) -> str:
    """What `GetType().Name` gives."""
    return re.split(r"[.+]", runtime_name(shape).partition("[")[0])[-1] + "[]" * (shape.type.kind == "array")
