"""The library members that the translator itself knows: those of every object, tuples, nullables and exceptions."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from tree_sitter import Node

from autoclaude.csharp.binder import calls, conversions, formats, lambdas, lookup, overloads, relations, throwing
from autoclaude.csharp.binder.building import (
    at,
    default_of,
    gap,
    is_null,
    is_pure,
    item_of,
    nothing,
    sequence,
    spill,
    string,
    tests_null,
)
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import part
from autoclaude.csharp.binder.meanings import Argument, Group
from autoclaude.csharp.binder.pending import Pending, settled
from autoclaude.csharp.binder.shapes import awaited, comparer_of, delegate_of, is_number, pair_of, tuple_of, underlying
from autoclaude.csharp.bound import (
    Coalesce,
    Convert,
    Discard,
    Expr,
    Format,
    Intrinsic,
    LibraryCall,
    Literal,
    Placeholder,
    Sequence,
    Statement,
    This,
    TupleOf,
)
from autoclaude.csharp.constants import fold
from autoclaude.csharp.exceptions import BASES
from autoclaude.csharp.types import BOOL, EXCEPTION, INT, NULL, OBJECT, STRING, VOID, Type, sequence_of

UNIVERSAL = frozenset({"ToString", "Equals", "GetHashCode", "CompareTo", "Dispose", "Invoke"})
_EXCEPTION_PROPERTIES: Mapping[str, tuple[str, Type]] = {
    "Message": ("message", STRING),
    "InnerException": ("inner_exception", replace(EXCEPTION, annotated=True)),
    "ParamName": ("parameter_name", replace(STRING, annotated=True)),
}
_TYPE = Type("library", "Type")
_STRING_COMPARERS = frozenset({"Ordinal", "InvariantCulture", "CurrentCulture"})
_CULTURES = frozenset({"CultureInfo.InvariantCulture", "NumberFormatInfo.InvariantInfo"})


def by_syntax(cx: Context, left: Node, name: str) -> Expr | None:
    """`x.GetType().Name` and `typeof(T).Name`, whose left sides are no values here."""
    if name != "Name":
        return None
    if left.type == "typeof_expression":
        named = cx.type(part(left, "type"))
        is_constant = named.kind in ("declared", "exception") and not named.arguments
        return string(named.name) if is_constant else _name_of(named)
    if left.type != "invocation_expression" or not re.search(r"\bGetType\s*\(\s*\)$", cx.text(left)):
        return None
    callee = lookup.meaning(cx, part(left, "function"), called=True)
    if isinstance(callee, Group) and callee.receiver:
        return Intrinsic("type_name", [callee.receiver], type=STRING)
    return None


def _name_of(type_: Type) -> Expr | None:
    is_plain = type_.kind in ("declared", "exception", "primitive", "string", "object", "parameter", "array")
    if not is_plain and (type_.kind != "library" or type_.written or type_.name.startswith("I")):
        return None
    return Intrinsic("name_of_type", [Discard(type=type_)], type=STRING)


def type_of(cx: Context, node: Node) -> Expr:
    """A `Type` is known by its simple name, which must then be its own."""
    named = cx.type(part(node, "type"))
    twins = cx.registry.by_simple_name.get((named.name, 0), ())
    name = _name_of(named) if len(twins) < 2 and (named.kind == "array" or not named.arguments) else None
    return calls.call_member(cx, _TYPE, "Named", [at(node, name)]) if name else gap("typeof", type=_TYPE)


def property_of(cx: Context, receiver: Expr, name: str) -> Expr | None:
    type_ = receiver.type
    if type_.kind == "tuple":
        for index in range(len(type_.arguments)):
            if name in (f"Item{index + 1}", *type_.labels[index : index + 1]):
                return item_of(receiver, index)
    if name == "FullName":
        return formats.full_name(receiver)
    if type_.kind == "nullable" and name == "HasValue":
        return tests_null(receiver, False)
    if type_.kind == "nullable" and name == "Value":
        return Convert(receiver, "unwrap", type=type_.unwrapped)
    if name in _EXCEPTION_PROPERTIES and relations.is_exception(cx, type_):
        intrinsic, result = _EXCEPTION_PROPERTIES[name]
        return Intrinsic(intrinsic, [receiver], type=result)
    return None


def static_property(cx: Context, owner: str, types: tuple[Type, ...], name: str) -> Expr | None:
    match owner, name:
        case "EventArgs", "Empty":
            return Intrinsic("new_object", [], type=OBJECT)
        case "IComparer", "Default":
            return lambdas.Comparer(cx, "", type=comparer_of(types[0]))
        case "StringComparer", _ if name.removesuffix("IgnoreCase") in _STRING_COMPARERS:
            return lambdas.Comparer(cx, f"{owner}.{name}", type=comparer_of(STRING))
    return None


def before_lookup(cx: Context, group: Group, arguments: list[Argument]) -> Expr | None:
    """What outranks a method of the same name."""
    receiver, values = group.receiver, [each.value for each in arguments]
    if receiver is None:
        is_create = (
            group.name == "Create" and len(values) == 1 and [each.written for each in group.owners] == ["IComparer"]
        )
        if group.name == "Create" and values and [each.name for each in group.owners] == ["EqualityComparer"]:
            test = delegate_of(group.owners[0].arguments * 2, BOOL)
            return replace(conversions.convert(cx, values[0], test), type=replace(test, written="IEqualityComparer"))
        return conversions.convert(cx, values[0], group.owners[0]) if is_create else None
    match group.name, values:
        case "ToString", [] if receiver.type.symbol and not group.through_base:
            return formats.text_of(receiver)
        case "GetEnumerator", [] if not _declares(cx, receiver.type, "GetEnumerator"):
            if element := relations.element_of(cx, receiver.type):
                items = conversions.convert(cx, receiver, sequence_of(element))
                return Intrinsic("get_enumerator", [items], type=Type("library", "IEnumerator", (element,)))
        case "Contains", [_] if isinstance(receiver, LibraryCall) and receiver.entry.id == "Dictionary<K, V>.Keys":
            # The keys are compared in their dictionary's way.
            return calls.call_member(cx, receiver.holes["this"], "ContainsKey", values)
        case "ConfigureAwait", [Literal()] if awaited(receiver.type) or receiver.type.name == "IAsyncEnumerable":
            return receiver
        case "AsTask", [] if awaited(receiver.type):
            return receiver
        case (("Invoke" | "Compare"), _) if receiver.type.kind == "delegate":
            return calls.invoke(cx, receiver, arguments)
        case "Equals", [_, _] if receiver.type.written == "IEqualityComparer":
            return calls.invoke(cx, receiver, arguments)
        case (("Equals" | "GetHashCode"), [_, *_]) if receiver.type.name == "EqualityComparer" and _is_default(
            receiver
        ):
            given = [conversions.convert(cx, value, receiver.type.arguments[0]) for value in values]
            return (
                Intrinsic("equals", given, type=BOOL)
                if group.name == "Equals"
                else Intrinsic("hash_code", given, type=INT)
            )
    return None


def _declares(cx: Context, owner: Type, name: str) -> bool:
    return bool(lookup.visible(cx, owner, name))


def _is_default(comparer: Expr) -> bool:
    return overloads.constant_names(comparer) == frozenset({"EqualityComparer.Default"})


def after_lookup(cx: Context, group: Group, arguments: list[Argument]) -> Expr | None:
    """What every type has, unless it has something better."""
    receiver = group.receiver
    if any(each.modifier for each in arguments):
        return None
    if receiver is None or (group.implicit and len(arguments) == 2):
        owner = group.owners[0] if group.owners else OBJECT
        return static_call(cx, "object" if group.implicit else owner.name, group.name, arguments)
    if receiver.type.kind in ("unknown", "mapped"):
        return formats.text_of(receiver) if group.name == "ToString" and not arguments else None
    if group.through_base:
        return _of_base(cx, group, [each.value for each in arguments])
    return _of_any(cx, receiver, group.name, [each.value for each in arguments])


def _of_base(cx: Context, group: Group, values: list[Expr]) -> Expr | None:
    if group.owners[0] != OBJECT or cx.owner.kind != "class" or cx.owner.record:
        return None
    if group.name == "Equals" and len(values) == 1:
        return Intrinsic("same", [cx.this(), settled(values[0])], type=BOOL)
    return None


def _of_any(cx: Context, receiver: Expr, name: str, values: list[Expr]) -> Expr | None:
    type_ = receiver.type
    match name, values:
        case "ToString", _:
            return _to_string(cx, receiver, values)
        case "Equals", [other]:
            return Intrinsic("equals", [receiver, _like(cx, other, type_)], type=BOOL)
        case "CompareTo", [other]:
            return Intrinsic("compare_to", [receiver, _like(cx, other, type_)], type=INT)
        case "GetType", []:
            return calls.call_member(
                cx, _TYPE, "Named", [at(receiver, Intrinsic("type_name", [receiver], type=STRING))]
            )
        case "GetInvocationList", [] if type_.kind == "delegate":
            return calls.call_member(cx, Type("library", "RuntimeDelegate"), "InvocationList", [receiver])
        case "GetHashCode", []:
            return Intrinsic("hash_code", [receiver], type=INT)
        case "Dispose", []:
            return Intrinsic("dispose", [receiver], type=VOID)
        case "MemberwiseClone", []:
            return Intrinsic("clone", [receiver], type=type_)
        case "HasFlag", [flag] if type_.is_enum:
            return Intrinsic("has_flag", [receiver, conversions.convert(cx, flag, type_)], type=BOOL)
        case "GetValueOrDefault", ([] | [_]) if type_.kind == "nullable":
            before: list[Statement] = []
            fallback = (
                conversions.convert(cx, values[0], type_.unwrapped) if values else default_of(cx, type_.unwrapped)
            )
            if not is_pure(fallback) and fold(fallback) is None:
                # Unlike `??`, it evaluates its argument either way.
                receiver, fallback = spill(receiver, before)(), spill(fallback, before, "fallback")()
            return sequence(before, Coalesce(receiver, fallback, type=type_.unwrapped))
    return None


def _like(cx: Context, value: Expr, type_: Type) -> Expr:
    """The other side of a comparison: of the same type, if it converts without a call."""
    if (
        (
            isinstance(value, Pending)
            or value.type == NULL
            or conversions.standard(cx, value.type, type_)
            or type_.is_integer
        )
        and type_ != OBJECT
        and conversions.converts(cx, value, type_)
    ):
        return conversions.convert(cx, value, type_)
    return settled(value)


def _to_string(cx: Context, receiver: Expr, values: list[Expr]) -> Expr | None:
    if values and _CULTURES & (overloads.constant_names(values[-1]) or frozenset()):
        values = values[:-1]
    if not values:
        return formats.text_of(receiver)
    is_formattable = is_number(underlying(receiver.type)) or receiver.type.kind in ("library", "parameter")
    if len(values) == 1 and values[0].type == STRING and is_formattable:
        return Format([at(receiver, Placeholder(receiver, None, settled(values[0])))], type=STRING)
    return None


def static_call(cx: Context, owner: str, name: str, arguments: list[Argument]) -> Expr | None:
    values = [each.value for each in arguments]
    match owner, name, values:
        case _, ("Equals" | "ReferenceEquals"), [left, right] if owner == "object" or name == "ReferenceEquals":
            left, right = settled(left), settled(right)
            if is_null(left) or is_null(right):
                return tests_null(right if is_null(left) else left)
            return Intrinsic("equals" if name == "Equals" else "same", [left, right], type=BOOL)
        case (("Tuple" | "ValueTuple") as kind, "Create", [_, *_]):
            items = [settled(value) for value in values]
            return TupleOf(items, type=tuple_of((item.type for item in items), name=kind if kind == "Tuple" else "()"))
        case "KeyValuePair", "Create", [key, value]:
            items = [settled(key), settled(value)]
            return TupleOf(items, type=pair_of(items[0].type, items[1].type))
        case "FormattableString", "Invariant", [Format() as text]:
            return text
        case "string", "Create", [culture, Format() as text] if _CULTURES & (
            overloads.constant_names(culture) or set()
        ):
            return text
        case "GC", "SuppressFinalize", [This()]:
            return Sequence([], nothing(), type=VOID)
    return throwing.guard(cx, owner, name, values) if owner in BASES else None
