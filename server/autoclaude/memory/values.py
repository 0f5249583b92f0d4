"""How ids, times and paths are spelled in the memory, and the checks that every store makes before writing."""

import hashlib
import json
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime

from autoclaude.errors import AutoClaudeError


def digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def portable_id(*identity: str) -> str:
    """Derived from what a record is, so that two people who make the same one make one record."""
    return digest(*identity)[:16]


def unique_id() -> str:
    return uuid.uuid4().hex


def now() -> str:
    return spelled(datetime.now(UTC))


def spelled(time: datetime) -> str:
    """UTC in the spelling of SQLite's CURRENT_TIMESTAMP, with a fraction so that writes can be ordered."""
    return time.strftime("%Y-%m-%d %H:%M:%S.%f")


def moment(text: str) -> datetime:
    time = datetime.fromisoformat(text)
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def file_key(path: str) -> str:
    return path.replace("\\", "/")


def check_text(name: str, value: object, *, longest: int | None = None) -> str:
    if not isinstance(value, str) or not value.strip():
        raise AutoClaudeError(f"{name} must be text that is not empty, but is {_shown(value)}.")
    if longest is not None and len(value) > longest:
        raise AutoClaudeError(f"{name} has {len(value):,} characters, and the limit is {longest:,}. Shorten it.")
    return value


def check_fraction(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise AutoClaudeError(f"{name} must be a number from 0 to 1, but is {_shown(value)}.")
    return float(value)


def check_count(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not 0 <= value < 2**53:
        raise AutoClaudeError(f"{name} must be a whole number, 0 or more, but is {_shown(value)}.")
    return value


def check_choice(name: str, value: object, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise AutoClaudeError(f"{name} must be one of {', '.join(choices)}, but is {_shown(value)}.")
    return value


def check_json(name: str, value: object) -> str:
    """The value as JSON."""
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise AutoClaudeError(f"{name} cannot be stored as JSON: {error}. Use only plain values.") from None


def _shown(value: object) -> str:
    return repr(value)[:60]
