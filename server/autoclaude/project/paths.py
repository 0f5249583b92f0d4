"""Paths and wildcards as project files write them, for Windows, resolved on any system."""

import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def joined(folder: Path, written: str) -> Path:
    return Path(os.path.normpath(folder / unquote(written.strip()).replace("\\", "/").replace("\0", "")))


def escaped(path: Path | str) -> str:
    """A path as the value of a property, which `joined` turns back."""
    return str(path).replace("%", "%25").replace(";", "%3B").replace("'", "%27")


def existing(path: Path) -> Path | None:
    """The file or folder, as the disk spells it. Project files written on Windows often have the case wrong."""
    try:
        if path.exists():
            return path
        parent = existing(path.parent) if path.parent != path and len(path.parts) < 100 else None
        siblings = sorted(parent.iterdir()) if parent else []
        return next((sibling for sibling in siblings if sibling.name.lower() == path.name.lower()), None)
    except OSError:
        return None


def file_above(folder: Path, name: str) -> Path | None:
    with suppress(OSError):
        return next((parent / name for parent in (folder, *folder.parents) if (parent / name).is_file()), None)
    return None


def wildcard(folder: Path, written: str) -> re.Pattern[str]:
    """Matches the whole POSIX spelling of an absolute path."""
    pattern = re.sub(r"(\*\*/)+", "**/", joined(folder, written).as_posix())
    return re.compile(glob_regex(pattern), re.IGNORECASE)


def glob_regex(glob: str) -> str:
    parts = re.split(r"(\*\*/|\*\*|\*|\?)", re.sub(r"\*{3,}", "**", glob))
    return "".join(_WILDCARDS.get(part) or re.escape(part) for part in parts)
