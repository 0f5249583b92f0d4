"""Chooses the workspace's Rust root for an adoption, and stands in for the workspace during a dry run."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.learn.adoption.rust_side import rust_files
from autoclaude.memory.store import Memory
from autoclaude.project.layout import Project
from autoclaude.project.roots import Roots


def needs_new_root(project: Project, folder: Path) -> bool:
    """Whether the folder should become the Rust root, so that new Rust goes beside what is there."""
    if not folder.is_dir():
        raise AutoClaudeError(
            f"{folder} is not a folder. Give the folder of the Rust port, which holds its Cargo.toml."
        )
    if not any(rust_files(folder)):
        raise AutoClaudeError(f"There is no Rust in {folder}. Give the folder of the Rust port.")
    roots = project.roots
    if folder.is_relative_to(roots.rust):
        return False
    if not any(rust_files(roots.rust)) or (roots.rust.is_relative_to(folder) and roots.key(folder)):
        return True
    if roots.key(folder) is None:
        raise AutoClaudeError(
            f"This workspace's Rust is in {roots.rust}, and {folder} is outside it. "
            f"To port into that folder instead, run `autoclaude init --rust {folder}` first."
        )
    return False


@dataclass(frozen=True)
class Rehearsed(Project):
    """The workspace as it would be with another Rust root."""

    rust: Path

    @cached_property
    def roots(self) -> Roots:
        real = Project(self.root).roots
        outside = {} if real.key(self.rust) else {f"{self.rust.name} (not adopted yet)": self.rust}
        return replace(real, rust=self.rust, outside={**real.outside, **outside})


@contextmanager
def scratch_memory(project: Project) -> Iterator[Memory]:
    """A copy that is thrown away. Even reading the real one would create its journal, or migrate it."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy = Path(folder, "memory.db")
        for suffix in ("", "-wal") if project.settings.enabled and project.database.exists() else ():
            if (file := Path(f"{project.database}{suffix}")).is_file():
                shutil.copyfile(file, f"{copy}{suffix}")
        with Memory(copy) as memory:
            yield memory
