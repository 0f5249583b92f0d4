"""Gives a variable that is declared as a collection's interface the class that all its values have.

The catalogue lets one class stand in for each interface, which does not suit a `SortedSet` held as an `ISet`.
A first binding notes what flows into each such type, and a second one uses the classes that were agreed on.
"""

from __future__ import annotations

from dataclasses import replace

from tree_sitter import Node

from autoclaude.csharp.binder.cst import child_of
from autoclaude.csharp.binder.registry import Origin, Registry, Scope
from autoclaude.csharp.types import NULL, Type

_INTERFACES = frozenset(
    {"ICollection", "IDictionary", "ISet", "IReadOnlyCollection", "IReadOnlyDictionary", "IReadOnlySet"}
)
_CLASSES = frozenset({"SortedDictionary", "SortedList", "SortedSet", "HashSet", "Queue", "Stack", "LinkedList"})


def as_declared(scope: Scope, node: Node, type_: Type) -> Type:
    if type_.kind != "library" or type_.written not in _INTERFACES or not _is_free(scope, node):
        return type_
    origin = (scope.path, node.start_byte)
    listed = node.parent.parent if node.parent and node.parent.type == "parameter" else None
    if listed and listed.parent and listed.parent.type in ("method_declaration", "local_function_statement"):
        scope.registry.method_parameters.add(origin)
    chosen = scope.registry.collection_classes.get(origin)
    return Type("library", chosen, type_.arguments) if chosen else replace(type_, origin=origin)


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


def note_flow(registry: Registry, source: Type, target: Type) -> None:
    if target.origin and source != NULL:
        name = source.name if source.kind == "library" and source.arguments == target.arguments else ""
        registry.collection_flows.setdefault(target.origin, set()).add(source.origin or name)


def agreed_classes(registry: Registry) -> dict[Origin, str]:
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
