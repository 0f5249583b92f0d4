"""The static methods of `Enum`."""

from __future__ import annotations

from tree_sitter import Node

from autoclaude.csharp.binder import calls, conversions, formats, overloads
from autoclaude.csharp.binder.building import reuse, sequence
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import part
from autoclaude.csharp.binder.meanings import Argument, Group
from autoclaude.csharp.binder.pending import Pending
from autoclaude.csharp.binder.shapes import UNTYPED, array_of
from autoclaude.csharp.bound import ByRef, Conditional, Expr, Intrinsic, Literal, Statement
from autoclaude.csharp.constants import fold
from autoclaude.csharp.types import BOOL, ENUM, STRING, Type


def call(cx: Context, group: Group, listed: Node) -> Expr | None:
    """It binds the arguments itself, since the first may be a `typeof`."""
    if group.receiver or group.owners != (ENUM,):
        return None
    first = listed.named_children[0].children[-1] if listed.named_children else None
    arguments = overloads.arguments_in(cx, listed)
    enum = group.types[0] if group.types else None
    if first and first.type == "typeof_expression":
        enum, arguments = cx.type(part(first, "type")), arguments[1:]
    elif enum is None and arguments:
        enum = arguments[-1].value.type
    if enum is not None and enum.kind == "library" and calls.exists(cx, Group("GetValues", (), None, (enum,))):
        return _of_library(cx, enum, group.name, arguments)
    if enum is None or not (enum.is_enum or enum.kind == "parameter"):
        return None
    return _call(cx, enum, group.name, [each.value for each in arguments])


def _of_library(cx: Context, enum: Type, name: str, arguments: list[Argument]) -> Expr:
    """The catalogue has these as the enum's own members."""
    if name == "GetNames":
        return _names(cx, calls.call_member(cx, enum, "GetValues", []))
    if len(arguments) == {"Parse": 1, "TryParse": 2}.get(name):
        arguments = [arguments[0], Argument(Literal(False, type=BOOL)), *arguments[1:]]
    return calls.call_group(cx, Group(name, (), None, (enum,)), arguments)


def _names(cx: Context, cases: Expr) -> Expr:
    return calls.call_member(cx, conversions.select(cx, cases, formats.text_of), "ToArray", [])


def _call(cx: Context, enum: Type, name: str, values: list[Expr]) -> Expr | None:
    def cases() -> Expr:
        return Intrinsic("enum_values", [], type=array_of(enum))

    match name, values:
        case "GetValues", []:
            return cases()
        case "GetNames", []:
            return _names(cx, cases())
        case "IsDefined", [value] if value.type == STRING:
            return calls.call_member(cx, conversions.select(cx, cases(), formats.text_of), "Contains", [value])
        case "ToObject", [value] if value.type.is_integer and enum.is_enum:
            return conversions.convert(cx, value, enum, explicit=True)
        case "IsDefined", [value]:
            return Intrinsic("enum_defined", [conversions.convert(cx, value, enum, explicit=True)], type=BOOL)
        case "GetName", [value]:
            before: list[Statement] = []
            case = reuse(conversions.convert(cx, value, enum, explicit=True), before)
            defined, result = Intrinsic("enum_defined", [case()], type=BOOL), cx.optional(STRING)
            return sequence(
                before, Conditional(defined, formats.text_of(case()), Literal(None, type=result), type=result)
            )
        case "Parse", [text, *rest] if (options := _options(rest)) is not None:
            return Intrinsic("enum_parse", [conversions.convert(cx, text, STRING)], options, type=enum)
        case "TryParse", [text, *rest, target] if (options := _options(rest)) is not None and target.type in (
            enum,
            UNTYPED,
        ):
            out = ByRef(target.become(enum) if isinstance(target, Pending) else target, True, type=enum)
            return Intrinsic("enum_try_parse", [conversions.convert(cx, text, STRING), out], options, type=BOOL)
    return None


def _options(values: list[Expr]) -> bool | None:
    """Whether case is ignored; None if that is not a constant."""
    folded = fold(values[0]) if len(values) == 1 else None if values else False
    return folded if isinstance(folded, bool) else None
