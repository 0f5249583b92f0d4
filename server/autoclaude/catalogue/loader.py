"""Loads the built-in catalogue from `grammars/catalogue/`."""

import pickle
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from autoclaude.caches import cached, code_of
from autoclaude.catalogue.model import Entry, LibraryType, Parameter, TypeName
from autoclaude.catalogue.signatures import Signature, parse_signature, parse_type, spell
from autoclaude.errors import AutoClaudeError
from autoclaude.resources import GRAMMARS

FOLDER = GRAMMARS / "catalogue"

_KINDS = ("copy", "immutable", "mutable", "view", "sequence", "static")
_TYPE_KEYS: Mapping[str, type] = {
    **dict.fromkeys(("kind", "rust", "borrowed", "ordered", "default", "same_as", "element", "literal"), str),
    **dict.fromkeys(("items", "item_refs", "item_muts", "into_items", "slotted", "threaded", "compared"), str),
    "traits": list,
    "bounds": dict,
}
_TEMPLATE_KEYS = (
    "rust",
    "rust_mut",
    "with_nulls",
    "with_null_strings",
    "with_nans",
    "with_comparer",
    "set",
    "fallible",
)
_ENTRY_KEYS: Mapping[str, type] = {
    **dict.fromkeys((*_TEMPLATE_KEYS, "note", "example"), str),
    **dict.fromkeys(("fluent", "refs", "takes", "ordered", "adds", "removes", "effect"), bool),
    **dict.fromkeys(("ignores_case", "keeps_comparer", "unlikely"), bool),
    **dict.fromkeys(("throws", "mutates"), list),
    **dict.fromkeys(("bounds", "when", "null_means"), dict),
}
_HOLE = re.compile(r"\$(\w+)")
_SELF = re.compile(r"\bSelf\b")
# An id says what C# sees, so it survives a change in how Rust holds a value.
_CSHARP_NAMES = {"usize": "int", "str": "string"}
_RUST_NAME = re.compile(rf"\b({'|'.join(_CSHARP_NAMES)})\b")


class CatalogueError(AutoClaudeError):
    """A catalogue file that does not follow `docs/catalogue.md`."""


@dataclass(frozen=True)
class Area:
    """What one file declares."""

    name: str
    types: tuple[LibraryType, ...]
    entries: tuple[Entry, ...]


class Catalogue:
    """An area's entries stay pickled until one is asked for, since a command needs few of the areas."""

    def __init__(self, areas: Iterable[Area]) -> None:
        areas = list(areas)
        self.types: Mapping[str, LibraryType] = _unique(
            (area, type_key(declared.name, len(declared.parameters)), declared)
            for area in areas
            for declared in area.types
        )
        entries = _unique((area, entry.id, entry) for area in areas for entry in area.entries).values()
        self.owners = frozenset((entry.owner.name, len(entry.owner.arguments)) for entry in entries)
        """The name and arity of each type that has entries."""
        self.constant_types = frozenset(p.type.name for entry in entries for p in entry.parameters if p.constant)
        self._packed = [pickle.dumps(area, pickle.HIGHEST_PROTOCOL) for area in areas]
        self._unpacked: dict[int, Area] = {}
        self._places: dict[tuple[str, str], list[tuple[int, int]]] = {}
        for number, area in enumerate(areas):
            for position, entry in enumerate(area.entries):
                self._places.setdefault((entry.owner.name, entry.name), []).append((number, position))

    @cached_property
    def areas(self) -> Sequence[Area]:
        return tuple(map(self._area, range(len(self._packed))))

    @cached_property
    def entries(self) -> Sequence[Entry]:
        return tuple(entry for area in self.areas for entry in area.entries)

    @cached_property
    def member_names(self) -> frozenset[str]:
        return frozenset(name for _, name in self._places)

    def members(self, owner_name: str, member_name: str) -> Sequence[Entry]:
        """The overloads, in the files' order. The owner's name is bare: `List`, `string`, `[]`."""
        places = self._places.get((owner_name, member_name), ())
        return tuple(self._area(number).entries[position] for number, position in places)

    def _area(self, number: int) -> Area:
        # Two threads must end up with the same entries.
        return self._unpacked.get(number) or self._unpacked.setdefault(number, pickle.loads(self._packed[number]))


def type_key(name: str, arity: int) -> str:
    """A type's key in `Catalogue.types`."""
    return f"{name}`{arity}" if arity else name


@cache
def load() -> Catalogue:
    files = sorted(FOLDER.glob("*.toml"))
    return cached("catalogue", [*files, *code_of("catalogue")], lambda: Catalogue(map(read_area, files)))


def read_area(path: Path) -> Area:
    with _blame(path.name):
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        _check_keys(document, {"type": dict, "members": dict})
    types = []
    for name, table in document.get("type", {}).items():
        with _blame(f"{path.name}: type {name}"):
            types.append(_library_type(parse_type(name), table))
    entries: list[Entry] = []
    for owners, members in document.get("members", {}).items():
        for signature, tables in members.items():
            with _blame(f"{path.name}: {owners}: {signature}"):
                for owner in map(parse_type, owners.split("|")):
                    parsed = parse_signature(signature, owner)
                    variants = tables if isinstance(tables, list) else [tables]
                    entries.extend(_entry(owner, parsed, table) for table in variants)
    return Area(path.stem, tuple(types), tuple(entries))


@contextmanager
def _blame(place: str) -> Iterator[None]:
    try:
        yield
    except (AutoClaudeError, tomllib.TOMLDecodeError) as error:
        raise CatalogueError(f"{place}: {error}. See docs/catalogue.md for the format.") from error


def _unique(rows: Iterable[tuple[Area, str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    homes: dict[str, str] = {}
    for area, key, value in rows:
        if key in values:
            raise CatalogueError(f"{area.name}.toml: {key} is already in {homes[key]}.toml. Remove one of them.")
        values[key], homes[key] = value, area.name
    return values


def _check_keys(table: object, allowed: Mapping[str, type]) -> None:
    if not isinstance(table, dict):
        raise CatalogueError("expected a table")
    for key, value in table.items():
        if key not in allowed:
            raise CatalogueError(f"unknown key `{key}`")
        if not isinstance(value, allowed[key]):
            raise CatalogueError(f"`{key}` must be a {allowed[key].__name__}")


def _traits(table: Mapping[str, object]) -> dict[str, tuple[str, ...]]:
    result = {}
    for variable, traits in table.items():
        if not isinstance(traits, list):
            raise CatalogueError(f"the traits of `{variable}` must be a list")
        result[variable] = tuple(traits)
    return result


def _library_type(name: TypeName, table: dict[str, Any]) -> LibraryType:
    _check_keys(table, _TYPE_KEYS)
    # A stand-in is replaced before its kind matters.
    fields = {"kind": "mutable", **table} if "same_as" in table else dict(table)
    if fields.get("kind") not in _KINDS:
        raise CatalogueError(f"`kind` must be one of {', '.join(_KINDS)}")
    fields.update({key: parse_type(table[key]) for key in ("same_as", "element") if key in table})
    fields.update(traits=frozenset(table.get("traits", ())), bounds=_traits(table.get("bounds", {})))
    return LibraryType(name.name, tuple(argument.name for argument in name.arguments), **fields)


def _entry(owner: TypeName, signature: Signature, table: dict[str, Any]) -> Entry:
    _check_keys(table, _ENTRY_KEYS)
    if "rust" not in table:
        raise CatalogueError("`rust` is missing")
    _check_holes(owner, signature, table)
    when = _traits(table.get("when", {}))
    fields: dict[str, Any] = table | {
        "throws": tuple(table.get("throws", ())),
        "mutates": frozenset(table.get("mutates", ())),
        "bounds": _traits(table.get("bounds", {})),
        "when": when,
        "example": _SELF.sub(spell(owner), table.get("example", "")),
    }
    return Entry(id=_entry_id(owner, signature, when), owner=owner, **vars(signature), **fields)


def _check_holes(owner: TypeName, signature: Signature, table: Mapping[str, Any]) -> None:
    holes = {"Self", *signature.type_parameters, *_names(owner), *(each.name for each in signature.parameters)}
    if not signature.static and signature.kind != "constructor":
        holes.add("this")
    for key in (*_TEMPLATE_KEYS, "mutates"):
        if key in table:
            for hole in table[key] if key == "mutates" else _HOLE.findall(table[key]):
                if hole not in holes and (key, hole) != ("set", "value"):
                    raise CatalogueError(f"`{key}` names `{hole}`, which the signature lacks")


def _names(type_name: TypeName) -> Iterator[str]:
    for argument in type_name.arguments:
        yield argument.name
        yield from _names(argument)


def _entry_id(owner: TypeName, signature: Signature, when: Mapping[str, Sequence[str]]) -> str:
    """Such as `List<T>.Add(T)`. It ignores parameter names, the result and the template."""
    name = signature.name
    if signature.kind in ("implicit", "explicit"):
        name += f" {spell(signature.result)}"
    if signature.kind == "operator":
        name = f"operator {name}"
    if signature.type_parameters:
        name += f"<{', '.join(signature.type_parameters)}>"
    if signature.kind != "property":
        name += f"({', '.join(map(_parameter_id, signature.parameters))})"
    prefix = "static " if signature.static and signature.kind in ("method", "property") else ""
    conditions = "".join(f" when {variable}: {' + '.join(sorted(when[variable]))}" for variable in sorted(when))
    return _RUST_NAME.sub(lambda found: _CSHARP_NAMES[found[0]], f"{prefix}{spell(owner)}.{name}{conditions}")


def _parameter_id(parameter: Parameter) -> str:
    return " | ".join(sorted(parameter.constant)) or f"{parameter.modifier} {spell(parameter.type)}".lstrip()
