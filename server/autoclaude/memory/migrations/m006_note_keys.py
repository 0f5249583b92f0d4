"""Finds a note by its key alone. The table's own key begins with the owner, whom a reader need not know."""

from peewee import SqliteDatabase


def up(database: SqliteDatabase) -> None:
    database.execute_sql("CREATE INDEX IF NOT EXISTS idx_note_key ON agent_memory (memory_key)")
