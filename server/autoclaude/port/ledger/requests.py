"""`link`, `unlink` and `mark`, from the words that a person gave to the members that they affect."""

from collections.abc import Sequence
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.port.ledger import linking, targets
from autoclaude.port.ledger.linking import Mark
from autoclaude.port.ledger.rust_items import Seen
from autoclaude.port.ledger.view import Ledger
from autoclaude.port.placement import MemberKey


def link(ledger: Ledger, csharp: Sequence[str], rust: Sequence[str], folder: Path, *, add: bool) -> list[MemberKey]:
    if not csharp:
        raise AutoClaudeError("Name the C# to link: a member, a type, or FILE.cs:LINE.")
    named = [targets.named(ledger.codebase, text, folder, whole_types=not rust) for text in csharp]
    members = [found for each in named for found in each.members]
    if not members:
        raise AutoClaudeError(f"There is no member in {', '.join(csharp)}. Name some C# that declares one.")
    items = [seen for text in rust for seen in targets.items(ledger, text, folder)]
    if not items:
        links = linking.confirm(ledger, _keys(members))
        if not links:
            raise AutoClaudeError(
                "There is no doubtful link to confirm there. Name the Rust too, as FILE.rs:LINE or Type::item."
            )
    elif parts := [each.part for each in named if each.part]:
        rust_names = [seen.entry.name for seen in items] if len(items) == len(parts) else []
        # A field or a variant alone would leave the type without its own Rust.
        holders = [found for seen in items for found in _holder(ledger, seen)]
        links = [linking.extend(ledger, members, [*holders, *items], dict(zip(parts, rust_names, strict=False)))]
    elif add:
        links = [linking.extend(ledger, members, items, {})]
    else:
        links = [linking.join(ledger, members, items)]
    return [(member.file, member.name) for each in links for member in each.members]


def unlink(ledger: Ledger, csharp: Sequence[str], rust: Sequence[str], folder: Path) -> list[MemberKey]:
    items = [seen for text in rust for seen in targets.items(ledger, text, folder)]
    chosen = [key for text in csharp for key in _linked(ledger, text, folder)]
    if not csharp:
        chosen = [*ledger.standings, *ledger.doubtful] if items else []
    if not (affected := linking.separate(ledger, dict.fromkeys(chosen), items)):
        raise AutoClaudeError(
            f"There is no link of {' to '.join(filter(None, map(', '.join, (csharp, rust))))}. "
            "`autoclaude status --members` shows the links."
        )
    return affected


def mark(ledger: Ledger, state: Mark, names: Sequence[str], reason: str, folder: Path) -> list[MemberKey]:
    members = list(dict.fromkeys(found for text in names for found in targets.members(ledger.codebase, text, folder)))
    linking.mark(ledger, members, state, reason)
    return _keys(members)


def keys(ledger: Ledger, names: Sequence[str], folder: Path) -> list[MemberKey]:
    return [key for text in names for key in _keys(targets.members(ledger.codebase, text, folder))]


def _holder(ledger: Ledger, part: Seen) -> list[Seen]:
    around = ledger.rust.around(part.file, part.line) if part.address.kind in ("field", "variant") else ()
    return [seen for seen in around if seen.address.kind in ("struct", "enum")][:1]


def _linked(ledger: Ledger, text: str, folder: Path) -> list[MemberKey]:
    """A member that the C# no longer has can be named too."""
    removed = targets.among_removed(ledger, text, folder)
    try:
        return [*removed, *keys(ledger, [text], folder)]
    except AutoClaudeError:
        if removed:
            return removed
        raise


def _keys(members: Sequence[targets.Found]) -> list[MemberKey]:
    return [(source.key, member.name) for source, member in members]
