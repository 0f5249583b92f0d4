"""Reads and writes the workspace's own files, with errors that name them."""

import json
import os
import re
import shutil
import uuid
from pathlib import Path
from typing import Any

from autoclaude.errors import AutoClaudeError
from autoclaude.syntax.decoding import read_text
from autoclaude.syntax.limits import RefusedSource

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_STRING_OR_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*[}}\]])")


def read(path: Path) -> str:
    try:
        return read_text(path)
    except RefusedSource as error:
        raise AutoClaudeError(f"{path}: {error}") from None
    except OSError as error:
        raise AutoClaudeError(f"Cannot read {path}: {error.strerror}. Check that it is a file you may read.") from None


def read_json_object(path: Path) -> dict[str, Any]:
    """Reads JSON as editors allow it, with comments and trailing commas. An empty file is an empty object."""
    text = _STRING_OR_LAST_COMMA.sub(_blank_unless_string, _STRING_OR_COMMENT.sub(_blank_unless_string, read(path)))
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


def write_json(path: Path, value: object) -> None:
    write_atomically(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def write_atomically(path: Path, content: str | bytes) -> None:
    """Leaves either the old file or the whole new one. A symbolic link is replaced, never followed."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, partial)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise AutoClaudeError(
            f"Cannot write {path}: {error.strerror}. Check the folder's permissions and the free space."
        ) from None


def real(path: Path) -> Path:
    """Absolute, with links followed. Unlike `Path.resolve`, a loop of links does not raise."""
    return Path(os.path.realpath(path))


def inside(folder: Path, relative: str) -> Path | None:
    """Where a path from a shared file leads, or None if that is outside the folder on any system."""
    relative = relative.replace("\\", "/")
    if re.match(r"/|~|[A-Za-z]:", relative) or "\0" in relative:
        return None
    path = real(folder / relative)
    return path if path.is_relative_to(real(folder)) else None
