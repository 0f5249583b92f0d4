"""A copy of the crates in which submissions are built, so that one that fails, or is killed, never touches them."""

import os
import shutil
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from autoclaude.errors import AutoClaudeError
from autoclaude.port.files import Change, Files, normalised
from autoclaude.port.packages import MANIFEST
from autoclaude.project.files import real

_LOCK_FILE = "Cargo.lock"
_NO_PART_OF_A_BUILD = {".git", ".hg", ".jj", ".autoclaude", ".venv", ".vs", "node_modules"}


class Mirror:
    """Only what differs is copied, so cargo rebuilds no more than it must."""

    def __init__(self, root: Path, folder: Path) -> None:
        self._top = _cargo_workspace(root)
        self._folder = folder
        self.root = self.copy_of(root)

    def copy_of(self, path: Path) -> Path:
        return self._folder / path.relative_to(self._top)

    def show(self, changes: Sequence[Change]) -> None:
        """Makes the copy what the crates would be with these changes."""
        texts = {change.path: change.after for change in changes}
        wanted = {self.copy_of(path): path for path in (*_files(self._top), *texts)}
        self._clear(wanted)
        for copy, path in wanted.items():
            copy.parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                copy.symlink_to(real(path), target_is_directory=True)
                continue
            if path.name == MANIFEST:
                texts[path] = self._manifest(path, texts.get(path) or normalised(Files().read(path) or ""))
            content = texts[path].encode(errors="replace") if path in texts else path.read_bytes()
            if not (copy.is_file() and copy.read_bytes() == content):
                copy.write_bytes(content)

    def _clear(self, wanted: Mapping[Path, Path]) -> None:
        """Links go too, so that no write can follow one."""
        for folder, folders, names in os.walk(self._folder):
            for path in (Path(folder, name) for name in (*folders, *names)):
                if path.is_symlink() or (path.is_file() and path not in wanted and path.name != _LOCK_FILE):
                    path.unlink()
                elif path.is_dir() and path in wanted:
                    shutil.rmtree(path)

    def _manifest(self, path: Path, text: str) -> str:
        """The copy is a cargo workspace of its own, whose paths to other crates still lead to them."""
        document = _parsed(path, text)
        for table in _tables(document):
            if isinstance(relative := table.get("path"), str):
                target = Path(os.path.normpath(path.parent / relative))
                if not target.is_relative_to(self._top):
                    table["path"] = target.as_posix()
        if path.parent == self._top and "workspace" not in document:
            document["workspace"] = {}
        return tomlkit.dumps(document)


def _cargo_workspace(root: Path) -> Path:
    """The Rust root may be one member of a larger one, from which it inherits."""
    for folder in (root, *root.parents):
        manifest = folder / MANIFEST
        workspace = _parsed(manifest, normalised(Files().read(manifest) or "")).get("workspace")
        if isinstance(workspace, Mapping) and not any(
            root.is_relative_to(folder / p) for p in workspace.get("exclude", ())
        ):
            return folder
    return root


def _files(top: Path) -> Iterator[Path]:
    """A link to a folder counts as a file."""
    for folder, folders, names in os.walk(top):
        skipped = _NO_PART_OF_A_BUILD | ({"target"} if MANIFEST in names else set())
        skipped |= {"bin", "obj"} if any(name.endswith(".csproj") for name in names) else set()
        folders[:] = [
            name for name in folders if name not in skipped and not Path(folder, name, "CACHEDIR.TAG").exists()
        ]
        yield from (path for name in folders if (path := Path(folder, name)).is_symlink())
        files = (Path(folder, name) for name in names if name not in skipped)
        yield from (path for path in files if path.suffix != ".cs" and path.is_file())


def _tables(table: MutableMapping[str, Any]) -> Iterator[MutableMapping[str, Any]]:
    yield table
    for value in table.values():
        for inner in value if isinstance(value, list) else [value]:
            if isinstance(inner, MutableMapping):
                yield from _tables(inner)


def _parsed(path: Path, text: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(text)
    except TOMLKitError as error:
        raise AutoClaudeError(f"{path} is not valid TOML: {error}. Correct it and try again.") from None
