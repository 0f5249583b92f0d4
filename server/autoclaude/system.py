"""What differs on Windows: finding a program, replacing a file, and naming one to SQLite."""

import os
import shutil
import sys
import time
from pathlib import Path

_WAITS = (0.01, 0.05, 0.2, 0.5, 1.0) if sys.platform == "win32" else ()


def find_program(name: str) -> str | None:
    """Never in the current folder, where Windows looks first, since a workspace may not name a program to run."""
    file = f"{name}.exe" if sys.platform == "win32" else name
    folders = (folder for folder in map(Path, os.get_exec_path()) if folder.is_absolute())
    return next(filter(None, (shutil.which(folder / file) for folder in folders)), None)


def replace_file(new: Path, old: Path) -> None:
    """Windows refuses while another program has either open, as indexers and virus scanners do for a moment."""
    for seconds in _WAITS:
        try:
            new.replace(old)
            return
        except PermissionError:
            time.sleep(seconds)
    new.replace(old)


def sqlite_uri(path: Path, query: str) -> str:
    """SQLite refuses a host in a URI, so that of a network share goes in the path."""
    rest = path.absolute().as_uri().removeprefix("file://")
    return f"file://{'' if rest.startswith('/') else '//'}{rest}?{query}"
