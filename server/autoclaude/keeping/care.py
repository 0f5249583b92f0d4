"""Checking, backing up, restoring and pruning a workspace's memory."""

from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.keeping.reports import Health, Pruning, Restoration, StoredBackup
from autoclaude.memory import migrations
from autoclaude.memory.backups import Backups
from autoclaude.memory.failures import DamagedMemory
from autoclaude.memory.recovery import SIGNATURE
from autoclaude.memory.store import Memory
from autoclaude.project.files import check_output
from autoclaude.project.layout import Project

_MEGABYTE = 1024 * 1024


def check(project: Project, memory: Memory | None) -> Health:
    """Damage is an error, which says what became of the file."""
    backups = Backups(project.database)
    if (memory is None or memory.is_new) and (backup := backups.last_good()):
        raise AutoClaudeError(
            f"{project.shown(project.database)} is missing or empty. "
            f"The last good backup is from {backup.made_at:%Y-%m-%d %H:%M} UTC: run `autoclaude db restore`."
        )
    warnings = [*memory.recovery.check(), *size_warnings(project, memory.size())] if memory else []
    return Health(
        ok=True,
        database=project.shown(project.database),
        format=migrations.FORMAT,
        size=memory.size() if memory else 0,
        records=memory.recovery.counts() if memory else {},
        backups=[
            StoredBackup(project.shown(each.path), f"{each.made_at:%Y-%m-%d %H:%M:%S}", each.reason)
            for each in backups.all()
        ],
        damaged=[project.shown(file) for file in backups.damaged_files()],
        warnings=warnings,
    )


def back_up(project: Project, memory: Memory, target: Path | None) -> str:
    if target is None:
        return project.shown(memory.recovery.back_up("manual").path)
    check_target(project, target)
    check_output(target, opening=SIGNATURE)
    if Path(f"{target}-wal").exists():
        raise AutoClaudeError(f"{target} is a database in use, and not a backup. Give another name.")
    memory.recovery.copy_to(target)
    return project.shown(target)


def check_target(project: Project, target: Path) -> None:
    own = (
        project.settings_file,
        project.conventions_file,
        *(Path(f"{project.database}{s}") for s in ("", "-wal", "-shm")),
    )
    if target.resolve() in own or target.resolve().is_relative_to(project.folder / "team"):
        raise AutoClaudeError(f"{target} is one of the memory's own files. Give another name.")


def restore(project: Project, named: Path | None) -> Restoration:
    source = _to_restore(project, named)
    try:
        return _restore(project, source)
    except DamagedMemory:
        # It is set aside now, which may have renamed the backup.
        return _restore(project, source if source.exists() else _to_restore(project, None))


def _restore(project: Project, source: Path) -> Restoration:
    with Memory(project.database) as memory:
        replaced = memory.recovery.restore(source)
        backup = project.shown(replaced.path) if replaced else None
        return Restoration(project.shown(source), backup, memory.recovery.counts())


def _to_restore(project: Project, named: Path | None) -> Path:
    backups = Backups(project.database)
    if named is None:
        if latest := backups.last_good():
            return latest.path
        raise AutoClaudeError("There is no good backup to restore. Name a copy of your own, or import an export.")
    if named.resolve() == project.database:
        raise AutoClaudeError(f"{named} is the memory itself. `autoclaude db check` lists its backups.")
    for file in (named, *(each.path for each in backups.all() if each.path.name == named.name)):
        if file.is_file():
            return file
    raise AutoClaudeError(f"{named} is not a file. `autoclaude db check` lists the backups.")


def prune(
    project: Project, memory: Memory, days: float | None = None, *, dry_run: bool = False, back_up: bool = True
) -> Pruning:
    days = project.settings.prune_days if days is None else days
    backup = project.shown(memory.recovery.back_up("prune").path) if back_up and not dry_run and memory.path else None
    pruned = memory.pruning.prune(min(days, 1e9), size_limit(project), dry_run=dry_run)
    return Pruning(dry_run, days, **vars(pruned), backup=backup, warnings=size_warnings(project, pruned.size))


def size_limit(project: Project) -> float:
    return project.settings.max_memory_mb * _MEGABYTE


def size_warnings(project: Project, size: int) -> list[str]:
    if size <= size_limit(project):
        return []
    return [
        f"The memory is over its limit of {project.settings.max_memory_mb:g} MB. Pruning never removes links, lessons "
        'or important notes: raise "memory.maxMemoryMB" if `autoclaude db prune` is not enough.'
    ]
