"""What the settings ask for on a schedule: taking in the team's files, pruning, and backing up."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from autoclaude.errors import AutoClaudeError
from autoclaude.keeping import care, sync
from autoclaude.keeping.reports import Chores
from autoclaude.memory.backups import Backups
from autoclaude.memory.failures import DamagedMemory
from autoclaude.memory.store import Memory
from autoclaude.project.layout import Project

_DAY = 86_400_000
_REPLACED_AT = "replaced a lost memory at"


class Upkeep:
    """A chore that fails is a warning, so that it never stops the work that the user asked for."""

    def __init__(self) -> None:
        self._looked = -math.inf
        self._backed_up: object = None
        self._chores = Chores()
        self._told: set[str] = set()
        self._lock = threading.Lock()

    def opened(self, project: Project, memory: Memory) -> None:
        self._looked = -math.inf
        if memory.is_new and (backup := Backups(project.database).rescue()):
            memory.properties.set(_REPLACED_AT, str(time.time()))
            self._warn(
                f"{project.shown(project.database)} was missing or empty, and a new memory was started. "
                f"`autoclaude db restore` brings back the backup from {backup.made_at:%Y-%m-%d %H:%M} UTC."
            )

    def when_due(self, project: Project, memory: Memory) -> None:
        """Cheap enough to call before every use of the memory."""
        interval = project.settings.sync_interval
        if project.settings.backup_enabled:
            interval = min(interval, project.settings.backup_interval)
        if (time.monotonic() - self._looked) * 1000 >= interval and not memory.in_transaction:
            self.run(project, memory)

    def run(self, project: Project, memory: Memory) -> None:
        with self._lock:
            with self._as_warning("The team's files were not taken in."):
                if sync.has_news(project, memory):
                    self._chores.changed |= sync.receive(project, memory).changed_memory
            with self._as_warning("The memory was not pruned."):
                self._prune(project, memory)
            self.back_up(project, memory)
            self._looked = time.monotonic()

    def back_up(self, project: Project, memory: Memory) -> None:
        """If `backupInterval` has passed, unless nothing has changed since this process made one."""
        settings = project.settings
        with self._as_warning("The memory was not backed up."):
            version = memory.recovery.version()
            is_wanted = settings.backup_enabled and version != self._backed_up
            is_due = is_wanted and _age(project, None) >= settings.backup_interval
            if is_due and not _awaits_restore(memory) and not memory.recovery.is_empty():
                self._chores.backups.append(project.shown(memory.recovery.back_up("scheduled").path))
                self._backed_up = version

    def report(self) -> Chores:
        chores, self._chores = self._chores, Chores()
        return chores

    def _prune(self, project: Project, memory: Memory) -> None:
        settings, limit = project.settings, care.size_limit(project)
        # The owner of a file that was just migrated gets a day to see it whole, and to change the settings.
        if (
            settings.autoprune
            and memory.pruning.is_due(settings.prune_days, limit)
            and _age(project, "migration") > _DAY
        ):
            pruned = care.prune(project, memory, back_up=settings.backup_enabled)
            self._chores.changed = True
            self._chores.backups += filter(None, [pruned.backup])
        for warning in care.size_warnings(project, memory.size()):
            self._warn(warning)

    @contextmanager
    def _as_warning(self, consequence: str) -> Iterator[None]:
        try:
            yield
            self._told.discard(consequence)
        except DamagedMemory:
            raise
        except AutoClaudeError as error:
            self._warn(f"{consequence} {error}", topic=consequence)

    def _warn(self, warning: str, topic: str | None = None) -> None:
        if (topic or warning) not in self._told:
            self._told.add(topic or warning)
            self._chores.warnings.append(warning)


def _awaits_restore(memory: Memory) -> bool:
    """For a day, a memory that was started in place of a lost one is not to become the last good backup."""
    return (time.time() - float(memory.properties.get(_REPLACED_AT) or 0)) * 1000 < _DAY


def _age(project: Project, reason: str | None) -> float:
    """Milliseconds since the latest backup, or the latest for a reason."""
    now = datetime.now(UTC)
    made = (each.made_at for each in Backups(project.database).all() if reason in (None, each.reason))
    return next(((now - moment).total_seconds() * 1000 for moment in made if moment <= now), math.inf)
