"""What the commands that keep a memory tell their callers. The field names are the keys of `--json`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Counts = Mapping[str, int]


@dataclass(frozen=True)
class StoredBackup:
    file: str
    made_at: str
    reason: str


@dataclass(frozen=True)
class Health:
    ok: bool
    database: str
    format: int
    size: int
    """Bytes in use."""
    records: Counts
    backups: Sequence[StoredBackup]
    damaged: Sequence[str]
    """Files that were set aside."""
    warnings: Sequence[str]


@dataclass(frozen=True)
class Restoration:
    restored: str
    backup: str | None
    """Of what the restore replaced."""
    records: Counts


@dataclass(frozen=True)
class Pruning:
    dry_run: bool
    days: float
    notes: int
    archived: int
    trimmed: int
    sessions: int
    size: int
    backup: str | None
    warnings: Sequence[str]


@dataclass(frozen=True)
class Left:
    what: str
    count: int
    reason: str


@dataclass(frozen=True)
class Export:
    file: str
    format: str
    records: Counts
    left: Sequence[Left]


@dataclass(frozen=True)
class Import:
    source: str
    """The kind of file that it turned out to be."""
    dry_run: bool
    taken: Counts
    unchanged: Counts
    left: Sequence[Left]
    backup: str | None


@dataclass(frozen=True)
class Version:
    author: str
    value: Any
    """None for a deletion."""
    place: str


@dataclass(frozen=True)
class Rival:
    """Versions of one record, made apart. The first applies, and all stay until someone sets the record again."""

    what: str
    about: str
    versions: Sequence[Version]


@dataclass(frozen=True)
class Sync:
    given: Counts
    taken: Counts
    deleted: Counts
    absent: Counts
    """Removed from the memory because this branch does not have them."""
    rivals: Sequence[Rival]
    files: Sequence[str]
    """Those written, which are to be committed."""
    backup: str | None

    @property
    def changed_memory(self) -> bool:
        return bool(self.taken or self.deleted or self.absent)


@dataclass
class Chores:
    """What upkeep has done since it was last asked."""

    changed: bool = False
    """Whether it took in or pruned anything."""
    backups: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
