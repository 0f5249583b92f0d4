"""Finds a workspace and the files in its `.autoclaude/` folder, and creates them."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.project.files import inside, read, read_json_object, real, write_json, write_together
from autoclaude.project.locations import locate, remember
from autoclaude.project.roots import Roots, find_roots
from autoclaude.project.settings import Outside, Settings, default_document, load_settings

FOLDER = ".autoclaude"
_IGNORED = ("*.db", "*.db-*", "*.db.*", "backups/", "cache/", "*.partial")
# A clone's own branches share its files, and everyone shares the conventions. `sync` sorts out what both sides leave.
_ATTRIBUTES = ("team/**/*.jsonl merge=union text eol=lf", "conventions.toml merge=union")


@dataclass(frozen=True)
class Project:
    """A workspace as it was when first asked. It need not have `.autoclaude/` yet, and looking creates nothing."""

    root: Path

    @classmethod
    def at(cls, folder: Path) -> "Project":
        if not folder.is_dir():
            raise AutoClaudeError(f"{folder} is not a folder. Give the folder of a workspace.")
        return cls(real(folder))

    @classmethod
    def find(cls, start: Path) -> "Project":
        """The nearest workspace at or above a folder, or else that folder."""
        here = cls.at(start)
        return next((project for project in map(cls, (here.root, *here.root.parents)) if project.exists), here)

    @property
    def exists(self) -> bool:
        return any((self.root / FOLDER / name).is_file() for name in ("memory.json", "memory.db"))

    @property
    def folder(self) -> Path:
        if folder := inside(self.root, FOLDER):
            return folder
        raise AutoClaudeError(f"{self.root / FOLDER} is a link that leads outside the workspace. Make it a folder.")

    @property
    def settings_file(self) -> Path:
        return self.folder / "memory.json"

    @property
    def conventions_file(self) -> Path:
        return self.folder / "conventions.toml"

    @property
    def team_folder(self) -> Path:
        return self.folder / "team"

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.settings_file)

    @cached_property
    def roots(self) -> Roots:
        return find_roots(self.root, self.settings)

    @property
    def database(self) -> Path:
        """Kept inside `.autoclaude/`, since an empty file of the user's would pass for a new database."""
        name = self.settings.database
        path = inside(self.folder, name)
        others = (self.settings_file, self.conventions_file, self.folder / ".gitignore", self.folder / ".gitattributes")
        if path is None or path.is_dir() or path in others or path.is_relative_to(self.team_folder):
            raise AutoClaudeError(
                f'{self.settings_file}: "memory.database" must be a file of its own inside {FOLDER}/, '
                f'but {name} is not. Set it to a plain name such as "memory.db".'
            )
        return path

    def require_memory(self) -> None:
        if not self.settings.enabled:
            raise AutoClaudeError(f'The memory is turned off. Set "memory.enabled" to true in {self.settings_file}.')

    def shown(self, path: Path) -> str:
        """Relative to the workspace, if it is inside."""
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def git_files(self) -> dict[Path, str]:
        """What git's files in `.autoclaude/` should become, if they are missing or lack a line that matters."""
        database = self.database.relative_to(self.folder).as_posix()
        own = () if database.endswith(".db") else (f"/{database}*",)
        texts = {}
        for name, at_first, always in ((".gitignore", _IGNORED, own), (".gitattributes", (), _ATTRIBUTES)):
            file = self.folder / name
            present = read(file).splitlines() if file.exists() else []
            wanted = always if file.exists() else (*at_first, *always)
            if missing := [line for line in wanted if line not in present]:
                texts[file] = "".join(f"{line}\n" for line in (*present, *missing))
        return texts

    def create(self, rust: str | Path | None = None, csharp: Sequence[str | Path] = ()) -> "Project":
        """Adds whatever is missing from `.autoclaude/`, and returns the workspace as it then is.

        Folders are relative to the workspace. `rust` replaces the Rust root, and `csharp` adds to the C# roots.
        `NAME=DIR` names a root outside the workspace, or says where the one of that name is.
        """
        is_new = not self.settings_file.exists()
        document = default_document() if is_new else read_json_object(self.settings_file)
        git_files = self.git_files()
        before = document.get("roots", {})
        roots = dict(before)
        if csharp:
            # A path that leaves the workspace is never honoured, and naming its folder here is the remedy.
            kept = self.settings.csharp if "csharp" in before else ()
            listed = [root for root in kept if isinstance(root, Outside) or inside(self.root, root)]
            for folder in csharp:
                listed.append(self._root(str(folder), listed, must_exist=True))
            roots["csharp"] = [_as_json(root) for root in dict.fromkeys(listed)]
        if rust is not None:
            roots["rust"] = _as_json(self._root(str(rust), [self.settings.rust], must_exist=False))
            if isinstance(roots["rust"], dict) and roots["rust"]["name"] in _names(roots.get("csharp", ())):
                raise AutoClaudeError(f"A C# root has the same name as {rust}. Name this one: `--rust NAME={rust}`.")
        if is_new or roots != before:
            write_json(self.settings_file, document | ({"roots": roots} if roots else {}))
        write_together(git_files)
        return Project(self.root)

    def _root(self, argument: str, known: Sequence[str | Outside], *, must_exist: bool) -> str | Outside:
        name, equals, place = argument.partition("=")
        if not equals or "/" in name or "\\" in name or (self.root / argument).exists():
            name, place = "", argument
        folder = real(self.root / Path(place.replace("\\", "/")).expanduser())
        if not folder.is_dir() and (must_exist or folder.exists()):
            raise AutoClaudeError(f"{folder} is not a folder. Check the path, which counts from {self.root}.")
        if folder.is_relative_to(self.root):
            return folder.relative_to(self.root).as_posix()
        root = next((root for root in known if isinstance(root, Outside) and root.name == (name or folder.name)), None)
        if root and not name and must_exist and locate(self.root, root, for_writing=False) not in (None, folder):
            raise AutoClaudeError(
                f'A root named "{root.name}" is elsewhere. Give `{root.name}={place}` to move it here, '
                f"or `ANOTHER_NAME={place}` to add this folder beside it."
            )
        root = root or Outside(name or folder.name or "root", uuid.uuid4().hex)
        remember(self.root, root, folder)
        return root


def _as_json(root: str | Outside) -> str | dict[str, str]:
    return asdict(root) if isinstance(root, Outside) else root


def _names(roots: Sequence[str | dict[str, str]]) -> list[str]:
    return [root["name"] for root in roots if isinstance(root, dict)]
