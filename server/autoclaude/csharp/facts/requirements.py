"""Passes the need for a trait on to a type's parts, or makes it a bound of a type parameter."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from autoclaude.csharp.facts.abilities import EQUALITY, Abilities
from autoclaude.csharp.facts.flow import Flow
from autoclaude.csharp.facts.places import Generic, generic_of
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Method, TypeSymbol

Scope = TypeSymbol | Method
_IMPLIED: Mapping[str, tuple[str, ...]] = {
    "Eq": ("PartialEq",),
    "PartialOrd": ("PartialEq",),
    "Ord": ("Eq", "PartialOrd"),
    "Text": ("Display",),
}


class Requirements(Abilities):
    def __init__(self, flow: Flow) -> None:
        super().__init__(flow)
        self.needed: dict[TypeSymbol, set[str]] = defaultdict(set)
        self.bounds: dict[Generic, set[str]] = defaultdict(set)
        self.identified: set[TypeSymbol] = set()
        """The types of which it matters which object a value is."""

    def bounds_of(self, parameter: Shape, scope: Scope) -> set[str]:
        return self.bounds[generic_of(parameter.type.name, scope)]

    def require(self, shape: Shape, trait: str, scope: Scope) -> None:
        for implied in _IMPLIED.get(trait, ()):
            self.require(shape, implied, scope)
        symbol = shape.type.symbol
        if trait == "Default" and shape.optional:
            return
        if trait == "PartialEq" and shape.type.kind == "delegate":
            shape.group.multicast = True  # Only a list of handlers can be compared.
        elif trait in EQUALITY and shape.category == "mutable":
            self.share(shape, "compared by identity")
        elif shape.type.kind == "parameter":
            trait = "Text" if trait in ("Display", "Object") else trait
            generic = generic_of(shape.type.name, scope)
            if trait not in self.bounds[generic]:
                self.bounds[generic].add(trait)
                for argument, outer in self.places.instances[generic]:
                    self.require(argument, trait, outer)
                self._share_bound(generic, trait)
        elif symbol is None or trait == "'static":
            for argument in shape.arguments:
                self.require(argument, trait, scope)
        elif trait not in self.needed[symbol]:
            self.needed[symbol].add(trait)
            self._provide(shape, symbol, trait)

    def _share_bound(self, generic: Generic, trait: str) -> None:
        owner, name = generic
        for peer in self.hierarchy.peers(owner) if isinstance(owner, Method) else ():
            self.bounds[peer, name].add(trait)

    def _provide(self, shape: Shape, symbol: TypeSymbol, trait: str) -> None:
        hierarchy = self.hierarchy
        if hierarchy.styles[symbol] in ("cases", "exception"):
            return
        for related in hierarchy.descendants[symbol] if trait in ("Display", "Clone") else ():
            self.require(self.places.fresh(related.type), trait, related)
        if trait == "Display":
            if symbol.record and not hierarchy.role(symbol, "to_string"):
                getters = (m for m in symbol.methods if m.kind == "getter" and m.access == "public" and not m.static)
                self._require_all([*self.parts(symbol), *map(self.places.of, getters)], trait, symbol)
        elif trait in EQUALITY and not hierarchy.role(symbol, "equals"):
            if self.compares_by_value(symbol):
                for related in hierarchy.descendants[symbol]:
                    self.require(self.places.fresh(related.type), trait, related)
                self._require_all(self.parts(symbol), trait, symbol)
            elif not hierarchy.role(symbol, "compare_to"):
                self.share(shape, "compared by identity")
        elif trait == "Default" and symbol.kind == "struct":
            self._require_all((part for part in self.parts(symbol) if not part.optional), trait, symbol)

    def _require_all(self, shapes: Iterable[Shape], trait: str, scope: Scope) -> None:
        for shape in shapes:
            self.require(shape, trait, scope)

    def share(self, shape: Shape, reason: str) -> None:
        symbol = shape.type.symbol
        if symbol is not None and self.hierarchy.styles[symbol] == "enum":
            for variant in self.hierarchy.descendants[symbol]:
                self.share(self.places.fresh(variant.type), reason)
        elif shape.category == "mutable" or (symbol is not None and symbol.kind in ("class", "interface")):
            shape.group.shared = shape.group.shared or reason
            if symbol is not None:
                self.identified.add(symbol)
