"""What names and calls mean on the way to becoming expressions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from autoclaude.catalogue.model import Entry
from autoclaude.csharp.binder.registry import Property, Source
from autoclaude.csharp.binder.shapes import arguments_of
from autoclaude.csharp.bound import Call, Expr, LibraryCall
from autoclaude.csharp.symbols import Method
from autoclaude.csharp.types import Type


@dataclass(frozen=True)
class Dotted:
    """A namespace, or a name that nothing declares."""

    text: str
    arguments: tuple[Type, ...] = ()


@dataclass(frozen=True)
class Group:
    """A name that is to be called: methods of the workspace or the library, or none that is known."""

    name: str
    types: tuple[Type, ...] = ()
    receiver: Expr | None = None
    owners: tuple[Type, ...] = ()
    """Where to look. With a receiver, its type."""
    implicit: bool = False
    """A simple name, whose receiver is `this` if the method needs one."""
    through_base: bool = False
    local: Method | None = None


@dataclass(frozen=True)
class Accessor:
    """A property, an indexer or an event, before it is known whether it is read or written."""

    declared: Property
    owner: Type
    receiver: Expr | None
    indexes: list[Expr] = field(default_factory=list)
    through_base: bool = False
    types: Mapping[str, Type] = field(default_factory=dict)

    @property
    def type(self) -> Type:
        return self.declared.type.substitute({**arguments_of(self.owner), **self.types})


Meaning = Expr | Type | Dotted | Group | Accessor


@dataclass(frozen=True)
class Slot:
    name: str
    type: Type
    modifier: str = ""
    default: Source | None = None
    hole: str = ""
    """`text` or `format`, which take any value."""
    constant: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Candidate:
    target: Method | tuple[Entry, ...] | None
    """None for a delegate or for what is built in."""
    slots: tuple[Slot, ...]
    result: Type
    types: Mapping[str, Type] = field(default_factory=dict)
    variables: tuple[str, ...] = ()
    """Its own type parameters, primed so that they differ from the caller's."""
    generality: int = 0
    """Of its owner: `List<T>` is more general than `List<string>` and `List<(K, V)>`."""

    def given(self, inferred: Mapping[str, Type]) -> Candidate:
        if not self.variables:
            return self
        slots = tuple(replace(slot, type=slot.type.substitute(inferred)) for slot in self.slots)
        types = {**self.types, **{name.rstrip("'"): inferred[name] for name in self.variables}}
        return replace(self, slots=slots, result=self.result.substitute(inferred), types=types)

    def apply(self, receiver: Expr | None, values: list[Expr], through_base: bool = False) -> Expr:
        """The values are converted already, one for each slot that is not a constant."""
        if isinstance(self.target, Method):
            return Call(receiver, self.target, values, self.types, through_base, type=self.result)
        if self.target is None:
            raise TypeError("only methods and entries can be applied")
        names = [slot.name for slot in self.slots if not slot.constant]
        holes = ({"this": receiver} if receiver else {}) | dict(zip(names, values, strict=True))
        variants = self.target if any(entry.when for entry in self.target) else ()
        return LibraryCall(holes, self.target[-1], self.types, variants, type=self.result)


@dataclass(frozen=True)
class Argument:
    value: Expr
    name: str = ""
    modifier: str = ""


@dataclass(frozen=True, eq=False)
class Match:
    original: Candidate
    candidate: Candidate
    """With its type arguments filled in."""
    arguments: list[Argument]
    places: list[int]
    """Each argument's slot."""
    expanded: bool
    """Whether the last slot gathers the remaining arguments."""
    wanted: list[Type]
    """The type that each argument is converted to."""

    def slot(self, index: int) -> Slot:
        return self.candidate.slots[self.places[index]]
