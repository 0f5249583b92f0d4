"""A workspace on which a decision can be tried: it has copies of the memory and the conventions, and keeps nothing."""

import shutil
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from autoclaude.project.layout import Project
from autoclaude.workspace.wiring import Wiring


@dataclass(frozen=True)
class _TrialProject(Project):
    scratch: Path

    @property
    def exists(self) -> bool:
        return True

    @property
    def conventions_file(self) -> Path:
        return self.scratch / "conventions.toml"

    @property
    def database(self) -> Path:
        return self.scratch / "memory.db"

    def git_files(self) -> dict[Path, str]:
        return {}

    def create(self, rust: str | Path | None = None, csharp: Sequence[str | Path] = ()) -> Project:
        return self


class TrialWiring(Wiring):
    is_trial = True

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        real = Project.find(folder)
        self._project = _TrialProject(real.root, Path(tempfile.mkdtemp()))
        weakref.finalize(self, shutil.rmtree, self._project.scratch, ignore_errors=True)
        if real.conventions_file.is_file():
            shutil.copyfile(real.conventions_file, self._project.conventions_file)
        with closing(Wiring(folder)) as wiring:
            if memory := wiring.memory():
                memory.copy_to(self._project.database)

    def project(self) -> Project:
        return self._project
