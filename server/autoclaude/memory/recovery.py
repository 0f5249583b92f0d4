"""Checking a memory, backing it up and restoring it, all while other processes use it."""

import re
import shutil
import sqlite3
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import backups, failures, migrations, tables
from autoclaude.memory.backups import Backup, Backups, Reason
from autoclaude.memory.database import Database, check_format
from autoclaude.memory.merging import quoted

SIGNATURE = b"SQLite format 3\0"
# More changes than other processes can make while a restore is under way.
_REVISION_MARGIN = 1_000_000


class Recovery:
    """Whichever of these finds the file damaged sets it aside, and raises `DamagedMemory`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def check(self) -> list[str]:
        """Reads every page. What it gives are faults that lose nothing."""
        with self._database.connection() as connection:
            if found := backups.problems(connection):
                raise failures.Damage(found[0])
            for table in tables.TRAVELLING:  # text that is no longer UTF-8 passes SQLite's check, and fails here
                deque(connection.execute(f"SELECT * FROM {table.name}"), maxlen=0)
        orphans = self._database.sql('SELECT "table", parent, count(*) FROM pragma_foreign_key_check GROUP BY 1, 2')
        return [f"{count} of the rows of {table} refer to no row of {parent}." for table, parent, count in orphans]

    def counts(self) -> dict[str, int]:
        return {
            table.noun: self._database.sql(f"SELECT count(*) FROM {table.name}")[0][0] for table in tables.TRAVELLING
        }

    def is_empty(self) -> bool:
        """Whether it has nothing but its defaults."""
        conditions = ((table.name, "uid NOT NULL" if table is tables.TYPES else "1") for table in tables.TRAVELLING)
        return not any(self._database.sql(f"SELECT 1 FROM {name} WHERE {which} LIMIT 1") for name, which in conditions)

    def version(self) -> object:
        """Differs once this process or another has written."""
        return self._database.sql("SELECT total_changes(), data_version FROM pragma_data_version")

    def back_up(self, reason: Reason) -> Backup:
        with self._database.connection():
            return self._backups.make(reason)

    def copy_to(self, target: Path) -> None:
        with self._database.connection():
            self._backups.copy_to(target)

    def restore(self, source: Path) -> Backup | None:
        """Replaces the contents in one transaction, so open connections see them at once. Gives what they were."""
        with copy_of(source) as copy:
            if "conversion_patterns" not in table_names(copy):
                raise AutoClaudeError(f"{source} is not a backup of a memory. `autoclaude import` reads other files.")
            with closing(Database(copy)) as restored:
                before = None if self._database.is_new else self.back_up("restore")
                for topic, revision in self._database.sql("SELECT topic, revision FROM revisions"):
                    raised = "UPDATE revisions SET revision = max(revision, ?) + ? WHERE topic = ?"
                    restored.sql(raised, (revision, _REVISION_MARGIN, topic))
                with restored.connection() as old, self._database.connection() as live:
                    old.backup(live, progress=_give_up_if_locked)
        return before

    def as_sql(self) -> str:
        """Statements that make this memory in an empty database. Python's own dump cannot carry a full-text index."""
        sql = self._database.sql
        with self._database.snapshot():
            definitions = dict(sql("SELECT name, sql FROM sqlite_master WHERE type = 'table'"))
            statements = ["PRAGMA foreign_keys = OFF", "BEGIN"]
            for (table,) in sql(tables.LISTED):
                statements.append(definitions[table])
                if table not in tables.INDEXES:
                    columns = sql("SELECT name FROM pragma_table_info(?)", (table,))
                    row = " || ', ' || ".join(f"quote({quoted(name)})" for (name,) in columns)
                    rows = sql(f"SELECT {row} FROM {quoted(table)}")
                    statements += (f"INSERT INTO {quoted(table)} VALUES ({text})" for (text,) in rows)
            rest = sql("SELECT sql FROM sqlite_master WHERE type != 'table' AND sql NOT NULL ORDER BY rowid")
        statements += [*(text for (text,) in rest), f"PRAGMA user_version = {migrations.FORMAT}", "COMMIT"]
        return "".join(f"{statement};\n" for statement in statements)

    @property
    def _backups(self) -> Backups:
        assert self._database.path
        return Backups(self._database.path)


def _give_up_if_locked(status: int, _remaining: int, _total: int) -> None:
    """SQLite has by then waited as long as for any write, and Python would try again for ever."""
    if status == sqlite3.SQLITE_BUSY:
        raise sqlite3.OperationalError("database is locked")


@contextmanager
def copy_of(source: Path) -> Iterator[Path]:
    """A verified copy of a database, with what its log holds. Even to read one, SQLite writes files beside it."""
    with _scratch(source) as copy:
        for suffix in ("", "-wal", "-journal"):
            if not suffix or Path(f"{source}{suffix}").is_file():
                shutil.copyfile(f"{source}{suffix}", f"{copy}{suffix}")
        _verify(copy, source)
        yield copy


@contextmanager
def built_from(source: Path, script: str) -> Iterator[Path]:
    """The database that a dump describes. The dump can reach no other file, and cannot run for ever."""
    with _scratch(source) as copy:
        with closing(sqlite3.connect(copy, isolation_level=None)) as connection:
            budget = iter(range(1000 + len(script) // 10))
            connection.set_authorizer(_only_what_a_dump_does)
            connection.set_progress_handler(lambda: next(budget, None) is None, 1000)
            connection.execute("PRAGMA synchronous = OFF")
            connection.executescript(script)
            if connection.in_transaction:
                raise failures.Damage("it ends before its COMMIT")
        _verify(copy, source)
        yield copy


def _only_what_a_dump_does(action: int, name: str | None, *_: str | None) -> int:
    if action == sqlite3.SQLITE_PRAGMA:
        is_harmless = re.fullmatch("user_version|foreign_keys|synchronous|writable_schema|data_version", name or "")
        return sqlite3.SQLITE_OK if is_harmless else sqlite3.SQLITE_IGNORE
    return sqlite3.SQLITE_DENY if action in (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_RECURSIVE) else sqlite3.SQLITE_OK


@contextmanager
def _scratch(source: Path) -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(prefix="autoclaude-") as folder:
            yield Path(folder, "copy.db")
    except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
        raise AutoClaudeError(
            f"Cannot read {source}: {failures.cause(error)}. Nothing was changed. Check the file, or use another copy."
        ) from None


def _verify(copy: Path, source: Path) -> None:
    with closing(sqlite3.connect(copy)) as connection:
        connection.execute("PRAGMA trusted_schema = OFF")
        if found := backups.problems(connection):
            raise failures.Damage(f"it is damaged ({found[0]})")
        [(version,)] = connection.execute("PRAGMA user_version")
    if "conversion_patterns" in table_names(copy):
        check_format(source, version)


def table_names(file: Path) -> list[str]:
    with closing(sqlite3.connect(file)) as connection:
        return [name for (name,) in connection.execute(tables.LISTED)]
