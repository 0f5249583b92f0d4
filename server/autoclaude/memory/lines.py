"""A line of the team's files: one version of one record, which names the versions that it replaces.

So the order of changes never rests on two machines' clocks, and any set of lines, however merged, means one thing.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from autoclaude.memory import values
from autoclaude.memory.records import Record, time_of
from autoclaude.memory.tables import Table

REPLACES = "$replaces"
DELETED = "$deleted"
_STAMP = ("author", "updated_at", "created_at", "happened_at", "earlier")


@dataclass(frozen=True)
class Line:
    fields: Record
    writer: str
    """The clone in whose file it is."""
    place: str = ""
    """Its file and line, for messages."""

    @property
    def uid(self) -> str:
        return str(self.fields["uid"])

    @property
    def replaces(self) -> list[str]:
        return list(self.fields.get(REPLACES, ()))

    @property
    def record(self) -> Record | None:
        """None if the line is a deletion."""
        return None if self.fields.get(DELETED) else {k: v for k, v in self.fields.items() if k != REPLACES}

    @cached_property
    def id(self) -> str:
        return digest(self.fields)


def digest(record: Record) -> str:
    return values.digest(json.dumps(record, sort_keys=True))[:12]


def current(table: Table, versions: Iterable[Line]) -> list[Line]:
    """The versions of a record that none replaces, the latest first. The first is the one that applies."""
    versions = list(versions)
    replaced = {earlier for line in versions for earlier in line.replaces}
    standing = {line.id: line for line in versions if line.id not in replaced}
    return sorted(standing.values(), key=lambda line: (time_of(table, line.fields), line.id), reverse=True)


def lineage(versions: Iterable[Line]) -> set[str]:
    """What a new version replaces, if its writer has seen these."""
    return {each for line in versions for each in (line.id, *line.replaces)}


def disagree(one: Line, other: Line) -> bool:
    """Whether they differ in more than who wrote them, and when."""
    first, second = ({k: v for k, v in (line.record or {}).items() if k not in _STAMP} for line in (one, other))
    return first != second
