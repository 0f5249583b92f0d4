"""What a person found on reading a linked pair. It holds only for the code that they read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from autoclaude.errors import AutoClaudeError
from autoclaude.learn.adoption.reports import ReviewMark
from autoclaude.memory import values
from autoclaude.port.ledger import Ledger, Standing, linking
from autoclaude.port.placement import MemberKey
from autoclaude.port.segments import remember_mined
from autoclaude.rust.index_tokens import code

REVIEW = "review"
"""The key in a link's details."""


@dataclass(frozen=True)
class Marked:
    mark: ReviewMark
    reason: str
    has_lapsed: bool


def mark_of(ledger: Ledger, standing: Standing) -> Marked | None:
    stored = standing.link.details.get(REVIEW)
    if not isinstance(stored, dict) or stored.get("mark") not in get_args(ReviewMark):
        return None
    return Marked(stored["mark"], str(stored.get("reason", "")), stored.get("of") != _version(ledger, standing))


def set_mark(ledger: Ledger, keys: Iterable[MemberKey], mark: ReviewMark | None, reason: str) -> list[str]:
    """Gives the members that it affected. To mark a doubtful link confirms it."""
    if mark == "different" and not reason.strip():
        raise AutoClaudeError("A difference on purpose needs its reason. Add --reason TEXT.")
    linked = {key: standing for key in keys if (standing := ledger.standing(key)) and standing.main}
    if not (linked and (memory := ledger.memory)):
        raise AutoClaudeError("None of that is linked to Rust. `autoclaude adopt` and `autoclaude link` make links.")
    with memory.transaction():
        ledger.settle()
        for key, standing in linked.items():
            link = standing.link
            details = {name: value for name, value in link.details.items() if name != REVIEW}
            if mark:
                details[REVIEW] = {"mark": mark, "reason": reason, "of": _version(ledger, standing)}
                link = replace(link, state="ported", score=1.0) if key in ledger.doubtful else link
            memory.links.save(replace(link, details=details))
        if mark == "different":
            remember_mined(ledger, (), linked.keys())
    return [name for _, name in linked]


def decide(ledger: Ledger, keys: Sequence[MemberKey], *, confirm: bool) -> list[str]:
    """Confirms or rejects the doubtful links among these. A sure link is rejected only if it alone is named."""
    chosen = [key for key in keys if key in ledger.doubtful or (len(keys) == 1 and key in ledger.standings)]
    if not chosen:
        raise AutoClaudeError("None of that has a doubtful link. `autoclaude review --doubtful` lists them.")
    if confirm:
        linking.confirm(ledger, chosen)
    else:
        linking.separate(ledger, chosen)
    return [name for _, name in chosen]


def _version(ledger: Ledger, standing: Standing) -> str:
    """A digest of both sides' tokens. A file that stands for a class has its items reviewed one by one."""
    members = (ledger.member((end.file, end.name)) for end in standing.link.members)
    csharp = [found[1].fingerprint.exact if found else "" for found in members]
    rust = [" ".join(code(seen.text)) if seen and seen.address.kind != "file" else "" for seen in standing.seen]
    return values.portable_id(*csharp, *rust)
