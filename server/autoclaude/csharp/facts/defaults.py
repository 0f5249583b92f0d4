"""The places that C# leaves at their default value: null, zero, or either for a type parameter."""

from autoclaude.csharp.facts.hierarchy import instance_fields
from autoclaude.csharp.facts.places import Places
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Method, TypeSymbol


class Defaults:
    def __init__(self, places: Places) -> None:
        self.places, self.nulls = places, places.nulls
        self.scope: TypeSymbol | Method
        """What declares the type parameters that are in sight."""
        self.enums: set[TypeSymbol] = set()
        """Those of which some place is left at zero."""
        self.zeroed: list[tuple[Shape, TypeSymbol | Method]] = []
        """The unset places of a type parameter that only ever stands for value types."""
        self._unset_parameters: list[tuple[Shape, TypeSymbol | Method]] = []
        self._given_out: list[tuple[Shape, TypeSymbol | Method]] = []

    def leave(self, shape: Shape) -> None:
        if shape.type.kind == "parameter":
            self._unset_parameters.append((shape, self.scope))
            return
        self.nulls.implied(shape, self.places.has_empty(shape))
        symbol = shape.type.symbol
        if symbol is not None and symbol.kind == "enum":
            self.enums.add(symbol)
        elif symbol is not None and symbol.kind == "struct":
            for field in instance_fields(symbol):
                self.leave(self.places.of(field))
        elif shape.type.kind == "tuple":
            for part in shape.arguments:
                self.leave(part)

    def leave_in(self, shape: Shape, scope: Method) -> None:
        outer, self.scope = self.scope, scope
        self.leave(shape)
        self.scope = outer

    def give_out(self, shape: Shape) -> None:
        """A `default(T)` is a result, and so is as good as a written null."""
        self._given_out.append((shape, self.scope))

    def settle(self) -> None:
        """For use once the arguments of every type parameter are known."""
        for shape, scope in self._unset_parameters:
            if self.places.is_always_value(shape.type.name, scope):
                self.zeroed.append((shape, scope))
            else:
                self.nulls.implied(shape, has_empty=False)
        for shape, scope in self._given_out:
            if not self.places.is_always_value(shape.type.name, scope):
                self.nulls.explicit(shape)
