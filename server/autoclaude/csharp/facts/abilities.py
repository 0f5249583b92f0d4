"""Which Rust traits a type has or can be given, whether or not anything needs them."""

from autoclaude.csharp.facts.flow import Flow
from autoclaude.csharp.facts.hierarchy import class_chain, instance_fields
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import TypeSymbol

EQUALITY = ("PartialEq", "Eq", "Hash")


class Abilities:
    def __init__(self, flow: Flow) -> None:
        self.flow, self.places, self.hierarchy = flow, flow.places, flow.hierarchy
        self._copies = dict(self.hierarchy.fixed.copy)

    def is_copy(self, shape: Shape) -> bool:
        symbol = shape.type.symbol
        if symbol is None:
            scalar = shape.type.kind in ("primitive", "void", "null", "tuple")
            simple = scalar or shape.is_literal or shape.category == "copy"
            return simple and all(map(self.is_copy, shape.arguments))
        if symbol not in self._copies:
            self._copies[symbol] = False
            plain = symbol.kind in ("struct", "enum") and not symbol.type_parameters
            self._copies[symbol] = plain and all(self.is_copy(self.places.of(f)) for f in instance_fields(symbol))
        return self._copies[symbol]

    def is_comparable_as_object(self, shape: Shape) -> bool:
        symbol = shape.type.symbol
        if symbol is None:
            return shape.category != "mutable"
        return symbol.kind == "enum" or self.compares_by_value(symbol)

    def compares_by_value(self, symbol: TypeSymbol) -> bool:
        closed = self.hierarchy.styles[symbol] == "enum"
        return closed or symbol.record or symbol.kind == "struct" or bool(self.hierarchy.role(symbol, "equals"))

    def parts(self, symbol: TypeSymbol) -> list[Shape]:
        """What a derived trait rests on."""
        if self.hierarchy.styles[symbol] == "enum":
            return [self.places.fresh(variant.type) for variant in self.hierarchy.descendants[symbol]]
        return [self.places.of(field) for owner in class_chain(symbol) for field in instance_fields(owner)]

    def has(self, shape: Shape, trait: str, seen: frozenset[TypeSymbol] = frozenset()) -> bool:
        """Whether the type has the trait, or can be given it."""
        kind, symbol, library = shape.type.kind, shape.type.symbol, shape.library
        if kind == "primitive":
            return not (shape.type.is_float and trait in ("Eq", "Hash", "Ord"))
        if kind in ("string", "void"):
            return True
        if kind == "parameter":
            return trait in ("PartialEq", "PartialOrd", "Clone")
        if symbol is not None:
            return symbol in seen or self._declared_has(shape, symbol, trait, seen | {symbol})
        structural = kind == "tuple" or (shape.category == "mutable" and trait == "PartialEq" and not shape.shared)
        listed = library is not None and trait in library.traits
        own = structural or listed or (kind == "exception" and trait == "Debug")
        lazy = shape.category == "sequence" and shape.group.lazy
        return (
            own
            and not (lazy or shape.has_comparer)
            and all(self.has(argument, trait, seen) for argument in shape.arguments)
        )

    def _declared_has(self, shape: Shape, symbol: TypeSymbol, trait: str, seen: frozenset[TypeSymbol]) -> bool:
        style = self.hierarchy.styles[symbol]
        if style == "cases":
            return True
        if trait == "Debug":
            # Shared objects may hold each other in a cycle, which a derived Debug would follow for ever.
            printable = style in ("struct", "enum") and not shape.shared and not symbol.type_parameters
            return printable and all(self.has(part, trait, seen) for part in self.parts(symbol))
        if trait in ("PartialOrd", "Ord"):
            return self.hierarchy.role(symbol, "compare_to") is not None
        if trait in EQUALITY and self.compares_by_value(symbol) and not self.hierarchy.role(symbol, "equals"):
            return all(self.has(part, trait, seen) for part in self.parts(symbol))
        return trait in EQUALITY
