"""Copies of a memory file: making, verifying and rotating them, and setting a damaged file aside."""

import glob
import os
import re
import sqlite3
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import failures, values
from autoclaude.system import replace_file, sqlite_uri

Reason = Literal["scheduled", "manual", "migration", "restore", "import", "prune", "sync", "rescue"]

KEPT = 5
"""For each reason, so that a run of imports cannot push out last week's backups."""
_STAMP = "%Y%m%d-%H%M%S-%f"
_ABANDONED = 3600  # seconds after which an unfinished copy is taken to be a killed process's


@dataclass(frozen=True)
class Backup:
    path: Path
    made_at: datetime
    reason: str


class Backups:
    def __init__(self, database: Path) -> None:
        self._database = database
        self._folder = database.parent / "backups"

    def all(self) -> list[Backup]:
        """The latest first."""
        name = re.compile(rf"{re.escape(self._database.stem)}-(\d{{8}}-\d{{6}}-\d{{6}})-([a-z]+)\.db")
        found = []
        for path in self._folder.glob("*.db"):
            if parts := name.fullmatch(path.name):
                with suppress(ValueError):
                    found.append(Backup(path, datetime.strptime(parts[1], _STAMP).replace(tzinfo=UTC), parts[2]))
        return sorted(found, key=lambda backup: backup.made_at, reverse=True)

    def last_good(self) -> Backup | None:
        """Not one made before a restore, if there is another: restoring twice would otherwise undo itself."""
        candidates = sorted(self.all(), key=lambda backup: backup.reason == "restore")
        return next((backup for backup in candidates if not problems_of(backup.path)), None)

    def make(self, reason: Reason) -> Backup:
        """Copies what is committed, even if the caller is inside a transaction."""
        if self._folder.is_symlink():
            raise AutoClaudeError(f"{self._folder} is a link, and could lead outside the workspace. Make it a folder.")
        backup = self._named(datetime.now(UTC), reason)
        self.copy_to(backup.path)
        self._rotate(backup)
        return backup

    def copy_to(self, target: Path) -> None:
        """The target is either a whole, verified copy or as it was."""
        partial = target.with_name(f".{values.unique_id()}.partial")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                self._copy(partial)
                with partial.open("r+b") as file:
                    os.fsync(file.fileno())
                replace_file(partial, target)
            finally:
                partial.unlink(missing_ok=True)
        except (OSError, sqlite3.Error) as error:
            if failures.is_damage(error):
                raise
            raise AutoClaudeError(
                f"Cannot write the backup {target}: {failures.cause(error)}. "
                "Check the folder's permissions and the free space."
            ) from error

    def set_aside(self) -> Path:
        """Renames the memory, and its log with it, so that SQLite still finds the one beside the other."""
        aside = self._database.with_name(f"{self._database.name}.damaged-{datetime.now(UTC):{_STAMP}}")
        self._database.rename(aside)
        for suffix in ("-wal", "-shm", "-journal"):
            with suppress(FileNotFoundError):
                Path(f"{self._database}{suffix}").rename(f"{aside}{suffix}")
        return aside

    def damaged_files(self) -> list[Path]:
        return sorted(self._database.parent.glob(f"{glob.escape(self._database.name)}.damaged-*[0-9]"))

    def rescue(self) -> Backup | None:
        """Takes the last good backup out of its rotation, where copies of a new, empty memory would replace it."""
        if backup := self.last_good():
            rescued = self._named(backup.made_at, "rescue")
            with suppress(OSError):
                backup.path.rename(rescued.path)
                return rescued
        return backup

    def _named(self, made_at: datetime, reason: Reason) -> Backup:
        return Backup(self._folder / f"{self._database.stem}-{made_at:{_STAMP}}-{reason}.db", made_at, reason)

    def _copy(self, partial: Path) -> None:
        source = sqlite3.connect(sqlite_uri(self._database, "mode=rw"), uri=True, timeout=failures.PATIENCE)
        with closing(source), closing(sqlite3.connect(partial)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # one file, which opens anywhere
            if found := problems(copy):
                raise failures.Damage(found[0])

    def _rotate(self, newest: Backup) -> None:
        older = [backup for backup in self.all() if backup.reason == newest.reason and backup != newest]
        with suppress(OSError):  # another process may be rotating too
            for backup in older[KEPT - 1 :]:
                backup.path.unlink(missing_ok=True)
            for partial in self._folder.glob(".*.partial*"):
                if time.time() - partial.stat().st_mtime > _ABANDONED:
                    partial.unlink()


def problems(connection: sqlite3.Connection) -> list[str]:
    return [text for (text,) in connection.execute("PRAGMA integrity_check(10)") if text != "ok"]


def problems_of(backup: Path) -> list[str]:
    try:
        with closing(sqlite3.connect(sqlite_uri(backup, "immutable=1&mode=ro"), uri=True)) as connection:
            return problems(connection) if backup.stat().st_size else ["the file is empty"]
    except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
        return [failures.cause(error)]
