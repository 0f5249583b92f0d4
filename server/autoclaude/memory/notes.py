"""Agent memory: JSON values under an agent's own keys."""

from typing import Any

from peewee import Value

from autoclaude.memory import values
from autoclaude.memory.database import Database
from autoclaude.memory.models import NoteRow

LONGEST_VALUE = 100_000
DEFAULT_NAMESPACE = "default"


def stored_key(key: str, namespace: str = DEFAULT_NAMESPACE) -> str:
    """What `memory_key` holds. The table's key has no namespace, so any but the default one goes in front."""
    return key if namespace == DEFAULT_NAMESPACE else f"{namespace}\x1f{key}"


def stored_value(database: Database, text: str) -> str | bytes:
    """A file made from the original schema has a numeric column here, which would round a number but not bytes."""
    declared = "SELECT type FROM pragma_table_info('agent_memory') WHERE name = 'memory_value'"
    is_number = text.lstrip("-")[:1].isdigit()
    return text.encode() if is_number and database.sql(declared) != [("TEXT",)] else text


class Notes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def store(self, agent_id: str, key: str, value: Any, importance: float = 0.5) -> None:
        values.check_text("The agent id", agent_id)
        values.check_text("The key", key)
        text = values.check_text("The value", values.check_json("The value", value), longest=LONGEST_VALUE)
        columns: dict[str, Any] = {"importance": values.check_fraction("The importance", importance)}
        with self._database.transaction():
            columns |= self._database.stamp(NoteRow, values.portable_id(agent_id, key))
            columns["memory_value"] = Value(stored_value(self._database, text), converter=False)
            if not self._touch(agent_id, key, columns):
                agent_type = agent_id.partition("-")[0] or "unknown"
                self._database.run(NoteRow.insert(columns, agent_id=agent_id, agent_type=agent_type, memory_key=key))

    def recall(self, agent_id: str, key: str) -> Any:
        """None if there is no such note. Reading a note counts as using it, which keeps it from being pruned."""
        with self._database.transaction():
            self._touch(agent_id, key, {})
            row = self._database.row(NoteRow.select(NoteRow.memory_value).where(_is(agent_id, key)))
        return row["memory_value"] if row else None

    def _touch(self, agent_id: str, key: str, columns: dict[str, Any]) -> bool:
        access = {"access_count": NoteRow.access_count + 1, "last_accessed": values.now()}
        return self._database.run(NoteRow.update(columns | access).where(_is(agent_id, key))) > 0


def _is(agent_id: str, key: str) -> Any:
    return (NoteRow.agent_id == agent_id) & (NoteRow.memory_key == key)
