"""Gathers what the links say of the user's Rust, as the translator's input."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

from autoclaude.port.codebase import Source
from autoclaude.port.fitting import styles
from autoclaude.port.fitting.items import VALUES, Items, declared_by
from autoclaude.port.fitting.overrides import Overrides
from autoclaude.port.layout import Layout, commonest
from autoclaude.port.ledger import Ledger, Seen, Standing
from autoclaude.port.placement import MemberKey
from autoclaude.project.files import is_under
from autoclaude.rust.declarations import Declared, ItemPath, RustType, declaration
from autoclaude.rust.index import Entry
from autoclaude.syntax.outline import Member
from autoclaude.translate.ported.inputs import Ported, RealItem, RealType, TypeLink
from autoclaude.translate.ported.parameters import key


def ported(
    ledger: Ledger,
    layout: Layout,
    sources: Sequence[Source],
    conventions: Mapping[str, Any],
    asked: Collection[MemberKey],
    *,
    force: bool,
) -> Ported:
    """What is about to be replaced does not count, but a function that was never ours keeps its signature."""
    present = {
        key: standing
        for key, standing in ledger.standings.items()
        if standing.is_present and standing.file and is_under(standing.file, layout.root)
    }
    drafts = {seen.entry for each in present.values() if each.is_untouched for seen in each.seen if seen}
    items = Items(ledger, layout, drafts)
    reading = _Reading(items, layout, drafts)
    members = {(source.key, member.name): member for source in sources for member in source.members}

    def is_replaced(key: MemberKey, standing: Standing) -> bool:
        return key in asked and (standing.is_untouched or (force and (standing.is_ours or not members[key].has_body)))

    theirs = {
        key: each for key, each in present.items() if key in members and _is_real(each) and not is_replaced(key, each)
    }
    for member_key in sorted(theirs, key=lambda each: members[each].kind != "type"):
        reading.add(member_key, members[member_key], theirs[member_key])
    if theirs:
        reading.imply_types({key: member for key, member in members.items() if key not in ledger.standings})
    overrides = Overrides(items, layout, members).pending(reading.members, reading.links)
    crates = styles.of_crates(layout, items, reading.members.values(), present.values(), conventions)
    errors = [style.error for style in crates.values() if style.error]
    return Ported(
        reading.members,
        reading.links,
        reading.types(errors),
        crates,
        {key: place.path for key, place in layout.members.items()},
        styles.result_aliases(layout, items),
        overrides,
        {} if "error_type" in conventions else styles.module_errors(reading.members.values()),
        styles.named_results(layout, items, reading.members.values()),
        tuple(_clashing(layout, members, reading.links)),
    )


def _clashing(layout: Layout, members: Mapping[MemberKey, Member], links: Collection[str]) -> Iterator[str]:
    for at, member in members.items():
        if member.kind == "type" and member.name not in links and (place := layout.place(*at)).crate.is_theirs:
            module = layout.tree.module(place.path)
            if module and member.name.partition("<")[0].rpartition(".")[2] in module.imports:
                yield member.name


def _is_real(standing: Standing) -> bool:
    """What was recalled is a person's Rust too, which need not have the signature that a draft would."""
    return not standing.is_untouched or standing.link.origin == "recalled"


class _Reading:
    def __init__(self, items: Items, layout: Layout, drafts: Collection[Entry]) -> None:
        self._items, self._layout, self._drafts = items, layout, drafts
        self.members: dict[MemberKey, tuple[RealItem, ...]] = {}
        self.links: dict[str, TypeLink] = {}
        self._by_type: dict[str, list[RealItem]] = defaultdict(list)

    def add(self, member_key: MemberKey, member: Member, standing: Standing) -> None:
        there = [seen for seen in standing.seen if seen]
        if member.kind == "type":
            self._add_type(member, standing)
        elif there:
            found = tuple(filter(None, map(self._items.item, there)))
            # An edited `impl` of one of Rust's traits, say, is reached as its draft was.
            if found or not standing.is_ours:
                self.members[member_key] = found
                self._by_type[member.type_name] += found if not standing.is_ours else ()

    def _add_type(self, member: Member, standing: Standing) -> None:
        earlier = self.links.get(member.name, TypeLink())
        there = [seen for seen in standing.seen if seen]
        types = [(seen.entry.kind, path) for seen in there if (path := self._items.definition(seen))]
        self._items.kept_aliases.update(path for kind, path in types if kind == "type")
        data = next((path for kind, path in types if kind != "trait"), None)
        trait = next((path for kind, path in types if kind == "trait"), None)
        is_ours = standing.link.origin in ("converted", "recalled")
        if not is_ours and types and types[0][1] == data:
            trait = None  # After a struct, a trait is something that the class has, and not what it is.
        stored = (seen for seen in there if seen.entry.kind in ("const", "static") and seen.entry not in self._drafts)
        values = tuple(filter(None, map(self._items.item, _changed(standing, stored) if is_ours else stored)))
        given = standing.link.details.get("names")
        names = dict(_renames(standing)) | (dict(given) if isinstance(given, Mapping) else {})
        self.links[member.name] = TypeLink(
            earlier.data or data,
            earlier.trait or trait,
            (*earlier.values, *values),
            {**earlier.names, **names},
            is_ours,
            not standing.is_ours,
        )

    def imply_types(self, unlinked: Mapping[MemberKey, Member]) -> None:
        """A type is ported, link or no link, if its methods are in some type's `impl` or a signature names it."""
        claimed = {path for link in self.links.values() for path in (link.data, link.trait)}
        named = {key(path[-1]): path for path in self.types(()) if path not in claimed}
        for (path, name), member in unlinked.items():
            if member.kind != "type" or name in self.links:
                continue
            simple = key(name.partition("<")[0].rpartition(".")[2])
            held = [item for item in self._by_type[name] if item.is_held]
            owners = (item.home.definition for item in held if item.declared.receiver or item.declared.kind == "field")
            definition = named.get(simple) or commonest(owner for owner in owners if owner not in claimed)
            real = self._items.type(definition) if definition else None
            if real and definition and self._layout.tree.entry(definition) not in self._drafts:
                self.links[name] = TypeLink(trait=definition) if real.declared.kind == "trait" else TypeLink(definition)
                module = self._layout.tree.module(definition[:-1])
                if module and (place := self._layout.located(module.file)):
                    self._layout.members[path, name] = place
        for name in {*self._by_type, *self.links}:
            link = self.links.get(name, TypeLink())
            if not link.is_ours and (beside := self._beside(name, link)):
                self.links[name] = replace(link, values=tuple(dict.fromkeys((*link.values, *beside))))
        self.links = dict(sorted(self.links.items()))

    def _beside(self, name: str, link: TypeLink) -> list[RealItem]:
        """The free items of the modules that hold a type's Rust, any of which may be one of its static members."""
        paths = [link.data, link.trait, *(item.home.definition for item in self._by_type[name])]
        modules = filter(None, map(self._layout.tree.module, dict.fromkeys(path[:-1] for path in paths if path)))
        written = ((module, entry) for module in modules for entry in module.entries if entry not in self._drafts)
        return [item for module, entry in written if entry.kind in VALUES and (item := self._items.free(module, entry))]

    def types(self, errors: Sequence[RustType]) -> dict[ItemPath, RealType]:
        """The linked types, then those that their members and the linked functions name."""
        linked = [path for link in self.links.values() for path in (link.data, link.trait) if path]
        found = {path: real for path in linked if (real := self._items.type(path))}
        items = [item for items in self.members.values() for item in items]
        named = [item.home.definition for item in items if item.is_held]
        items += [member for real in found.values() for member in real.members]
        signatures = [*errors, *(t for item in items for t in (item.type, *(s.type for s in item.declared.slots)))]
        named += [part.path for type_ in signatures for part in type_.parts() if len(part.path) > 1]
        others = (path for path in dict.fromkeys(named) if "dotnet" not in path)
        return {path: real for path in others if (real := self._items.type(path))} | found


def _changed(standing: Standing, seen: Iterator[Seen]) -> Iterator[Seen]:
    drafted = {(item.address, item.digest) for item in standing.items}
    return (each for each in seen if (each.address, each.digest) not in drafted)


def _renames(standing: Standing) -> Iterator[tuple[str, str]]:
    """What a person renamed in a draft: constants, and the fields and variants that kept their position."""
    for item, seen in zip(standing.link.items, standing.seen, strict=False):
        before, now = declaration(item.draft) if item.draft else None, declared_by(seen.entry) if seen else None
        if before and now and before.kind in ("const", "static"):
            yield before.name, now.name
        elif before and now:
            old, new = _parts(before), _parts(now)
            for change, start, end, new_start, _ in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
                pairs = zip(old[start:end], new[new_start:], strict=False) if change == "replace" else ()
                yield from ((was, name) for was, name in pairs if was not in new and name not in old)


def _parts(declared: Declared) -> list[str]:
    return [part.name for part in declared.variants] or [slot.name for slot in declared.slots]
