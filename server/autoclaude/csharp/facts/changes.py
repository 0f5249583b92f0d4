"""A rough account of the variables and fields that code changes, for use before borrowing and sharing are known."""

from collections import defaultdict, deque
from collections.abc import Set
from functools import cached_property

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.bitsets import Numbering
from autoclaude.csharp.facts.hierarchy import Hierarchy
from autoclaude.csharp.facts.outline import Outline, targets
from autoclaude.csharp.symbols import Field, Method, TypeSymbol, Variable

Origin = Variable | Field | None
"""None is something that has no name here, such as the console."""
_CHANGERS = (b.LibraryCall, b.Taught, b.Assign, b.ByRef)


class Changes:
    def __init__(self, outline: Outline, hierarchy: Hierarchy) -> None:
        self._outline, self._hierarchy = outline, hierarchy
        self._numbering = Numbering[Field | None]()
        self._fields: dict[Method, int] = defaultdict(int)
        self._variables: dict[Method, set[Variable]] = defaultdict(set)
        self._instance_fields = 0
        pending = [method for method in outline.nodes if self._add_own(method)]
        self._spread(deque(peer for method in pending for peer in hierarchy.peers(method)))

    def has_effects(self, method: Method | None) -> bool:
        """Beyond its own variables."""
        return method is not None and bool(self._fields.get(method) or self._variables.get(method))

    def function_changes(self, method: Method, origin: object) -> bool:
        if isinstance(origin, Variable):
            return origin in self._variables.get(method, ())
        return isinstance(origin, Field) and self._numbering.has(self._fields.get(method, 0), origin)

    def node_changes(self, node: b.Node, origins: Set[Origin]) -> bool:
        """Whether it may change one of them."""
        if isinstance(node, b.Call) and self.has_effects(node.method):
            lent = any(root_of(operand) in origins for operand in b.children(node))
            return lent or any(self.function_changes(node.method, origin) for origin in origins)
        return not origins.isdisjoint(_stored_in(node))

    @cached_property
    def changed_types(self) -> set[TypeSymbol]:
        """Those with a field that changes outside constructors."""
        fields, found = 0, set[Origin]()
        for node in (n for m, nodes in self._outline.nodes.items() if m.kind != "constructor" for n in nodes):
            if isinstance(node, b.Call) and self.has_effects(node.method):
                fields |= self._fields.get(node.method, 0)
                found.update(map(root_of, b.children(node)))
            else:
                found |= _stored_in(node)
        return {each.owner for each in [*found, *self._numbering.among(fields)] if isinstance(each, Field)}

    def _add_own(self, method: Method) -> bool:
        found: set[Origin] = set()
        for node in self._outline.nodes[method]:
            if isinstance(node, b.Invoke) or (isinstance(node, b.LibraryCall) and node.entry.effect):
                found.add(None)
            elif isinstance(node, _CHANGERS):
                found.update(
                    place for place in _stored_in(node) if place and not self._stays_inside(place, node, method)
                )
        self._instance_fields |= self._numbering.mask(f for f in found if isinstance(f, Field) and not f.static)
        fields = self._numbering.mask(place for place in found if not isinstance(place, Variable))
        return self._add(method, fields, {place for place in found if isinstance(place, Variable)})

    def _add(self, method: Method, fields: int, variables: Set[Variable]) -> bool:
        if method.kind == "constructor":
            fields &= ~self._instance_fields
        fields |= self._fields[method]
        if fields == self._fields[method] and variables <= self._variables[method]:
            return False
        for peer in self._hierarchy.peers(method):
            self._fields[peer] = fields
            self._variables[peer] |= variables
        return True

    def _spread(self, grown: deque[Method]) -> None:
        waiting = set(grown)
        while grown:
            method = grown.popleft()
            if method in waiting:
                waiting.remove(method)
                variables = self._variables[method] if method.kind == "local" else frozenset()
                for caller in {self._outline.homes[call] for call in self._outline.calls.get(method, ())}:
                    if self._add(caller, self._fields[method], variables):
                        fresh = [peer for peer in self._hierarchy.peers(caller) if peer not in waiting]
                        waiting.update(fresh)
                        grown += fresh

    def _stays_inside(self, place: Variable | Field, change: b.Node, method: Method) -> bool:
        if not isinstance(place, Variable) or self._outline.owners.get(place) is not method:
            return False
        is_replaced = isinstance(change, b.Assign) and isinstance(change.target, b.Local)
        return place.kind != "parameter" or is_replaced


def _stored_in(node: b.Node) -> set[Origin]:
    places = changed_places(node)
    return {*map(root_of, places), *(place.field for place in places if isinstance(place, b.FieldRef))}


def changed_places(node: b.Node) -> list[b.Expr]:
    """Those that the node itself stores in or mutates."""
    if isinstance(node, b.LibraryCall):
        return [node.holes[name] for name in node.entry.mutates if name in node.holes]
    if isinstance(node, b.Taught):
        return node.changed_values
    return targets(node.target) if isinstance(node, (b.Assign, b.ByRef)) else []


def root_of(place: b.Node | None) -> Origin:
    """The variable or static field that a place is reached from."""
    match place:
        case b.Local(variable):
            return variable
        case b.FieldRef(None | b.This(), field):
            return field
        case b.FieldRef(source) | b.Element(source) | b.TupleItem(source) | b.Slice(source) | b.Convert(source):
            return root_of(source)
        case b.LibraryCall(holes):
            return root_of(holes.get("this"))
    return None
