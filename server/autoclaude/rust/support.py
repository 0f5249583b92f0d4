"""Cuts the `dotnet` module down to what a crate uses."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from autoclaude.caches import cached, code_of
from autoclaude.resources import GRAMMARS
from autoclaude.rust.crates import outside_traits, package_name, trait_methods
from autoclaude.rust.mentions import Mentions, mentions, names_under, tokens
from autoclaude.rust.support_source import Import, Item, Piece, read_source

_FOLDER = GRAMMARS / "dotnet"
# Items are chosen by name, so a field or a namesake method may stay unused.
_HEADER = "//! What .NET does differently from Rust, as far as this crate needs it.\n\n#![allow(dead_code)]"


@dataclass(frozen=True)
class Support:
    text: str
    """The module's source, or "" if nothing uses it."""
    crates: frozenset[str] = frozenset()
    """The outside crates that the text needs, by package name."""


def support_module(rust_texts: Iterable[str]) -> Support:
    """The `dotnet` module for these texts, which include their `use` lines."""
    return _built_in().shake(rust_texts)


def trait_for_method(name: str) -> str | None:
    """The path to import where a template calls this method."""
    trait = _trait_by_method().get(name)
    return f"crate::dotnet::{trait}" if trait else outside_traits().get(name)


@cache
def _built_in() -> "SupportLibrary":
    return cached("dotnet", _sources(), lambda: SupportLibrary(_FOLDER))


@cache
def _trait_by_method() -> Mapping[str, str]:
    """Kept apart, since a suggestion needs nothing else of the module."""
    return cached("dotnet-traits", _sources(), lambda: _built_in().trait_by_method)


def _sources() -> list[Path]:
    return [*sorted(_FOLDER.iterdir()), *sorted(GRAMMARS.glob("*.toml")), *code_of("rust")]


class SupportLibrary:
    """A folder of Rust files that make one flat module."""

    def __init__(self, folder: Path) -> None:
        source = read_source(folder)
        self.items = source.items
        self.imports = source.imports
        self.names = frozenset(name for item in self.items for name in item.defines)
        traits = [item for item in self.items if item.trait in item.defines]
        self.trait_by_method: Mapping[str, str] = {
            member.name: item.trait
            for item in traits
            for member in item.members or ()
            if item.trait and member.name and member.is_method
        }
        # An `impl` that a macro writes cannot be trimmed, so its trait keeps every member.
        in_macros = {name for item in self.items if item.subject and item.members is None for name in item.subject.free}
        self.divisible_traits = {item.trait for item in traits} - in_macros

    def shake(self, rust_texts: Iterable[str]) -> Support:
        found = list(map(_wanted_by, rust_texts))
        parts = ([each.free for each in found], [each.members for each in found], [each.crates for each in found])
        return _shaken(self, Mentions(*(frozenset[str]().union(*part) for part in parts)))

    def crates_in(self, found: Mentions, file: str) -> set[str]:
        roots = (each.path.partition("::")[0] for each in self.imports[file] if each.name in found.free)
        return {*found.crates, *filter(None, map(package_name, roots))}


@lru_cache(maxsize=1 << 11)
def _wanted_by(text: str) -> Mentions:
    """With only the names that it takes from the module."""
    words = tokens(text)
    found, named = mentions(words), frozenset(names_under("dotnet", words))
    if "*" in named:
        named |= {name.removesuffix("!") for name in found.free}
    return Mentions(named, found.members, found.crates)


@lru_cache(maxsize=16)
def _shaken(library: SupportLibrary, wanted: Mentions) -> Support:
    reach = _Reach(library, wanted)
    reach.spread()
    return reach.support()


class _Reach:
    """What is reachable by name from the user's Rust."""

    def __init__(self, library: SupportLibrary, wanted: Mentions) -> None:
        self._library = library
        self._names: set[str] = set()
        self._members: set[str] = set()
        self._crates: set[str] = set()
        self._kept: set[Piece] = set()
        self._add(wanted.free, wanted.members, wanted.crates)

    def spread(self) -> None:
        count = -1
        while count != len(self._kept):
            count = len(self._kept)
            for item in self._library.items:
                for piece in self._pieces(item):
                    if piece not in self._kept:
                        self._kept.add(piece)
                        found = piece.mentions
                        self._add(found.free, found.members, self._library.crates_in(found, item.file))

    def support(self) -> Support:
        blocks: list[str] = []
        named: set[Import] = set()
        implied: set[Import] = set()
        crates: set[str] = set()
        for item in self._library.items:
            pieces = self._pieces(item)
            if pieces:
                blocks.append(_item_text(item, pieces))
            for found in (piece.mentions for piece in pieces):
                crates |= found.crates
                for each in self._library.imports[item.file]:
                    if each.name != "_" and each.name in found.free:
                        named.add(each)
                    elif trait_methods(each.path) & (found.members | found.free):
                        implied.add(each)
        if not blocks:
            return Support("")
        implied = {Import(each.path, "_") for each in implied if all(each.path != other.path for other in named)}
        crates.update(filter(None, (package_name(each.path.partition("::")[0]) for each in named | implied)))
        # Without types, a method's name only suggests that its trait is needed.
        guesses = (f"#[allow(unused_imports)]\n{line}" for line in _use_lines(implied))
        parts = [_HEADER, "\n".join(_use_lines(named)), "\n".join(guesses), *blocks]
        return Support("\n\n".join(filter(None, parts)) + "\n", frozenset(crates))

    def _add(self, names: Iterable[str], members: Iterable[str], crates: Iterable[str]) -> None:
        self._names.update(names)
        self._crates.update(crates)
        for member in members:
            self._members.add(member)
            if trait := self._library.trait_by_method.get(member):
                self._names.add(trait)

    def _pieces(self, item: Item) -> list[Piece]:
        if not self._is_wanted(item):
            return []
        whole = item.trait is not None and item.trait not in self._library.divisible_traits
        members = [each for each in item.members or () if whole or each.name is None or each.name in self._members]
        is_empty_inherent_impl = item.members is not None and item.trait is None and not members
        return [] if is_empty_inherent_impl else [item.head, *members]

    def _is_wanted(self, item: Item) -> bool:
        if item.subject is None:
            return not item.defines.isdisjoint(self._names)
        own = item.subject.free & self._library.names
        return bool(own) and own <= self._names and self._library.crates_in(item.subject, item.file) <= self._crates


def _item_text(item: Item, pieces: list[Piece]) -> str:
    head, *members = (piece.text for piece in pieces)
    if item.members is None:
        return head
    if not members:
        return head + ("\n}" if head.endswith("\n{") else "}")
    return head + "\n" + "\n\n".join(members) + "\n}"


def _use_lines(imports: Iterable[Import]) -> Iterator[str]:
    """One name a line, in rustfmt's order."""
    for each in sorted(imports, key=lambda each: (each.path.replace("_", " ").split("::"), each.alias or "")):
        yield f"use {each.path} as {each.alias};" if each.alias else f"use {each.path};"
