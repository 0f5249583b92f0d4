"""Agent memory: JSON values under keys, each its owner's alone or shared with all."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from peewee import SQL, Value

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import values
from autoclaude.memory.database import Database, Row
from autoclaude.memory.models import NoteRow

LONGEST_VALUE = 100_000
DEFAULT_NAMESPACE = "default"
USER = "user"
"""The owner of the notes that name no agent."""
LESSONS = "lessons"
"""The namespace whose shared, lasting notes travel by git."""
_SEPARATOR = "\x1f"
_LONGEST_TTL = 100 * 365 * 86_400
_SESSION_SECONDS = 86_400
"""A session that is never ended, because its process was killed, keeps its notes for this long."""
_ALIVE = "ifnull(julianday(expires_at) > julianday('now'), 1)"
_HAS = "EXISTS (SELECT 1 FROM json_each(CASE WHEN json_valid({0}) THEN {0} ELSE '[]' END{1}) WHERE value = ?)"


def stored_key(key: str, namespace: str = DEFAULT_NAMESPACE) -> str:
    """What `memory_key` holds. The table's key has no namespace, so any but the default one goes in front."""
    return key if namespace == DEFAULT_NAMESPACE else f"{namespace}{_SEPARATOR}{key}"


def plain_key(stored: str, namespace: str) -> str:
    return str(stored).removeprefix(f"{namespace}{_SEPARATOR}")


def stored_value(database: Database, text: str) -> str | bytes:
    """A file made from the original schema has a numeric column here, which would round a number but not bytes."""
    declared = "SELECT type FROM pragma_table_info('agent_memory') WHERE name = 'memory_value'"
    is_number = text.lstrip("-")[:1].isdigit()
    return text.encode() if is_number and database.sql(declared) != [("TEXT",)] else text


@dataclass(frozen=True)
class Note:
    key: str
    value: Any
    agent: str
    namespace: str = DEFAULT_NAMESPACE
    shared: bool = False
    tags: Sequence[str] = ()
    importance: float = 0.5
    confidence: float = 0.5
    ttl: float | None = None
    """In seconds, from when it was stored."""
    session: str | None = None
    expires_at: str | None = None
    access_count: int = 0
    last_accessed: str | None = None
    created_at: str | None = None
    origin: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Scope:
    """Who is looking, and at which of the notes that they may see."""

    agent: str | None = None
    """None is the workspace's owner looking at everything."""
    session: str | None = None
    namespace: str | None = None
    tags: Sequence[str] = ()
    least_importance: float = 0
    least_confidence: float = 0

    def condition(self) -> tuple[str, list[object]]:
        parts: list[tuple[str, Sequence[object]]] = [
            (_ALIVE, ()),
            ("ifnull(importance, 0.5) >= ?", [values.check_fraction("The least importance", self.least_importance)]),
            ("ifnull(confidence, 0.5) >= ?", [values.check_fraction("The least confidence", self.least_confidence)]),
            *((_HAS.format("agent_memory.tags", ""), [tag]) for tag in self.tags),
        ]
        if self.agent is not None:
            own = "agent_id = ? AND (session_id IS NULL OR session_id = ?)"
            parts.append((f"(shared OR {own})", (self.agent, self.session)))
        if self.namespace is not None:
            parts.append(("namespace = ?", [self.namespace]))
        return " AND ".join(text for text, _ in parts), [each for _, given in parts for each in given]


class Notes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def store(self, agent_id: str, key: str, value: Any, importance: float = 0.5) -> None:
        """A lasting note. One that it replaces passes on its tags and its audience."""
        _check_names(Note(key, value, agent_id))
        with self._database.transaction():
            earlier = self._select(Scope(), "agent_id = ? AND memory_key = ?", agent_id, key)
            note = next(iter(earlier.values()), Note(key, value, agent_id))
            self.save(replace(note, value=value, importance=importance, ttl=None, session=None))

    def recall(self, agent_id: str, key: str) -> Any:
        """The agent's own value, or None."""
        with self._database.transaction():
            found = list(self._select(Scope(), "agent_id = ? AND memory_key = ?", agent_id, key).values())
            self.touch(found)
        return found[0].value if found else None

    def save(self, note: Note) -> Note:
        """In place of what its owner had under that key. Its lifetime starts now."""
        _check_names(note)
        text = values.check_text("The value", values.check_json("The value", note.value), longest=LONGEST_VALUE)
        seconds = _checked_ttl(note.ttl) or (_SESSION_SECONDS if note.session else None)
        columns = _qualities(note) | {"shared": note.shared, "origin": note.origin, "last_accessed": values.now()}
        columns |= {"ttl": note.ttl, "session_id": note.session}
        columns["expires_at"] = values.spelled(self._database.clock() + timedelta(seconds=seconds)) if seconds else None
        key = stored_key(note.key, note.namespace)
        with self._database.transaction():
            columns |= self._database.stamp(NoteRow, _uid(note))
            columns["memory_value"] = Value(stored_value(self._database, text), converter=False)
            update = NoteRow.update(**columns, access_count=NoteRow.access_count + 1)
            if not self._database.run(update.where(_is(note))):
                owner = {"agent_id": note.agent, "agent_type": note.agent.partition("-")[0] or "unknown"}
                self._database.run(NoteRow.insert(**columns, **owner, memory_key=key, namespace=note.namespace))
            return _note(self._database.rows(NoteRow.select().where(_is(note)))[0])

    def amend(self, note: Note) -> None:
        """Stores its tags, importance, confidence, metadata and access count. Its value and lifetime stay."""
        with self._database.transaction():
            columns = _qualities(note) | dict(self._database.stamp(NoteRow, _uid(note)))
            self._database.run(NoteRow.update(**columns, access_count=note.access_count).where(_is(note)))

    def find(self, key: str, scope: Scope) -> Note | None:
        """The looker's own note, or else the latest that is shared. A key that was consolidated away still works."""
        stored = stored_key(key, scope.namespace or DEFAULT_NAMESPACE)
        scope = replace(scope, namespace=scope.namespace or DEFAULT_NAMESPACE)
        found = self._select(scope, "memory_key = ?", stored)
        found = found or self._select(scope, _HAS.format("metadata", ", '$.aliases'"), key)
        return min(found.values(), key=lambda note: note.agent != scope.agent, default=None)

    def all(self, scope: Scope) -> list[Note]:
        """The latest first."""
        return list(self._select(scope, "1").values())

    def any(self) -> bool:
        return bool(self._database.sql("SELECT 1 FROM agent_memory LIMIT 1"))

    def at(self, rows: Collection[int]) -> dict[int, Note]:
        """By the row numbers that the index gives."""
        return self._select(Scope(), "id IN (SELECT value FROM json_each(?))", str(list(rows)))

    def touch(self, notes: Collection[Note]) -> None:
        """Counts a use, which keeps a note from being pruned."""
        update = NoteRow.update(access_count=NoteRow.access_count + 1, last_accessed=values.now())
        with self._database.transaction():
            for note in notes:
                self._database.run(update.where(_is(note)))

    def delete(self, note: Note) -> None:
        with self._database.transaction():
            self._database.run(NoteRow.update(uid=_uid(note)).where(_is(note)))  # AutoClaude's have none
            self._database.bury(NoteRow, _uid(note))

    def end_session(self, session: str) -> int:
        """Deletes the notes that were to last for it, and says how many."""
        with self._database.transaction():
            notes = self._select(Scope(), "session_id = ?", session).values()
            for note in notes:
                self.delete(note)
        return len(notes)

    def _select(self, scope: Scope, condition: str, *parameters: object) -> dict[int, Note]:
        visible, given = scope.condition()
        query = NoteRow.select().where(SQL(f"{visible} AND {condition}", [*given, *parameters]))
        rows = self._database.rows(query.order_by(NoteRow.updated_at.desc(), NoteRow.id.desc()))
        return {row["id"]: _note(row) for row in rows}


def _is(note: Note) -> Any:
    return (NoteRow.agent_id == note.agent) & (NoteRow.memory_key == stored_key(note.key, note.namespace))


def _uid(note: Note) -> str:
    return values.portable_id(note.agent, stored_key(note.key, note.namespace))


def _check_names(note: Note) -> None:
    values.check_text("The agent id", note.agent)
    for name, text in (("The key", note.key), ("The namespace", note.namespace)):
        if _SEPARATOR in values.check_text(name, text):
            raise AutoClaudeError(f"{name} holds the control character U+001F. Leave it out.")


def _checked_ttl(ttl: float | None) -> float | None:
    if ttl is not None and not 0 < ttl <= _LONGEST_TTL:
        raise AutoClaudeError(f"The ttl must be above 0 seconds and at most 100 years, but is {ttl:g}.")
    return ttl


def _qualities(note: Note) -> dict[str, Any]:
    return {
        "tags": list(dict.fromkeys(values.check_text("A tag", tag) for tag in note.tags)),
        "importance": values.check_fraction("The importance", note.importance),
        "confidence": values.check_fraction("The confidence", note.confidence),
        "metadata": dict(note.metadata) or None,
    }


def _note(row: Row) -> Note:
    """Other programs' rows may lack any of the columns' values."""
    qualities: Row = {name: 0.5 if row[name] is None else row[name] for name in ("importance", "confidence")}
    return Note(
        key=plain_key(row["memory_key"], row["namespace"]),
        value=row["memory_value"],
        agent=row["agent_id"],
        tags=tuple(map(str, row["tags"])) if isinstance(row["tags"], list) else (),
        session=row["session_id"],
        access_count=row["access_count"] or 0,
        metadata=row["metadata"] if isinstance(row["metadata"], dict) else {},
        **qualities,
        **{name: row[name] for name in ("namespace", "shared", "ttl", "expires_at")},
        **{name: row[name] for name in ("last_accessed", "created_at", "origin")},
    )
