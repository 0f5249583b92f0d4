"""Namespaces and lifetimes for agent memory, and what sharing a memory through git has to remember."""

from peewee import SqliteDatabase

# The table's key stays (agent_id, memory_key), which AutoClaude's own statements name.
_NOTE_COLUMNS = (
    "namespace TEXT NOT NULL DEFAULT 'default'", "shared INTEGER NOT NULL DEFAULT 0", "tags TEXT", "confidence REAL",
    "ttl REAL", "expires_at TIMESTAMP", "session_id TEXT", "origin TEXT", "metadata TEXT",
)  # fmt: skip

_STATEMENTS = (
    "CREATE INDEX idx_note_namespace ON agent_memory (namespace)",
    """CREATE TABLE conventions (
        uid TEXT PRIMARY KEY NOT NULL, author TEXT, updated_at TIMESTAMP NOT NULL,
        key TEXT NOT NULL, value TEXT, earlier TEXT NOT NULL DEFAULT '[]')""",
    """CREATE TABLE synced (
        kind TEXT NOT NULL, uid TEXT NOT NULL, line TEXT NOT NULL, lineage TEXT NOT NULL, digest TEXT,
        PRIMARY KEY (kind, uid))""",
    "CREATE TABLE properties (name TEXT PRIMARY KEY NOT NULL, value TEXT NOT NULL)",
)


def up(database: SqliteDatabase) -> None:
    for column in _NOTE_COLUMNS:
        database.execute_sql(f"ALTER TABLE agent_memory ADD COLUMN {column}")
    for statement in _STATEMENTS:
        database.execute_sql(statement)
