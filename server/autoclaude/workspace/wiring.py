"""Builds the rooms for one request, and keeps what is slow to work out again."""

from collections.abc import Collection
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.memory.store import Memory
from autoclaude.patterns.recall import Recall
from autoclaude.port.codebase import Codebase, ParseCache
from autoclaude.port.drafting import Drafting, TranslatorCache
from autoclaude.port.files import Files
from autoclaude.port.ledger import Ledger, RustCache
from autoclaude.port.placement import MemberKey
from autoclaude.project.files import real
from autoclaude.project.layout import Project
from autoclaude.project.modules import Modules


class Wiring:
    is_trial = False
    """Whether what it stores is thrown away, in which case no Rust may be written either."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.files = Files()
        self.parsed: ParseCache = {}
        self.modules: Modules | None = None
        self._indexed: RustCache = {}
        self._translators = TranslatorCache()
        self._open: tuple[Memory, Recall] | None = None

    def close(self) -> None:
        if self._open:
            self._open[0].close()
            self._open = None

    def project(self) -> Project:
        return Project.find(self._folder)

    def codebase(self, modules: Modules | None = None) -> Codebase:
        return Codebase(self.project(), self.files, self.parsed, modules)

    def ledger(self, codebase: Codebase) -> Ledger:
        return Ledger(self.memory(), codebase, self._indexed)

    def drafting(
        self,
        codebase: Codebase,
        asked: Collection[MemberKey],
        out: Path | None = None,
        *,
        force: bool = False,
        afresh: bool = False,
        ledger: Ledger | None = None,
    ) -> Drafting:
        root = real(out) if out else codebase.project.roots.rust
        ledger = ledger or self.ledger(codebase)
        return Drafting(codebase, ledger, self._translators, root, set(asked), force=force, afresh=afresh)

    def recall(self) -> Recall | None:
        return self._open[1] if self.memory() and self._open else None

    def memory(self) -> Memory | None:
        project = self.project()
        if project.exists and project.settings.enabled and project.database.exists():
            return self._opened(project.database)
        self.close()
        return None

    def writable_memory(self) -> Memory:
        project = self.project()
        if not project.settings.enabled:
            raise AutoClaudeError(f'The memory is turned off. Set "memory.enabled" to true in {project.settings_file}.')
        return self.memory() or self._opened(project.create().database)

    def _opened(self, database: Path) -> Memory:
        if self._open is None or self._open[0].path != database:
            self.close()
            memory = Memory(database)
            self._open = memory, Recall(memory)
        return self._open[0]
