"""Notices a Rust-to-Rust improvement that a person makes in several members."""

from collections.abc import Mapping, Sequence

from autoclaude.learn.outcomes import edited_items
from autoclaude.memory import values
from autoclaude.memory.events import Event
from autoclaude.memory.optimizations import optimization_id
from autoclaude.memory.store import Memory
from autoclaude.port.ledger import Ledger
from autoclaude.rust.index_tokens import words
from autoclaude.rust.rewrites import Rewrite, rewrites_between

SIGHTING = "improved"
_MEMBERS_NEEDED = 2
_ALLOCATING = frozenset({"clone", "cloned", "to_string", "to_owned", "to_vec", "collect", "format"})
_RESERVING = frozenset({"with_capacity", "sort_unstable", "sort_unstable_by", "sort_unstable_by_key", "swap_remove"})


def observe(memory: Memory, ledger: Ledger, muted: Mapping[str, Sequence[str]]) -> list[str]:
    """Gives the ids of the improvements that have now been made often enough to be offered. `muted` is a notebook's."""
    learned = []
    with memory.transaction():
        for key, standing in ledger.standings.items():
            for item, seen in edited_items(standing):
                earlier = muted.get(standing.link.id, ())
                unheard = [each for text in earlier for each in rewrites_between(item.draft, text)]
                for rewrite in rewrites_between(item.draft, seen.entry.unindented):
                    uid = optimization_id(rewrite.before, rewrite.after)
                    sighting = values.portable_id(SIGHTING, uid, *key)
                    if rewrite in unheard or memory.events.has(sighting) or memory.provenance.was_forgotten(uid):
                        continue
                    memory.events.add(Event(uid, SIGHTING, successes=1, details={"member": key[1]}, uid=sighting))
                    if sum(event.kind == SIGHTING for event in memory.events.of(uid)) >= _MEMBERS_NEEDED:
                        learned += [] if memory.optimizations.get(uid) else [uid]
                        memory.optimizations.save(rewrite.before, rewrite.after, _type_of(rewrite))
    return learned


def _type_of(rewrite: Rewrite) -> str:
    before, after = words(rewrite.before), words(rewrite.after)
    if (before - after) & _ALLOCATING:
        return "memory"
    return "performance" if (after - before) & _RESERVING else "idiom"
