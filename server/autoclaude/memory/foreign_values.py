"""Times, tags and values as other programs spell them."""

import base64
import json
import math
import zlib
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NoReturn

from autoclaude.memory.notes import LONGEST_VALUE

# As seconds this is the year 5138, and as milliseconds 1973.
_MILLISECONDS_FROM = 1e11
_LATEST = datetime(3000, 1, 1, tzinfo=UTC).timestamp()
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


def first(row: Mapping[str, Any], *names: str) -> Any:
    return next((row[name] for name in names if row.get(name) is not None), None)


def number(value: object) -> float | None:
    with suppress(ValueError, OverflowError):
        if isinstance(value, int | float | str) and math.isfinite(float(value)):
            return float(value)
    return None


def seconds(value: object) -> float | None:
    """Since 1970, from a count of seconds or milliseconds, or from text. Text without a zone is UTC."""
    if (count := number(value)) is not None:
        return count / 1000 if count >= _MILLISECONDS_FROM else count
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(str(value))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None


def spelled(moment: float | None) -> str | None:
    if moment is None or moment <= 0:
        return None
    return f"{datetime.fromtimestamp(min(moment, _LATEST), UTC):%Y-%m-%d %H:%M:%S.%f}".removesuffix(".000000")


def tags(value: object) -> list[str]:
    """From a JSON list, or from names between commas."""
    listed = parsed(value)
    names = listed if isinstance(listed, list) else str(value or "").split(",")
    return list(dict.fromkeys(filter(None, (str(name).strip() for name in names))))


def parsed(value: object) -> Any:
    """The object or list that a text spells, or else the value itself."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value, parse_constant=_refuse)
    return value


def json_text(value: object, *, compressed: bool) -> str | None:
    """JSON stays exactly as it is, and other text becomes a JSON string. None if the value is not text at all."""
    if compressed and isinstance(value, str | bytes):
        with suppress(ValueError, zlib.error):  # some releases set the flag and store plain text
            packed = base64.b64decode(value, validate=True) if isinstance(value, str) else value
            value = zlib.decompressobj(_GZIP_OR_ZLIB).decompress(packed, 4 * LONGEST_VALUE + 1)
    if isinstance(value, bytes):
        try:
            value = value.decode()
        except UnicodeDecodeError:
            return None
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            json.loads(value, parse_constant=_refuse)
            return value
    return dumped(value)


def dumped(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=lambda data: data.decode(errors="replace"))


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)
