"""Forgets what agents no longer use, and archives history. It never touches a link, or what a person taught."""

from dataclasses import dataclass

from autoclaude.memory import tables, values
from autoclaude.memory.database import Database
from autoclaude.memory.models import NoteRow
from autoclaude.memory.notes import USER
from autoclaude.memory.progress import Progress

_AGE = "julianday('now') - julianday({})"
_IDLE_NOTES = f"importance < 0.3 AND access_count < 5 AND {_AGE.format('last_accessed')} > ?"
_EXPIRED_NOTES = f"{_AGE.format('expires_at')} > ?"
_MINOR_NOTES = f"importance < 0.5 AND agent_id != '{USER}' AND NOT ({tables.NOTES.shared})"
_OLD_HISTORY = f"conversion_status = 'completed' AND {_AGE.format('created_at')} > ?"
_OLD_SESSIONS = f"""{_AGE.format("updated_at")} > ?
    AND id != (SELECT id FROM session_state ORDER BY julianday(updated_at) DESC, updated_at DESC, id DESC LIMIT 1)"""
_DETAILED = "coalesce(errors, warnings, patterns_applied) NOT NULL"
_NOTES_AT_ONCE = 10


@dataclass
class Pruned:
    notes: int = 0
    archived: int = 0
    """Conversions moved out of the history. The statistics still count them."""
    trimmed: int = 0
    """Archived conversions that lost their lists of errors, warnings and patterns to the size limit."""
    sessions: int = 0
    size: int = 0
    """The bytes in use afterwards."""


class Pruning:
    def __init__(self, database: Database, progress: Progress) -> None:
        self._database = database
        self._progress = progress

    def is_due(self, days: float, limit: float) -> bool:
        """Rows come of age one by one, so it waits until one is overdue by a tenth, or by a day."""
        slack = min(days / 10, 1)
        overdue = (
            ("agent_memory", f"({_IDLE_NOTES}) OR {_EXPIRED_NOTES}", (days + slack, slack)),
            ("conversion_history", _OLD_HISTORY, (days + slack,)),
        )
        dispensable = (
            ("agent_memory", _MINOR_NOTES, ()),
            ("conversion_history", "conversion_status = 'completed'", ()),
            ("conversion_archive", _DETAILED, ()),
        )
        return any(
            self._database.sql(f"SELECT 1 FROM {table} WHERE {condition} LIMIT 1", parameters)
            for table, condition, parameters in (*overdue, *(dispensable if self._database.size() > limit else ()))
        )

    def prune(self, days: float, limit: float, *, dry_run: bool = False) -> Pruned:
        """`limit` is in bytes."""
        with self._database.rehearsal() if dry_run else self._database.transaction():
            pruned = Pruned(
                notes=self._forget_notes(f"({_IDLE_NOTES}) OR {_EXPIRED_NOTES}", days, 0),
                archived=self._progress.archive(days),
                sessions=self._change(f"DELETE FROM session_state WHERE {_OLD_SESSIONS}", days),
            )
            if self._database.size() > limit:
                self._shrink(pruned, limit)
            pruned.size = self._database.size()
        if not dry_run:
            self._database.compact(limit)
        return pruned

    def _shrink(self, pruned: Pruned, limit: float) -> None:
        pruned.archived += self._progress.archive(-1)
        trim = (
            f"UPDATE conversion_archive SET errors = NULL, warnings = NULL, patterns_applied = NULL WHERE {_DETAILED}"
        )
        pruned.trimmed = self._change(trim)
        least = f"{_MINOR_NOTES} ORDER BY importance, access_count, last_accessed LIMIT ?"
        while self._database.size() > limit:
            forgotten = self._forget_notes(least, max(_NOTES_AT_ONCE, pruned.notes // 10))
            if not forgotten:
                break
            pruned.notes += forgotten

    def _change(self, statement: str, *parameters: float) -> int:
        with self._database.connection() as connection:
            return connection.execute(statement, parameters).rowcount

    def _forget_notes(self, condition: str, *parameters: float) -> int:
        sql = self._database.sql
        rows = sql(f"SELECT id, uid, agent_id, memory_key FROM agent_memory WHERE {condition}", parameters)
        for row, uid, agent, key in rows:
            uid = uid or values.portable_id(agent, key)  # AutoClaude's have none
            sql("UPDATE agent_memory SET uid = ? WHERE id = ?", (uid, row))
            self._database.bury(NoteRow, uid)
            sql("DELETE FROM note_words WHERE rowid = ?", (row,))
        return len(rows)
