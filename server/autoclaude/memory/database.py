"""One connection to a memory file: opening, migrating, transactions, and errors that a user can act on."""

import getpass
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from peewee import BaseQuery, Model, OperationalError, PeeweeException, SqliteDatabase

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import migrations
from autoclaude.memory.models import TombstoneRow
from autoclaude.memory.values import now

Row = dict[str, Any]

_PATIENCE = 60  # seconds to wait for another writer
_REMEDIES = {
    "locked": "Another program is holding it. Close that program, and try again.",
    "not a database": "Move the file away to start a new memory, or put a backup in its place.",
    "malformed": "The file is damaged. Move it away to start a new memory, or put a backup in its place.",
    "full": "Free some space, and try again.",
    "constraint": "Nothing was stored. Correct the value.",
    "no such": "Its tables are not those of a memory. Move the file away to start a new one.",
}


class Database:
    """Threads take turns on the connection. Processes are kept apart by WAL and immediate transactions."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.author = _login()
        self._lock = threading.RLock()
        self._sqlite = SqliteDatabase(
            str(path or ":memory:"), thread_safe=False, autoconnect=False, check_same_thread=False, timeout=_PATIENCE
        )
        try:
            with self._guarded():
                self._open()
        except AutoClaudeError:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._sqlite.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. It may be nested."""
        with self._guarded(), self._sqlite.atomic("IMMEDIATE"):
            self._format()  # a newer release may have migrated the file since it was opened
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Several reads that see one state, without holding up a writer."""
        with self._guarded(), self._sqlite.atomic():
            yield

    def run(self, query: BaseQuery) -> int:
        """Executes a write. An insert gives the row's id, and anything else the number of rows changed."""
        with self._guarded():
            if self._sqlite.in_transaction():
                return int(query.execute(self._sqlite) or 0)
            with self.transaction():
                return self.run(query)

    def rows(self, query: BaseQuery) -> list[Row]:
        with self._guarded():
            return list(query.dicts().execute(self._sqlite))

    def row(self, query: BaseQuery) -> Row | None:
        return next(iter(self.rows(query)), None)

    def sql(self, statement: str, parameters: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        """For hot paths, where building a query would cost far more than running it."""
        with self._guarded():
            return list(self._sqlite.execute_sql(statement, parameters))

    def stamp(self, table: type[Model], uid: str) -> Mapping[str, str]:
        """The columns that make a record portable. Writing a record undoes an earlier deletion of it."""
        self.sql("DELETE FROM tombstones WHERE kind = ? AND uid = ?", (table._meta.table_name, uid))
        return {"uid": uid, "author": self.author, "updated_at": now()}

    def bury(self, table: type[Model], uid: str) -> bool:
        """Deletes a record and leaves a tombstone, so that a merge does not bring it back."""
        with self.transaction():
            deleted = self.run(table.delete().where(table._meta.fields["uid"] == uid)) > 0
            if deleted:
                kind = table._meta.table_name
                self.run(
                    TombstoneRow.insert(kind=kind, uid=uid, author=self.author, deleted_at=now()).on_conflict_replace()
                )
            return deleted

    def _open(self) -> None:
        if self.path:
            with suppress(OSError):  # connecting reports it
                self.path.parent.mkdir(parents=True, exist_ok=True)
        self._sqlite.connect()
        is_current = self._format() == migrations.FORMAT
        self._use_wal()
        self._sqlite.pragma("synchronous", "FULL")
        if not is_current:
            # Foreign keys are still off, so a step that rebuilds a table cannot cascade.
            with self.transaction():
                for step in migrations.STEPS[self._format() :]:
                    step(self._sqlite)
                self._sqlite.pragma("user_version", migrations.FORMAT)
        self._sqlite.pragma("foreign_keys", 1)

    def _format(self) -> int:
        found: int = self._sqlite.pragma("user_version")
        if not 0 <= found <= migrations.FORMAT:
            raise AutoClaudeError(
                f"{self.path} has format {found}, from a newer release; this one reads up to {migrations.FORMAT}. "
                "It was left untouched. Upgrade autoclaude-memory."
            )
        return found

    def _use_wal(self) -> None:
        # SQLite does not wait for the lock that changing the journal needs.
        deadline = time.monotonic() + _PATIENCE
        while True:
            try:
                self._sqlite.pragma("journal_mode", "WAL")
                return
            except OperationalError as error:
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except UnicodeEncodeError:
                raise AutoClaudeError("The text is not valid Unicode, and was not stored. Give it as UTF-8.") from None
            except (PeeweeException, sqlite3.Error) as error:
                remedies = (remedy for sign, remedy in _REMEDIES.items() if sign in str(error))
                remedy = next(remedies, "Check that the file and its folder can be written.")
                raise AutoClaudeError(f"Cannot use the memory {self.path}: {error}. {remedy}") from error


def _login() -> str:
    with suppress(OSError, KeyError, ImportError):
        return getpass.getuser()
    return ""
