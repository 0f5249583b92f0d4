"""Mends `conventions.toml` after git has merged it by keeping both sides, which also keeps what one side removed."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autoclaude.memory.conventions import Convention
from autoclaude.project import conventions
from autoclaude.project.files import read


def current(file: Path, text: str | None = None) -> dict[str, Any]:
    """By dotted key, from the file or from a text that is about to replace it."""
    return dict(conventions.flatten(conventions.load_conventions(file, text)))


def mended(file: Path, known: Mapping[str, Convention]) -> str | None:
    """The file without the lines that the team has unset or replaced, if it has any."""
    if not file.exists():
        return None
    lines = read(file).split("\n")
    settings = conventions.settings_by_line(lines)
    repeats = Counter(key for key, _ in settings.values())
    stale, seen = set(), []
    for number, (key, value) in settings.items():
        record = known.get(key)
        is_unset = record is not None and record.value is None and value in record.earlier
        has_lost = record is not None and repeats[key] > 1 and value != record.value
        if is_unset or (key, value) in seen or (has_lost and record and (key, record.value) in settings.values()):
            stale.add(number)
        seen.append((key, value))
    if not stale:
        return None
    return conventions.with_line_ends_of(file, "\n".join(line for n, line in enumerate(lines) if n not in stale))


def apply(file: Path, before: Mapping[str, Convention], after: Mapping[str, Convention]) -> None:
    """Makes in the file the changes that an import made to the record of it."""
    for key, convention in after.items():
        if convention.value != (before[key].value if key in before else None):
            if convention.value is None:
                conventions.unset_convention(file, key)
            else:
                conventions.set_convention(file, key, convention.value)
