"""What the ledger has seen of the files, and its progress over time. Neither travels to another copy."""

from peewee import SqliteDatabase

_STATEMENTS = (
    """CREATE TABLE observations (
        kind TEXT NOT NULL, subject TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, subject))""",
    """CREATE TABLE timeline (
        id INTEGER PRIMARY KEY, taken_at TIMESTAMP NOT NULL, total INTEGER NOT NULL,
        ported INTEGER NOT NULL, drafted INTEGER NOT NULL, stale INTEGER NOT NULL, skipped INTEGER NOT NULL)""",
)


def up(database: SqliteDatabase) -> None:
    for statement in _STATEMENTS:
        database.execute_sql(statement)
