"""Agents' notes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autoclaude.agents.notes import meaning, search, upkeep
from autoclaude.agents.notes.search import Found
from autoclaude.agents.notes.upkeep import Merge
from autoclaude.memory.notes import Note, Scope
from autoclaude.memory.store import Memory
from autoclaude.workspace.wiring import Wiring


class Noting:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring

    def set(self, note: Note) -> Note:
        return self._wiring.writable_memory().notes.save(note)

    def get(self, key: str, scope: Scope) -> Note:
        with self._memory() as memory:
            return upkeep.read(memory, key, scope)

    def all(self, scope: Scope) -> list[Note]:
        with self._memory() as memory:
            return memory.notes.all(scope)

    def search(self, query: str, scope: Scope, limit: int, *, words_only: bool = False) -> Found:
        with self._memory() as memory:
            found = search.search(memory, query, scope, limit, words_only=words_only)
            memory.notes.touch([note for note, _ in found.notes])
        return found

    def delete(self, key: str, scope: Scope) -> None:
        with self._memory() as memory:
            upkeep.delete(memory, key, scope)

    def rate(self, key: str, scope: Scope, *, helpful: bool) -> Note:
        with self._memory() as memory:
            return upkeep.rate(memory, key, scope, helpful=helpful)

    def consolidate(self, scope: Scope, similarity: float = 1, *, dry_run: bool = False) -> list[Merge]:
        with self._memory() as memory:
            return upkeep.consolidate(memory, scope, similarity, dry_run=dry_run)

    def end_session(self, session: str) -> int:
        with self._memory() as memory:
            return memory.notes.end_session(session)

    @staticmethod
    def download_model() -> Path:
        return meaning.download()

    @contextmanager
    def _memory(self) -> Iterator[Memory]:
        """Where there is none, an empty one, so that looking creates nothing."""
        if memory := self._wiring.memory():
            yield memory
        else:
            with Memory() as empty:
                yield empty
