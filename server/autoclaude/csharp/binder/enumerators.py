"""Makes an enumerator that the workspace wrote, with `MoveNext` and `Current`, into the library's `IEnumerator<T>`."""

from __future__ import annotations

from autoclaude.csharp.binder import calls, conversions, lambdas, lookup
from autoclaude.csharp.binder.building import Again, sequence, spill
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.registry import Property, Registry
from autoclaude.csharp.binder.shapes import ancestry, arguments_of
from autoclaude.csharp.bound import Expr, Statement
from autoclaude.csharp.symbols import TypeSymbol
from autoclaude.csharp.types import Type

_RUNTIME = Type("library", "RuntimeEnumerator")


def item_of(registry: Registry, enumerator: Type) -> Type | None:
    """The type of its `Current`."""
    for each in ancestry(enumerator):
        if each.name == "IEnumerator" and each.arguments:
            return each.arguments[0]
        for member in registry.details[each.symbol].members.get("Current", ()) if each.symbol else ():
            if isinstance(member, Property):
                return member.type.substitute(arguments_of(each))
    return None


def hide_own_types(registry: Registry, symbol: TypeSymbol) -> None:
    """`GetEnumerator` gives an `IEnumerator<T>`, whatever type it is declared with."""
    for method in symbol.methods:
        if method.role == "get_enumerator" and method.result.symbol and (item := item_of(registry, method.result)):
            method.result = Type("library", "IEnumerator", (item,))


def can_adapt(cx: Context, source: Type) -> bool:
    return all(lookup.visible(cx, source, name) for name in ("MoveNext", "Current"))


def adapted(cx: Context, value: Expr, item: Type) -> Expr:
    before: list[Statement] = []
    own: Again = spill(value, before, "enumerator")
    steps = [
        lambdas.synthesized(cx, (), lambda inner, _: calls.call_member(inner, own(), "MoveNext", [])),
        lambdas.synthesized(
            cx, (), lambda inner, _: conversions.convert(inner, lookup.read_member(inner, own(), "Current"), item)
        ),
    ]
    if lookup.visible(cx, value.type, "Dispose"):
        steps.append(lambdas.synthesized(cx, (), lambda inner, _: calls.call_member(inner, own(), "Dispose", [])))
    return sequence(before, calls.call_member(cx, _RUNTIME, "Of", [*steps]))
