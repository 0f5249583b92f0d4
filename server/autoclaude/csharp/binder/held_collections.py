"""Gives a variable that is declared as a collection's interface the class that all its values have.

The catalogue lets one class stand in for each interface, which does not suit a `SortedSet` held as an `ISet`.
Binding notes what flows into each such type. The code that meets one whose class is then agreed on is bound again.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from autoclaude.csharp.binder.cst import child_of
from autoclaude.csharp.binder.registry import Origin, Property, Registry, Scope
from autoclaude.csharp.bound import Expr, walk
from autoclaude.csharp.symbols import Field, Method, TypeSymbol, Variable
from autoclaude.csharp.types import NULL, Type

_INTERFACES = frozenset(
    {
        "ICollection",
        "IDictionary",
        "ISet",
        "IReadOnlyCollection",
        "IReadOnlyDictionary",
        "IReadOnlyList",
        "IReadOnlySet",
    }
)
_CLASSES = frozenset({"SortedDictionary", "SortedList", "SortedSet", "HashSet", "Queue", "Stack", "LinkedList"})


def as_declared(scope: Scope, node: Node, type_: Type) -> Type:
    if type_.kind != "library" or type_.written not in _INTERFACES or not _is_free(scope, node):
        return type_
    origin = (scope.path, node.start_byte)
    listed = node.parent.parent if node.parent and node.parent.type == "parameter" else None
    if listed and listed.parent and listed.parent.type in ("method_declaration", "local_function_statement"):
        scope.registry.method_parameters.add(origin)
    return _as_agreed(scope.registry, replace(type_, origin=origin))


def _as_agreed(registry: Registry, type_: Type) -> Type:
    chosen = registry.collection_classes.get(type_.origin) if type_.origin else None
    return Type("library", chosen, type_.arguments, annotated=type_.annotated) if chosen else type_


def _is_free(scope: Scope, node: Node) -> bool:
    """Whether it is the whole type of a declaration that no other must match."""
    holder = node.parent
    while holder and holder.type in ("nullable_type", "parameter", "parameter_list"):
        holder = holder.parent
    if holder is None or holder.type not in ("method_declaration", "property_declaration"):
        free = ("variable_declaration", "local_function_statement", "constructor_declaration")
        return holder is not None and holder.type in (*free, "class_declaration", "record_declaration")
    modifiers, owner = scope.modifiers(holder), scope.owner
    if owner is None or owner.kind == "interface" or modifiers & {"virtual", "abstract", "override"}:
        return False
    may_implement = "public" in modifiers or child_of(holder, "explicit_interface_specifier")
    return "static" in modifiers or not (may_implement and any(each.symbol for each in owner.interfaces))


def note_flow(registry: Registry, place: TypeSymbol, source: Type, target: Type) -> None:
    if target.origin:
        registry.collection_users.setdefault(target.origin, set()).add(place)
    if target.origin and source != NULL:
        name = source.name if source.kind == "library" and source.arguments == target.arguments else ""
        registry.collection_flows.setdefault(target.origin, set()).add(source.origin or name)


def settle(registry: Registry) -> list[TypeSymbol]:
    """Puts the agreed classes in the declarations, and gives the types whose code must be bound again."""
    agreed = registry.collection_classes = _agreed_classes(registry) if registry.has_collection_mismatch else {}
    if not agreed:
        return []
    outdated = {symbol for origin in agreed for symbol in registry.collection_users[origin]}
    for symbol in registry.details:
        changed = [_retype(registry, each) for each in _declarations(registry, symbol)]
        if any(changed) or any(_is_agreed(registry, node.type) for node in _expressions(symbol)):
            outdated.add(symbol)
    return [symbol for symbol in registry.details if symbol in outdated]


def _declarations(registry: Registry, symbol: TypeSymbol) -> Iterator[Field | Method | Property | Variable]:
    yield from symbol.fields
    for group in registry.details[symbol].members.values():
        yield from (each for each in group if isinstance(each, Property))
    for method in symbol.methods:
        yield method
        yield from method.parameters


def _retype(registry: Registry, declaration: Field | Method | Property | Variable) -> bool:
    name = "result" if isinstance(declaration, Method) else "type"
    declared = getattr(declaration, name)
    setattr(declaration, name, agreed := _as_agreed(registry, declared))
    return agreed is not declared


def _expressions(symbol: TypeSymbol) -> Iterator[Expr]:
    roots = [*(f.initializer for f in symbol.fields), *(code for m in symbol.methods for code in (m.chain, m.body))]
    return (node for root in roots if root for node in walk(root) if isinstance(node, Expr))


def _is_agreed(registry: Registry, type_: Type) -> bool:
    return type_.origin in registry.collection_classes or any(_is_agreed(registry, each) for each in type_.arguments)


def _agreed_classes(registry: Registry) -> dict[Origin, str]:
    agreed = {}
    for origin in registry.collection_flows:
        reached: list[Origin | str] = [origin]
        for each in reached:
            sources = () if isinstance(each, str) else registry.collection_flows.get(each, {""})
            reached += [source for source in sources if source not in reached]
        names = [each for each in reached if isinstance(each, str)]
        if len(names) == 1 and names[0] in _CLASSES:
            agreed[origin] = names[0]
    return agreed
