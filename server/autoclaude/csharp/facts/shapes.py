"""Shapes: C# types with the unknowns that the analyses solve for, such as null and sharing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self

from autoclaude.catalogue.loader import load, type_key
from autoclaude.catalogue.model import LibraryType
from autoclaude.csharp.symbols import Method
from autoclaude.csharp.types import REFERENCE_TUPLES, Type


class Joinable:
    """A member of a union-find set. Facts are read from, and written to, its `root`."""

    _parent: Self | None = None

    @property
    def root(self) -> Self:
        node = self
        while node._parent is not None:
            node._parent = node._parent._parent or node._parent
            node = node._parent
        return node

    def join(self, other: Self) -> None:
        mine, theirs = self.root, other.root
        if mine is not theirs:
            theirs._parent = mine


class Nullness(Joinable):
    """Whether a place holds an `Option`."""

    optional = False
    reason = ""
    only_pinned = False
    """Without the pins it would not be one."""
    barred = False
    """A person's Rust has no `Option` there."""
    refused = False
    """Null would have reached it, were it not barred."""
    literal = False
    """It is a string that only literals reach."""


class Group(Joinable):
    """Values that flow into each other, and so have one Rust form: a class family, or some collections or delegates."""

    shared: str | None = None
    """Why its objects are behind `Rc`, if they are."""
    never_shared = False
    """A person's Rust holds its objects by value."""
    ordered = False
    slotted = False
    """Its maps or sets reuse freed slots where that shows, or ignore the case of their keys."""
    compared = False
    """Some of its maps or sets have a comparer of the program's own."""
    lazy = False
    multicast = False
    fallible = False

    def __init__(self, label: str) -> None:
        self.label = label
        self.lambdas: list[Method] = []


@dataclass(eq=False)
class Shape:
    """`Nullable<T>` has the shape of `T`, and is optional."""

    type: Type
    arguments: tuple[Shape, ...] = ()
    null: Nullness = field(default_factory=Nullness)
    flow: Group | None = None
    outer_null: Nullness | None = None
    """Where this stands for a type parameter: the nullness of the generic place, or of the argument."""
    number: str = ""
    """The Rust number that the user mapped its type to."""
    rigid: bool = False
    """It is a type parameter as its own class sees it."""
    enclosed: bool = False
    """It stands for a type parameter inside another type, and `outer_null` is that of the generic place."""

    @property
    def optional(self) -> bool:
        if self.flow is not None and self.flow.root.multicast:
            return False  # A list of handlers is empty where C# has null.
        return self.null.root.optional or (self.outer_null is not None and self.outer_null.root.optional)

    @property
    def doubly_optional(self) -> bool:
        """It is a generic `Option<T>`, and `T` is an `Option` too."""
        return (
            self.null.root.optional
            and self.outer_null is not None
            and self.outer_null.root.optional
            and self.outer_null.root is not self.null.root
        )

    @property
    def is_literal(self) -> bool:
        return self.type.kind == "string" and self.null.root.literal and self.outer_null is None

    @property
    def group(self) -> Group:
        assert self.flow is not None
        return self.flow.root

    @property
    def shared(self) -> bool:
        symbol = self.type.symbol
        return self.flow is not None and self.group.shared is not None and (symbol is None or symbol.kind != "struct")

    @property
    def has_comparer(self) -> bool:
        return self.flow is not None and self.group.compared

    @property
    def library(self) -> LibraryType | None:
        return library_type(self.type)

    @property
    def category(self) -> str:
        """The catalogue's kind for a library type or an array, else the type's own kind."""
        library = self.library if self.type.kind in ("library", "array") else None
        return library.kind if library else self.type.kind

    def parts(self) -> Iterator[Shape]:
        yield self
        for argument in self.arguments:
            yield from argument.parts()

    def instantiate(self, site: Mapping[str, Shape], nested: bool = False) -> Shape:
        if self.type.kind == "parameter" and self.type.name in site:
            actual = site[self.type.name]
            if actual.rigid:
                return self
            # A null goes to the generic place, so that generic code can see it. In a `List<T>` it is part of `T`.
            generic = self.type.annotated or not (nested or is_value_type(actual.type))
            own, other = (self.null, actual.null) if generic else (actual.null, self.null)
            return Shape(
                actual.type, actual.arguments, own, actual.flow, other, actual.number, enclosed=nested and not generic
            )
        if not site or not self.arguments:
            return self
        arguments = tuple(argument.instantiate(site, nested=True) for argument in self.arguments)
        types = {name: shape.type for name, shape in site.items()}
        return Shape(self.type.substitute(types), arguments, self.null, self.flow)

    def present(self) -> Shape:
        """The same value, with a nullness of its own."""
        null = Nullness()
        null.literal = self.is_literal
        return Shape(self.type, self.arguments, null, self.flow, number=self.number)


def library_type(type_: Type) -> LibraryType | None:
    if type_.kind not in ("library", "array", "string"):
        return None
    return load().types.get(type_key(type_.name, len(type_.arguments)))


def is_value_type(type_: Type) -> bool:
    if type_.symbol is not None:
        return type_.symbol.kind in ("struct", "enum")
    library = library_type(type_)
    if type_.kind == "library" and library is not None:
        return library.kind in ("copy", "view") or type_.name == "BigInteger"
    return type_.kind == "primitive" or (type_.kind == "tuple" and type_.name not in REFERENCE_TUPLES)
