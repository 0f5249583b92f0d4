"""Segments, links and pins, and what merging two memories needs: portable ids, tombstones and events."""

from peewee import SqliteDatabase

# Every added column may be left out, so AutoClaude can still write to its own tables.
_COLUMNS = {
    "conversion_patterns": (
        "uid TEXT", "author TEXT", "updated_at TIMESTAMP", "origin TEXT", "applies INTEGER", "scope TEXT",
        "personal INTEGER", "exact TEXT", "renamed TEXT", "shape TEXT",
    ),
    "type_mappings": ("uid TEXT", "author TEXT", "updated_at TIMESTAMP", "origin TEXT"),
    "project_context": ("created_at TIMESTAMP", "updated_at TIMESTAMP"),
    "conversion_history": ("uid TEXT",),
    "learned_optimizations": ("uid TEXT", "author TEXT", "updated_at TIMESTAMP"),
    "agent_memory": ("uid TEXT", "author TEXT", "updated_at TIMESTAMP"),
    "session_state": ("editors TEXT", "active_editor TEXT"),
}  # fmt: skip

_PORTABLE = "uid TEXT PRIMARY KEY NOT NULL, author TEXT, updated_at TIMESTAMP NOT NULL"

_STATEMENTS = (
    f"""CREATE TABLE segments (
        {_PORTABLE},
        csharp TEXT NOT NULL, rust TEXT NOT NULL, binding TEXT NOT NULL,
        exact TEXT NOT NULL, renamed TEXT NOT NULL, shape TEXT NOT NULL, locals TEXT NOT NULL,
        file TEXT NOT NULL, member TEXT NOT NULL, origin TEXT NOT NULL, details TEXT NOT NULL)""",
    "CREATE INDEX idx_segment_renamed ON segments (renamed)",
    f"""CREATE TABLE links (
        {_PORTABLE},
        state TEXT NOT NULL, mark TEXT, reason TEXT NOT NULL, origin TEXT NOT NULL,
        score REAL NOT NULL CHECK (score BETWEEN 0 AND 1), details TEXT NOT NULL)""",
    """CREATE TABLE link_members (
        link TEXT NOT NULL REFERENCES links (uid) ON DELETE CASCADE, position INTEGER NOT NULL,
        file TEXT NOT NULL, name TEXT NOT NULL, fingerprint TEXT NOT NULL, csharp TEXT NOT NULL,
        PRIMARY KEY (link, position), UNIQUE (file, name))""",
    """CREATE TABLE link_items (
        link TEXT NOT NULL REFERENCES links (uid) ON DELETE CASCADE, position INTEGER NOT NULL,
        file TEXT NOT NULL, kind TEXT NOT NULL, path TEXT NOT NULL,
        draft TEXT NOT NULL, digest TEXT NOT NULL, source_map TEXT NOT NULL,
        PRIMARY KEY (link, position))""",
    "CREATE INDEX idx_link_item_file ON link_items (file)",
    f"""CREATE TABLE pins (
        {_PORTABLE}, file TEXT NOT NULL, member TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (file, member))""",
    """CREATE TABLE events (
        uid TEXT PRIMARY KEY NOT NULL, author TEXT, happened_at TIMESTAMP NOT NULL,
        subject TEXT NOT NULL, kind TEXT NOT NULL,
        uses INTEGER NOT NULL, successes INTEGER NOT NULL, failures INTEGER NOT NULL, confidence REAL,
        details TEXT NOT NULL,
        CHECK (successes >= 0 AND failures >= 0 AND successes + failures <= uses))""",
    "CREATE INDEX idx_event_subject ON events (subject)",
    """CREATE TABLE tombstones (
        kind TEXT NOT NULL, uid TEXT NOT NULL, author TEXT, deleted_at TIMESTAMP NOT NULL, PRIMARY KEY (kind, uid))""",
    """CREATE TABLE conversion_archive (
        id INTEGER PRIMARY KEY, uid TEXT UNIQUE,
        project_id INTEGER NOT NULL REFERENCES project_context (id) ON DELETE CASCADE,
        source_file TEXT NOT NULL, target_file TEXT NOT NULL, file_hash TEXT NOT NULL, conversion_status TEXT NOT NULL,
        agent_id TEXT, duration_ms INTEGER, errors TEXT, warnings TEXT, patterns_applied TEXT, created_at TIMESTAMP)""",
    "CREATE TABLE revisions (topic TEXT PRIMARY KEY NOT NULL, revision INTEGER NOT NULL)",
)

_TOPICS = {"knowledge": ("conversion_patterns", "type_mappings", "segments"), "ledger": ("links", "pins")}


def up(database: SqliteDatabase) -> None:
    for table, columns in _COLUMNS.items():
        present = {column.name for column in database.get_columns(table)}
        for column in columns:
            if column.split()[0] not in present:
                database.execute_sql(f"ALTER TABLE {table} ADD COLUMN {column}")
        if "uid TEXT" in columns:
            database.execute_sql(f"CREATE UNIQUE INDEX idx_{table}_uid ON {table} (uid)")
    for statement in _STATEMENTS:
        database.execute_sql(statement)
    # Triggers count the changes, so that those of any program are noticed.
    for topic, tables in _TOPICS.items():
        database.execute_sql("INSERT INTO revisions VALUES (?, 0)", (topic,))
        for table in tables:
            for change in ("insert", "update", "delete"):
                database.execute_sql(
                    f"""CREATE TRIGGER {table}_{change} AFTER {change} ON {table}
                    BEGIN UPDATE revisions SET revision = revision + 1 WHERE topic = '{topic}'; END"""
                )
