"""Backups, pruning, export, import and sharing."""

from datetime import datetime
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.keeping import care, exports, imports, sync
from autoclaude.keeping.reports import Chores, Export, Health, Import, Pruning, Restoration, Sync
from autoclaude.memory.backups import Backups
from autoclaude.memory.store import Memory
from autoclaude.project.layout import Project
from autoclaude.workspace.wiring import Wiring


class Keeping:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring

    def upkeep(self) -> Chores:
        """Takes in what git changed, and prunes and backs up if that is due. Gives what was done since the last call.

        It is cheap when there is nothing to do, so call it every `syncInterval` and whenever files change.
        """
        if memory := self._wiring.memory(upkeep=False):
            self._wiring.upkeep.run(self._wiring.project(), memory)
        return self._wiring.upkeep.report()

    def parting_warnings(self) -> list[str]:
        """For a process that is about to end: backs up its work if that is due, and gives what the user should know."""
        try:
            project = self._wiring.project()
            warnings = list(project.settings.warnings)
        except AutoClaudeError:
            return []  # the command has said so, if it needed the settings
        try:
            if memory := self._wiring.kept_memory():
                self._wiring.upkeep.back_up(project, memory)
        except AutoClaudeError as error:  # the backup found damage, but the command has given its result
            warnings.append(str(error))
        return warnings + self._wiring.upkeep.report().warnings

    def check(self) -> Health:
        return care.check(self._existing(), self._wiring.memory(upkeep=False))

    def back_up(self, target: Path | None = None) -> str:
        project = self._existing()
        return care.back_up(project, self._wiring.writable_memory(upkeep=False), target)

    def last_good_backup(self) -> datetime | None:
        backup = Backups(self._wiring.project().database).last_good()
        return backup.made_at if backup else None

    def restore(self, source: Path | None = None) -> Restoration:
        return care.restore(self._existing(), source)

    def prune(self, days: float | None = None, *, dry_run: bool = False) -> Pruning:
        project = self._existing()
        return care.prune(project, self._wiring.writable_memory(upkeep=False), days, dry_run=dry_run)

    def export(self, target: Path, form: str | None = None) -> Export:
        project = self._existing()
        return exports.export(project, self._wiring.memory() or self._wiring.writable_memory(), target, form)

    def take(self, file: Path, *, dry_run: bool = False) -> Import:
        source = imports.read(self._wiring.project(), file)
        if dry_run and not self._wiring.memory(upkeep=False):
            with Memory() as empty:
                return imports.take(self._wiring.project(), empty, source, dry_run=True)
        memory = self._wiring.writable_memory(upkeep=False)
        return imports.take(self._wiring.project(), memory, source, dry_run=dry_run)

    def sync(self) -> Sync:
        project = self._existing()
        return sync.sync(project, self._wiring.writable_memory(upkeep=False))

    def _existing(self) -> Project:
        project = self._wiring.project()
        if not project.exists:
            raise AutoClaudeError(f"{project.root} is in no workspace, so it has no memory. Run `autoclaude init`.")
        project.require_memory()
        return project
