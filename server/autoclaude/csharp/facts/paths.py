"""Access paths: the way from a variable to a place, and the objects that it passes through."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import takewhile
from operator import attrgetter, or_
from typing import NamedTuple

from autoclaude.catalogue.model import Entry
from autoclaude.csharp.facts.bitsets import Numbering
from autoclaude.csharp.facts.flow import Flow
from autoclaude.csharp.facts.graphs import cycles_in_order
from autoclaude.csharp.facts.hierarchy import class_chain, instance_fields
from autoclaude.csharp.facts.places import generic_of
from autoclaude.csharp.facts.shapes import Group, Shape
from autoclaude.csharp.symbols import Field, Method, TypeSymbol, Variable

Groups = frozenset[Group]
Cell = Field | Group | Variable
"""What has a `RefCell`, or the like, of its own: a shared object's field, a shared collection, a static, a capture."""
NO_GROUPS: Groups = frozenset()
_IS_SHARED = attrgetter("shared")
_IS_NEVER_SHARED = attrgetter("never_shared")
_IN_PLACE = re.compile(r"\$this(\[[^\]]*\]|\.\w+)+")


class Step(NamedTuple):
    """Into an object of these groups (none for a struct or a tuple), to a field or else to any element."""

    groups: Groups
    field: Field | None = None

    @property
    def shared(self) -> bool:
        return bool(self.groups) and all(map(_IS_SHARED, self.groups))

    @property
    def never_shared(self) -> bool:
        return bool(self.groups) and all(map(_IS_NEVER_SHARED, self.groups))


class Path(NamedTuple):
    root: Variable | Field | None
    steps: tuple[Step, ...] = ()
    fresh: bool = False
    """The root is an object that was just made."""

    def then(self, *steps: Step) -> Path:
        if not self.steps:
            return Path(self.root, steps, self.fresh)
        if not steps:
            return self
        # Recursion would make the path endless, and a step says nothing new the second time.
        return Path(self.root, tuple(dict.fromkeys((*self.steps, *steps))), self.fresh)

    def without_loops(self) -> list[Path]:
        """Short paths that pass through the same objects, if it enters a family that is never shared more than once.

        No `Rc` will cut such a path, and the family's fields combine in any order.
        """
        steps = self.steps
        for first, step in enumerate(steps[:-1]):
            if step.never_shared:
                last = max(at for at, other in enumerate(steps) if other.groups == step.groups)
                head, between = steps[: first + 1], [each for each in steps[first:last] if each.groups != step.groups]
                if last > first and (len(between) != 1 or steps[first + 1 :] != (*between, Step(step.groups))):
                    ends = [steps[last + 1 :], *((each, Step(step.groups)) for each in between)]
                    return [path for end in ends for path in self._replace(steps=head + end).without_loops()]
        return [self]

    def without_fields(self) -> Path:
        """Those of objects that are never shared, which are borrowed whole for a call anyway."""
        steps = (Step(step.groups) if step.never_shared else step for step in self.steps)
        return self._replace(steps=tuple(steps))

    def settled(self) -> Path:
        """From its last shared object on: how that object was reached makes no difference to a change in it."""
        for index in reversed(range(len(self.steps))):
            if self.steps[index].shared:
                return Path(None, self.steps[index:])
        return self

    @property
    def cell(self) -> Field | Group | None:
        """Of a settled path."""
        if isinstance(self.root, Field):
            return self.root
        if self.root is None and self.steps and self.steps[0].shared:
            return self.steps[0].field or min(self.steps[0].groups, key=attrgetter("label"))
        return None

    def overlaps(self, other: Path) -> bool:
        """Rust would not let one of two settled paths be changed while the other is borrowed."""
        if self.cell is not None or other.cell is not None:
            return self.cell is other.cell
        pairs = takewhile(lambda pair: pair[0].field and pair[1].field, zip(self.steps, other.steps, strict=False))
        return self.root is not None and self.root is other.root and all(a.field is c.field for a, c in pairs)


def overlapping(first: Iterable[Path], second: Iterable[Path]) -> Iterator[tuple[Path, Path]]:
    """The pairs that overlap, of two lists of settled paths."""
    by_start: dict[object, list[Path]] = {}
    for path in dict.fromkeys(second):
        by_start.setdefault(path.cell or path.root, []).append(path)
    for path in first if by_start else ():
        yield from ((path, other) for other in by_start.get(path.cell or path.root, ()) if path.overlaps(other))


def gives_place(entry: Entry) -> bool:
    """Its result is a part of its receiver that can be changed there."""
    return entry.rust_mut is not None or _IN_PLACE.fullmatch(entry.rust) is not None


class Objects:
    """The groups of the objects that a value is, or holds."""

    def __init__(self, flow: Flow) -> None:
        self.places, self.hierarchy = flow.places, flow.hierarchy
        self.looked_at: set[Group] = set()
        """Gathers the groups of which it mattered whether they are shared."""
        self._groups = Numbering[Group]()
        self._reach: dict[TypeSymbol, int] = {}
        self._instances: dict[tuple[object, str], list[Shape]] = {}

    def identity(self, shape: Shape, scope: Method) -> Groups:
        symbol = shape.type.symbol
        if shape.type.kind == "parameter":
            return NO_GROUPS.union(*(self.identity(actual, scope) for actual in self.actuals(shape, scope)))
        if symbol is not None and self.hierarchy.styles[symbol] == "enum":
            variants = self.hierarchy.descendants[symbol]
            return frozenset(self.hierarchy.families[variant].root for variant in variants if variant.kind == "class")
        mutable = shape.category == "mutable" or (symbol is not None and symbol.kind in ("class", "interface"))
        return frozenset([shape.group]) if mutable else NO_GROUPS

    def copied(self, shape: Shape, scope: Method) -> Groups:
        """The outermost objects that cloning the value would duplicate."""
        symbol = shape.type.symbol
        if shape.type.kind == "parameter":
            parts = self.actuals(shape, scope)
        elif symbol is not None and symbol.kind == "struct":
            parts = [*map(self.places.of, instance_fields(symbol)), *shape.arguments]
            parts = [part for part in parts if part.type.symbol is not symbol and part.type.kind != "parameter"]
        elif shape.type.kind == "tuple" or shape.category in ("sequence", "immutable", "view"):
            parts = list(shape.arguments)
        else:
            self.looked_at.update(groups := self.identity(shape, scope))
            return frozenset(group for group in groups if not group.shared)
        return NO_GROUPS.union(*(self.copied(part, scope) for part in parts))

    def contents(self, shape: Shape, scope: Method) -> Groups:
        """What a shallow copy, which C# would make too, would duplicate beyond the object itself."""
        symbol = shape.type.symbol
        owners = [*class_chain(symbol), *self.hierarchy.descendants[symbol]] if symbol else []
        parts = [self.places.of(field) for owner in owners for field in instance_fields(owner)]
        concrete = (part for part in parts if part.type.kind != "parameter")
        return NO_GROUPS.union(*(self.copied(part, scope) for part in [*concrete, *shape.arguments]))

    def within_reach(
        self, held: frozenset[Group | Variable], shape: Shape, scope: Method
    ) -> frozenset[Group | Variable]:
        """Those that a value of this shape may hold. A parameter stands for any object."""
        collections, mask = set(), 0
        for part in shape.parts():
            if part.type.kind in ("delegate", "object", "unknown", "mapped") or (part.flow and part.group.lazy):
                return held
            for actual in self.actuals(part, scope) if part.type.kind == "parameter" else [part]:
                for inner in actual.parts():
                    if inner.type.symbol is not None:
                        mask |= self._reach_of(inner.type.symbol)
                    elif inner.category == "mutable":
                        collections.add(inner.group)
        if not (mask or collections):
            return NO_GROUPS
        return frozenset([h for h in held if isinstance(h, Variable) or h in collections or self._groups.has(mask, h)])

    def may_be_float(self, parameter: Shape, scope: Method) -> bool:
        return any(part.type.is_float for actual in self.actuals(parameter, scope) for part in actual.parts())

    def _reach_of(self, symbol: TypeSymbol) -> int:
        """The groups in an object, at any depth. Most of a large program is in reach of most of its types."""
        if symbol not in self._reach:
            self._find_reach(symbol)
        return self._reach[symbol]

    def _find_reach(self, first: TypeSymbol) -> None:
        related: dict[TypeSymbol, list[TypeSymbol]] = {}
        own, pending = {}, [first]
        while pending:
            if (symbol := pending.pop()) in related:
                continue
            parts = [part for field in instance_fields(symbol) for part in self.places.of(field).parts()]
            groups = [self.hierarchy.families[symbol].root, *(p.group for p in parts if p.category == "mutable")]
            others = [*class_chain(symbol), *self.hierarchy.descendants[symbol], *(p.type.symbol for p in parts)]
            related[symbol] = [other for other in others if other and other not in self._reach]
            own[symbol] = reduce(
                or_, (self._reach.get(other, 0) for other in others if other), self._groups.mask(groups)
            )
            pending += related[symbol]
        for cycle in cycles_in_order(related):
            below = {other for symbol in cycle for other in related[symbol]}.difference(cycle)
            mask = reduce(or_, [*map(own.__getitem__, cycle), *map(self._reach.__getitem__, below)])
            self._reach.update(dict.fromkeys(cycle, mask))

    def actuals(self, shape: Shape, scope: Method) -> list[Shape]:
        """The concrete types that a type parameter stands for anywhere."""
        generic = generic_of(shape.type.name, scope)
        if generic not in self._instances:
            generics, found = [generic], []
            for current in generics:
                for actual, outer in self.places.instances[current]:
                    if actual.type.kind != "parameter":
                        found.append(actual)
                    elif generic_of(actual.type.name, outer) not in generics:
                        generics.append(generic_of(actual.type.name, outer))
            self._instances[generic] = [s for s in found if all(p.type.kind != "parameter" for p in s.parts())]
        return self._instances[generic]
