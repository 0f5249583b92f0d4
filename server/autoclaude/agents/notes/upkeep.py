"""Reading, rating, deleting and consolidating notes."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz, process

from autoclaude.agents.notes.search import quality
from autoclaude.errors import AutoClaudeError
from autoclaude.memory import values
from autoclaude.memory.notes import DEFAULT_NAMESPACE, USER, Note, Scope
from autoclaude.memory.store import Memory

_PRIOR_WEIGHT = 2


@dataclass(frozen=True)
class Merge:
    namespace: str
    kept: str
    merged: list[str]


def read(memory: Memory, key: str, scope: Scope) -> Note:
    note = _found(memory, key, scope)
    memory.notes.touch([note])
    return replace(note, access_count=note.access_count + 1)


def delete(memory: Memory, key: str, scope: Scope) -> None:
    """An agent deletes only its own notes. The user deletes shared ones too."""
    note = _found(memory, key, scope)
    if scope.agent not in (note.agent, USER, None):
        raise AutoClaudeError(f"The note {key} is {note.agent}'s. Rate it as unhelpful, or ask the user to delete it.")
    memory.notes.delete(note)
    memory.note_index.refresh()


def rate(memory: Memory, key: str, scope: Scope, *, helpful: bool) -> Note:
    """Confidence is the mean of a Beta distribution, whose prior is what was stated and is worth two ratings."""
    with memory.transaction():
        note = _found(memory, key, scope)
        earlier = note.metadata.get("ratings")
        ratings = earlier if isinstance(earlier, int) and earlier > 0 else 0
        weight = _PRIOR_WEIGHT + ratings
        confidence = (note.confidence * weight + helpful) / (weight + 1)
        rated = replace(note, confidence=confidence, metadata={**note.metadata, "ratings": ratings + 1})
        memory.notes.amend(rated)
    return rated


def consolidate(memory: Memory, scope: Scope, similarity: float, *, dry_run: bool) -> list[Merge]:
    """Merges notes that say the same to the same audience. Their keys, and any value that differed, are kept."""
    values.check_fraction("The similarity", similarity)
    merges = []
    with memory.transaction():
        audiences = defaultdict(list)
        for note in memory.notes.all(scope):
            audiences[note.namespace, None if note.shared else note.agent, note.session].append(note)
        for notes in audiences.values():
            for kept, *others in _duplicates(notes, similarity):
                merges.append(Merge(kept.namespace, kept.key, [other.key for other in others]))
                if not dry_run:
                    memory.notes.amend(_merged(kept, others))
                    for other in others:
                        memory.notes.delete(other)
    return merges


def _found(memory: Memory, key: str, scope: Scope) -> Note:
    if note := memory.notes.find(key, scope):
        return note
    raise AutoClaudeError(
        f"There is no note {key} in the namespace {scope.namespace or DEFAULT_NAMESPACE} that {scope.agent} can see. "
        "It may have expired, or be another agent's. List or search the notes to find its key."
    )


def _duplicates(notes: list[Note], similarity: float) -> list[list[Note]]:
    """Each group begins with the note that lives longest, and of those the best."""
    groups: dict[str, list[Note]] = {}
    prose: list[str] = []
    for note in sorted(notes, key=lambda note: (note.expires_at or "never", quality(note)), reverse=True):
        said = _said(note)
        if said not in groups and isinstance(note.value, str) and similarity < 1:
            if match := process.extractOne(said, prose, scorer=fuzz.token_sort_ratio, score_cutoff=similarity * 100):
                said = match[0]
            else:
                prose.append(said)
        groups.setdefault(said, []).append(note)
    return [group for group in groups.values() if len(group) > 1]


def _said(note: Note) -> str:
    """A bare `true` or `tokio` says nothing without its key."""
    if isinstance(note.value, str) and len(note.value.split()) > 1:
        return " ".join(note.value.casefold().split()).rstrip(".")
    spelled = json.dumps(note.value, sort_keys=True, default=repr)
    return spelled if isinstance(note.value, dict | list) and note.value else f"{note.key}\0{spelled}"


def _merged(kept: Note, others: Sequence[Note]) -> Note:
    everyone = [kept, *others]
    aliases = {alias for note in everyone for alias in (note.key, *note.metadata.get("aliases", ()))} - {kept.key}
    variants = [variant for note in everyone for variant in note.metadata.get("variants", ())]
    variants += [other.value for other in others if other.value != kept.value]
    return replace(
        kept,
        tags=[tag for note in everyone for tag in note.tags],
        importance=max(note.importance for note in everyone),
        confidence=max(note.confidence for note in everyone),
        access_count=sum(note.access_count for note in everyone),
        metadata={**kept.metadata, "aliases": sorted(aliases), "variants": variants},
    )
