"""The one object that the doors call. Each of its parts wires some rooms together, and holds no logic."""

from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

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

    def close(self) -> None:
        self._wiring.close()
