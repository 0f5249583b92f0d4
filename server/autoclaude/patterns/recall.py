"""Fuzzy recall: the stored patterns and segments that are most like some C#."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from heapq import merge, nlargest
from operator import attrgetter, itemgetter
from typing import AnyStr, NamedTuple

from rapidfuzz import fuzz, process

from autoclaude.memory.patterns import Pattern
from autoclaude.memory.segments import Segment
from autoclaude.memory.store import Memory
from autoclaude.syntax.fingerprints import Fingerprint, fingerprint_text, words_of

LOWEST_SCORE = 0.5

_FIRST_STEP = 128
_ROUNDING = 1e-4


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
    is_segment: bool
    position: int
    """Among its kind, the latest first."""


class _Index:
    """The distinct shapes in order of length, since two shapes can only be as alike as their lengths are."""

    def __init__(self, entries: Iterable[_Entry]) -> None:
        self.entries: dict[str, list[_Entry]] = {}
        for entry in sorted(entries, key=attrgetter("confidence"), reverse=True):
            self.entries.setdefault(entry.shape, []).append(entry)
        self._shapes = sorted(self.entries, key=len)
        self._folded = list(map(_folded, self._shapes))

    def nearest(self, wanted: str, count: int, cutoff: float) -> list[tuple[str, float]]:
        """Shapes and their scores, out of 100: those of the best `count` entries, and any that tie with them."""
        words, shapes = words_of(wanted), self._shapes
        found: list[tuple[str, float]] = []
        low = high = bisect_left(shapes, len(wanted), key=len)
        step = _FIRST_STEP
        while True:
            share = max(cutoff - _ROUNDING, _ROUNDING) / (200 - cutoff)
            start = max(low - step, bisect_left(shapes, len(wanted) * share, key=len))
            end = min(high + step, bisect_right(shapes, len(wanted) / share, key=len))
            if start >= low and end <= high:
                return found
            ring = [shapes[at] for span in ((start, low), (high, end)) for at in self._sift(wanted, *span, cutoff)]
            scored = _scored(wanted, ring, cutoff)
            # Any two calls share their punctuation. That alone does not make them alike.
            alike = (
                (shape, score) for shape, score, _ in scored if shape == wanted != "" or not words.isdisjoint(shape)
            )
            found, cutoff = self._best(merge(found, alike, key=itemgetter(1), reverse=True), count, cutoff)
            low, high, step = min(start, low), max(end, high), step * 3

    def _sift(self, wanted: str, start: int, end: int, cutoff: float) -> list[int]:
        """The positions of those that may reach the cutoff."""
        return sorted(start + at for _, _, at in _scored(_folded(wanted), self._folded[start:end], cutoff))

    def _best(
        self, scored: Iterable[tuple[str, float]], count: int, cutoff: float
    ) -> tuple[list[tuple[str, float]], float]:
        """With the score that a later shape must reach to join them."""
        best = []
        for shape, score in scored:
            if score < cutoff - _ROUNDING:
                break
            best.append((shape, score))
            count -= len(self.entries[shape])
            cutoff = max(cutoff, score) if count <= 0 else cutoff
        return best, cutoff


def _folded(shape: str) -> bytes:
    """A byte for each letter, which is compared three times as fast. Letters that merge can only raise a score."""
    return shape.encode("utf-32-le", "surrogatepass")[::4]


def _scored(wanted: AnyStr, choices: list[AnyStr], cutoff: float) -> list[tuple[AnyStr, float, int]]:
    """The best first."""
    return process.extract(wanted, choices, scorer=fuzz.ratio, score_cutoff=max(cutoff - _ROUNDING, 0), limit=None)


class Recall:
    """Finds what comparing against everything stored would. Keep one per memory: it reloads only after a change."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._revision = -1
        self._indexes: list[_Index] = []
        """Of the patterns, and of the segments."""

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
        text = csharp.replace("\r\n", "\n")

        def rank(candidate: tuple[float, _Entry]) -> tuple[float, ...]:
            score, entry = candidate
            closeness = (entry.csharp == text, entry.exact == wanted.exact, entry.renamed == wanted.renamed)
            return score, *closeness, entry.confidence, not entry.is_segment, -entry.position

        candidates = (
            (score, entry)
            for index in self._current()[: 2 if segments else 1]
            for shape, score in index.nearest(wanted.shape, limit, cutoff * 100)
            for entry in index.entries[shape][: None if shape == wanted.shape else limit]
        )
        matches = []
        for score, entry in nlargest(limit, candidates, key=rank):
            if found := (self._memory.segments if entry.is_segment else self._memory.patterns).get(entry.id):
                matches.append(Match(found, score / 100))
        return matches

    def _current(self) -> list[_Index]:
        revision = self._memory.revision("knowledge")
        if revision != self._revision:
            stores = ((False, self._memory.patterns.shapes()), (True, self._memory.segments.shapes()))
            self._indexes = [
                _Index(_Entry._make((*row, is_segment, at)) for at, row in enumerate(rows))
                for is_segment, rows in stores
            ]
            self._revision = revision
        return self._indexes
