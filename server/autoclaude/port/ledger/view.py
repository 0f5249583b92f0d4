"""One request's view of the ledger, and the record of what it drafts."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from autoclaude.memory.links import Link, LinkedItem, LinkedMember
from autoclaude.memory.store import Memory
from autoclaude.port.codebase import Codebase, Source
from autoclaude.port.ledger import versions
from autoclaude.port.ledger.anchors import anchored
from autoclaude.port.ledger.following import key_of
from autoclaude.port.ledger.rust_items import RustCache, RustItems
from autoclaude.port.ledger.standing import DOUBTFUL, Standing, is_drafted, main_of
from autoclaude.port.ledger.tracing import Tracing, digests_of
from autoclaude.port.placement import Earlier, MemberKey, Placed, Written
from autoclaude.project.files import is_under
from autoclaude.rust.index import Address, RustFile
from autoclaude.syntax.outline import Member
from autoclaude.translate.contract import Pin

ERRORS = "errors"
"""The observations of what did not compile: for each link, the digests of its Rust and rustc's message."""
_REDRAFTED = "redrafted"
"""For each link, the inputs that it was drafted from, and the later ones that gave the same draft."""


class Ledger:
    """It does not show what is written through it. Without a memory, nothing is linked."""

    def __init__(self, memory: Memory | None, codebase: Codebase, cache: RustCache) -> None:
        self.memory = memory
        self.codebase = codebase
        self.rust = RustItems(codebase, cache)

    @cached_property
    def standings(self) -> Mapping[MemberKey, Standing]:
        return {key: standing for key, standing in self._all.items() if standing.link.state != DOUBTFUL}

    @cached_property
    def doubtful(self) -> Mapping[MemberKey, Standing]:
        """The links that wait for a person to confirm them. Their members are pending."""
        return {key: standing for key, standing in self._all.items() if standing.link.state == DOUBTFUL}

    @cached_property
    def removed(self) -> Mapping[MemberKey, Standing]:
        """The linked members that the C# no longer has."""
        tracing = self._tracing
        return {key: standing for key, standing in self.standings.items() if tracing and tracing.is_removed(key)}

    def standing(self, key: MemberKey) -> Standing | None:
        """Doubtful or not."""
        return self._all.get(key)

    def member(self, key: MemberKey) -> tuple[Source, Member] | None:
        return self._tracing.members.get(key) if self._tracing else None

    def at(self, file: Path, line: int) -> list[MemberKey]:
        """The members whose Rust holds a line, counted from 1."""
        for address in [*(seen.address for seen in self.rust.around(file, line)), Address("file", "")]:
            if keys := self._owners.get((file, address)):
                return keys
        return []

    def settle(self) -> None:
        """Stores the moves and renames that it has followed. Whoever writes a link does this first."""
        if self._tracing:
            self._tracing.settle()

    def recorded(self) -> dict[MemberKey, Earlier]:
        return {key: _earlier(standing, is_orphan=key in self.removed) for key, standing in self.standings.items()}

    def left_alone(self) -> set[MemberKey]:
        """The members that a conversion passes over."""
        return {key for key, standing in self._all.items() if _is_left_alone(standing.link)}

    def homes(self, root: Path) -> dict[str, Path]:
        """The Rust file under `root` that most of each C# file's members went to."""
        votes = Counter(
            (path, standing.file)
            for (path, _), standing in self.standings.items()
            if standing.is_present and standing.file and is_under(standing.file, root)
            if "left" not in standing.link.details and not (standing.main and self.rust.is_nested(standing.main))
        )
        return {path: file for (path, file), _ in reversed(votes.most_common())}

    def pins(self, redrafted: Collection[MemberKey], inputs: str | None, *, force: bool = False) -> dict[str, Pin]:
        """A pin holds while its Rust is there, but not against a request to draft that very Rust from new `inputs`.

        Its signatures are then still passed on. They constrain nothing, and a change in them is reported.
        """
        return {
            key[1]: _released(pin) if key in redrafted and (force or standing.is_outdated(inputs)) else pin
            for key, pin in (self._tracing.pins if self._tracing else {}).items()
            if (standing := self.standings.get(key)) and standing.is_present and key not in self.removed
        }

    def rust_file(self, path: Path) -> RustFile:
        return self.rust.file(path)

    def record(self, memory: Memory, placed: Placed, *, recalled: bool, inputs: str) -> bool:
        """Links a member to what was placed for it from `inputs`, a digest, and says whether it did."""
        draft = placed.draft
        key = (draft.path, draft.member.name)
        earlier = self.standing(key)
        home = self.codebase.portable_keys[placed.file]
        if home is None or (draft.gaps and not placed.items) or (earlier and not self._gives_way(earlier, placed)):
            return False
        if not placed.is_current and self._is_anothers(key, placed):
            return False
        details: dict[str, object] = {"file": home, "binding": draft.binding, "patterns": list(draft.patterns)}
        details |= {"inputs": inputs, "module": list(placed.module)}
        details["uses"] = sorted(draft.uses) if placed.is_current else []
        details |= {"repaired": True} if placed.is_repaired else {}
        state = "pending" if placed.outcome == "stubbed" else "drafted" if draft.gaps else "ported"
        origin = "recalled" if recalled else "converted" if placed.is_current else "found"
        link = Link(
            (linked(draft.path, draft.member),), tuple(self._items(placed)), state, None, "", origin, 1, details
        )
        link = _with_what_was_said(link, earlier.link) if earlier else link
        if earlier and earlier.is_present and earlier.is_untouched and _gist(link) == _gist(earlier.link):
            # The team's line for it must not change, or it would rival what someone else did to this member.
            self.settle()
            memory.links.observations.update(
                _REDRAFTED, {earlier.link.id: [earlier.link.details.get("inputs"), inputs]}
            )
        else:
            self.save(memory, link, takes_its_rust=True)
        if placed.is_current and draft.pin:
            memory.pins.set(*key, draft.pin)
        return True

    def save(self, memory: Memory, link: Link, *, takes_its_rust: bool = False) -> Link:
        """Stores a link in place of its members' last, which stays as a version of it.

        `takes_its_rust` says that the Rust that this view saw has been written over.
        """
        self.settle()
        keys = [(member.file, member.name) for member in link.members]
        old = self.standings.get(keys[0])
        if old and self._tracing and keys == [(member.file, member.name) for member in old.link.members]:
            if not takes_its_rust and list(map(key_of, old.link.items)) != list(map(key_of, link.items)):
                return memory.links.save(link)  # The old link was wrong, and is no version to go back to.
            settled = self._tracing.settled_digests(old.link)
            settled += [digests_of(old.seen)] if takes_its_rust and old.main else []
            link = versions.superseding(
                old.link, replace(link, id=old.link.id), settled, self._tracing.pins.get(keys[0])
            )
        return memory.links.save(link)

    def _is_anothers(self, key: MemberKey, placed: Placed) -> bool:
        """Rust that has the name of a member's draft is not that member's port if it is known to be another's."""
        functions = [(item.file, item.address) for item in placed.items if item.address.kind == "fn"][:1]
        return any(owner != key for at in functions for owner in self._owners.get(at, ()))

    def _gives_way(self, earlier: Standing, placed: Placed) -> bool:
        if _is_left_alone(earlier.link):
            return False
        if not earlier.is_present:
            return True
        # A trial in another folder is not the port.
        return placed.is_current and not placed.is_copy

    @cached_property
    def _tracing(self) -> Tracing | None:
        return Tracing(self.memory, self.codebase, self.rust) if self.memory else None

    @cached_property
    def _all(self) -> Mapping[MemberKey, Standing]:
        if not (self.memory and self._tracing):
            return {}
        errors, redrafted = map(self.memory.links.observations.all, (ERRORS, _REDRAFTED))
        standings = {}
        for link in self._tracing.links:
            found = zip(link.items, self._tracing.seen(link), strict=True)
            placed = [(item, file, seen) for item, seen in found if (file := self.rust.path(item.file))]
            items = tuple(Written(file, Address(item.kind, item.path), item.digest) for item, file, _ in placed)
            seen = tuple(seen for _, _, seen in placed)
            file = self.rust.path(str(link.details.get("file") or next((item.file for item in link.items), "")))
            if link.items:
                is_present = main_of(link, seen) is not None
            else:
                is_present = link.mark == "ported" or bool(
                    is_drafted(link) and file and self.codebase.files.exists(file)
                )
            known = errors.get(link.id)
            error = known["message"] if known and known["digests"] == digests_of(seen) else None
            first, latest = redrafted.get(link.id, (None, None))
            inputs = latest if first == link.details.get("inputs") else link.details.get("inputs")
            for member in link.members:
                standing = Standing(link, member, file, items, seen, is_present, error, inputs=inputs)
                standings[member.file, member.name] = standing
        return anchored(standings, self._tracing.members)

    @cached_property
    def _owners(self) -> Mapping[tuple[Path, Address], list[MemberKey]]:
        owners: dict[tuple[Path, Address], list[MemberKey]] = {}
        for key, standing in self.standings.items():
            for item in standing.items:
                owners.setdefault((item.file, item.address), []).append(key)
        return owners

    def _items(self, placed: Placed) -> Iterator[LinkedItem]:
        origins = {item.text: item.origins for item in placed.draft.items}
        for item, text in zip(placed.items, placed.drafts, strict=True):
            # Offsets count from the member's start, as the link keeps only the member's text.
            start = placed.draft.member.start
            source_map = tuple(
                [o.rust_start, o.rust_end, o.csharp_start - start, o.csharp_end - start, o.pattern, o.coercion]
                for o in origins.get(text, ())
            )
            yield LinkedItem(self.codebase.key(item.file), *item.address, text, item.digest, source_map)


def linked(file: str, member: Member) -> LinkedMember:
    return LinkedMember(file, member.name, member.fingerprint.exact, member.text)


def _is_left_alone(link: Link) -> bool:
    return link.state == DOUBTFUL or link.mark == "skipped" or (link.origin == "marked" and link.mark == "ported")


def _gist(link: Link) -> Link:
    """Without what changes with the rest of the workspace, or with the C#'s layout."""
    return replace(
        link,
        id="",
        members=tuple(replace(member, csharp="") for member in link.members),
        items=tuple(replace(item, source_map=[part[4:] for part in item.source_map]) for item in link.items),
        details=versions.without_earlier(link.details) | {"inputs": None},
    )


def _with_what_was_said(link: Link, old: Link) -> Link:
    """Drafting the same Rust from the same C# again undoes nothing that a person said of it."""
    is_same = [item.digest for item in link.items] == [item.digest for item in old.items]
    if not is_same or link.members[0].fingerprint != old.members[0].fingerprint or old.mark == "pending":
        return link
    said = {key: old.details[key] for key in ("names", "review") if key in old.details}
    return replace(link, mark=old.mark, reason=old.reason, details={**link.details, **said})


def _earlier(standing: Standing, *, is_orphan: bool) -> Earlier:
    main = standing.main
    is_rearranged = bool(main and main.file != standing.file and main.address.kind != "field")
    is_theirs = standing.is_present and not standing.is_ours
    has_edits = standing.is_present and (is_rearranged or not standing.is_untouched)
    uses = standing.link.details.get("uses", ())
    file = (main.file if main else standing.file) if standing.is_present else None
    return Earlier(
        standing.items,
        uses,
        file,
        main.address if main else None,
        has_edits,
        is_theirs,
        standing.is_unfinished,
        is_orphan,
        standing.is_present and standing.is_reshaped,
    )


def _released(pin: Pin) -> Pin:
    return {"signatures": pin.get("signatures", {})}
