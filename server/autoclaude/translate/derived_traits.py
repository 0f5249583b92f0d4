"""Which traits `#[derive]` can give a type with the meaning that they have in C#."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.hierarchy import class_chain, instance_fields
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Field, TypeSymbol
from autoclaude.translate import constructors, places
from autoclaude.translate.scope import Scope

_EQUALITY = ("PartialEq", "Eq", "Hash")


def of(cx: Scope, symbol: TypeSymbol) -> list[str]:
    traits, shape = cx.facts.traits, cx.types.own_shape(symbol)
    is_value = not cx.types.is_handle(shape)
    is_generic = any(owner.type_parameters for owner in class_chain(symbol))
    derived = {
        "Clone": is_value or symbol.record or "Clone" in traits.needed[symbol] or _lends_itself_to_equals(cx, symbol),
        "Copy": cx.is_copy(shape),
        "Debug": is_value and not is_generic and all(traits.has(part, "Debug") for part in traits.parts(symbol)),
        "Default": constructors.derives_default(cx, symbol),
        **{trait: is_derived(cx, symbol, trait) for trait in _EQUALITY},
    }
    return [trait for trait, holds in derived.items() if holds]


def _lends_itself_to_equals(cx: Scope, symbol: TypeSymbol) -> bool:
    """`Equals` has no `Rc` to pass on, and so passes a copy, which is as good for a class that compares by value."""
    related = [*class_chain(symbol), *cx.hierarchy.descendants[symbol]]
    methods = (method for owner in related for method in owner.methods if method.role == "equals")
    return any(isinstance(node, b.Call) for method in methods for node in cx.outline.nodes.get(method, ()))


def is_derived(cx: Scope, symbol: TypeSymbol, trait: str) -> bool:
    traits = cx.facts.traits
    is_enum = cx.hierarchy.styles[symbol] == "enum"
    inherits = symbol.base is not None and symbol not in cx.hierarchy.variant_of
    related = not is_enum and (inherits or cx.hierarchy.descendants[symbol])
    if not traits.compares_by_value(symbol) or cx.hierarchy.role(symbol, "equals") or related:
        return False
    if trait == "Hash" and cx.hierarchy.role(symbol, "hash_code"):
        return False
    if traits.minds_nan and any(part.type.is_float for part in traits.parts(symbol)):
        return False
    is_plain_record = symbol.record and not is_enum and all(map(is_plain, traits.parts(symbol)))
    wanted = trait in traits.needed[symbol] or (is_plain_record and trait == "PartialEq")
    cells = any(places.is_cell(cx, field) for field in all_fields(symbol))
    return wanted and not cells and all(is_derivable(cx, part, trait) for part in traits.parts(symbol))


def is_derivable(cx: Scope, shape: Shape, trait: str) -> bool:
    if shape.type.symbol is not None:
        return not cx.types.is_dynamic(shape)
    if shape.type.kind == "tuple":
        return all(is_derivable(cx, part, trait) for part in shape.arguments)
    return shape.type.kind in ("parameter", "object") or (
        shape.category != "mutable" and cx.facts.traits.has(shape, trait)
    )


def is_plain(shape: Shape) -> bool:
    return shape.type.kind in ("primitive", "string") or shape.type.is_enum or shape.type.name == "decimal"


def all_fields(symbol: TypeSymbol) -> list[Field]:
    return [field for owner in reversed(class_chain(symbol)) for field in instance_fields(owner)]
