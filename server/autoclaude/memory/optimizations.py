"""Rust-to-Rust improvements that people have made more than once."""

from dataclasses import dataclass

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import values
from autoclaude.memory.database import Database, Row
from autoclaude.memory.events import Events
from autoclaude.memory.models import OptimizationRow

_LOWEST_GAIN, _HIGHEST_GAIN = -100, 1000


@dataclass(frozen=True)
class Optimization:
    id: str
    before: str
    after: str
    type: str
    gain: float | None
    """In percent, as someone supplied it. It is never estimated."""
    author: str
    created_at: str


def optimization_id(before: str, after: str) -> str:
    return values.portable_id("optimization", before, after)


class Optimizations:
    def __init__(self, database: Database, events: Events) -> None:
        self._database = database
        self._events = events

    def save(self, before: str, after: str, optimization_type: str) -> None:
        uid = optimization_id(before, after)
        with self._database.transaction():
            if self.get(uid) is None:
                columns = {"before_pattern": before, "after_pattern": after, "optimization_type": optimization_type}
                stamp = self._database.stamp(OptimizationRow, uid)
                self._database.run(OptimizationRow.insert(**columns, **stamp, applies_to="general"))
            self.recount(uid)

    def recount(self, uid: str) -> None:
        tally = self._events.tally(uid)
        counts = OptimizationRow.update(usage_count=tally.uses, confidence=tally.confidence)
        self._database.run(counts.where(OptimizationRow.uid == uid))

    def set_gain(self, uid: str, gain: float) -> None:
        if not _LOWEST_GAIN <= gain <= _HIGHEST_GAIN:
            raise AutoClaudeError(f"A gain is a percentage from {_LOWEST_GAIN} to {_HIGHEST_GAIN}, but this is {gain}.")
        change = OptimizationRow.update(performance_gain=gain, updated_at=values.now())
        self._database.run(change.where(OptimizationRow.uid == uid))

    def get(self, uid: str) -> Optimization | None:
        row = self._database.row(OptimizationRow.select().where(OptimizationRow.uid == uid))
        return _optimization(row) if row else None

    def all(self) -> list[Optimization]:
        """Without AutoClaude's own rows, which are prose rather than patterns."""
        query = OptimizationRow.select().where(OptimizationRow.uid.is_null(False)).order_by(OptimizationRow.id)
        return [_optimization(row) for row in self._database.rows(query)]

    def forget(self, uid: str) -> bool:
        """Its sightings stay, so that the same edits do not bring it back."""
        return self._database.bury(OptimizationRow, uid)


def _optimization(row: Row) -> Optimization:
    sides = row["before_pattern"], row["after_pattern"]
    return Optimization(
        row["uid"], *sides, row["optimization_type"], row["performance_gain"], row["author"] or "", row["created_at"]
    )
