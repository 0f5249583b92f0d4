"""The folders that hold the C# and the Rust, and the portable keys under which their files are remembered."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PurePath

from autoclaude.errors import AutoClaudeError
from autoclaude.project.files import inside, real
from autoclaude.project.locations import locate
from autoclaude.project.settings import Outside, Settings


@dataclass(frozen=True)
class Roots:
    workspace: Path
    rust: Path
    csharp: tuple[Path, ...]
    outside: Mapping[str, Path] = field(default_factory=dict)
    """By name, those of the roots that are not in the workspace."""

    def key(self, path: Path) -> str | None:
        """`src/A.cs` in the workspace, `@neo/src/A.cs` in the outside root `neo`, and None anywhere else."""
        return portable_key(real(self.workspace / path), self.workspace, self.outside)

    def path(self, key: str) -> Path:
        """The file that a key names. Keys come from a shared memory, so one that leaves its root is refused."""
        first, _, rest = key.replace("\\", "/").partition("/")
        if first.startswith("@") and first[1:] in self.outside:
            path = inside(self.outside[first[1:]], f"./{rest}")
        else:
            path = inside(self.workspace, key)
        if path is None:
            raise AutoClaudeError(
                f"{key} is outside the workspace and its roots. Add its folder with `autoclaude init`."
            )
        return path

    def confined(self, given: str) -> Path:
        """A path as output shows it, or an absolute one, if it leads into a root once its links are followed."""
        path = real(self.workspace / given.replace("\\", "/").replace("\0", ""))
        if self.key(path) is None:
            raise AutoClaudeError(f"{given} is outside the workspace and its roots. Give a path inside them.")
        return path

    def display(self, path: Path) -> str:
        """Relative to the workspace, with forward slashes, as output shows paths."""
        return _relative(str(path), str(self.workspace))


@lru_cache(maxsize=1 << 16)
def _relative(path: str, workspace: str) -> str:
    """It takes strings, since paths that differ in case are equal on Windows."""
    if path.startswith(workspace + os.sep) and ".." not in path:
        return path[len(workspace) + 1 :].replace(os.sep, "/")
    if Path(path).drive.lower() != Path(workspace).drive.lower():
        return Path(path).as_posix()
    return Path(os.path.relpath(Path(workspace, path), workspace)).as_posix()


def portable_key(path: PurePath, workspace: PurePath, outside: Mapping[str, PurePath]) -> str | None:
    for prefix, root in (("", workspace), *((f"@{name}", folder) for name, folder in outside.items())):
        if path.is_relative_to(root):
            return "/".join(filter(None, (prefix, *path.relative_to(root).parts))) or "."
    return None


def find_roots(workspace: Path, settings: Settings) -> Roots:
    outside: dict[str, Path] = {}

    def find(root: str | Outside, side: str) -> Path:
        if isinstance(root, str):
            if folder := inside(workspace, root):
                return folder
            raise AutoClaudeError(
                f'memory.json: "roots.{side}" leads outside the workspace, to {root}. '
                f"If you trust that folder, run `autoclaude init --{side} DIR`, which records it in your own settings."
            )
        if folder := locate(workspace, root, for_writing=side == "rust"):
            outside[root.name] = folder
            return folder
        raise AutoClaudeError(
            f'The root "{root.name}" is outside the workspace, and its place on this machine is not known. '
            f"Run `autoclaude init --{side} {root.name}=DIR`."
        )

    return Roots(
        workspace, find(settings.rust, "rust"), tuple(find(root, "csharp") for root in settings.csharp), outside
    )
