"""Catalogue entries as parsed values. `docs/catalogue.md` describes the format."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

_PLAIN_FORMS = ("rust", "fallible")


@dataclass(frozen=True)
class TypeName:
    """A type as a signature spells it. Arrays are `[]` and `[,]`, tuples `()`, and `T?` is `?`."""

    name: str
    arguments: tuple["TypeName", ...] = ()
    labels: tuple[str | None, ...] = ()
    """A tuple's element names."""


@dataclass(frozen=True)
class Parameter:
    name: str
    type: TypeName
    modifier: Literal["", "out", "ref", "params"] = ""
    constant: frozenset[str] = frozenset()
    """If set, the argument must be just these constants, or-ed together: `{"MidpointRounding.ToEven"}`."""


@dataclass(frozen=True)
class Entry:
    """One library member: a call of it is the pattern, and its receiver and arguments are the holes."""

    id: str
    owner: TypeName
    kind: Literal["method", "property", "indexer", "constructor", "operator", "implicit", "explicit"]
    name: str
    """An operator's symbol, `this` for an indexer, `new` for a constructor, `implicit` or `explicit`."""
    static: bool
    type_parameters: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    result: TypeName
    rust: str
    rust_mut: str | None = None
    with_nulls: str | None = None
    with_null_strings: str | None = None
    null_means: Mapping[str, str] = field(default_factory=dict)
    with_nans: str | None = None
    with_comparer: str | None = None
    set: str | None = None
    fallible: str | None = None
    throws: tuple[str, ...] = ()
    mutates: frozenset[str] = frozenset()
    bounds: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    when: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    fluent: bool = False
    refs: bool = False
    takes: bool = False
    ordered: bool = False
    adds: bool = False
    removes: bool = False
    ignores_case: bool = False
    keeps_comparer: bool = False
    effect: bool = False
    unlikely: bool = False
    note: str | None = None
    example: str = ""

    def taking_null(self, names: Collection[str]) -> "Entry":
        """Its form for a call whose `str` holes of those names may be null. The entry itself, if it has none."""
        if self.with_null_strings:
            return replace(self._with_optional(p.name for p in self.parameters), rust=self.with_null_strings)
        entry = self
        for name in (name for name in names if name in self.null_means):
            hole, filled = f"${name}", f'${name}.unwrap_or("{self.null_means[name]}")'
            forms = {key: text.replace(hole, filled) for key in _PLAIN_FORMS if (text := getattr(entry, key))}
            entry = replace(entry._with_optional([name]), **forms)
        return entry

    def _with_optional(self, names: Iterable[str]) -> "Entry":
        chosen = {(name, "str") for name in names}
        parameters = (
            replace(p, type=TypeName("?", (p.type,))) if (p.name, p.type.name) in chosen else p for p in self.parameters
        )
        return replace(self, parameters=tuple(parameters))


@dataclass(frozen=True)
class LibraryType:
    name: str
    parameters: tuple[str, ...]
    kind: Literal["copy", "immutable", "mutable", "view", "sequence", "static"]
    rust: str = ""
    borrowed: str | None = None
    ordered: str | None = None
    slotted: str | None = None
    threaded: str | None = None
    compared: str | None = None
    default: str | None = None
    same_as: TypeName | None = None
    element: TypeName | None = None
    items: str | None = None
    item_refs: str | None = None
    item_muts: str | None = None
    into_items: str | None = None
    literal: str | None = None
    traits: frozenset[str] = frozenset()
    bounds: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
