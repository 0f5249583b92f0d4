"""The members of `object`, enums and exceptions, which the translator itself knows."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.shapes import Shape, is_value_type
from autoclaude.csharp.symbols import Method, TypeSymbol
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    build,
    calls,
    coercion,
    comparisons,
    dispatch,
    enums,
    errors,
    expressions,
    families,
    formats,
    operators,
    ordering,
    sequences,
    signatures,
)
from autoclaude.translate.build import call, method
from autoclaude.translate.report import Unsupported
from autoclaude.translate.rust_types import is_lazy
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, behind

_SUBTRACTED = ("char", "byte", "sbyte", "short", "ushort")


def intrinsic(cx: Scope, node: b.Intrinsic) -> Value:
    shape = cx.shape(node)
    if node.name.startswith("enum_") or node.name == "has_flag":
        return enums.intrinsic(cx, node)
    match node.name, node.arguments:
        case ("equals", [tested, b.Default() as zero] | [b.Default() as zero, tested]) if _is_null(cx, zero):
            return Value(_is_default(cx, tested), shape)
        case "equals" | "same" | "compare_to", [first, second]:
            left, right = operators.pair(cx, first, second, nullable=True)
            if node.name == "compare_to":
                return _compare_to(cx, left, right, shape)
            return Value((comparisons.equal if node.name == "equals" else comparisons.same)(cx, left, right), shape)
        case "new", [] if not cx.facts.traits.can_be_made(node.type.name, cx.top):
            raise Unsupported("new of a type parameter that stands for a base class")
        case "new", []:
            return Value(call(f"{cx.types.present(shape)}::default"), shape)
        case "new_object", []:
            return Value(
                call("dotnet::Object::blank" if node.type.kind == "object" else "std::sync::Arc::default"), shape
            )
        case "name_of_type", [subject] if subject.type.kind == "parameter":
            return Value(_name_of_argument(cx, cx.shape(subject)), shape)
        case "name_of_type", [subject]:
            name = subject.type.name if subject.type.kind == "exception" else formats.short_name(cx.shape(subject))
            return behind(build.text(name), shape, unsized=True)
        case "full_type_name", [subject]:
            return behind(_full_type_name(cx, subject), shape, unsized=True)
        case "kind_of", [b.Discard() as subject]:
            return Value(errors.kind_of(cx, subject.type), shape)
        case "kind_of", [kind]:
            return expressions.lower(cx, kind)
        case "is_kind", [error, kind]:
            return Value(method(expressions.lower(cx, error).code, "is", expressions.owned(cx, kind)), shape)
        case "kind_name", [kind]:
            return behind(build.field(expressions.lower(cx, kind).code, "name"), shape, unsized=True)
        case "dispose", [target]:
            return Value(_dispose(cx, node, target), shape)
        case _, [subject]:
            return _of_one(cx, node, coercion.present(cx, expressions.lower(cx, subject)), shape)
    raise Unsupported(node.name)


def _is_null(cx: Scope, zero: b.Default) -> bool:
    return zero.type.kind == "parameter" and cx.target(zero).optional


def _is_default(cx: Scope, tested: b.Expr) -> rs.Expr:
    """`default(T)` is `None` in Rust, where a number's is its zero."""
    cx.report.note("A struct or an enum never equals `default(T)` here. A number does if it is zero.", tested.start)
    value = expressions.lower(cx, tested)
    if not value.optional:
        return call("dotnet::is_zero", build.ref(value.code))
    return method(coercion.borrowed_option(cx, value).code, "is_none_or", rs.Name("dotnet::is_zero"))


def _compare_to(cx: Scope, left: Value, right: Value, shape: Shape) -> Value:
    if left.shape.type.name in _SUBTRACTED and not (left.optional or right.optional):
        # .NET gives the difference of these.
        difference = rs.Binary(rs.Cast(coercion.settled(left), "i32"), "-", rs.Cast(coercion.settled(right), "i32"))
        return Value(difference, shape, ordering=comparisons.order(cx, left, right))
    return comparisons.as_integer(comparisons.order(cx, left, right), shape)


def _of_one(cx: Scope, node: b.Intrinsic, value: Value, shape: Shape) -> Value:
    symbol = value.shape.type.symbol
    match node.name:
        case "hash_code" if value.shape.type.name == "int":
            return operators.plain(value)
        case "hash_code" if value.shape.category == "mutable":
            return Value(call("dotnet::hash_of", build.ref(comparisons.address(cx, value))), shape)
        case "hash_code":
            hashed = method(coercion.definite(value), "to_bits") if value.shape.type.is_float else value.code
            return Value(call("dotnet::hash_code_of", build.ref(hashed)), shape)
        case "message" if overrides := _message_overrides(cx, node):
            own = method(method(value.code, "message"), "to_string")
            return Value(dispatch.by_kind(cx, expressions.settled(cx, value, "error"), overrides, [], own), shape)
        case "message":
            return behind(method(value.code, "message"), shape, unsized=True)
        case "gate":
            return Value(comparisons.address(cx, value), shape)
        case "inner_exception":
            return Value(method(value.code, "inner"), shape, optional=True)
        case "parameter_name":
            return Value(method(method(value.code, "parameter"), "unwrap_or_default"), shape)
        case "type_name":
            has_effects = ordering.has_effects(cx, node.arguments[0])
            return _type_name(cx, expressions.settled(cx, value, "value") if has_effects else value, shape)
        case "get_enumerator" if symbol is not None:
            return Value(calls.call_role(cx, value, "get_enumerator"), shape, bare=True)
        case "get_enumerator":
            lazy = is_lazy(value.shape) and value.form != "iterator"
            items = method(method(sequences.owned_items(cx, value), "collect::<Vec<_>>"), "into_iter")
            return Value(
                method(value.code, "iter") if lazy else call("dotnet::Enumerator::new", items), shape, bare=True
            )
        case "clone" if cx.types.is_dynamic(value.shape):
            return Value(families.copy_of(cx, value), shape)
        case "clone" if symbol is not None:
            copy = Value(call(f"{cx.types.struct(symbol)}::clone", build.ref(value.code)), value.shape, bare=True)
            return (
                copy
                if isinstance(cx.outline.parents.get(node), b.Convert)
                else Value(coercion.own(cx, copy, shape), shape)
            )
    raise Unsupported(node.name)


def _message_overrides(cx: Scope, node: b.Intrinsic) -> list[Method]:
    """None apply inside one of them, where it is `base.Message`."""
    found = dispatch.exception_overrides(cx, "Message")
    return [] if cx.top in found and isinstance(node.arguments[0], b.This) else found


def _type_name(cx: Scope, value: Value, shape: Shape) -> Value:
    type_ = value.shape.type
    if type_.kind == "object":
        return Value(method(value.code, "type_name"), shape)
    if type_.kind == "parameter":
        return Value(call(f"dotnet::type_name_of::<{cx.types.present(value.shape)}>"), shape)
    if errors.is_exception(cx, value.shape) or cx.types.style(value.shape) in ("trait", "enum"):
        return behind(method(value.code, "type_name"), shape, unsized=True)
    return behind(build.text(formats.short_name(value.shape)), shape, unsized=True)


def _full_type_name(cx: Scope, subject: b.Expr) -> rs.Expr:
    shape, is_static = cx.shape(subject), isinstance(subject, b.Discard)
    if errors.is_exception(cx, shape) and not is_static:
        return method(coercion.present(cx, expressions.lower(cx, subject)).code, "full_type_name")
    if not is_static and shape.type.symbol and cx.types.style(shape) in ("trait", "enum"):
        return _full_name_in_family(cx, subject, cx.hierarchy.concrete(shape.type.symbol))
    is_exact = shape.type.kind in ("primitive", "string", "array") or shape.type.name == "decimal"
    is_declared = shape.type.symbol is not None and (is_static or cx.types.style(shape) in ("struct", "cases"))
    if not (is_exact or is_declared) or any(part.type.kind == "parameter" for part in shape.parts()):
        raise Unsupported("full name of a type")
    if not is_static and ordering.has_effects(cx, subject):
        cx.prelude.append(rs.Let("_", expressions.owned(cx, subject, shape)))
    return build.text(formats.runtime_name(shape))


def _full_name_in_family(cx: Scope, subject: b.Expr, classes: list[TypeSymbol]) -> rs.Expr:
    names = {each.name: formats.runtime_name(cx.types.own_shape(each)) for each in classes}
    if len(names) < len(classes) or any(each.type_parameters for each in classes):
        raise Unsupported("full name of a type")
    simple = method(coercion.present(cx, expressions.lower(cx, subject)).code, "type_name")
    arms = [rs.Arm(f'"{name}"', None, build.text(full)) for name, full in names.items() if name != full]
    return rs.Match(simple, (*arms, rs.Arm("name", None, rs.Name("name")))) if arms else simple


def _name_of_argument(cx: Scope, parameter: Shape) -> rs.Expr:
    """Rust knows the name of its own type, and that tells the C# one."""
    names: dict[str, str] = {}
    for actual in cx.facts.borrows.objects.actuals(parameter, cx.top):
        symbol, name = actual.type.symbol, formats.short_name(actual)
        if symbol is not None and not errors.is_exception(cx, actual):
            rust = cx.names.trait(symbol) if cx.types.is_dynamic(actual) else cx.names.struct(symbol)
        elif actual.type.kind in ("primitive", "string", "object") or actual.category == "copy":
            rust = name
        else:
            raise Unsupported(f"typeof of a type parameter that stands for {actual.type.name}")
        if names.setdefault(rust, name) != name or (actual.optional and is_value_type(actual.type)):
            raise Unsupported("typeof of a type parameter whose arguments Rust names alike")
    renamed = tuple(rs.Tuple((build.text(rust), build.text(name))) for rust, name in names.items() if rust != name)
    argument = f"::<{cx.types.present(parameter)}>"
    if renamed:
        return call(f"dotnet::type_name_among{argument}", build.ref(rs.Array(renamed)))
    return call(f"dotnet::type_name_of{argument}")


def _dispose(cx: Scope, node: b.Intrinsic, target: b.Expr) -> rs.Expr:
    shape = cx.shape(target)
    found = cx.hierarchy.role(shape.type.symbol, "dispose") if shape.type.symbol else None
    mutable = signatures.receiver(cx, found) == "&mut self" if found else shape.type.name == "IEnumerator"
    value = expressions.lower(cx, target, mutable).but(movable=False)
    option = coercion.borrowed_option(cx, value, mutable) if value.optional else None
    value = coercion.contents(option, rs.Name("resource")) if option else value
    if found is not None:
        code = calls.completed(cx, found, calls.call_role(cx, value, "dispose"), node, [])
    elif (template := sequences.disposal(shape)) is not None:
        code = sequences.on(template, coercion.inside(cx, value, mutable))
    elif shape.library is not None:
        return build.UNIT
    else:
        raise Unsupported(f"Dispose of {shape.type.name}")
    return rs.If(rs.Matches("Some(resource)", option.code), rs.Block((code,))) if option else code
