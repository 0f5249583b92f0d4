"""JSON Lines, as exports and the team's files have them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from autoclaude.errors import AutoClaudeError

_MARKER = re.compile(r"(<{7}|={7}|>{7}|\|{7})")
# JSON allows these raw, but editors and other tools end a line at them.
_BREAKS = re.compile("[\x85\u2028\u2029]")


def line(record: dict[str, Any]) -> str:
    return _BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(record, ensure_ascii=False)) + "\n"


def objects(text: str, name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's place, for messages, and its object."""
    for number, content in enumerate(text.split("\n"), start=1):
        if not content.strip():
            continue
        place = f"{name}, line {number}"
        if _MARKER.match(content):
            raise AutoClaudeError(
                f"{place}: this is a conflict marker from git. Delete the markers' lines, and keep both sides."
            )
        try:
            value = json.loads(content)
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict):
            raise AutoClaudeError(f"{place}: this is not a whole JSON object. Correct that line, or delete it.")
        yield place, value
