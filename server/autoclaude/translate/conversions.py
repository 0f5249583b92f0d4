"""Casts between numbers, and up and down between types."""

from functools import reduce

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold, limits
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.types import INTEGERS
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    build,
    coercion,
    comparisons,
    enums,
    errors,
    expressions,
    literals,
    operators,
    sequences,
)
from autoclaude.translate.build import call, method
from autoclaude.translate.ported import limits as ported_limits
from autoclaude.translate.report import Unsupported
from autoclaude.translate.rust_types import natural_type
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, made


def convert(cx: Scope, node: b.Convert, mutable: bool) -> Value:
    shape = cx.shape(node)
    if node.kind == "numeric":
        return _numeric(cx, node, shape)
    ported_limits.check_conversion(cx, node)
    value = expressions.lower(cx, node.operand, mutable)
    match node.kind:
        case "unwrap" if node in cx.facts.throwing.failing and value.optional:
            found = method(coercion.taken(cx, value), "ok_or_else", rs.Name("dotnet::no_value"))
            return Value(errors.propagate(cx, found, node), shape)
        case "unwrap":
            return coercion.present(cx, value, mutable)
        case "view" if value.shape.type.kind == "string":
            units = call("dotnet::chars", build.ref(coercion.present(cx, value).code))
            return Value(
                rs.Index(method(units, "collect::<Vec<_>>"), rs.Range(None, None)), shape, "place", unsized=True
            )
        case "view":
            return coercion.inside(cx, value, mutable).but(shape=shape, movable=False)
        case "upcast" if node.type.kind == "object" and not value.is_null:
            optional = cx.places.optional(shape) if value.optional else shape.present()
            return made(coercion.own(cx, value, optional), optional)
        case "upcast" if node.type.name == node.operand.type.name == "Task":
            return Value(method(coercion.present(cx, value).code, "without_result"), shape)
        case "upcast" if node.type.kind == "library":
            raise Unsupported(f"{node.type.name} as a value")
        case "downcast" | "try_cast":
            return _downcast(cx, node, value, shape)
    return value


def _numeric(cx: Scope, node: b.Convert, shape: Shape) -> Value:
    source, target = node.operand.type, node.type
    constant = fold(node)
    is_spelled_out = isinstance(node.operand, b.Literal) or (source.is_integer and target.is_enum)
    is_character_code = source.name == "char" and target.is_integer
    if constant is not None and is_spelled_out and not is_character_code:
        return literals.constant(cx, constant, shape)
    value = expressions.operand(cx, node.operand)
    if source.is_enum:
        value = enums.to_number(cx, value)
    if target.is_enum:
        underlying = enums.underlying(cx, shape)
        return Value(enums.from_number(cx, shape, _between_numbers(cx, node, value, underlying).code), shape)
    if source.kind == "library" and source.name != "decimal":
        return Value(rs.Cast(value.code, natural_type(shape)), shape)
    return _between_numbers(cx, node, value, shape)


def _between_numbers(cx: Scope, node: b.Convert, value: Value, shape: Shape) -> Value:
    source, target, rust = value.shape.type, shape.type, natural_type(shape)
    if "decimal" in (source.name, target.name):
        return Value(_with_decimal(cx, node, value, shape), shape)
    if not rust:
        raise Unsupported(f"conversion to {target.name}")
    if source.name == "char" and target.name != "char":
        # A surrogate's stand-in is its code unit only after this cut.
        exact = not cx.facts.has_surrogates or (
            isinstance(value.code, rs.Lit) and value.code.text.isascii() and "u{" not in value.code.text
        )
        code = value.code if exact or rust in ("u8", "u16", "i8", "i16") else rs.Cast(value.code, "u16")
        return Value(rs.Cast(code if target.is_integer or not exact else rs.Cast(code, "u16"), rust), shape)
    if target.name == "char":
        if source.name in ("byte", "char"):
            return Value(value.code if source.name == "char" else rs.Cast(coercion.settled(value), "char"), shape)
        whole = Value(rs.Cast(coercion.settled(value), "i32"), shape, integer="i32") if source.is_float else value
        return Value(call("dotnet::to_char", coercion.cast(whole, "u16")), shape)
    if node.checked and target.is_integer and not _fits(source.name, target.name):
        if source.is_float:
            checked = call(f"dotnet::checked_from_float::<{rust}>", coercion.cast(value, "f64"))
            return Value(errors.propagate(cx, checked, node), shape)
        return Value(
            operators.unless_overflown(cx, node, method(call(f"{rust}::try_from", coercion.settled(value)), "ok")),
            shape,
        )
    if source.is_float and target.is_integer and INTEGERS[target.name][0] < 32:
        return Value(rs.Cast(rs.Cast(coercion.settled(value), "i32"), rust), shape)
    if value.number == rust:
        return value.but(shape=shape, integer="")
    return Value(
        rs.Cast(coercion.definite(value) if value.number not in ("i32", "f64") else _operand(value), rust), shape
    )


def _operand(value: Value) -> rs.Expr:
    """A cast would give its own type to a bare literal, and to a negation or complement of one."""
    code = value.code
    while isinstance(code, rs.Unary) and code.operator in "-!":
        code = code.operand
    return coercion.settled(value) if isinstance(code, rs.Lit | rs.If | rs.Match) else value.code


def _fits(source: str, target: str) -> bool:
    if source not in INTEGERS:
        return False
    (low, high), (least, most) = limits(source), limits(target)
    return least <= low and high <= most


def _with_decimal(cx: Scope, node: b.Convert, value: Value, shape: Shape) -> rs.Expr:
    source, target = value.shape.type, shape.type
    if source == target:
        return value.code
    if target.name == "decimal":
        if source.is_float:
            return errors.propagate(cx, call(f"dotnet::decimal_from_{value.number}", value.code), node, loud=True)
        if source.name == "char":
            return call("rust_decimal::Decimal::from", rs.Cast(value.code, "u16"))
        return call("rust_decimal::Decimal::from", value.code if value.number == "i32" else coercion.settled(value))
    if target.is_float:
        return coercion.cast(
            Value(call("dotnet::decimal_to_f64", value.code), shape, integer="f64"), natural_type(shape)
        )
    return operators.unless_overflown(cx, node, method(call(f"{natural_type(shape)}::try_from", value.code), "ok"))


def _downcast(cx: Scope, node: b.Convert, value: Value, shape: Shape) -> Value:
    if value.is_null:
        return value.but(shape=shape)
    if node.kind == "try_cast" or (value.optional and shape.optional):
        name = cx.unused("value")
        option = coercion.borrowed_option(cx, value) if value.optional else None
        inner = coercion.contents(option, rs.Name(name)) if option else value
        found = attempt(cx, inner, shape)
        if found is None:
            return value
        code = coercion.taken(cx, found)
        code, step = (
            (code, "and_then")
            if node.kind == "try_cast"
            else (method(code, "expect", build.text("invalid cast")), "map")
        )
        return Value(method(option.code, step, build.closure(name, code)) if option else code, shape, optional=True)
    whole = coercion.present(cx, value)
    if whole.shape.type.kind == "object" and shape.type.is_integer and cx.facts.traits.boxes_enums:
        whole = Value(method(whole.code, "underlying"), whole.shape)
    found = attempt(cx, whole, shape)
    if found is None:
        return value
    if node in cx.facts.throwing.failing:
        return coercion.contents(
            found, errors.propagate(cx, method(found.code, "ok_or_else", rs.Name("dotnet::invalid_cast")), node)
        )
    return coercion.contents(found, method(found.code, "expect", build.text("invalid cast")))


def attempt(cx: Scope, value: Value, target: Shape) -> Value | None:
    """An option of the value as the target's type. None if it is always of that type."""
    types, source, wanted = cx.types, value.shape.type.symbol, target.type.symbol
    if (
        value.shape.type == target.type
        or target.type.kind == "object"
        or (value.shape.type.name, target.type.name) == ("[]", "List")
        or (source and wanted in cx.hierarchy.ancestors[source])
    ):
        return None
    if errors.is_exception(cx, value.shape) and errors.is_exception(cx, target):
        code = method(errors.is_of(cx, value.code, target.type), "then_some", build.ref(value.code))
        return Value(code, target, optional=True, lent=True)
    if value.shape.type.kind == "object" and target.category == "sequence" and (items := _items_in(cx, value, target)):
        return Value(items, target, optional=True)
    if value.shape.type.kind == "object":
        return Value(_out_of_object(cx, value, target), target, optional=True)
    if source is not None and target.type.kind == "parameter":
        return _as_argument(cx, value, target)
    if source is None or wanted is None:
        if value.shape.type.kind != "parameter" or "'static" not in cx.facts.traits.bounds_of(value.shape, cx.top):
            raise Unsupported(f"cast from {value.shape.type.name} to {target.type.name}")
        viewed = rs.Cast(build.ref(value.code), "&dyn std::any::Any")
        return Value(method(viewed, f"downcast_ref::<{types.present(target)}>"), target, optional=True, lent=True)
    if types.style(value.shape) == "enum":
        name = cx.unused("value")
        arms = (
            rs.Arm(variant_pattern(cx, value.shape, target, name), None, call("Some", rs.Name(name))),
            rs.Arm("_", None, build.NONE),
        )
        return Value(rs.Match(build.ref(value.code), arms), target, optional=True, lent=True)
    if not types.is_dynamic(value.shape):
        return Value(rs.Name(f"None::<{types.present(target)}>"), target, optional=True)
    return _out_of_trait(cx, value, target)


def _as_argument(cx: Scope, value: Value, parameter: Shape) -> Value:
    """Tries the cast to each type that the parameter stands for. Only that to its present argument gets through."""
    arguments = cx.facts.traits.cast_arguments(parameter, cx.top)
    if not arguments or not all(each.type.symbol and cx.types.can_name(each) for each in arguments):
        raise Unsupported(f"cast from {value.shape.type.name} to {parameter.type.name}")
    listed = ", ".join(dict.fromkeys(each.type.name for each in arguments))
    cx.report.note(f"The cast to {parameter.type.name} knows only the types that the C# uses for it: {listed}.")
    value, options = expressions.settled(cx, value, "value"), []
    for argument in arguments:
        found = coercion.own(cx, attempt(cx, value, argument.present()) or value, cx.places.optional(argument))
        found = method(found, "map", rs.Name("Some")) if argument.optional else found
        options.append(call(f"dotnet::if_same_type::<{cx.types.owned(argument)}, {cx.types.bare(parameter)}>", found))
    return Value(_first_of(options), parameter, optional=True)


def _first_of(options: list[rs.Expr]) -> rs.Expr:
    return reduce(lambda code, option: method(code, "or_else", build.closure("", option)), options)


def variant_pattern(cx: Scope, family: Shape, variant: Shape, inner: str) -> str:
    assert family.type.symbol is not None and variant.type.symbol is not None
    return f"{cx.types.struct(family.type.symbol)}::{cx.names.types[variant.type.symbol]}({inner})"


def _out_of_trait(cx: Scope, value: Value, target: Shape) -> Value:
    types, source, wanted = cx.types, value.shape.type.symbol, target.type.symbol
    assert source is not None and wanted is not None
    holder = types.cast_holder(source, wanted)
    if holder is None and "Any" in cx.facts.traits.needed[source] and types.style(target) == "struct":
        return _out_of_any(cx, value, target)
    if holder is None:
        raise Unsupported("cast to a generic type, or to one of another crate")
    if value.bare:
        types.bring_trait(holder)
    name = f"as_{cx.names.lower(wanted)}"
    if not types.is_handle(value.shape) or value.bare:
        name += "_ref" * types.is_handle(value.shape)
        found = Value(method(value.code, name), target, optional=True, lent=True, unsized=types.is_dynamic(target))
        return found.but(bare=value.bare and types.is_handle(target))
    code = method(coercion.cloned(value.code), name)
    if wanted.kind == "struct":
        code = method(method(code, "as_deref"), "cloned")
    return Value(code, target, optional=True)


def _out_of_any(cx: Scope, value: Value, target: Shape) -> Value:
    """No method of the trait could name every instance of a generic class."""
    types, wanted = cx.types, cx.types.bare(target)
    if not types.is_handle(target) or value.bare:
        viewed = rs.Cast(comparisons.object_itself(cx, value), "&dyn std::any::Any")
        return Value(method(viewed, f"downcast_ref::<{wanted}>"), target, optional=True, lent=True, bare=value.bare)
    if cx.facts.threaded and not types.sendable:
        raise Unsupported("cast to a generic type in a workspace that locks")
    pointer = rs.Cast(coercion.cloned(value.code), f"{types.handle}<dyn std::any::Any{types.sendable}>")
    return Value(method(method(pointer, f"downcast::<{wanted}>"), "ok"), target, optional=True)


def _items_in(cx: Scope, value: Value, target: Shape) -> rs.Expr | None:
    """Any of the collections that are made into objects may be the one."""
    options: list[rs.Expr] = []
    whole, each = cx.unused("items"), cx.unused("item")
    for form, item in cx.facts.traits.boxed_sequences(target):
        if cx.types.can_name(form):
            since, given = len(cx.guards), made(rs.Name(each), item)
            items = sequences.owned_items(cx, Value(rs.Name(whole), form, "place"), item)
            del cx.guards[since:]
            if (fitted := coercion.own(cx, given, target.arguments[0])) != given.code:
                items = method(items, "map", build.closure(each, fitted))
            stored = sequences.stored(cx, Value(items, target, "iterator"), target)
            found = method(value.code, f"downcast::<{cx.types.present(form)}>")
            options.append(method(found, "map", build.closure(whole, stored)))
    return _first_of(options) if options else None


def _out_of_object(cx: Scope, value: Value, target: Shape) -> rs.Expr:
    """An object holds the type that it was made from, which may be any of the target's family."""
    forms = cx.facts.traits.boxed_forms(target)
    for form in [form for form in forms if not cx.types.can_name(form)]:
        cx.report.note(f"This cast fails for an object that was made from a {form.type.name}, a dependent project's.")
        forms.remove(form)
    options = []
    for form in forms or [target.present()]:
        found = Value(method(value.code, f"downcast::<{cx.types.present(form)}>"), form, optional=True)
        name = cx.unused("value")
        narrowed = attempt(cx, Value(rs.Name(name), form), target)
        if narrowed is None:
            options.append(coercion.own(cx, found, cx.places.optional(target)))
        else:
            options.append(method(found.code, "and_then", build.closure(name, coercion.taken(cx, narrowed))))
    return _first_of(options)
