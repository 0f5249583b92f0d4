"""Reads and writes the workspace's own files, with errors that name them."""

import json
import os
import re
import shutil
import uuid
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from autoclaude.errors import AutoClaudeError
from autoclaude.syntax.decoding import decode, read_text
from autoclaude.syntax.limits import RefusedSource
from autoclaude.system import replace_file

_LARGEST = 2**31
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_STRING_OR_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*[}}\]])")


def read(path: Path) -> str:
    try:
        return read_text(path)
    except RefusedSource as error:
        raise AutoClaudeError(f"{path}: {error}") from None
    except OSError as error:
        raise _unreadable(path, error) from None


def read_large(path: Path) -> str:
    """For what holds a memory rather than code, and so may be past the limit for a source file."""
    try:
        if path.stat().st_size > _LARGEST:
            raise AutoClaudeError(f"{path} is over {_LARGEST // 2**30} GiB, which is the limit. Split it.")
        return decode(path.read_bytes(), any_size=True)
    except RefusedSource:
        raise AutoClaudeError(f"{path} is neither text nor an SQLite database. Check that it is whole.") from None
    except OSError as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: OSError) -> AutoClaudeError:
    return AutoClaudeError(f"Cannot read {path}: {error.strerror}. Check that it is a file you may read.")


def read_json_object(path: Path) -> dict[str, Any]:
    return parse_json_object(path, read(path))


def parse_json_object(path: Path, text: str) -> dict[str, Any]:
    """Reads JSON as editors allow it, with comments and trailing commas. An empty file is an empty object."""
    text = _STRING_OR_LAST_COMMA.sub(_blank_unless_string, _STRING_OR_COMMENT.sub(_blank_unless_string, text))
    try:
        value = json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        raise AutoClaudeError(f"{path}, line {error.lineno}: {error.msg}. Correct the JSON there.") from None
    except (RecursionError, ValueError):
        raise AutoClaudeError(f"{path} is nested too deeply or has a number too long to read. Correct it.") from None
    if not isinstance(value, dict):
        raise AutoClaudeError(f"{path} must hold a JSON object, in braces. Correct it, or delete it.")
    return value


def _blank_unless_string(match: re.Match[str]) -> str:
    return match[0] if match[0].startswith('"') else re.sub(r"[^\n]", " ", match[0])


def check_output(path: Path, *suffixes: str, opening: bytes = b"") -> None:
    """A slip in a file's name must not cost the file. Only one of the output's own kind is replaced."""
    if path.is_dir() or path.suffix.lower() in (".cs", ".rs"):
        raise AutoClaudeError(f"{path} is a folder or a source file, and is not written over. Give another name.")
    if path.is_file() and path.suffix.lower() not in suffixes:
        with path.open("rb") as file:
            start = file.read(len(opening) or 1)
        if start not in (opening, b""):
            remedy = f"Name a {suffixes[0]} file" if suffixes else "Give another name"
            raise AutoClaudeError(f"{path} is another kind of file, and is not written over. {remedy}, or delete it.")


def write_json(path: Path, value: object) -> None:
    write_atomically(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def write_atomically(path: Path, content: str | bytes) -> None:
    """Leaves either the old file or the whole new one. A symbolic link is replaced, never followed."""
    write_together({path: content})


def write_together(contents: Mapping[Path, str | bytes]) -> None:
    """Stages every file before it replaces any, so that a full disk or a read-only folder changes none."""
    staged = {path: path.with_name(f".{uuid.uuid4().hex}.partial") for path in contents}
    made = {folder for path in contents for folder in path.parents if not os.path.lexists(folder)}
    try:
        try:
            for path, content in contents.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                with staged[path].open("xb") as file:
                    file.write(content.encode() if isinstance(content, str) else content)
                    file.flush()
                    os.fsync(file.fileno())
                if path.exists():
                    shutil.copymode(path, staged[path])
            for path, partial in staged.items():
                replace_file(partial, path)
        finally:
            for partial in filter(os.path.lexists, staged.values()):
                partial.unlink()
    except OSError as error:
        for folder in sorted(made, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        raise AutoClaudeError(
            f"Cannot write {path}: {error.strerror}. Check the folder's permissions and the free space."
        ) from None


def real(path: Path) -> Path:
    """Absolute, with links followed. Unlike `Path.resolve`, a loop of links does not raise."""
    return Path(os.path.realpath(path))


@lru_cache(maxsize=1 << 14)
def is_under(path: Path, folder: Path) -> bool:
    """`is_relative_to`, for where it is asked of the same few files again and again."""
    return path.is_relative_to(folder)


def inside(folder: Path, relative: str) -> Path | None:
    """Where a path from a shared file leads, or None if that is outside the folder on any system."""
    relative = relative.replace("\\", "/")
    if re.match(r"/|~|[A-Za-z]:", relative) or "\0" in relative:
        return None
    path = real(folder / relative)
    return path if path.is_relative_to(real(folder)) else None
