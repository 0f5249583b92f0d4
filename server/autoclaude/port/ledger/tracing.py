"""Brings the stored links up to date with the files: where their ends are, and which of their versions is there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from rapidfuzz.distance import Indel

from autoclaude.memory.links import Link, LinkedItem
from autoclaude.memory.store import Memory
from autoclaude.port.codebase import Codebase, Source
from autoclaude.port.ledger import following, versions
from autoclaude.port.ledger.matching import Key
from autoclaude.port.ledger.roster import Roster
from autoclaude.port.ledger.rust_items import WHOLE_FILE, RustItems, Seen
from autoclaude.port.ledger.standing import is_unchanged, main_of
from autoclaude.port.pieces import fields_of
from autoclaude.rust.index import Address
from autoclaude.rust.index_tokens import code
from autoclaude.syntax.outline import Member

_EDITS = "edits"


class Tracing:
    """It writes nothing until it is told to `settle`, and never drops a link whose ends are absent."""

    def __init__(self, memory: Memory, codebase: Codebase, rust: RustItems) -> None:
        self._memory, self._codebase, self._rust = memory, codebase, rust
        self._csharp_roster, self._rust_roster = Roster(memory, "csharp"), Roster(memory, "rust")
        self._stored = memory.links.all()
        self._edits: dict[str, Any] = memory.links.observations.all(_EDITS)
        """For each link that has changed: its ends' text when last seen, and its Rust's digests when last in step."""
        self._is_settled = False
        self.pins = memory.pins.all()
        self._stored_pins = dict(self.pins)
        self._member_moves: dict[Key, Key] = {}
        self._item_moves: dict[Key, Key] = {}
        self._know_fields(self._stored)
        followed = self._follow_items(self._follow_members(self._stored))
        if self._item_moves:
            self._know_fields(followed)
        self.links = self._choose_versions(followed)

    @cached_property
    def members(self) -> Mapping[Key, tuple[Source, Member]]:
        return {(source.key, m.name): (source, m) for source in self._codebase.all_sources() for m in source.members}

    def is_removed(self, key: Key) -> bool:
        """A member in a file that is unreadable, or that no module lists, is only out of sight."""
        if key in self.members:
            return False
        return key[0] in self._csharp_files or not self._codebase.has_file(key[0])

    def seen(self, link: Link) -> tuple[Seen | None, ...]:
        return tuple(map(self._seen, link.items))

    def settled_digests(self, link: Link) -> list[list[str]]:
        """Those that its edited Rust had when its C# was last seen unchanged."""
        return [digests] if (digests := self._edit(link).get("in_step")) else []

    def settle(self) -> None:
        """Stores what was found, so that the next change is measured from here."""
        if self._is_settled:
            return
        self._is_settled = True
        names = {key: [member.name for member in source.members] for key, source in self._csharp_files.items()}
        items: dict[str, list[str]] = defaultdict(list)
        for file, seen in self._rust_items():
            items[file].append(following.item_key(file, seen.address)[1])
        edits = {link.id: self._edit_now(link) for link in self.links}
        with self._memory.transaction():
            for stored, link in zip(self._stored, self.links, strict=True):
                # Another process may have changed a link since it was read.
                if link != stored and self._memory.links.get(link.id) == stored and self._has_room(link):
                    self._memory.links.save(link)
                    self._settle_pins(stored, link)
            self._csharp_roster.save(names, self._member_moves)
            self._rust_roster.save(items, self._item_moves)
            changed = {uid: edits.get(uid) for uid in {*edits, *self._edits} if edits.get(uid) != self._edits.get(uid)}
            self._memory.links.observations.update(_EDITS, changed)

    def _has_room(self, link: Link) -> bool:
        holders = (self._memory.links.of_member(member.file, member.name) for member in link.members)
        return all(holder is None or holder.id == link.id for holder in holders)

    def _settle_pins(self, stored: Link, link: Link) -> None:
        for key in {(member.file, member.name) for member in (*stored.members, *link.members)}:
            if key not in self.pins:
                self._memory.pins.remove(*key)
            elif self.pins[key] != self._stored_pins.get(key):
                self._memory.pins.set(*key, self.pins[key])

    @cached_property
    def _csharp_files(self) -> Mapping[str, Source]:
        return {source.key: source for source in self._codebase.all_sources()}

    def _rust_items(self) -> Iterator[tuple[str, Seen]]:
        linked = {self._rust.path(file) for file in {item.file for link in self._stored for item in link.items}}
        for path in sorted({*self._rust.files(), *filter(None, linked)}):
            key = self._codebase.key(path)
            whole = self._rust.find(path, WHOLE_FILE)
            yield from ((key, seen) for seen in (*whole, *self._rust.items(path)))

    def _follow_members(self, links: list[Link]) -> list[Link]:
        linked = {(member.file, member.name) for link in links for member in link.members}
        if lost := [
            replace(member, csharp=text)
            for link in (() if linked <= self.members.keys() else links)
            for member, text in zip(link.members, self._last_csharp(link), strict=True)
            if self.is_removed((member.file, member.name))
        ]:
            unlinked = (found for key, found in self.members.items() if key not in linked)
            self._member_moves = following.csharp_moves(lost, unlinked, self._csharp_roster)
        for old, new in self._member_moves.items():
            if old in self.pins:
                self.pins[new] = following.renamed_pin(self.pins.pop(old), old[1], new[1])
        moves = self._member_moves
        return [following.with_members_moved(link, moves, self._csharp_files) for link in links] if moves else links

    def _follow_items(self, links: list[Link]) -> list[Link]:
        self._item_moves = self._moves_of(links, links)
        if not self._item_moves:
            return links
        left = {item.file for link in links for item in link.items if self._find(item)}
        files = {old: new for old, new in following.file_moves(self._item_moves).items() if old not in left}
        return [following.with_items_moved(link, self._item_moves, files) for link in links]

    def _moves_of(self, links: Iterable[Link], others: Iterable[Link]) -> dict[Key, Key]:
        """To items that none of the `others` has."""
        lost = {
            following.key_of(item): text
            for link in links
            if not all(map(self._find, link.items))
            for item, text in zip(link.items, self._last_rust(link), strict=True)
            if item.kind != "comment" and not self._find(item)
        }
        if not lost:
            return {}
        linked = {following.key_of(item) for link in others for item in link.items}
        free = (each for each in self._rust_items() if following.item_key(each[0], each[1].address) not in linked)
        return following.rust_moves(lost, free, self._rust_roster)

    def _choose_versions(self, links: list[Link]) -> list[Link]:
        earlier = [[old for old in versions.earlier(link) if bool(old.items) == bool(link.items)] for link in links]
        pairs = list(zip(links, earlier, strict=True))
        # Where today's Rust cannot be found, that of an earlier version may be.
        wanted = (old for link, olds in pairs if olds and not main_of(link, self.seen(link)) for old in olds)
        if moves := self._moves_of(wanted, links):
            files = following.file_moves(moves)
            pairs = [(link, [following.with_items_moved(old, moves, files) for old in olds]) for link, olds in pairs]
        return [self._version(link, olds) for link, olds in pairs]

    def _version(self, link: Link, others: list[Link]) -> Link:
        if not others:
            return link
        # The Rust may have been moved or renamed since an earlier version was made.
        others += filter(None, [following.at_places_of(version, link) for version in others])
        best = max((link, *others), key=lambda version: self._fit(version, is_current=version is link))
        if best is link:
            return link
        key = (link.members[0].file, link.members[0].name)
        pin = self.pins.pop(key, None)
        if best.details.get("pin"):
            self.pins[key] = best.details["pin"]
        best = replace(best, details={name: value for name, value in best.details.items() if name != "pin"})
        return versions.superseding(link, best, self.settled_digests(link), pin)

    def _fit(self, version: Link, *, is_current: bool) -> tuple[bool, bool, float, bool]:
        """The Rust decides. Where it is no version's own, it is the nearer's, if that version's C# is there too."""
        seen = self.seen(version)
        digests = digests_of(seen)
        in_step = self._is_in_step(version)
        if not version.items:
            return in_step, in_step, 0, is_current
        if main_of(version, seen) is None:
            return False, False, 0, is_current
        if versions.has_rust(version, digests) or digests in self.settled_digests(version):
            return True, in_step, 1, is_current
        now, then = (code("\n".join(texts)) for texts in (texts_of(seen), versions.texts(version)))
        return False, in_step or is_current, Indel.normalized_similarity(now, then), is_current

    def _is_in_step(self, link: Link) -> bool:
        found = ((linked, self.members.get((linked.file, linked.name))) for linked in link.members)
        return all(now and is_unchanged(linked, now[1]) for linked, now in found)

    def _edit(self, link: Link) -> Mapping[str, Any]:
        edit: Mapping[str, Any] = self._edits.get(link.id, {})
        return edit if edit and edit["of"] == _version_name(link) else {}

    def _last_csharp(self, link: Link) -> list[str]:
        return self._edit(link).get("csharp") or [member.csharp for member in link.members]

    def _last_rust(self, link: Link) -> list[str]:
        return self._edit(link).get("rust") or versions.texts(link)

    def _edit_now(self, link: Link) -> dict[str, Any] | None:
        seen, in_step = self.seen(link), self._is_in_step(link)
        edit: dict[str, Any] = {}
        if not in_step:
            found = zip(
                (self.members.get((m.file, m.name)) for m in link.members), self._last_csharp(link), strict=True
            )
            edit["csharp"] = [now[1].text if now else last for now, last in found]
        texts = [
            each.text if each and not each.entry.is_scope else last
            for each, last in zip(seen, self._last_rust(link), strict=True)
        ]
        if [text.split() for text in texts] != [text.split() for text in versions.texts(link)]:
            edit["rust"] = texts
            edit["in_step"] = digests_of(seen) if in_step and main_of(link, seen) else self._edit(link).get("in_step")
        return edit | {"of": _version_name(link)} if edit else None

    def _know_fields(self, links: Sequence[Link]) -> None:
        """In each file, those that properties put in their types' structs."""
        self._fields: dict[Path | None, list[Address]] = defaultdict(list)
        for item in (item for link in links for item in link.items if item.kind == "field" and item.digest):
            self._fields[self._rust.path(item.file)].append(Address(item.kind, item.path))

    def _find(self, item: LinkedItem) -> Sequence[Seen]:
        return self._rust.of_file(item.file).get(Address(item.kind, item.path), ())

    def _seen(self, item: LinkedItem) -> Seen | None:
        found = self._find(item)
        if item.kind == "struct" and item.digest and found:
            others = fields_of(item.path, self._fields.get(found[0].file, ()))
            if item.digest in found[0].entry.digests_without(others):
                return replace(found[0], drafted_as=item.digest)
        if len(found) > 1:
            return next((seen for seen in found if seen.digest == item.digest), found[0])
        return found[0] if found else None


def digests_of(seen: Sequence[Seen | None]) -> list[str]:
    return [each.digest if each else "" for each in seen]


def texts_of(seen: Sequence[Seen | None]) -> list[str]:
    return [(each.text if each.entry.is_scope else each.entry.unindented) if each else "" for each in seen]


def _version_name(link: Link) -> list[str]:
    return [*(member.fingerprint for member in link.members), *(item.digest for item in link.items)]
