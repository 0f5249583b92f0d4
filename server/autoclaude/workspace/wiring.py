"""Builds the rooms for one request, and keeps what is slow to work out again."""

from collections import deque
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from autoclaude.keeping.team_files import TeamFiles
from autoclaude.keeping.upkeep import Upkeep
from autoclaude.memory.store import Memory
from autoclaude.patterns.recall import Recall
from autoclaude.port.codebase import Codebase, ParseCache
from autoclaude.port.files import Files
from autoclaude.port.ledger import Ledger, RustCache
from autoclaude.port.placement import MemberKey
from autoclaude.project.files import real, write_together
from autoclaude.project.layout import Project
from autoclaude.project.modules import Modules
from autoclaude.project.stamps import ModuleCache

if TYPE_CHECKING:
    from autoclaude.port.drafting import Drafting, DraftingCache
    from autoclaude.port.undoing import Acceptance

_ACCEPTANCES_WATCHED = 8


class Wiring:
    is_trial = False
    """Whether what it stores is thrown away, in which case no Rust may be written either."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files = Files()
        self.parsed: ParseCache = {}
        self.modules: Modules | None = None
        self._indexed: RustCache = {}
        self._drafted: DraftingCache | None = None
        self._discovered = ModuleCache()
        self.upkeep = Upkeep()
        self.accepted: deque[Acceptance] = deque(maxlen=_ACCEPTANCES_WATCHED)
        self._is_kept = False
        self._open: tuple[Memory, Recall] | None = None

    def share(self, other: "Wiring") -> None:
        """Takes what two threads can both use, and must not have twice."""
        self.parsed, self.upkeep, self.accepted = other.parsed, other.upkeep, other.accepted

    def close(self) -> None:
        if self._open:
            self._open[0].close()
            self._open = None

    def project(self) -> Project:
        return Project.find(self.folder)

    def codebase(self, modules: Modules | None = None) -> Codebase:
        return Codebase(self.project(), self.files, self.parsed, modules, self._discovered)

    def base(self, folder: Path | None) -> Path:
        """What a request's relative paths count from."""
        return real(folder) if folder else self.project().root

    def ledger(self, codebase: Codebase | None = None) -> Ledger:
        codebase = codebase or self.codebase()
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
    ) -> "Drafting":
        # It brings the whole translator, which most commands never need.
        from autoclaude.port.drafting import Drafting, DraftingCache

        self._drafted = self._drafted or DraftingCache()
        root = real(out) if out else codebase.project.roots.rust
        ledger = ledger or self.ledger(codebase)
        return Drafting(codebase, ledger, self._drafted, root, set(asked), force=force, afresh=afresh)

    def recall(self) -> Recall | None:
        return self._open[1] if self.memory() and self._open else None

    def memory(self, *, upkeep: bool = True) -> Memory | None:
        """None if there is none yet. A fresh clone's is made from the team's files."""
        project = self.project()
        if project.exists and project.settings.enabled:
            if project.database.exists():
                return self._opened(project, upkeep)
            if not self.is_trial and TeamFiles(project).exist():
                self.close()
                return self._opened(project, upkeep)
        self.close()
        return None

    def writable_memory(self, *, upkeep: bool = True) -> Memory:
        project = self.project()
        project.require_memory()
        if project.exists:
            write_together(project.git_files())
        return self.memory(upkeep=upkeep) or self._opened(project.create(), upkeep)

    def kept_memory(self) -> Memory | None:
        """The memory, if it is open and upkeep has been looking after it."""
        return self._open[0] if self._open and self._is_kept and self.project().database.exists() else None

    def _opened(self, project: Project, upkeep: bool) -> Memory:
        if self._open is None or self._open[0].path != project.database:
            self.close()
            memory = Memory(project.database)
            self._open = memory, Recall(memory)
            self.upkeep.opened(project, memory)
        if upkeep and not self.is_trial:
            self._is_kept = True
            self.upkeep.when_due(project, self._open[0])
        return self._open[0]
