"""The memory's public Python API."""

import math
import os
import threading
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from autoclaude.errors import AutoClaudeError
from autoclaude.keeping import care
from autoclaude.keeping.upkeep import Upkeep
from autoclaude.memory.patterns import Pattern
from autoclaude.memory.progress import ConversionStats, ProjectProgress
from autoclaude.memory.store import Memory
from autoclaude.memory.values import check_text
from autoclaude.patterns.lessons import check_pattern
from autoclaude.patterns.recall import Recall
from autoclaude.project.layout import Project

__all__ = ["ConversionPattern", "ConversionStats", "MemoryManager", "ProjectProgress"]


@dataclass(frozen=True)
class ConversionPattern:
    id: int
    csharp_pattern: str
    rust_pattern: str
    pattern_type: str
    confidence: float
    usage_count: int
    success_count: int
    failure_count: int
    portable_id: str
    """The id that the command line shows, which is the same in every copy of the memory."""
    similarity: float = 1.0
    """From 0 to 1: how like the code that was asked about it is."""


class MemoryManager:
    """The memory of one workspace. Threads may share a manager, and processes may share a workspace.

    Every failure is an `AutoClaudeError`, and stores nothing.
    """

    def __init__(self, workspace_path: str | os.PathLike[str]) -> None:
        self._workspace = Path(workspace_path).absolute()
        self._project = Project(self._workspace)
        self._lock = threading.Lock()
        self._opened: tuple[Memory, Recall] | None = None
        self._upkeep = Upkeep()

    def initialize(self) -> None:
        """Creates `.autoclaude/` and opens the memory. Every other method does so too, if need be."""
        self._open()

    def close(self) -> None:
        with self._lock:
            opened, self._opened = self._opened, None
            if opened:
                with opened[0] as memory:
                    if memory.path and memory.path.exists():
                        self._upkeep.back_up(self._project, memory)
                self._warn(self._upkeep.report().warnings)

    def __enter__(self) -> Self:
        self.initialize()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def record_pattern(
        self, csharp_pattern: str, rust_pattern: str, pattern_type: str, confidence: float = 0.5
    ) -> ConversionPattern:
        """Stores a pair, or counts it again. One that cannot work as a lesson is kept for fuzzy recall only."""
        applies = _is_lesson(check_text("The C# pattern", csharp_pattern), check_text("The Rust pattern", rust_pattern))
        patterns = self._memory.patterns
        return _public(
            patterns.record(csharp_pattern, rust_pattern, pattern_type, confidence, applies=applies, origin="recorded")
        )

    def find_similar_pattern(self, csharp_code: str) -> ConversionPattern | None:
        """The stored pattern most like the code, or None if none is even half alike."""
        if not isinstance(csharp_code, str):
            raise AutoClaudeError(f"The C# code must be text, but is {type(csharp_code).__name__}.")
        for match in self._open()[1].similar(csharp_code, limit=1, segments=False):
            if isinstance(match.found, Pattern):
                return _public(match.found, match.score)
        return None

    def update_project_progress(
        self, project_path: str | os.PathLike[str], module: str, updates: Mapping[str, Any]
    ) -> ProjectProgress:
        """Creates the module's row if need be, and raises its totals to hold what is reported as done."""
        if not isinstance(updates, Mapping):
            raise AutoClaudeError('The updates must be a dict, such as {"files_converted": 15}.')
        path = os.fspath(project_path) if isinstance(project_path, os.PathLike) else project_path
        return self._memory.progress.update(path, module, updates)

    def store_agent_memory(self, agent_id: str, key: str, value: Any, importance: float = 0.5) -> None:
        """Stores any JSON value, in place of what the agent had under that key."""
        self._memory.notes.store(agent_id, key, value, importance)

    def recall_agent_memory(self, agent_id: str, key: str) -> Any:
        """The value, or None. Recalling counts as use."""
        return self._memory.notes.recall(check_text("The agent id", agent_id), check_text("The key", key))

    def prune_old_memory(self, days_to_keep: float = 30) -> None:
        """Deletes old agent memory that is unimportant and rarely used, and archives old completed history."""
        if type(days_to_keep) not in (int, float) or not 0 <= days_to_keep < math.inf:
            raise AutoClaudeError(f"days_to_keep must be a number, 0 or more, but is {days_to_keep!r}.")
        memory = self._memory
        care.prune(self._project, memory, days_to_keep)

    def get_conversion_stats(self) -> ConversionStats:
        return self._memory.progress.stats()

    @property
    def _memory(self) -> Memory:
        return self._open()[0]

    def _open(self) -> tuple[Memory, Recall]:
        with self._lock:
            if self._opened is None:
                project = (
                    Project.at(self._workspace) if self._workspace.exists() else Project(self._workspace.resolve())
                )
                self._project = project
                self._warn(project.settings.warnings)
                memory = Memory(project.create().database if project.settings.enabled else None)
                self._opened = memory, Recall(memory)
                if memory.path:
                    self._upkeep.opened(project, memory)
            if self._opened[0].path:
                self._upkeep.when_due(self._project, self._opened[0])
                self._warn(self._upkeep.report().warnings)
            return self._opened

    @staticmethod
    def _warn(messages: Iterable[str]) -> None:
        for message in messages:
            warnings.warn(message, stacklevel=4)


def _is_lesson(csharp: str, rust: str) -> bool:
    try:
        check_pattern(csharp, rust)
    except AutoClaudeError:
        return False
    return True


def _public(pattern: Pattern, similarity: float = 1.0) -> ConversionPattern:
    return ConversionPattern(
        id=pattern.row_id,
        csharp_pattern=pattern.csharp,
        rust_pattern=pattern.rust,
        pattern_type=pattern.type,
        confidence=pattern.confidence,
        usage_count=pattern.usage_count,
        success_count=pattern.success_count,
        failure_count=pattern.failure_count,
        portable_id=pattern.id,
        similarity=similarity,
    )
