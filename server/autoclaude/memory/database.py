"""One connection to a memory file: opening, migrating, transactions, and errors that a user can act on."""

import getpass
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NoReturn

from peewee import BaseQuery, Model, OperationalError, PeeweeException, SqliteDatabase

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import failures, migrations
from autoclaude.memory.backups import Backups
from autoclaude.memory.models import TombstoneRow
from autoclaude.memory.values import now
from autoclaude.system import sqlite_uri

Row = dict[str, Any]
_FAILURES = (PeeweeException, sqlite3.Error, UnicodeEncodeError, UnicodeDecodeError)


class Database:
    """Threads take turns on the connection. Processes are kept apart by WAL and immediate transactions."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.author = _login()
        self.is_new = False
        """Whether opening it made it."""
        self._lock = threading.RLock()
        self._depth = 0
        self._file: tuple[int, int] | None = None
        self._sqlite = SqliteDatabase(None, thread_safe=False, autoconnect=False)
        try:
            with self._guarded():
                self._open()
        except AutoClaudeError:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._file = None
            self._sqlite.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. It may be nested."""
        with self._guarded(), self._sqlite.atomic("IMMEDIATE"):
            self._format()  # a newer release may have migrated the file since it was opened
            yield

    @property
    def in_transaction(self) -> bool:
        with self._lock:
            return bool(self._sqlite.in_transaction())

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """A transaction that is always undone, so that a dry run is the real thing."""
        with self._guarded(), self._sqlite.atomic("IMMEDIATE") as transaction:
            yield
            transaction.rollback()

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """For what only SQLite's own interface offers."""
        with self._guarded():
            yield self._sqlite.connection()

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

    def insert(self, table: type[Model], row: Mapping[str, object], *, replace: bool = False) -> None:
        """For hot paths, inside a transaction. The row's keys are the table's fields."""
        meta = table._meta
        columns, holes = ", ".join(meta.fields[name].column_name for name in row), ", ".join("?" * len(row))
        self.sql(
            f"{'REPLACE' if replace else 'INSERT'} INTO {meta.table_name} ({columns}) VALUES ({holes})",
            [meta.fields[name].db_value(value) for name, value in row.items()],
        )

    def rows(self, query: BaseQuery) -> list[Row]:
        with self._guarded():
            return list(query.dicts().execute(self._sqlite))

    def row(self, query: BaseQuery) -> Row | None:
        return next(iter(self.rows(query)), None)

    def sql(self, statement: str, parameters: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        """For hot paths, where building a query would cost far more than running it."""
        with self._lock:
            try:
                self._enter()
                return list(self._sqlite.execute_sql(statement, parameters))
            except _FAILURES as error:
                self._fail(error)
            finally:
                self._depth -= 1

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

    def version(self) -> object:
        """A value that changes whenever any process writes. None in a transaction, which may yet be undone."""
        with self.connection() as connection:
            written = connection, connection.total_changes, self.sql("PRAGMA data_version")
            return None if connection.in_transaction else written

    def clock(self) -> datetime:
        return datetime.now(UTC)

    def size(self) -> int:
        """The bytes in use."""
        used = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count"
        return int(self.sql(f"{used}, pragma_page_size")[0][0])

    def compact(self, limit: float) -> None:
        """Gives free pages back to the disk, if they are many or put the file over a limit."""
        [(size,)] = self.sql("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        if size > min(limit, self.size() * 1.25):
            self.sql("VACUUM")
            self.sql("PRAGMA wal_checkpoint(PASSIVE)")

    def _open(self) -> None:
        if self.path:
            with suppress(OSError):  # connecting reports it
                self.path.parent.mkdir(parents=True, exist_ok=True)
        self._connect(str(self.path or ":memory:"))
        try:
            is_current = self._format() == migrations.FORMAT
            self._use_wal()
        except OperationalError as error:
            if not (failures.is_unwritable(error) and self._open_to_read()):
                raise
            return
        self._sqlite.pragma("synchronous", "FULL")
        if not is_current:
            self._migrate()
        self._sqlite.pragma("foreign_keys", 1)

    def _connect(self, name: str, *, uri: bool = False) -> None:
        self._sqlite.init(name, check_same_thread=False, timeout=failures.PATIENCE, uri=uri)
        self._sqlite.connect()
        self._file = self._file_at_path()

    def _open_to_read(self) -> bool:
        """In a read-only folder SQLite cannot make the log's files. With no log, the file alone is the memory."""
        if not (self.path and self._file) or Path(f"{self.path}-wal").exists():
            return False
        self._connect(sqlite_uri(self.path, "mode=ro&immutable=1"), uri=True)
        return self._format() == migrations.FORMAT

    def _migrate(self) -> None:
        # Foreign keys are still off, so a step that rebuilds a table cannot cascade.
        with self.transaction():
            steps = migrations.STEPS[self._format() :]
            self.is_new = not self._sqlite.get_tables()
            if steps and self.path and not self.is_new:
                Backups(self.path).make("migration")
            for step in steps:
                step(self._sqlite)
            self._sqlite.pragma("user_version", migrations.FORMAT)

    def _format(self) -> int:
        return check_format(self.path, self._sqlite.pragma("user_version"))

    def _use_wal(self) -> None:
        # SQLite does not wait for the lock that changing the journal needs.
        deadline = time.monotonic() + failures.PATIENCE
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
                self._enter()
                yield
            except _FAILURES as error:
                self._fail(error)
            finally:
                self._depth -= 1

    def _enter(self) -> None:
        self._depth += 1
        # Writes to a file that was set aside or replaced would be lost.
        if self._depth == 1 and self._file and self._file != self._file_at_path():
            self._open()

    def _fail(self, error: Exception) -> NoReturn:
        if isinstance(error, UnicodeEncodeError):
            raise AutoClaudeError("The text is not valid Unicode, and was not stored. Give it as UTF-8.") from None
        if failures.is_damage(error) and self._depth == 1:
            raise self._set_aside(error) from error
        if failures.is_damage(error) or isinstance(error, UnicodeDecodeError):
            raise error
        raise failures.explained(self.path, error) from error

    def _file_at_path(self) -> tuple[int, int] | None:
        try:
            status = self.path.stat() if self.path else None
        except OSError:
            return None
        return (status.st_dev, status.st_ino) if status else None

    def _set_aside(self, error: BaseException) -> AutoClaudeError:
        assert self.path
        self._sqlite.close()
        backups, fate = Backups(self.path), "Another process has set it aside."
        try:
            if self._file == self._file_at_path():
                fate = f"It was set aside as {backups.set_aside().name}."
        except OSError as refusal:
            fate = f"It could not be set aside: {refusal.strerror}. Close any editor that has it open."
        remedy = "There is no good backup, so the next write starts a new memory. `autoclaude sync` brings the team's."
        if backup := backups.rescue():
            remedy = f"The last good backup is from {backup.made_at:%Y-%m-%d %H:%M} UTC: run `autoclaude db restore`."
        return failures.DamagedMemory(f"The memory {self.path} is damaged: {failures.cause(error)}. {fate} {remedy}")


def check_format(path: Path | None, found: int) -> int:
    if not 0 <= found <= migrations.FORMAT:
        raise AutoClaudeError(
            f"{path} has format {found}, from a newer release; this one reads up to {migrations.FORMAT}. "
            "It was left untouched. Upgrade autoclaude-memory."
        )
    return found


def _login() -> str:
    with suppress(OSError, KeyError, ImportError):
        return getpass.getuser()
    return ""
