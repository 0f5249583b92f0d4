"""A rough account of the variables and fields that code changes, for use before borrowing and sharing are known."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.hierarchy import Hierarchy
from autoclaude.csharp.facts.outline import Outline, callee, targets
from autoclaude.csharp.symbols import Field, Method, Variable

Origin = Variable | Field | None
"""None is something that has no name here, such as the console."""


class Changes:
    def __init__(self, outline: Outline, hierarchy: Hierarchy) -> None:
        self._outline = outline
        self.of_function: dict[Method, set[Origin]] = {}
        """The functions with effects beyond their own variables, and what they change."""
        grew = True
        while grew:
            grew = False
            for method in outline.nodes:
                effects = self._effects(method)
                if not effects <= self.of_function.get(method, set()):
                    for peer in hierarchy.peers(method):
                        self.of_function.setdefault(peer, set()).update(effects)
                    grew = True

    def of_node(self, node: b.Node) -> set[Origin]:
        if isinstance(node, b.Call) and node.method in self.of_function:
            return {*self.of_function[node.method], *(root_of(operand) for operand in b.children(node))}
        places = changed_places(node)
        return {*map(root_of, places), *(place.field for place in places if isinstance(place, b.FieldRef))}

    def _effects(self, method: Method) -> set[Origin]:
        effects = {place for node in self._outline.nodes[method] for place in self._seen_outside(node, method)}
        if method.kind == "constructor":
            return {place for place in effects if not isinstance(place, Field) or place.static}
        return effects

    def _seen_outside(self, node: b.Node, method: Method) -> set[Origin]:
        if isinstance(node, b.Invoke) or (isinstance(node, b.LibraryCall) and node.entry.effect):
            return {None}
        if isinstance(node, b.Call | b.New):
            changed = self.of_function.get(callee(node), set())
            return {place for place in changed if not isinstance(place, Variable) or callee(node).kind == "local"}
        return {place for place in self.of_node(node) if place and not self._stays_inside(place, node, method)}

    def _stays_inside(self, place: Variable | Field, change: b.Node, method: Method) -> bool:
        if not isinstance(place, Variable) or self._outline.owners.get(place) is not method:
            return False
        is_replaced = isinstance(change, b.Assign) and isinstance(change.target, b.Local)
        return place.kind != "parameter" or is_replaced


def changed_places(node: b.Node) -> list[b.Expr]:
    """Those that the node itself stores in or mutates."""
    if isinstance(node, b.LibraryCall):
        return [node.holes[name] for name in node.entry.mutates if name in node.holes]
    return targets(node.target) if isinstance(node, b.Assign | b.ByRef) else []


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
