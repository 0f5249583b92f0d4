"""Links C# members to Rust items, and derives each member's state from the files as they are now."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.memory.links import Link, LinkedItem, LinkedMember
from autoclaude.memory.store import Memory
from autoclaude.port.codebase import Codebase
from autoclaude.port.files import normalised
from autoclaude.port.pieces import fields_of
from autoclaude.port.placement import Earlier, MemberKey, Placed, Written
from autoclaude.port.reports import State
from autoclaude.rust.index import Address, Entry, RustFile, index
from autoclaude.syntax.outline import Member
from autoclaude.translate.contract import Pin


@dataclass(frozen=True)
class Seen:
    """What the ledger needs to know of a Rust item, worked out once for each version of its file."""

    entry: Entry
    digest: str
    is_stub: bool
    has_gap: bool


@dataclass(frozen=True)
class Standing:
    """A link, beside the Rust that is there now."""

    link: Link
    file: Path | None
    items: tuple[Written, ...]
    seen: tuple[Seen | None, ...]
    fingerprint: str
    """Of the C# that the Rust was made from."""
    is_present: bool

    @property
    def is_untouched(self) -> bool:
        return all(seen is None or seen.digest == item.digest for seen, item in zip(self.seen, self.items, strict=True))

    def is_outdated(self, inputs: str | None) -> bool:
        """Whether it is an unedited draft, made from other inputs than those with this digest. None means any."""
        return self.is_untouched and (inputs is None or self.link.details.get("inputs") != inputs)

    def state(self, member: Member) -> State:
        if self.link.mark == "skipped":
            return "skipped"
        if not self.is_present or any(seen and seen.is_stub for seen in self.seen[:1]):
            return "pending"
        if member.fingerprint.exact != self.fingerprint:
            return "stale"
        has_gap = any(seen and seen.has_gap for seen in self.seen)
        return "drafted" if has_gap or (self.link.state == "drafted" and self.is_untouched) else "ported"


RustCache = dict[Path, tuple[object, RustFile, dict[Address, list[Seen]]]]


class Ledger:
    """One request's view. Without a memory, nothing is linked."""

    def __init__(self, memory: Memory | None, codebase: Codebase, cache: RustCache) -> None:
        self.memory = memory
        self._codebase = codebase
        self._cache = cache
        self._paths: dict[str, Path | None] = {}
        self._checked: set[Path] = set()

    @cached_property
    def standings(self) -> Mapping[MemberKey, Standing]:
        return {(each.file, each.name): self._standing(link, each) for link in self._links for each in link.members}

    @cached_property
    def _links(self) -> list[Link]:
        return self.memory.links.all() if self.memory else []

    @cached_property
    def _fields(self) -> Mapping[Path | None, list[Address]]:
        """In each file, those that properties put in their types' structs."""
        fields = defaultdict(list)
        for item in (item for link in self._links for item in link.items if item.kind == "field"):
            fields[self._path(item.file)].append(Address(item.kind, item.path))
        return fields

    def recorded(self) -> dict[MemberKey, Earlier]:
        return {key: Earlier(each.items, each.link.details.get("uses", ())) for key, each in self.standings.items()}

    def homes(self, root: Path) -> dict[str, Path]:
        """The Rust file under `root` that each C# file's members went to."""
        present = ((path, standing.file) for (path, _), standing in self.standings.items() if standing.is_present)
        return {path: file for path, file in present if file and file.is_relative_to(root)}

    def pins(self, redrafted: Collection[MemberKey], inputs: str | None, *, force: bool = False) -> dict[str, Pin]:
        """A pin holds while its Rust is there, but not against a request to draft that very Rust from new `inputs`.

        Its signatures are then still passed on. They constrain nothing, and a change in them is reported.
        """
        stored = self.memory.pins.all() if self.memory else {}
        return {
            key[1]: _released(pin) if key in redrafted and (force or standing.is_outdated(inputs)) else pin
            for key, pin in stored.items()
            if (standing := self.standings.get(key)) and standing.is_present
        }

    def rust_file(self, path: Path) -> RustFile:
        return self._indexed(path)[0]

    def record(self, memory: Memory, placed: Placed, *, recalled: bool, inputs: str) -> bool:
        """Links a member to what was placed for it from `inputs`, a digest, and says whether it did."""
        draft = placed.draft
        earlier = self.standings.get((draft.path, draft.member.name))
        if earlier and earlier.is_present and (earlier.file != placed.file or not placed.is_current):
            return False
        home = self._codebase.project.roots.key(placed.file)
        if home is None or (draft.gaps and not placed.items):
            return False
        details: dict[str, object] = {"file": home, "binding": draft.binding, "patterns": list(draft.patterns)}
        details |= {"inputs": inputs, "module": list(placed.module)}
        details["uses"] = sorted(draft.uses) if placed.is_current else []
        if earlier and earlier.is_present:
            # If the edit is undone, this tells that the Rust is again that of the older C#.
            digests = _digests(earlier.seen)
            is_same = digests == [item.digest for item in placed.items]
            before = {"fingerprint": earlier.fingerprint, "digests": digests, "untouched": earlier.is_untouched}
            details["before"] = earlier.link.details.get("before") if is_same else before
        member = LinkedMember(draft.path, draft.member.name, draft.member.fingerprint.exact, draft.member.text)
        state = "pending" if placed.outcome == "stubbed" else "drafted" if draft.gaps else "ported"
        origin = "recalled" if recalled else "converted" if placed.is_current else "found"
        memory.links.save(Link((member,), tuple(self._items(placed)), state, origin=origin, details=details))
        if placed.is_current and draft.pin:
            memory.pins.set(draft.path, draft.member.name, draft.pin)
        return True

    def _items(self, placed: Placed) -> Iterator[LinkedItem]:
        origins = {item.text: item.origins for item in placed.draft.items}
        for item, text in zip(placed.items, placed.drafts, strict=True):
            # Offsets count from the member's start, as the link keeps only the member's text.
            start = placed.draft.member.start
            source_map = tuple(
                [o.rust_start, o.rust_end, o.csharp_start - start, o.csharp_end - start, o.pattern, o.coercion]
                for o in origins.get(text, ())
            )
            yield LinkedItem(self._codebase.key(item.file), *item.address, text, item.digest, source_map)

    def _standing(self, link: Link, member: LinkedMember) -> Standing:
        items = tuple(
            Written(file, Address(item.kind, item.path), item.digest)
            for item in link.items
            if (file := self._path(item.file))
        )
        seen = tuple(map(self._seen, items))
        file = self._path(str(link.details.get("file") or next((item.file for item in link.items), "")))
        is_present = (
            seen[0] is not None if seen else bool(file and not link.items and self._codebase.files.exists(file))
        )
        fingerprint = member.fingerprint
        digests = _digests(seen)
        before = link.details.get("before")
        if before and before["digests"] == digests and digests != [item.digest for item in items]:
            fingerprint = before["fingerprint"]
            if before["untouched"]:
                items = tuple(Written(i.file, i.address, d) for i, d in zip(items, digests, strict=True))
        return Standing(link, file, items, seen, fingerprint, is_present)

    def _path(self, key: str) -> Path | None:
        if key not in self._paths:
            try:
                self._paths[key] = self._codebase.project.roots.path(key) if key.endswith(".rs") else None
            except AutoClaudeError:
                self._paths[key] = None
        return self._paths[key]

    def _seen(self, item: Written) -> Seen | None:
        found = self._indexed(item.file)[1].get(item.address, [])
        if item.address.kind == "struct" and found:
            others = fields_of(item.address.path, self._fields.get(item.file, ()))
            if item.digest in found[0].entry.digests_without(others):
                return replace(found[0], digest=item.digest)
        return next((seen for seen in found if seen.digest == item.digest), found[0] if found else None)

    def _indexed(self, path: Path) -> tuple[RustFile, dict[Address, list[Seen]]]:
        if path not in self._checked:
            self._checked.add(path)
            version = self._codebase.files.version(path)
            if path not in self._cache or self._cache[path][0] != version:
                file = index(normalised(self._codebase.files.read(path) or ""))
                seen = defaultdict(list)
                for located in file.walk():
                    entry = located.entry
                    seen[located.address].append(Seen(entry, entry.digest, entry.is_stub, entry.has_gap))
                self._cache[path] = version, file, dict(seen)
        return self._cache[path][1:]


def _released(pin: Pin) -> Pin:
    return {"signatures": pin.get("signatures", {})}


def _digests(seen: Sequence[Seen | None]) -> list[str]:
    return [each.digest if each else "" for each in seen]
