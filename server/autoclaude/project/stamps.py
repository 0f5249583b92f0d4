"""Tells cheaply whether anything under a folder has changed, and so spares finding the modules again."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from autoclaude.project.modules import Modules, find_modules
from autoclaude.project.settings import Settings
from autoclaude.project.sources import is_generated

Stamps = dict[str, object]
"""By path: a value that changes when the file does."""

_READ_FOR_MODULES = (".cs", ".csproj", ".sln", ".slnx", ".asmdef", ".asmdef.meta", ".props", ".targets")
_FOUND_ABOVE = ("Directory.Build.props", "Directory.Build.targets")


def stamps_under(root: Path, suffixes: tuple[str, ...]) -> Stamps:
    """Of other files, only the names count. Hidden folders and build output are left out."""
    found: Stamps = {}
    pending = [str(root)]
    while pending:
        folder, entries = pending.pop(), list[os.DirEntry[str]]()
        with suppress(OSError), os.scandir(folder) as listing:
            entries = [entry for entry in listing if not entry.name.startswith(".")]
        names = [entry.name.lower() for entry in entries]
        if "cachedir.tag" in names and folder != str(root):
            continue
        skipped = (
            ("node_modules", "bin", "obj") if any(name.endswith(".csproj") for name in names) else ("node_modules",)
        )
        for entry, name in zip(entries, names, strict=True):
            found[entry.path] = _stamp(entry.path) if name.endswith(suffixes) else None
            if name not in skipped and entry.is_dir(follow_symlinks=False):
                pending.append(entry.path)
    return found


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)  # noqa: PTH116, as a `Path` would take longer to make than the call does
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


class ModuleCache:
    def __init__(self) -> None:
        self._last: tuple[object, Stamps, Modules] | None = None

    def modules(self, roots: Sequence[Path], settings: Settings) -> Modules:
        stamps = {path: stamp for root in roots for path, stamp in stamps_under(root, _READ_FOR_MODULES).items()}
        if self._last and self._last[0] == _inputs(roots, settings, self._last[2].imported):
            _, before, found = self._last
            changed = (Path(path) for path, stamp in stamps.items() if stamp != before[path])
            if stamps.keys() == before.keys() and all(found.owner(file) and not is_generated(file) for file in changed):
                self._last = self._last[0], stamps, found
                return found
        found = find_modules(roots, settings)
        self._last = _inputs(roots, settings, found.imported), stamps, found
        return found


def _inputs(roots: Sequence[Path], settings: Settings, imported: Iterable[Path]) -> object:
    above = (folder / name for root in roots for folder in root.parents for name in _FOUND_ABOVE)
    return tuple(roots), settings, [_stamp(str(path)) for path in (*above, *imported)]
