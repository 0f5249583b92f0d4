"""What SQLite's errors mean to a user."""

import sqlite3
from pathlib import Path

from autoclaude.errors import AutoClaudeError

PATIENCE = 60  # seconds to wait for another writer

_UNWRITABLE = "Nothing was stored. Check the free space, and that the file and its folder can be written."
_REMEDIES = {
    "locked": "Another program is holding it. Close that program, and try again.",
    "full": "Nothing was stored. Free some space, and try again.",
    "readonly": "It or its folder is read-only, so nothing was stored. Make both writable.",
    "constraint": "Nothing was stored. Correct the value.",
    "Could not decode": "That value is damaged. `autoclaude db restore` brings back the last good backup.",
    "no such": "Its tables are not those of a memory. Move the file away, or run `autoclaude db restore`.",
}


class Damage(sqlite3.DatabaseError):
    """What an integrity check found."""


class DamagedMemory(AutoClaudeError):
    """The file was damaged, and has been set aside."""


class RefusedValue(AutoClaudeError):
    """A row broke one of its table's constraints. The transaction around it can go on."""


def is_damage(error: BaseException) -> bool:
    first = _first(error)
    if isinstance(first, UnicodeDecodeError):  # SQLite's message quotes a part of the schema that is no longer text
        return first.object.startswith(b"malformed database schema")
    code = getattr(first, "sqlite_errorcode", None)
    return isinstance(first, Damage) or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_unwritable(error: BaseException) -> bool:
    return getattr(_first(error), "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)


def cause(error: BaseException) -> str:
    first = _first(error)
    if isinstance(first, UnicodeDecodeError):
        return "malformed database schema"
    return first.strerror if isinstance(first, OSError) and first.strerror else " ".join(str(first).split())


def explained(path: Path | None, error: BaseException) -> AutoClaudeError:
    text = cause(error)
    remedy = next((remedy for sign, remedy in _REMEDIES.items() if sign in text), _UNWRITABLE)
    kind = RefusedValue if isinstance(_first(error), sqlite3.IntegrityError) else AutoClaudeError
    return kind(f"Cannot use the memory {path}: {text}. {remedy}")


def _first(error: BaseException) -> BaseException:
    """SQLite ends a transaction by itself when the disk is full, and the rollback that then fails hides why."""
    first = error
    earlier = error.__context__
    while earlier and not isinstance(earlier, AutoClaudeError):
        if isinstance(earlier, sqlite3.Error):
            first = earlier
        earlier = earlier.__context__
    return first
