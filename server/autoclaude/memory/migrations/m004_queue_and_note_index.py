"""The task queue of coding agents, and the index by which their notes are searched."""

from peewee import SqliteDatabase

_STATEMENTS = (
    """CREATE TABLE agent_tasks (
        uid TEXT PRIMARY KEY NOT NULL, updated_at TEXT NOT NULL, created_at TEXT NOT NULL, position INTEGER NOT NULL,
        status TEXT NOT NULL, source TEXT NOT NULL, goal TEXT NOT NULL, file TEXT NOT NULL, member TEXT NOT NULL,
        priority INTEGER NOT NULL, difficulty REAL NOT NULL, attempts INTEGER NOT NULL, max_attempts INTEGER NOT NULL,
        agent TEXT, attempt TEXT, lease_until TEXT, details TEXT NOT NULL)""",
    "CREATE INDEX agent_tasks_status ON agent_tasks (status)",
    """CREATE TABLE agent_attempts (
        uid TEXT PRIMARY KEY NOT NULL, updated_at TEXT NOT NULL, task TEXT NOT NULL, agent TEXT NOT NULL,
        model TEXT NOT NULL, outcome TEXT NOT NULL, started_at TEXT NOT NULL, finished_at TEXT,
        details TEXT NOT NULL, work TEXT NOT NULL)""",
    "CREATE INDEX agent_attempts_task ON agent_attempts (task)",
    """CREATE TABLE agent_log (
        uid TEXT PRIMARY KEY NOT NULL, updated_at TEXT NOT NULL, action TEXT NOT NULL, task TEXT NOT NULL,
        agent TEXT NOT NULL, message TEXT NOT NULL)""",
    "CREATE TABLE note_index (note INTEGER PRIMARY KEY, model TEXT, vector BLOB)",
    "CREATE VIRTUAL TABLE note_words USING fts5(name, body, tags, tokenize = 'porter unicode61')",
    # A note that any program writes loses its row of the index, and the next search makes it again.
    """CREATE TRIGGER note_added AFTER INSERT ON agent_memory
        BEGIN DELETE FROM note_index WHERE note = new.id; END""",
    """CREATE TRIGGER note_changed AFTER UPDATE OF id, memory_key, memory_value, tags ON agent_memory
        BEGIN DELETE FROM note_index WHERE note IN (old.id, new.id); END""",
    """CREATE TRIGGER note_deleted AFTER DELETE ON agent_memory
        BEGIN DELETE FROM note_index WHERE note = old.id; END""",
)


def up(database: SqliteDatabase) -> None:
    for statement in _STATEMENTS:
        database.execute_sql(statement)
