"""What happened to patterns and catalogue entries. Counts derive from this, so merging never doubles them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from autoclaude.memory.database import Database
from autoclaude.memory.models import EventRow, PatternRow
from autoclaude.memory.values import now, unique_id

LOWEST_CONFIDENCE = 0.1
_PRIOR_WEIGHT = 2


@dataclass(frozen=True)
class Event:
    subject: str
    """The id of a pattern, a segment or a catalogue entry."""
    kind: str
    uses: int = 1
    successes: int = 0
    failures: int = 0
    confidence: float | None = None
    """What someone stated, as opposed to what was observed."""
    details: Mapping[str, Any] = field(default_factory=dict)
    uid: str = field(default_factory=unique_id)
    happened_at: str = field(default_factory=now)
    author: str | None = None


@dataclass(frozen=True)
class Tally:
    uses: int
    successes: int
    failures: int
    stated: float

    @property
    def confidence(self) -> float:
        """The mean of a Beta distribution, whose prior is the stated confidence and is worth two outcomes."""
        return (_PRIOR_WEIGHT * self.stated + self.successes) / (_PRIOR_WEIGHT + self.successes + self.failures)


class Events:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, event: Event) -> None:
        """Adding an event that is already here changes nothing."""
        columns = vars(event) | {"author": event.author or self._database.author, "details": dict(event.details)}
        with self._database.transaction():
            self._database.run(EventRow.insert(columns).on_conflict(conflict_target=[EventRow.uid], action="NOTHING"))
            self.recount(event.subject)

    def recount(self, subject: str) -> None:
        """Makes a pattern's stored counts those of its events."""
        with self._database.transaction():
            tally = self.tally(subject)
            [(latest,)] = self._database.sql("SELECT max(happened_at) FROM events WHERE subject = ?", (subject,))
            counts = PatternRow.update(
                usage_count=tally.uses,
                success_count=tally.successes,
                failure_count=tally.failures,
                confidence=max(tally.confidence, LOWEST_CONFIDENCE),
                last_used=latest,
            )
            self._database.run(counts.where(PatternRow.uid == subject))

    def feedback(self, subject: str, kind: str, *, success: bool, reason: str = "") -> None:
        """One use that went well or badly. `kind` says how it is known, such as "accepted" or "undone"."""
        self.add(Event(subject, kind, 1, int(success), int(not success), details={"reason": reason} if reason else {}))

    def tally(self, subject: str) -> Tally:
        [(uses, successes, failures, stated)] = self._database.sql(
            "SELECT total(uses), total(successes), total(failures), ifnull(avg(confidence), 0.5) "
            "FROM events WHERE subject = ?",
            (subject,),
        )
        return Tally(int(uses), int(successes), int(failures), stated)

    def has(self, uid: str) -> bool:
        return bool(self._database.sql("SELECT 1 FROM events WHERE uid = ?", (uid,)))

    def subjects(self) -> set[str]:
        return {subject for (subject,) in self._database.sql("SELECT DISTINCT subject FROM events")}

    def of_kind(self, kind: str) -> list[Event]:
        return self._where("kind", kind)

    def of(self, subject: str) -> list[Event]:
        return self._where("subject", subject)

    def _where(self, column: str, value: str) -> list[Event]:
        """The oldest first. Plain SQL, because ranking reads the events of every contested lesson."""
        rows = self._database.sql(
            "SELECT subject, kind, uses, successes, failures, confidence, details, uid, happened_at, author "
            f"FROM events WHERE {column} = ? ORDER BY happened_at, uid",
            (value,),
        )
        return [
            Event(subject, kind, uses, good, bad, stated, _details(details), uid, str(at), author)
            for subject, kind, uses, good, bad, stated, details, uid, at, author in rows
        ]


def _details(stored: object) -> Mapping[str, Any]:
    """Events also come from other people's files."""
    details = EventRow.details.python_value(stored)
    return details if isinstance(details, dict) else {}
