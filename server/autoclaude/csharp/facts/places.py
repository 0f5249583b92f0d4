"""The shapes of declared places: fields, variables and results."""

from collections import defaultdict
from collections.abc import Mapping

from autoclaude.catalogue.model import TypeName
from autoclaude.csharp.facts.hierarchy import Hierarchy
from autoclaude.csharp.facts.nulls import Nulls
from autoclaude.csharp.facts.shapes import Group, Shape, is_value_type, library_type
from autoclaude.csharp.symbols import Field, Method, TypeSymbol, Variable
from autoclaude.csharp.types import VOID, Type

Slot = Field | Variable | Method
Site = Mapping[str, Shape]
Generic = tuple[TypeSymbol | Method, str]
"""A type parameter, with what declares it."""


class Places:
    def __init__(self, hierarchy: Hierarchy, numbers: Mapping[str, str]) -> None:
        self.hierarchy, self._numbers = hierarchy, numbers
        self.nulls = Nulls()
        self.slots: dict[Slot, Shape] = {}
        self.instances: dict[Generic, list[tuple[Shape, TypeSymbol | Method]]] = defaultdict(list)
        """The arguments that each type parameter is given, and the scope of each."""
        self._bases: dict[TypeSymbol, list[Shape]] = {}
        self._boxed: dict[Type, Shape] = {}

    def of(self, slot: Slot) -> Shape:
        """A method's shape is that of its result, without the task of an async one."""
        if slot not in self.slots:
            type_ = result_type(slot) if isinstance(slot, Method) else slot.type
            library = library_type(type_)
            if not isinstance(slot, Variable) and library is not None and library.kind == "view":
                # What outlives a call cannot borrow, and so keeps a copy of the span's items.
                type_ = Type("array", "[]", type_.arguments)
            shape = self.slots[slot] = self.fresh(type_)
            for argument in shape.arguments if slot.name == "this" else ():
                argument.rigid = True
            inferred = isinstance(slot, Variable) and slot.kind != "parameter"
            lambda_result = isinstance(slot, Method) and slot.kind == "lambda"
            if type_.annotated and not inferred and not lambda_result and not is_value_type(type_):
                self.nulls.explicit(shape)
        return self.slots[slot]

    def fresh(self, type_: Type) -> Shape:
        if type_.kind == "nullable":
            return self.nulls.explicit(self.fresh(type_.arguments[0]))
        shape = Shape(type_, tuple(map(self.fresh, type_.arguments)), number=self._numbers.get(type_.name, ""))
        library = library_type(type_)
        if type_.symbol is not None:
            shape.flow = self.hierarchy.families[type_.symbol]
        elif type_.kind == "delegate" or (library is not None and library.kind in ("mutable", "sequence")):
            shape.flow = Group(str(type_))
        return shape

    def named(self, name: TypeName, type_: Type, site: Site) -> Shape:
        """The shape of `type_`, which a catalogue signature spells as `name`."""
        if name.name == "?":
            inner = self.named(name.arguments[0], type_.unwrapped, site)
            plain = is_value_type(type_) and type_.kind != "nullable"
            if plain:
                return inner
            optional = self.nulls.explicit(inner.present())
            self.nulls.flow(inner, optional)
            return optional
        if name.name in site and not name.arguments:
            return site[name.name]
        shape = self.fresh(type_)
        names = name.arguments * 2 if name.name in ("Comparison", "IEqualityComparer") else name.arguments
        paired = [self.named(n, t, site) for n, t in zip(names, type_.unwrapped.arguments, strict=False)]
        shape.arguments = (*paired, *shape.arguments[len(paired) :])
        return shape

    def unify(self, first: Shape, second: Shape) -> None:
        """Makes two places hold exactly the same Rust type."""
        if first.type.kind != "unknown" and second.type.kind != "unknown":
            self.nulls.join(first, second)
            self.match(first, second)

    def match(self, first: Shape, second: Shape) -> None:
        """The same, but for whether the places themselves are optional."""
        for box, held in ((first, second), (second, first)):
            if box.type.kind == "object" and held.type.symbol is None and held.category == "mutable":
                # A cast finds a collection in an `object` only by its exact Rust type.
                self.match(held, self._boxed.setdefault(held.type, held))
        if first.type.symbol is not second.type.symbol:
            if first.type.symbol and second.type.symbol:
                base = self.as_base(first, second.type.symbol)
                derived = None if base else self.as_base(second, first.type.symbol)
                if base or derived:
                    self.match(base or first, derived or second)
            return
        if first.flow is not None and second.flow is not None and first.category == second.category:
            first.flow.join(second.flow)
        if len(first.arguments) == len(second.arguments):
            for mine, theirs in zip(first.arguments, second.arguments, strict=True):
                self.unify(mine, theirs)

    def bases(self, symbol: TypeSymbol) -> list[Shape]:
        if symbol not in self._bases:
            self._bases[symbol] = [self.fresh(base) for base in [symbol.base, *symbol.interfaces] if base]
        return self._bases[symbol]

    def as_base(self, shape: Shape, base: TypeSymbol) -> Shape | None:
        symbol = shape.type.symbol
        if symbol is base:
            return shape
        if symbol is None or base not in self.hierarchy.ancestors[symbol]:
            return None
        parents = (self.as_base(parent.instantiate(site_of(shape)), base) for parent in self.bases(symbol))
        return next(filter(None, parents), None)

    def is_always_value(self, name: str, scope: TypeSymbol | Method, seen: frozenset[Generic] = frozenset()) -> bool:
        owner, _ = generic = generic_of(name, scope)
        if generic in seen or any(p.name == name and "struct" in p.keywords for p in owner.type_parameters):
            return True
        actuals = [
            (shape, outer) for shape, outer in self.instances[generic] if generic_of(shape.type.name, outer) != generic
        ]
        return bool(actuals) and all(
            self.is_always_value(shape.type.name, outer, seen | {generic})
            if shape.type.kind == "parameter"
            else is_value_type(shape.type)
            for shape, outer in actuals
        )

    def arguments_of(self, name: str, scope: TypeSymbol | Method) -> list[Shape]:
        """All that a type parameter stands for, also by way of other type parameters."""
        generics, found = [generic_of(name, scope)], []
        for generic in generics:
            for shape, outer in self.instances[generic]:
                found.append(shape)
                if shape.type.kind == "parameter" and (further := generic_of(shape.type.name, outer)) not in generics:
                    generics.append(further)
        return found

    def note_instances(self, shape: Shape, scope: TypeSymbol | Method) -> None:
        for part in shape.parts():
            if part.type.symbol is not None:
                for name, argument in site_of(part).items():
                    self.instances[part.type.symbol, name].append((argument, scope))

    def result_of(self, method: Method, site: Site) -> Shape:
        """What a call gives: for an async method, the task."""
        result = self.of(method).instantiate(site)
        if method.is_async and method.result.kind == "library" and not method.is_iterator:
            return Shape(method.result, (result,) if method.result.arguments else ())
        return result

    def field_in(self, owner: Shape | None, field: Field) -> Shape:
        return self.of(field).instantiate(site_of(owner))

    def optional(self, shape: Shape) -> Shape:
        """For use once nulls are solved: the same value, in an `Option`."""
        result = shape.present()
        result.null.optional, result.null.literal = True, False
        return result

    def array_of(self, element: Shape) -> Shape:
        return Shape(Type("array", "[]", (element.type,)), (element,), flow=Group("array"))

    def has_empty(self, shape: Shape) -> bool:
        """Whether Rust has a value that can stand for a null which nobody looks for."""
        library = shape.library
        return shape.type.kind == "string" or (library is not None and library.default is not None)


def site_of(shape: Shape | None) -> dict[str, Shape]:
    """A generic type's arguments, by the names of its parameters."""
    if shape is None:
        return {}
    if shape.type.symbol is not None:
        names = tuple(parameter.name for parameter in shape.type.symbol.type_parameters)
    else:
        names = shape.library.parameters if shape.library else ()
    return dict(zip(names, shape.arguments, strict=False))


def result_type(method: Method) -> Type:
    if method.is_async and method.result.kind == "library" and not method.is_iterator:
        return method.result.arguments[0] if method.result.arguments else VOID
    return method.result


def generic_of(name: str, scope: TypeSymbol | Method) -> Generic:
    while isinstance(scope, Method):
        if any(parameter.name == name for parameter in scope.type_parameters):
            break
        scope = scope.parent or scope.owner
    return scope, name
