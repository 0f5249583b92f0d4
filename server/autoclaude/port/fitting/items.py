"""Reads items of the user's crates into the translator's plain values, with their names and aliases resolved."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from autoclaude.port.layout import Layout
from autoclaude.port.ledger import Ledger, Seen
from autoclaude.rust.declarations import Declared, ItemPath, RustType, declaration
from autoclaude.rust.index import TYPE_KINDS, Entry
from autoclaude.rust.modules import Module, Scope, scope_of
from autoclaude.translate.ported.inputs import Home, RealItem, RealType

VALUES = ("fn", "const", "static")
_ELSEWHERE = "?"
"""A module or a crate other than any of theirs."""
_DEEPEST_ALIAS = 8


def declared_by(entry: Entry) -> Declared | None:
    return declaration(entry.head + "}" if entry.is_scope else entry.text)


def header_of(block: Entry) -> str:
    """Of an `impl`, without its comments and attributes."""
    found = re.search(r"^\s*impl\b[^{]*", block.head, re.MULTILINE)
    return found[0].strip() if found else ""


class Items:
    def __init__(self, ledger: Ledger, layout: Layout, drafts: Container[Entry]) -> None:
        """`drafts` are the items that nobody has edited."""
        self._ledger, self._layout, self._tree, self._drafts = ledger, layout, layout.tree, drafts
        self.kept_aliases: set[ItemPath] = set()
        """Those that stand for a C# type."""
        self.home = cache(self._home)
        self.type = cache(self._type)
        self._spots = cache(self._find_spots)
        self._impls = cache(self._find_impls)
        self._held = cache(self._read_held)

    def module_of(self, seen: Seen) -> Module | None:
        return self._spots(seen.file).get(seen.entry, (None, None))[0]

    def definition(self, seen: Seen) -> ItemPath | None:
        """Of a type that stands in a module."""
        module = self.module_of(seen)
        return (*module.path, seen.entry.name) if module and seen.entry.kind in TYPE_KINDS else None

    def item(self, seen: Seen) -> RealItem | None:
        module, holder = self._spots(seen.file).get(seen.entry, (None, None))
        if module is None or seen.entry.kind not in (*VALUES, "field"):
            return None
        if holder is None:
            return self.free(module, seen.entry)
        if holder.kind == "struct":
            fields = self._fields(module, declared_by(holder))
            return next((field for field in fields if field.name == seen.entry.name), None)
        return self._held(module, holder, seen.entry)

    def free(self, module: Module, entry: Entry) -> RealItem | None:
        declared = declared_by(entry)
        if declared is None:
            return None
        return RealItem(self._resolved(module, declared), self.home((*module.path, entry.name), True))

    def blocks(self, definition: ItemPath) -> list[tuple[Module, Entry]]:
        """A type's `impl` blocks."""
        return self._impls(definition[0]).get(definition, [])

    def resolved(self, module: Module, type_: RustType, depth: int = 0) -> RustType:
        arguments = tuple(self.resolved(module, argument, depth) for argument in type_.arguments)
        is_named = bool(type_.path) and type_.name not in ("impl", "?") and type_.path[0] != "Self"
        path = self._tree.resolve(module, type_.path) if is_named else None
        if path is None:
            return replace(type_, arguments=arguments)
        entry, home = self._tree.entry(path), self._tree.module(path[:-1])
        alias = declared_by(entry) if entry and entry.kind == "type" and path not in self.kept_aliases else None
        if entry is None and len(arguments) == 1 and path[-1].endswith("Result") and path[-1] != "Result":
            # Such as `PyResult<T>`, whose error only its own name stands for.
            return RustType("Result", (*arguments, RustType("?", (), path, "error")), ("Result",), type_.text)
        if alias is None or home is None or depth > _DEEPEST_ALIAS:
            return RustType(path[-1], arguments, path, type_.text)
        given = {name: self.resolved(home, default, depth + 1) for name, default in alias.generics}
        given |= dict(zip((name for name, _ in alias.generics), arguments, strict=False))
        return replace(self.resolved(home, alias.type, depth + 1).substitute(given), text=type_.text)

    def _home(self, definition: ItemPath, value: bool = False) -> Home:
        inside = self._tree.path_from((definition[0], _ELSEWHERE), definition, value=value)
        outside = self._tree.path_from((_ELSEWHERE,), definition, value=value)
        return Home(definition, self._tree.scope(definition, value=value), inside, outside)

    def _type(self, definition: ItemPath) -> RealType | None:
        module = self._tree.module(definition[:-1])
        entry = self._tree.entry(definition)
        declared = declared_by(entry) if entry and entry.kind in TYPE_KINDS else None
        if module is None or entry is None or declared is None:
            return None
        blocks = [(module, entry)] if entry.kind == "trait" else self.blocks(definition)
        written = ((home, block, child) for home, block in blocks for child in block.children or ())
        held = [self._held(*spot) for spot in written if spot[2].kind in VALUES and spot[2] not in self._drafts]
        headers = (self._resolved(home, header) for home, block in blocks if (header := declared_by(block)))
        traits = (*declared.traits, *(trait for header in headers for trait in header.traits))
        members = (*self._fields(module, declared), *filter(None, held))
        inherent = (block for _, block in blocks if (header := declared_by(block)) and not header.traits)
        first = next(map(header_of, inherent), "")
        return RealType(self._resolved(module, declared), self.home(definition), members, traits, first)

    def _fields(self, module: Module, struct: Declared | None) -> Iterator[RealItem]:
        if struct is None:
            return
        home = self.home((*module.path, struct.name))
        for slot in self._resolved(module, struct, home.definition).slots:
            field = Declared("field", slot.name, slot.visibility, slot.type)
            yield RealItem(field, home, True, scope_of(slot.visibility, module.path))

    def _read_held(self, module: Module, block: Entry, entry: Entry) -> RealItem | None:
        header, declared = declared_by(block), declared_by(entry)
        if header is None or declared is None:
            return None
        header = self._resolved(module, header)
        owner = (*module.path, header.name) if header.kind == "trait" else header.type.path
        trait = owner if header.kind == "trait" else next((trait.path for trait in header.traits), None)
        declared = declared.with_types(lambda type_: type_.substitute(dict(header.generics)))
        scope: Scope = () if trait else scope_of(declared.visibility, module.path)
        real = self._resolved(module, declared, owner, header.type.arguments)
        return RealItem(real, self.home(owner), True, scope, self.home(trait) if trait else None) if owner else None

    def _resolved(
        self, module: Module, declared: Declared, owner: ItemPath = (), arguments: tuple[RustType, ...] = ()
    ) -> Declared:
        own = {"Self": RustType(owner[-1], arguments, owner, "Self")} if owner else {}
        return declared.with_types(lambda type_: self.resolved(module, type_).substitute(own))

    def _find_spots(self, file: Path) -> dict[Entry, tuple[Module, Entry | None]]:
        """The module and the holder of each item that other code could name."""
        place = self._layout.located(file)
        if place is None:
            return {}
        top = self._layout.declared(place.crate).get(file)
        top = top or Module(place.path, file, file.with_suffix(""), self._ledger.rust.file(file).entries)
        spots: dict[Entry, tuple[Module, Entry | None]] = {}
        for module in (module for module in top.walk() if module.file == file and not module.is_test):
            for entry in (entry for entry in module.entries if entry.kind != "mod"):
                spots[entry] = module, None
                spots |= dict.fromkeys(entry.children or (), (module, entry))
        return spots

    def _find_impls(self, crate: str) -> dict[ItemPath, list[tuple[Module, Entry]]]:
        """By the type that each is for."""
        found = defaultdict(list)
        for module in (module for module in self._tree.modules(crate) if not module.is_test):
            for entry in (entry for entry in module.entries if entry.kind == "impl"):
                if header := declared_by(entry):
                    found[self._tree.resolve(module, header.type.path) or ()].append((module, entry))
        return found
