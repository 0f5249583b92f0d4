"""Finds the trait that stands for a base class which is not in the C#, such as a generated visitor."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial

from autoclaude.port.fitting.items import Items, declared_by, header_of
from autoclaude.port.layout import Layout
from autoclaude.port.placement import MemberKey
from autoclaude.rust.declarations import ItemPath, RustType
from autoclaude.rust.index import Entry
from autoclaude.rust.modules import Module
from autoclaude.syntax.outline import Member
from autoclaude.translate.ported.inputs import Override, RealItem, TypeLink
from autoclaude.translate.ported.parameters import key


class Overrides:
    def __init__(self, items: Items, layout: Layout, members: Mapping[MemberKey, Member]) -> None:
        self._items, self._layout, self._members = items, layout, members

    def pending(
        self, linked: Mapping[MemberKey, tuple[RealItem, ...]], types: Mapping[str, TypeLink]
    ) -> dict[MemberKey, Override]:
        """Each has a namesake in a trait that another override of the same base was ported to."""
        held = {at: found[0].trait for at, found in linked.items() if found and found[0].trait}
        bases = dict(self._outside_bases()) if held else {}
        traits: dict[str, dict[ItemPath, None]] = defaultdict(dict)
        for at, trait in held.items():
            if (base := bases.get(self._members[at].type_name)) and _is_override(self._members[at]):
                traits[base][trait.definition] = None
        found = {}
        for at, member in self._members.items() if traits else ():
            if at not in linked and member.type_name in bases and _is_override(member):
                owner = types[member.type_name].data if member.type_name in types else None
                if override := self._override(at, traits[bases[member.type_name]], owner):
                    found[at] = override
        return found

    def _outside_bases(self) -> Iterator[tuple[str, str]]:
        types = [member for member in self._members.values() if member.kind == "type"]
        declared = {_simple(member.name) for member in types}
        for member in types:
            listed = next((child for child in member.node.children if child.type == "base_list"), None)
            base = _simple(member.parsed.text(listed.named_children[0])) if listed and listed.named_children else ""
            if base and base not in declared:
                yield member.name, base

    def _override(self, at: MemberKey, traits: Collection[ItemPath], owner: ItemPath | None) -> Override | None:
        tree, name = self._layout.tree, key(_simple(at[1].partition("(")[0]))
        for trait in traits:
            real, module, entry = self._items.type(trait), tree.module(trait[:-1]), tree.entry(trait)
            item = next((each for each in real.members if key(each.name) == name), None) if real else None
            if not (item and module and entry) or item.declared.generics:
                continue
            blocks = self._items.blocks(owner) if owner else []
            home, block = next(((m, each) for m, each in blocks if self._trait_of(m, each) == trait), (None, None))
            if home and (place := self._layout.located(home.file)):
                self._layout.members[at] = place
            written = declared_by(next(each for each in entry.children or () if each.name == item.name))
            assert written is not None
            viewer, associated = self._layout.place(*at).path, dict(self._associated(blocks))
            declared = written.with_types(partial(self._as_written, module, viewer, associated))
            lifetimes = re.findall(r"'\w+", entry.head.rpartition(f"trait {entry.name}")[2].partition(":")[0])
            header = header_of(block) if block else ""
            return Override(replace(item, declared=declared), tuple(lifetimes), header)
        return None

    def _trait_of(self, module: Module, block: Entry) -> ItemPath | None:
        header = declared_by(block)
        return self._layout.tree.resolve(module, header.traits[0].path) if header and header.traits else None

    def _associated(self, blocks: list[tuple[Module, Entry]]) -> Iterator[tuple[str, RustType]]:
        for module, block in blocks:
            for alias in (declared_by(child) for child in block.children or () if child.kind == "type"):
                if alias:
                    yield alias.name, self._items.resolved(module, alias.type)

    def _as_written(
        self, module: Module, viewer: ItemPath, associated: Mapping[str, RustType], type_: RustType
    ) -> RustType:
        """A type with a lifetime must be spelled just as the trait has it, so it is only a text."""
        if type_.path[:1] == ("Self",):
            return associated.get(type_.name) or RustType("?", text=type_.text)
        if type_.is_reference:
            inner = self._as_written(module, viewer, associated, type_.arguments[0])
            return replace(type_, arguments=(inner,), text=type_.text.replace(type_.arguments[0].text, inner.text))
        definition = self._layout.tree.resolve(module, type_.path) if "'" in type_.text else None
        if definition is None:
            return self._items.resolved(module, type_)
        path = self._layout.tree.path_from(viewer, definition) or definition
        spelled = "::".join(("crate" if path[0] == viewer[0] else path[0], *path[1:]))
        return RustType("?", text=f"{spelled}<{type_.text.partition('<')[2]}")


def _is_override(member: Member) -> bool:
    modifiers = (child for child in member.node.children if child.type == "modifier")
    return member.kind == "method" and any(member.parsed.text(each) == "override" for each in modifiers)


def _simple(name: str) -> str:
    return name.partition("<")[0].rpartition(".")[2]
