"""Ranks notes by their words, by their meaning where the model is there, and by their quality."""

import heapq
import math
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from autoclaude.agents.notes import meaning
from autoclaude.errors import AutoClaudeError
from autoclaude.memory import values
from autoclaude.memory.note_index import words_of
from autoclaude.memory.notes import Merits, Note, Scope
from autoclaude.memory.store import Memory

LONGEST_QUERY = 10_000
_CANDIDATES = 200
_MOST_WORDS = 100
_SHARE_OF_MEANING = 0.7
_UNRELATED = 0.25
"""The cosine below which a note that shares no word with the query is left out."""
_HALF_LIFE_DAYS = 90
_COMMON = """a an and are as at be but by can do does for from has have how i if in is it its my of on or our should so
that the their there this to was we what when where which who why will with you"""
_STOP_WORDS = frozenset(_COMMON.split())


@dataclass(frozen=True)
class Found:
    notes: list[tuple[Note, float]]
    """With their scores, the best first."""
    mode: Literal["words", "hybrid"]
    notice: str | None = None
    """Why meaning played no part."""

    def summary(self) -> dict[str, Any]:
        return vars(self) | {"notes": [vars(note) | {"score": score} for note, score in self.notes]}


def search(memory: Memory, query: str, scope: Scope, limit: int, *, words_only: bool = False) -> Found:
    """Finding a note does not count as using it."""
    values.check_text("The query", query, longest=LONGEST_QUERY)
    if limit < 1:
        raise AutoClaudeError(f"The limit must be 1 or more, but is {limit}.")
    model, notice = None, None
    try:
        model = None if words_only else meaning.load()
    except meaning.Unavailable as reason:
        notice = f"Searched by words only. {reason}"
    memory.note_index.refresh()
    candidates = max(min(limit, 2**31), _CANDIDATES)
    relevance = _scaled(memory.note_index.matching(_terms(query), scope, candidates))
    if model:
        cosines = model.similarities(query, memory.note_index.vectors(meaning.MODEL, model.embed, scope))
        near = heapq.nlargest(
            candidates, (row for row in cosines if cosines[row] >= _UNRELATED), key=cosines.__getitem__
        )
        relevance = {
            row: _SHARE_OF_MEANING * max(cosines.get(row, 0), 0) + (1 - _SHARE_OF_MEANING) * relevance.get(row, 0)
            for row in (*relevance, *near)
        }
    merits, wanted = memory.notes.merits(relevance), query.strip().casefold()
    scores = {row: round(relevance[row] * quality(note), 4) for row, note in merits.items()}
    best = sorted(scores, key=lambda row: (merits[row].key.casefold() != wanted, -scores[row]))[:limit]
    notes = memory.notes.at(best)
    return Found([(notes[row], scores[row]) for row in best if row in notes], "hybrid" if model else "words", notice)


def quality(note: Note | Merits) -> float:
    """From 0.5 to 1, so that it orders notes that are about as relevant, and buries none."""
    use = min(math.log1p(note.access_count) / math.log(100), 1)
    freshness = math.pow(0.5, _idle_days(note) / _HALF_LIFE_DAYS)
    return 0.5 + 0.2 * note.importance + 0.2 * note.confidence + 0.05 * use + 0.05 * freshness


def _idle_days(note: Note | Merits) -> float:
    try:
        return max((datetime.now(UTC) - values.moment(str(note.last_accessed))).days, 0)
    except ValueError:
        return math.inf


def _terms(query: str) -> list[str]:
    words = list(dict.fromkeys(word.lower() for word in words_of(query)))
    return ([word for word in words if word not in _STOP_WORDS] or words)[:_MOST_WORDS]


def _scaled(scores: dict[int, float]) -> dict[int, float]:
    best = max(scores.values(), default=0)
    return {row: score / best if best > 0 else 1 for row, score in scores.items()}
