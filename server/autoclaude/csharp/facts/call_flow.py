"""How values flow into calls and out of them, with the type arguments of each call."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import callee
from autoclaude.csharp.facts.places import generic_of, site_of
from autoclaude.csharp.facts.shapes import Shape, is_value_type

if TYPE_CHECKING:
    from autoclaude.csharp.facts.flow import Flow

# Their result is the same in any order of enumeration.
_ORDERLESS = frozenset({"Any", "All", "Contains", "Count", "Max", "Min", "Sum"})


class CallFlow:
    def __init__(self, flow: Flow) -> None:
        self.flow, self.outline, self.hierarchy = flow, flow.outline, flow.hierarchy
        self.places, self.nulls, self.defaults = flow.places, flow.nulls, flow.defaults
        self.ordered: list[Shape] = []
        """The maps and sets whose order of enumeration shows."""

    def call(self, node: b.Call | b.New) -> Shape:
        places, method = self.places, callee(node)
        scope = self.outline.homes[node]
        owner = None
        if isinstance(node, b.New):
            owner = places.fresh(node.type)
        elif node.receiver is not None:
            owner = places.as_base(self.flow.shape(node.receiver), method.owner)
        elif method.kind == "constructor":
            owner = places.as_base(places.of(self.outline.this[scope]), method.owner)
        types = node.types if isinstance(node, b.Call) else {}
        site = self.flow.sites[node] = {name: places.fresh(type_) for name, type_ in types.items()} | site_of(owner)
        for name, shape in site.items():
            places.instances[generic_of(name, method)].append((shape, scope))
        for argument, parameter in zip(node.arguments, method.parameters, strict=False):
            wanted = places.of(parameter).instantiate(site)
            if isinstance(argument, b.ByRef):
                self.flow.expected[argument] = wanted
                places.unify(self.flow.shape(argument), wanted)
                if argument.out:
                    self.defaults.leave_in(places.of(parameter), method)
            else:
                self.flow.into(argument, wanted)
        if isinstance(node, b.New) and owner is not None:
            self.stores(node.stores, owner)
            return owner
        return self.places.result_of(method, site)

    def stores(self, stores: list[b.Store], owner: Shape) -> None:
        for store in stores:
            site = site_of(self.places.as_base(owner, store.field.owner))
            self.flow.into(store.value, self.places.of(store.field).instantiate(site))

    def library_call(self, node: b.LibraryCall) -> Shape:
        places, entry = self.places, node.entry
        site = self.flow.sites[node] = {name: places.fresh(type_) for name, type_ in node.types.items()}
        names = {"this": entry.owner} | {parameter.name: parameter.type for parameter in entry.parameters}
        for name, value in node.holes.items():
            spelled = names[name]
            if any(p.name == name and p.modifier == "params" for p in entry.parameters) and spelled.name != "[]":
                spelled = replace(spelled, name="[]", arguments=(spelled,))
            wanted = places.named(spelled, value.type, site)
            if isinstance(value, b.ByRef):
                self.flow.expected[value] = wanted
                target = self.flow.shape(value)
                self.nulls.flow(wanted, target)
                (places.match if value.out else places.unify)(wanted, target)
                if value.out and target.type.kind == "parameter":
                    self.defaults.leave(target)
                elif value.out:
                    self.nulls.implied(target, places.has_empty(target))
            elif name in ("this", "key") or spelled.name == "str":
                self.flow.expected[value] = wanted
                places.match(self.flow.shape(value), wanted)
                self.nulls.share(self.flow.shapes[value], wanted)
            else:
                self.flow.into(value, wanted)
        receiver = self.flow.expected[node.holes["this"]] if "this" in node.holes else None
        can_keep_order = receiver is not None and receiver.library is not None and receiver.library.ordered
        if receiver and can_keep_order and entry.ordered and self._order_matters(node):
            self.ordered.append(receiver)
        if entry.fluent and receiver is not None:
            return receiver
        result = places.named(entry.result, node.type, site)
        if entry.result.name == "?" and node.type.kind in ("tuple", "declared") and is_value_type(node.type):
            self.defaults.leave(result)  # As `FirstOrDefault` of structs does, where there is none.
        if entry.with_comparer and receiver is not None and result.type == receiver.type:
            places.match(receiver, result)
        if "Self" in site and (owner := receiver or (result if entry.kind == "constructor" else None)):
            site["Self"] = owner
        return result

    def enumerate(self, node: b.Convert, source: Shape, shape: Shape) -> Shape:
        places, library, symbol = self.places, source.library, source.type.symbol
        if library is not None and library.element is not None:
            shape.arguments = (places.named(library.element, node.type.arguments[0], site_of(source)),)
            if library.ordered and self._order_matters(node):
                self.ordered.append(source)
            if source.category == "sequence":
                places.match(source, shape)
        elif symbol is not None and (method := self.hierarchy.role(symbol, "get_enumerator")):
            enumerator = places.of(method).instantiate(site_of(places.as_base(source, method.owner)))
            shape.arguments = enumerator.arguments or shape.arguments
        return shape

    def _order_matters(self, sequence: b.Expr) -> bool:
        consumer = self.outline.parents.get(sequence)
        exact = isinstance(consumer, b.Expr) and not consumer.type.is_float
        return not (isinstance(consumer, b.LibraryCall) and consumer.entry.name in _ORDERLESS and exact)
