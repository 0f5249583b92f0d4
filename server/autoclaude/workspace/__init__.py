"""The one object that the doors call. Each of its parts wires some rooms together, and holds no logic."""

from collections.abc import Sequence
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from autoclaude.memory.store import Memory
from autoclaude.project.layout import Project
from autoclaude.project.roots import Roots
from autoclaude.workspace.adopting import Adopting
from autoclaude.workspace.checking import Checking
from autoclaude.workspace.decisions import Decisions
from autoclaude.workspace.editing import Editing
from autoclaude.workspace.feedback import Feedback
from autoclaude.workspace.keeping import Keeping
from autoclaude.workspace.learning import Learning
from autoclaude.workspace.porting import Porting
from autoclaude.workspace.teaching import Teaching
from autoclaude.workspace.tracking import Tracking
from autoclaude.workspace.trial import TrialWiring
from autoclaude.workspace.wiring import Wiring

if TYPE_CHECKING:
    from autoclaude.workspace.fleet import Fleet
    from autoclaude.workspace.noting import Noting
    from autoclaude.workspace.tasking import Tasking


def version() -> str:
    return metadata.version("autoclaude-memory")


class Workspace:
    """Each call sees the files and the memory as they are then. Only calls that store something create files."""

    def __init__(self, folder: Path, *, trial: bool = False) -> None:
        """In a `trial`, lessons, types and conventions go to copies, and `decisions` writes no Rust."""
        self._wiring = wiring = TrialWiring(folder) if trial else Wiring(folder)
        self.decisions = Decisions(wiring)
        self.feedback = Feedback(wiring)
        self.checking = Checking(wiring)
        self.porting = Porting(wiring)
        self.learning = Learning(wiring, self.decisions)
        self.teaching = Teaching(wiring, self.learning)
        self.tracking = Tracking(wiring)
        self.keeping = Keeping(wiring)
        self.adopting = Adopting(wiring)
        self.editing = Editing(wiring)

    # The parts for agents are imported on first use, since most porters never use them.

    @cached_property
    def noting(self) -> "Noting":
        from autoclaude.workspace.noting import Noting

        return Noting(self._wiring)

    @cached_property
    def fleet(self) -> "Fleet":
        from autoclaude.workspace.fleet import Fleet

        return Fleet(self._wiring)

    @cached_property
    def tasking(self) -> "Tasking":
        from autoclaude.workspace.tasking import Tasking

        return Tasking(self._wiring, self.fleet, self.learning)

    @staticmethod
    def initialise(folder: Path, rust: str | None, csharp: Sequence[str]) -> Roots:
        project = Project.at(folder).create(rust, csharp)
        if project.settings.enabled:
            Memory(project.database).close()
        return project.roots

    @property
    def root(self) -> Path:
        """The folder that shown paths count from."""
        return self._wiring.project().root

    def path_inside(self, given: str) -> Path:
        """Refuses a path that leads out of the workspace and its roots."""
        return self._wiring.project().roots.confined(given)

    def close(self) -> None:
        if "fleet" in vars(self):
            self.fleet.close()
        self._wiring.close()
