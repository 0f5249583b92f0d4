"""Counts the patterns in the Rust that was written."""

from collections import Counter
from collections.abc import Iterable

from autoclaude.memory.events import Event
from autoclaude.memory.store import Memory
from autoclaude.translate.contract import MemberDraft


def record_use(memory: Memory, drafts: Iterable[MemberDraft], *, accepted: bool) -> None:
    """A use that nobody judged matters only to a lesson, which it keeps from decaying."""
    for pattern, members in Counter(pattern for draft in drafts for pattern in draft.patterns).items():
        if accepted:
            memory.events.add(Event(pattern, "accepted", members, successes=members))
        elif memory.patterns.get(pattern):
            memory.events.add(Event(pattern, "applied", members))


def record_undo(memory: Memory, drafts: Iterable[MemberDraft]) -> None:
    for pattern, members in Counter(pattern for draft in drafts for pattern in draft.patterns).items():
        memory.events.add(Event(pattern, "undone", members, failures=members))
