"""Fuzzy recall: the stored patterns and segments that are most like some C#."""

from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

from rapidfuzz import fuzz, process

from autoclaude.memory.patterns import Pattern
from autoclaude.memory.segments import Segment
from autoclaude.memory.store import Memory
from autoclaude.syntax.fingerprints import Fingerprint, fingerprint_text, words_of

LOWEST_SCORE = 0.5


@dataclass(frozen=True)
class Match:
    found: Pattern | Segment
    score: float
    """From 0 to 1: how alike the shapes are. Layout, comments and the names of locals play no part."""


class _Entry(NamedTuple):
    id: str
    csharp: str
    exact: str
    renamed: str
    shape: str
    confidence: float


class _Index(NamedTuple):
    revision: int
    entries: list[_Entry]
    shapes: list[str]
    pattern_count: int
    """The patterns come first, then the segments."""


class Recall:
    """Compares against everything stored. Keep one per memory: it reloads only when the memory has changed."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._index = _Index(-1, [], [], 0)

    def similar(
        self,
        csharp: str,
        fingerprint: Fingerprint | None = None,
        *,
        limit: int = 5,
        cutoff: float = LOWEST_SCORE,
        segments: bool = True,
    ) -> list[Match]:
        """The best first. Give the fingerprint of code that is in a file, where `#if` may have changed it."""
        wanted = fingerprint or fingerprint_text(csharp)
        index = self._current()
        shapes = index.shapes if segments else index.shapes[: index.pattern_count]
        scored = process.extract(wanted.shape, shapes, scorer=fuzz.ratio, score_cutoff=cutoff * 100, limit=None)
        words, text = words_of(wanted.shape), csharp.replace("\r\n", "\n")

        def rank(candidate: tuple[str, float, int]) -> tuple[float, ...]:
            position = candidate[2]
            entry = index.entries[position]
            closeness = (entry.csharp == text, entry.exact == wanted.exact, entry.renamed == wanted.renamed)
            return *closeness, entry.confidence, -position

        matches: list[Match] = []
        ties = (sorted(tied, key=rank, reverse=True) for _, tied in groupby(scored, key=itemgetter(1)))
        for shape, score, position in chain.from_iterable(ties):
            # Any two calls share their punctuation. That alone does not make them alike.
            if (shape == wanted.shape and shape) or not words.isdisjoint(shape):
                store = self._memory.patterns if position < index.pattern_count else self._memory.segments
                if found := store.get(index.entries[position].id):
                    matches.append(Match(found, score / 100))
                if len(matches) >= limit:
                    break
        return matches

    def _current(self) -> _Index:
        revision = self._memory.revision("knowledge")
        if revision != self._index.revision:
            patterns = self._memory.patterns.shapes()
            entries = [_Entry(*row) for row in (*patterns, *self._memory.segments.shapes())]
            self._index = _Index(revision, entries, [entry.shape for entry in entries], len(patterns))
        return self._index
