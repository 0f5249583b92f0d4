"""How types relate: what they derive from, what they enumerate, and what several have in common."""

from __future__ import annotations

from dataclasses import replace

from autoclaude.csharp.binder import collection_bases, conversions, enumerators
from autoclaude.csharp.binder.building import is_null
from autoclaude.csharp.binder.catalog import CONTRACTS
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.shapes import UNTYPED, ancestry, arguments_of, is_sequence
from autoclaude.csharp.bound import Expr
from autoclaude.csharp.types import EXCEPTION, NULL, UNKNOWN, Type


def supertypes(cx: Context, type_: Type) -> list[Type]:
    """The type first. A type parameter has those of its constraints."""
    if type_.kind != "parameter":
        return ancestry(type_)
    found = [type_]
    for current in found:
        declared = cx.scope.parameters.get(current.name) if current.kind == "parameter" else None
        for constraint in declared.constraints if declared else ():
            found.extend([each for each in ancestry(constraint) if each not in found])
    return found


def is_interface(type_: Type) -> bool:
    return type_.symbol.kind == "interface" if type_.symbol else type_.kind == "library" and type_.name in CONTRACTS


def is_exception(cx: Context, type_: Type) -> bool:
    return EXCEPTION in supertypes(cx, type_)


def is_span(cx: Context, type_: Type) -> bool:
    return cx.library.is_view(type_) and len(type_.arguments) == 1


def element_of(cx: Context, type_: Type) -> Type | None:
    if type_.kind not in ("declared", "parameter"):
        return cx.library.element(type_)
    above = supertypes(cx, type_)
    for each in above:
        for method in each.symbol.methods if each.symbol else ():
            if method.role == "get_enumerator" and (
                current := enumerators.item_of(cx.registry, method.result.substitute(arguments_of(each)))
            ):
                return current
    if held := collection_bases.type_of(cx.registry, type_):
        return cx.library.element(held)
    return next((each.arguments[0] for each in above if is_sequence(each)), None)


def has_type(expr: Expr) -> bool:
    return expr.type not in (NULL, UNTYPED)


def common_type(cx: Context, types: list[Type]) -> Type | None:
    """The one among them that all the others convert to."""
    known = [each for each in types if each != UNKNOWN] or types
    for candidate in dict.fromkeys(known):
        if all(conversions.between(cx, each, candidate) for each in known):
            return replace(candidate, annotated=True) if any(each.annotated for each in known) else candidate
    return None


def best_type(cx: Context, values: list[Expr]) -> Type | None:
    """The type of an array, a switch or a lambda's result, given its values."""
    found = common_type(cx, [each.type for each in values if has_type(each)])
    if found is None or not all(conversions.converts(cx, each, found) for each in values):
        return None
    return replace(found, annotated=True) if any(map(is_null, values)) and found.kind != "nullable" else found
