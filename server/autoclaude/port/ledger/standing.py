"""One member's link, beside the Rust that is there now."""

from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from autoclaude.memory.links import Link, LinkedMember
from autoclaude.port.ledger.rust_items import Seen
from autoclaude.port.placement import Written
from autoclaude.port.reports import State
from autoclaude.rust.index_tokens import code
from autoclaude.syntax.outline import Member

DOUBTFUL = "doubtful"
"""The `Link.state` of a link that waits for a person to confirm it."""


@dataclass(frozen=True)
class Standing:
    link: Link
    """With its ends where they are now, and in the version that the files have."""
    linked: LinkedMember
    """The C# that the Rust was made from."""
    file: Path | None
    """The Rust file that it went to."""
    items: tuple[Written, ...]
    seen: tuple[Seen | None, ...]
    is_present: bool
    error: str | None = None
    """What rustc said of this very Rust."""
    is_anchor: bool = False
    """Of a type that was renamed in the C#: a person's edits rely on the name that its Rust has."""
    inputs: str | None = None
    """The digest of the latest inputs that gave its draft."""

    @property
    def fingerprint(self) -> str:
        return self.linked.fingerprint

    @property
    def is_ours(self) -> bool:
        """Whether its Rust began as a draft."""
        return is_drafted(self.link)

    @cached_property
    def main(self) -> Seen | None:
        """The item that stands for it, if that is there."""
        return main_of(self.link, self.seen)

    @cached_property
    def is_untouched(self) -> bool:
        """Whether it is a draft that nobody has edited or renamed."""
        return self.is_ours and not self._is_renamed and not self._edited

    @property
    def is_reshaped(self) -> bool:
        """Whether it is a draft in which more than the bodies of functions was changed."""
        changed = (seen.address.kind != "fn" or _signature(seen.text) != _signature(old) for seen, old in self._edited)
        return self.is_ours and (self._is_renamed or any(changed))

    @property
    def _is_renamed(self) -> bool:
        drafted_at = self.link.details.get("drafted_at", ())
        return self.is_anchor or any(old != new.path for old, new in zip(drafted_at, self.link.items, strict=False))

    @cached_property
    def _edited(self) -> list[tuple[Seen, str]]:
        """Each with its draft. Equal text spares the digest."""
        pairs = zip(self.seen, self.link.items, strict=False)
        differing = ((seen, item) for seen, item in pairs if seen and not is_same_text(seen.text, item.draft))
        return [(seen, item.draft) for seen, item in differing if seen.digest != item.digest]

    def is_outdated(self, inputs: str | None) -> bool:
        """Whether it is an unedited draft, made from other inputs than those with this digest. None means any."""
        return self.is_untouched and (inputs is None or self.inputs != inputs)

    def state(self, member: Member) -> State:
        mark = self.link.mark
        if mark == "skipped":
            return "skipped"
        if mark == "pending" or self.link.state == DOUBTFUL or not self.is_present:
            return "pending"
        if self.main and self.main.is_stub and mark != "ported":
            return "pending"
        if not is_unchanged(self.linked, member):
            return "stale"
        return "drafted" if self.error or (self.is_unfinished and mark != "ported") else "ported"

    @property
    def is_unfinished(self) -> bool:
        if any(seen and seen.has_gap for seen in self.seen):
            return True
        return self.link.state == "drafted" and self.is_untouched if self.is_ours else None in self.seen


def _signature(function: str) -> list[str]:
    return list(takewhile("{".__ne__, code(function)))


def is_same_text(rust: str, draft: str) -> bool:
    """Apart from how far it is indented."""
    lines, drafted = rust.split("\n"), draft.split("\n")
    indent = " " * (len(lines[-1]) - len(drafted[-1]))
    return lines == [drafted[0], *(line and indent + line for line in drafted[1:])]


def is_drafted(link: Link) -> bool:
    return link.origin in ("converted", "recalled", "found")


def main_of(link: Link, seen: tuple[Seen | None, ...]) -> Seen | None:
    """Of a draft, the first item that is more than an `impl` block. Of other Rust, the first that is left."""
    if not is_drafted(link):
        return next(filter(None, seen), None)
    proper = [each for each, item in zip(seen, link.items, strict=False) if item.kind not in ("impl", "comment")]
    return next(iter(proper or seen), None)


def is_unchanged(linked: LinkedMember, member: Member) -> bool:
    """Equal text spares the walk over its tokens, unless a directive makes them depend on the defines."""
    return (linked.csharp == member.text and "#if" not in linked.csharp) or (
        linked.fingerprint == member.fingerprint.exact
    )
