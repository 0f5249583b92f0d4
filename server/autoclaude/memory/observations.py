"""What this copy of a workspace has seen of its own files. It cannot be rebuilt, and means nothing in another copy."""

import json
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from typing import Any

from autoclaude.memory import values
from autoclaude.memory.database import Database

_POINTS_KEPT_IN_FULL = 500


class Observations:
    """JSON values, by kind and subject."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, kind: str) -> dict[str, Any]:
        rows = self._database.sql("SELECT subject, value FROM observations WHERE kind = ?", (kind,))
        return {subject: json.loads(value) for subject, value in rows}

    def update(self, kind: str, changes: Mapping[str, Any]) -> None:
        """None removes a subject."""
        if not changes:
            return
        with self._database.transaction():
            for subject, value in changes.items():
                if value is None:
                    self._database.sql("DELETE FROM observations WHERE kind = ? AND subject = ?", (kind, subject))
                else:
                    self._database.sql("REPLACE INTO observations VALUES (?, ?, ?)", (kind, subject, json.dumps(value)))


@dataclass(frozen=True)
class Tally:
    """The workspace's members, by state."""

    total: int
    ported: int
    drafted: int
    stale: int
    skipped: int


class Timeline:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, tally: Tally) -> None:
        """Only a change is a point. Of the older points, each day keeps its last."""
        sql, counts = self._database.sql, astuple(tally)
        if sql("SELECT total, ported, drafted, stale, skipped FROM timeline ORDER BY id DESC LIMIT 1") == [counts]:
            return
        with self._database.transaction():
            sql("INSERT INTO timeline VALUES (NULL, ?, ?, ?, ?, ?, ?)", (values.now(), *counts))
            sql(
                """DELETE FROM timeline WHERE id <= (SELECT max(id) FROM timeline) - ?
                AND id NOT IN (SELECT max(id) FROM timeline GROUP BY date(taken_at))""",
                (_POINTS_KEPT_IN_FULL,),
            )

    def all(self) -> list[tuple[str, Tally]]:
        """The oldest first, each with its time in UTC."""
        rows = self._database.sql("SELECT taken_at, total, ported, drafted, stale, skipped FROM timeline ORDER BY id")
        return [(taken_at, Tally(*counts)) for taken_at, *counts in rows]
