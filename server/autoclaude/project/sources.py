"""Lists the C# and project files under a folder, without build output or generated code."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from autoclaude.syntax.decoding import decode
from autoclaude.syntax.limits import RefusedSource

_SUFFIXES = (".cs", ".csproj", ".sln", ".slnx", ".asmdef")
_GENERATED_NAME = re.compile(r"TemporaryGeneratedFile_.*|.*\.(g|g\.i|designer|generated)\.cs", re.IGNORECASE)
_HEADER = re.compile(r"(?:\s+|//.*|#.*|/\*(?s:.*?)(?:\*/|\Z))*+")
_GENERATED_MARK = re.compile(r"<auto-?generated", re.IGNORECASE)
_HEADER_BYTES = 4096


def walk(root: Path) -> Iterator[Path]:
    """In a fixed order. Links are not followed: the file is either listed where it really is, or outside the root."""
    pending = [(root, False)]
    while pending:
        folder, in_project = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError:
            continue
        names = {entry.name.lower() for entry in entries}
        if "cachedir.tag" in names and folder != root:
            continue
        has_project = any(name.endswith(".csproj") for name in names)
        is_unity = {"assets", "projectsettings"} <= names
        skipped = {"node_modules"}
        if has_project or not in_project:  # deeper in a project, `Obj` is a folder of sources like any other
            skipped |= {"bin", "obj"}
        if is_unity:
            skipped |= {"library", "temp"}
        # Unity writes its own solution and projects from the assembly definitions.
        suffixes = (".cs", ".asmdef") if is_unity else _SUFFIXES
        for entry in entries:
            name = entry.name.lower()
            if name.startswith("."):
                continue
            if entry.is_dir(follow_symlinks=False):
                if name not in skipped:
                    pending.append((Path(entry.path), in_project or has_project))
            elif name.endswith(suffixes) and entry.is_file(follow_symlinks=False):
                yield Path(entry.path)


def is_generated(path: Path) -> bool:
    """By the compiler's own rule: the file's name, or a mark in the comments that open it."""
    if _GENERATED_NAME.fullmatch(path.name):
        return True
    try:
        with path.open("rb") as file:
            header = _HEADER.match(decode(file.read(_HEADER_BYTES)))
    except (OSError, RefusedSource):
        return False  # whoever parses the file reports why it cannot be read
    return bool(header and _GENERATED_MARK.search(header[0]))
