"""A class that derives from one of the library's collections holds that collection in a field."""

from __future__ import annotations

from autoclaude.csharp.binder.registry import Registry
from autoclaude.csharp.binder.shapes import arguments_of, lineage_of
from autoclaude.csharp.bound import Expr, FieldRef
from autoclaude.csharp.symbols import Field, TypeSymbol
from autoclaude.csharp.types import Type

# These have no virtual methods, so a subclass can only add to them.
_HELD = ("List", "Dictionary", "HashSet", "Queue", "Stack", "LinkedList", "SortedDictionary", "SortedSet", "SortedList")


def can_be_held(base: Type) -> bool:
    return base.kind == "library" and base.name in _HELD and base.written in ("", base.name)


def hold(registry: Registry, symbol: TypeSymbol, base: Type) -> None:
    stored = Field(name="baseItems", owner=symbol, type=base, readonly=True, access="public")
    stored.path, stored.member, stored.start, stored.end = symbol.path, symbol.member, symbol.start, symbol.start
    registry.details[symbol].collection = stored
    symbol.fields.append(stored)


def items_of(registry: Registry, value: Expr) -> FieldRef | None:
    for each in lineage_of(value.type) if value.type.symbol else ():
        if each.symbol and (stored := registry.details[each.symbol].collection):
            return FieldRef(value, stored, type=stored.type.substitute(arguments_of(each)))
    return None


def type_of(registry: Registry, owner: Type) -> Type | None:
    items = items_of(registry, Expr(type=owner)) if owner.symbol else None
    return items.type if items else None
