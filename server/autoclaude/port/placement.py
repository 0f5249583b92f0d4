"""Puts drafts into the crate, with stubs for what they call, and leaves alone whatever a person wrote."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from autoclaude.interpreter import Memo
from autoclaude.port import pieces
from autoclaude.port.crates import MAIN, CrateEditor
from autoclaude.port.file_pieces import Siblings
from autoclaude.port.files import Change, Files
from autoclaude.port.imports import bound_name, remove_use
from autoclaude.port.layout import Crate, Layout, Place
from autoclaude.port.pieces import Piece, pieces_of
from autoclaude.rust.index import TYPE_KINDS, Address, Entry, Located, RustFile
from autoclaude.rust.index_tokens import digest, words
from autoclaude.translate.contract import Item, MemberDraft

MemberKey = tuple[str, str]
"""The path of a C# file and the name of a member in it."""

Outcome = Literal["written", "stubbed", "unchanged", "kept", "overwritten"]

_CARGO_NEW_MAIN = digest('fn main() { println!("Hello, world!"); }')


@dataclass(frozen=True)
class Written:
    """A Rust item, with the digest that it had when it was drafted."""

    file: Path
    address: Address
    digest: str


@dataclass(frozen=True)
class Earlier:
    """What was written for a member the last time."""

    items: Sequence[Written] = ()
    uses: Collection[str] = ()
    file: Path | None = None
    """Where its chief item is now, if that is there."""
    address: Address | None = None
    has_edits: bool = False
    """Whether a person changed, renamed or moved it."""
    is_theirs: bool = False
    """Whether a person wrote it, in a shape of their own."""
    has_gap: bool = False
    is_orphan: bool = False
    is_reshaped: bool = False
    """Whether a person changed a name, a signature or a type. A draft copies those, and so may look like the edit."""


@dataclass(frozen=True)
class Placed:
    draft: MemberDraft
    outcome: Outcome
    file: Path
    items: tuple[Written, ...]
    asked: bool
    """False for a member that was added only because another needs it."""
    is_current: bool
    """Whether the Rust that is there now is this draft, and not something earlier."""
    is_stub: bool
    has_gap: bool
    """Whether the Rust that was there before has a `todo!`."""
    drafts: tuple[str, ...]
    """The text of each item."""
    module: tuple[str, ...]
    is_copy: bool = False
    """Whether the member's own Rust is in another folder, and stays there."""
    is_repaired: bool = False
    """Whether a part of the draft became a gap because it did not compile."""


@dataclass(frozen=True)
class _Part:
    place: Place
    piece: Piece
    item: Item
    others_fields: Collection[str]
    """Of a struct: the fields that other members, its properties, put in it."""

    @cached_property
    def drafted(self) -> frozenset[str]:
        """The digests of what the translator writes there now: in full, and as a stub."""
        forms = (*pieces_of(self.item), *pieces_of(self.item, stub=True))
        return frozenset(form.digest for form in forms if form.address == self.piece.address)


class Placement:
    def __init__(
        self,
        layout: Layout,
        files: Files,
        drafts: Callable[[str], Sequence[MemberDraft]],
        entry_point: Callable[[str], str | None],
        recorded: Mapping[MemberKey, Earlier],
        files_of_type: Callable[[str], Sequence[str]] = lambda name: (),
    ) -> None:
        self._files_of_type = files_of_type
        self._layout = layout
        self._files = files
        self._editor = CrateEditor(layout, files)
        self.manifests = self._editor.manifests
        self._drafts = drafts
        self._siblings = Memo[str, Siblings](lambda path: Siblings(drafts(path)))
        self._entry_point = entry_point
        self._recorded = recorded
        self._abandoned = {
            (item.file, item.address): item.digest
            for each in recorded.values()
            if each.is_orphan
            for item in each.items
        }
        """The drafts of members that are gone. A new member may need the name of one."""
        self._claimed: set[tuple[Path, Address]] = set()
        self._new_shells: set[tuple[Path, Address]] = set()
        """Blocks made only to hold an item. A trait that is there for that reason has yet to be ported."""
        self._doubtful_uses: set[tuple[Place, str]] = set()
        self._waiting: dict[str, list[MemberDraft]] = {}
        self.placed: dict[MemberKey, Placed] = {}

    def place(self, draft: MemberDraft, *, skeleton: bool = False, force: bool = False) -> None:
        self._place(draft, asked=True, stub=skeleton and _has_stub(draft), force=force)

    def finish(self) -> list[Change]:
        """Adds what the placed members need in order to compile."""
        self._add_needs(list(self.placed.values()))
        for crate in list(self._editor.crates):
            self._add_entry_point(crate)
        for place, path in sorted(self._doubtful_uses, key=lambda doubt: doubt[1]):
            self._editor.remove_if_unused(place, path)
        return self._editor.changes()

    def spot(self) -> tuple[Path, int] | None:
        """The file and line, from 0, of the first item that was asked for."""
        for placed in self.placed.values():
            file = self._editor.file(self._place_of(placed.draft))
            for item in placed.items[:1] if placed.asked else ():
                for located in file.find(item.address):
                    return placed.file, file.line(located.entry)
        return None

    def _place_of(self, draft: MemberDraft) -> Place:
        return self._layout.place(draft.path, draft.member.name)

    def _place(self, draft: MemberDraft, *, asked: bool, stub: bool, force: bool = False) -> Placed:
        key, place = (draft.path, draft.member.name), self._place_of(draft)
        earlier = self._recorded.get(key, Earlier())
        is_copy = bool(earlier.file and not earlier.file.is_relative_to(self._layout.root))
        if earlier.file and not (force or is_copy) and self._stays(draft, earlier, may_move=asked and not stub):
            left: Outcome = "kept" if asked and earlier.has_edits else "unchanged"
            self.placed[key] = Placed(draft, left, earlier.file, (), asked, False, False, earlier.has_gap, (), ())
            return self.placed[key]
        self._editor.file(place)
        parts = list(self._parts(draft, stub))
        recorded = {(item.file, item.address): item.digest for item in earlier.items}
        found = [self._existing(part, recorded) for part in parts]
        edited = any(old and not self._is_draft(old, part, recorded) for part, old in zip(parts, found, strict=True))
        edited = edited or (earlier.is_reshaped and not is_copy)
        is_there = bool(found and found[0]) and (parts[0].place.file, parts[0].piece.address) not in self._new_shells
        # A stub never takes the place of a body.
        may_replace = asked and not stub and (force or not edited)

        changed = []
        for part, old in zip(parts, found, strict=True):
            file = self._editor.file(part.place)
            if old is None:
                shells = (scope.address for scope in part.piece.scopes)
                self._new_shells.update((part.place.file, shell) for shell in shells if not file.find(shell))
                was_deleted = is_there and not may_replace and (part.place.file, part.piece.address) in recorded
                neighbours = self._siblings[draft.path].around(draft.member.name, part.piece.address)
                if not was_deleted and pieces.insert(file, part.piece, *neighbours):
                    changed.append(part)
            elif may_replace and part.piece.digest not in old.entry.digests_without(part.others_fields):
                pieces.replace(file, old, part.piece, part.others_fields)
                changed.append(part)
            if not _is_shared(part.piece.address):
                self._claimed.add((part.place.file, part.piece.address))
        if may_replace:
            self._remove_obsolete(parts, recorded)
            self._retire_uses(draft, earlier.uses, [old.entry.text for old in found if old])
        for target in {part.place for part in changed}:
            texts = [text for part in changed if part.place == target for text in _texts(part.piece)]
            self._editor.provide(target, texts, *_requirements(draft, texts if stub else None))
        if may_replace and not changed:
            # Its crates may have waited for leave to be added.
            self._editor.require(place.crate, [part.piece.text for part in parts], draft.uses, draft.crates)

        items = tuple(Written(part.place.file, part.piece.address, part.piece.digest) for part in parts)
        outcome: Outcome
        if is_there and not may_replace:
            outcome = "kept" if edited and asked else "unchanged"
        elif not changed:
            outcome = "unchanged"
        else:
            outcome = "stubbed" if stub else "overwritten" if edited and may_replace else "written"
        is_current = may_replace or not is_there
        has_gap = any(old and old.entry.has_gap for old in found)
        drafts = tuple(part.piece.text for part in parts)
        module = place.module
        placed = Placed(draft, outcome, place.file, items, asked, is_current, stub, has_gap, drafts, module, is_copy)
        self.placed[key] = placed
        return placed

    def _stays(self, draft: MemberDraft, earlier: Earlier, *, may_move: bool) -> bool:
        """Rust that is not where the draft would go must not get a twin there."""
        if earlier.is_theirs:
            return True
        if earlier.address is None or (may_move and not earlier.has_edits):
            return False
        places = [(part.place.file, part.piece.address) for part in self._parts(draft, stub=False)]
        return (earlier.file, earlier.address) not in places

    def _parts(self, draft: MemberDraft, stub: bool) -> Iterator[_Part]:
        for item in draft.items:
            place = self._home_of_type(draft) if item.kind == "field" else self._place_of(draft)
            for piece in pieces_of(item, stub=stub):
                yield _Part(place, piece, item, self._others_fields(draft, place, piece))

    def _others_fields(self, draft: MemberDraft, place: Place, piece: Piece) -> set[str]:
        if piece.address.kind != "struct":
            return set()
        addresses = [*self._recorded_fields[place.file]]
        paths = dict.fromkeys([draft.path, *self._files_of_type(draft.member.name)])
        addresses += [Address(item.kind, item.name) for path in paths for d in self._drafts(path) for item in d.items]
        return pieces.fields_of(piece.address.path, addresses) - {own.name for own in piece.entry().children or ()}

    @cached_property
    def _recorded_fields(self) -> dict[Path, list[Address]]:
        found = defaultdict(list)
        for item in (item for earlier in self._recorded.values() for item in earlier.items):
            if item.address.kind == "field":
                found[item.file].append(item.address)
        return found

    def _home_of_type(self, draft: MemberDraft) -> Place:
        """Of a partial class's files, one holds the struct. It must be there before a field can go in it."""
        paths = [draft.path, *(path for path, name in draft.needs if name == draft.member.type_name)]
        for path in paths:
            for owner in self._siblings[path].by_name[draft.member.type_name]:
                if any(item.kind == "struct" for item in owner.items):
                    if owner is not draft and (path, owner.member.name) not in self.placed:
                        self._place(owner, asked=False, stub=False)
                    return self._place_of(owner)
        return self._place_of(draft)

    def _existing(self, part: _Part, recorded: Mapping[tuple[Path, Address], str]) -> Located | None:
        candidates = self._editor.file(part.place).find(part.piece.address)
        if own := next((old for old in candidates if self._is_draft(old, part, recorded)), None):
            return own
        # If two members were given one name, both are written: rustc then reports it, where dropping one would not.
        is_anothers = len(candidates) == 1 and (part.place.file, part.piece.address) in self._claimed
        return candidates[0] if candidates and not is_anothers else None

    def _is_draft(self, old: Located, part: _Part, recorded: Mapping[tuple[Path, Address], str]) -> bool:
        """Whether no person has had a hand in it."""
        at = (part.place.file, old.address)
        drafts = (*part.drafted, recorded.get(at), self._abandoned.get(at), _CARGO_NEW_MAIN)
        return not old.entry.digests_without(part.others_fields).isdisjoint(drafts)

    def _remove_obsolete(self, parts: list[_Part], recorded: Mapping[tuple[Path, Address], str]) -> None:
        current = {(part.place.file, part.piece.address) for part in parts}
        for (path, address), drafted in reversed(list(recorded.items())):
            if (path, address) in current or (path, address) in self._claimed:
                continue
            crate = next(
                (crate for crate in self._layout.by_folder.values() if path.is_relative_to(crate.source)), None
            )
            if crate and self._files.exists(path):
                file = self._editor.file(Place(crate, (), path))
                for old in file.find(address)[:1]:
                    if old.entry.digest == drafted and not (old.entry.is_scope and old.entry.children):
                        pieces.remove(file, old)
                        _remove_if_emptied(file, old.parent)

    def _retire_uses(self, draft: MemberDraft, earlier: Collection[str], old_texts: list[str]) -> None:
        """Imports that only the last draft needed go. A trait's may serve a person's code unnamed, so it stays."""
        place = self._place_of(draft)
        dropped = set(earlier) - draft.uses
        for path in dropped.difference(*(sibling.uses for sibling in self._drafts(draft.path))) if dropped else ():
            if successors := [new for new in draft.uses if bound_name(new) == bound_name(path) != "_"]:
                remove_use(self._editor.file(place), path)
                self._editor.provide(place, (), successors, ())
            elif any(bound_name(path) in words(text) - {"_"} for text in old_texts):
                self._doubtful_uses.add((place, path))

    def _add_needs(self, placed: Iterable[Placed]) -> None:
        pending = deque(placed)
        while pending:
            known = len(self.placed)
            for draft in self._needs(pending.popleft()):
                if (draft.path, draft.member.name) not in self.placed:
                    self._place(draft, asked=False, stub=_has_stub(draft))
            if len(self.placed) > known:
                pending.extend(list(self.placed.values())[known:])

    def _needs(self, placed: Placed) -> Iterator[MemberDraft]:
        if placed.outcome in ("kept", "unchanged") and not placed.asked:
            return
        draft = placed.draft
        signature = None
        if placed.outcome == "stubbed":
            signature = {word for item in draft.items for word in words(f"{item.container} {item.stub or item.text}")}
        for path, name in draft.needs if placed.outcome != "kept" else ():
            for other in self._siblings[path].by_name[name] if path in self._layout.places else ():
                if signature is None or not signature.isdisjoint(_declared(other)):
                    yield other
        if placed.outcome != "kept" and draft.member.kind in ("type", "constructor"):
            yield from self._parts_of_type(draft)
        # A trait and its `impl` compile only when both are whole.
        if (others := self._unplaced(draft.path)) and (traits := _trait_blocks(draft)):
            yield from (other for other in others if not traits.isdisjoint(_trait_blocks(other)))

    def _unplaced(self, path: str) -> list[MemberDraft]:
        waiting = self._waiting.get(path, self._siblings[path].drafts)
        self._waiting[path] = [draft for draft in waiting if (path, draft.member.name) not in self.placed]
        return self._waiting[path]

    def _parts_of_type(self, draft: MemberDraft) -> Iterator[MemberDraft]:
        """Rust relies on a type's fields and on the traits that it implements without naming their members."""
        name = draft.member.type_name
        for path in dict.fromkeys([draft.path, *self._files_of_type(name)]):
            for other in self._unplaced(path):
                if other.member.type_name == name and (_is_stored(other) or _implements(other)):
                    yield other

    def _add_entry_point(self, crate: Crate) -> None:
        if crate.is_theirs:
            return
        path = self._entry_point(crate.name)
        drafts = self._drafts(path) if path else ()
        entry = next((d for d in drafts if any(p.address == MAIN for i in d.items for p in pieces_of(i))), None)
        if entry is None:
            root = self._editor.file(Place(crate, (), crate.root))
            if not crate.is_library and not root.find(MAIN):
                pieces.insert(root, Piece(MAIN, "fn main() {\n    todo!()\n}"))
            return
        if (entry.path, entry.member.name) not in self.placed:
            if crate.is_library:
                return
            self._add_needs([self._place(entry, asked=False, stub=_has_stub(entry))])
        if (place := self._place_of(entry)).file != crate.source / "main.rs":
            self._editor.call_from_main(place)


def _remove_if_emptied(file: RustFile, block: Entry) -> None:
    """An `impl` that has lost its last item would name a type that may be gone, or lack what its trait requires."""
    if block.kind == "impl" and not block.children and "//" not in block.text and "/*" not in block.text:
        pieces.remove(file, next(located for located in file.walk() if located.entry is block))


def _has_stub(draft: MemberDraft) -> bool:
    return draft.member.kind != "type" and any(item.stub for item in draft.items)


def _declared(draft: MemberDraft) -> list[str]:
    """The names by which a signature may refer to it."""
    return [item.name for at, item in enumerate(draft.items) if at == 0 or item.kind in TYPE_KINDS]


def _is_stored(draft: MemberDraft) -> bool:
    return any(item.kind == "field" for item in draft.items)


def _implements(draft: MemberDraft) -> bool:
    """A constructor's `Default` is named by whatever calls it."""
    return draft.member.kind != "constructor" and any(block.kind == "impl" for block in _trait_blocks(draft))


def _trait_blocks(draft: MemberDraft) -> set[Address]:
    found = (block.address for item in draft.items for piece in pieces_of(item) for block in (piece, *piece.scopes))
    return {address for address in found if address.kind == "trait" or (address.kind, address.path[0]) == ("impl", "<")}


def _is_shared(address: Address) -> bool:
    """Several members write the same block, and a property's field is also in its type's struct."""
    return address.kind in ("impl", "trait", "field", "mod", "comment")


def _texts(piece: Piece) -> list[str]:
    return [piece.text, *(scope.text for scope in piece.scopes)]


def _requirements(draft: MemberDraft, only_for: list[str] | None) -> tuple[Iterable[str], Iterable[str]]:
    """The imports and crates of a draft; for a stub, only those that its signature names."""
    if only_for is None:
        return draft.uses, draft.crates
    named = {word for text in only_for for word in words(text)}
    uses = [path for path in draft.uses if bound_name(path) in {*named, "*"}]
    named |= {path.partition("::")[0] for path in uses}
    return uses, [name for name in draft.crates if name.replace("-", "_") in named]
