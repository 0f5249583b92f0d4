"""The one object that the doors call. Each of its parts wires some rooms together, and holds no logic."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from autoclaude.memory.store import Memory
from autoclaude.project.layout import Project
from autoclaude.project.roots import Roots
from autoclaude.workspace.trial import TrialWiring
from autoclaude.workspace.wiring import Wiring

if TYPE_CHECKING:
    from autoclaude.workspace.adopting import Adopting
    from autoclaude.workspace.checking import Checking
    from autoclaude.workspace.decisions import Decisions
    from autoclaude.workspace.editing import Editing
    from autoclaude.workspace.feedback import Feedback
    from autoclaude.workspace.fleet import Fleet
    from autoclaude.workspace.keeping import Keeping
    from autoclaude.workspace.learning import Learning
    from autoclaude.workspace.noting import Noting
    from autoclaude.workspace.porting import Porting
    from autoclaude.workspace.reading import Reading
    from autoclaude.workspace.tasking import Tasking
    from autoclaude.workspace.teaching import Teaching
    from autoclaude.workspace.tracking import Tracking


__all__ = ["Workspace"]


class Workspace:
    """Each call sees the files and the memory as they are then. Only calls that store something create files."""

    def __init__(self, folder: Path, *, trial: bool = False) -> None:
        """In a `trial`, lessons, types and conventions go to copies, and `decisions` writes no Rust."""
        self._wiring = TrialWiring(folder) if trial else Wiring(folder)

    def twin(self) -> "Workspace":
        """The same workspace for a second thread. The two parse the C# only once."""
        twin = Workspace(self._wiring.folder)
        twin._wiring.share(self._wiring)
        return twin

    # Each part is imported on first use, since a command needs few of them and they are most of its start-up.

    @cached_property
    def decisions(self) -> "Decisions":
        from autoclaude.workspace.decisions import Decisions

        return Decisions(self._wiring)

    @cached_property
    def feedback(self) -> "Feedback":
        from autoclaude.workspace.feedback import Feedback

        return Feedback(self._wiring)

    @cached_property
    def checking(self) -> "Checking":
        from autoclaude.workspace.checking import Checking

        return Checking(self._wiring)

    @cached_property
    def porting(self) -> "Porting":
        from autoclaude.workspace.porting import Porting

        return Porting(self._wiring)

    @cached_property
    def learning(self) -> "Learning":
        from autoclaude.workspace.learning import Learning

        return Learning(self._wiring, self.decisions)

    @cached_property
    def teaching(self) -> "Teaching":
        from autoclaude.workspace.teaching import Teaching

        return Teaching(self._wiring, self.learning)

    @cached_property
    def tracking(self) -> "Tracking":
        from autoclaude.workspace.tracking import Tracking

        return Tracking(self._wiring)

    @cached_property
    def keeping(self) -> "Keeping":
        from autoclaude.workspace.keeping import Keeping

        return Keeping(self._wiring)

    @cached_property
    def adopting(self) -> "Adopting":
        from autoclaude.workspace.adopting import Adopting

        return Adopting(self._wiring)

    @cached_property
    def editing(self) -> "Editing":
        from autoclaude.workspace.editing import Editing

        return Editing(self._wiring)

    @cached_property
    def reading(self) -> "Reading":
        from autoclaude.workspace.reading import Reading

        return Reading(self._wiring)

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
