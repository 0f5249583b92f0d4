"""Which tables travel, and how. Their columns are read from the file, so a new column travels by itself.

Every table is in `TRAVELLING` or `LOCAL`, or is a part of a travelling one. A test holds to that.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Table:
    """A table that `export` and `import` carry."""

    name: str
    noun: str
    """What reports call its rows, and the folder in which `sync` keeps them."""
    key: tuple[str, ...] = ("uid",)
    """What tells a row from the others, if it has no `uid`."""
    time: str = "updated_at"
    """Of two versions of a row, the later wins."""
    shared: str | None = None
    """A condition on the rows that `sync` gives to the team. None gives it none."""
    leading: tuple[str, ...] = ()
    """What a line begins with, and so is sorted by."""
    derived: tuple[str, ...] = ()
    """Columns that each copy works out for itself, which `sync` leaves out."""
    parts: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """Lists inside a record: each is the rows of a table whose given column holds the record's `uid`."""


_FINGERPRINTS = ("exact", "renamed", "shape")
_ALL = "uid NOT NULL"
_CONFIRMED = "uid NOT NULL AND NOT ifnull(personal, 0) AND (ifnull(applies, 0) OR origin IS NOT 'imported')"

LESSONS = Table(
    "conversion_patterns",
    "lessons",
    key=("pattern_hash",),
    shared=_CONFIRMED,
    leading=("csharp_pattern", "rust_pattern"),
    derived=("confidence", "usage_count", "success_count", "failure_count", "last_used", *_FINGERPRINTS),
)
TYPES = Table(
    "type_mappings",
    "types",
    key=("csharp_type", "namespace"),
    shared="uid NOT NULL AND origin IS NOT 'learned'",
    leading=("csharp_type", "rust_type"),
)
CONVENTIONS = Table("conventions", "conventions", shared=_ALL, leading=("key", "value"))
LINKS = Table(
    "links",
    "links",
    shared=_ALL,
    leading=("members", "state", "mark", "items"),
    parts={"members": ("link_members", "link"), "items": ("link_items", "link")},
)
EVENTS = Table(
    "events",
    "events",
    time="happened_at",
    shared=f"subject NOT IN (SELECT uid FROM conversion_patterns WHERE uid NOT NULL AND NOT ({_CONFIRMED}))",
    leading=("subject", "happened_at", "kind"),
)
NOTES = Table(
    "agent_memory",
    "notes",
    key=("agent_id", "memory_key"),
    shared="uid NOT NULL AND shared AND namespace = 'lessons' AND expires_at IS NULL AND session_id IS NULL",
    leading=("memory_key", "memory_value"),
    derived=("access_count", "last_accessed"),
)
MODULES = Table("project_context", "modules", key=("project_path", "module_name"))
HISTORY = Table("conversion_history", "history", time="created_at")
ARCHIVE = Table("conversion_archive", "archived history", time="created_at")
OPTIMIZATIONS = Table(
    "learned_optimizations",
    "optimizations",
    key=("before_pattern", "after_pattern"),
    shared=_ALL,
    leading=("before_pattern", "after_pattern"),
    derived=("confidence", "usage_count"),
)
TOMBSTONES = Table("tombstones", "deletions", key=("kind", "uid"), time="deleted_at")

# A table comes after those that it refers to.
TRAVELLING = (
    LESSONS,
    TYPES,
    CONVENTIONS,
    LINKS,
    Table("pins", "pins", shared=_ALL, leading=("file", "member")),
    Table("segments", "segments", shared=_ALL, leading=("file", "member", "csharp", "rust")),
    EVENTS,
    NOTES,
    MODULES,
    HISTORY,
    ARCHIVE,
    OPTIMIZATIONS,
    Table("session_state", "sessions", key=("session_id",)),
    Table("agent_tasks", "tasks"),
    Table("agent_attempts", "attempts"),
    Table("agent_log", "log entries"),
    Table("timeline", "timeline", key=("taken_at", "total", "ported", "drafted", "stale", "skipped"), time="taken_at"),
    TOMBSTONES,
)

INDEXES = ("note_index", "note_words")
"""They are filled again when they are next used."""
LOCAL = ("revisions", "synced", "properties", "observations", *INDEXES)
"""They describe this copy of the memory."""

LISTED = """SELECT name FROM sqlite_master AS listed WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND NOT EXISTS
    (SELECT 1 FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL%' AND listed.name GLOB name || '_*') ORDER BY name"""
"""The tables of a file, without those that SQLite keeps for itself and for virtual tables."""

BY_NAME = {table.name: table for table in TRAVELLING}
SHARED = tuple(table for table in TRAVELLING if table.shared)


def is_declared(name: str) -> bool:
    parts = (part for table in TRAVELLING for part, _ in table.parts.values())
    return name in BY_NAME or name in LOCAL or name in parts
