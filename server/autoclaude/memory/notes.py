"""Agent memory: JSON values under keys, each its owner's alone or shared with all."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any, NamedTuple

from autoclaude.errors import AutoClaudeError
from autoclaude.interpreter import record
from autoclaude.memory import values
from autoclaude.memory.database import Database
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
# Plain SQL, since building a query would take ten times as long as running it.
_SELECT = """SELECT id, memory_key, memory_value, agent_id, namespace, shared, tags, importance, confidence, ttl,
    session_id, CAST(expires_at AS TEXT), access_count, CAST(last_accessed AS TEXT), CAST(created_at AS TEXT), origin,
    metadata FROM agent_memory"""
_IS = "agent_id = ? AND memory_key = ?"
_AMONG = "id IN (SELECT value FROM json_each(?))"
_FIELDS = NoteRow._meta.fields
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


@record()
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


class Merits(NamedTuple):
    key: str
    importance: float
    confidence: float
    access_count: int
    last_accessed: str | None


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
        if self == _EVERYTHING:
            return _ALIVE, []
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


_EVERYTHING = Scope()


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
            row = {name: _FIELDS[name].db_value(value) for name, value in columns.items()}
            row["memory_value"] = stored_value(self._database, text)
            changes = ", ".join(f"{name} = ?" for name in row)
            update = f"UPDATE agent_memory SET {changes}, access_count = access_count + 1 WHERE {_IS}"
            if self._database.sql(f"SELECT 1 FROM agent_memory WHERE {_IS}", (note.agent, key)):
                self._database.sql(update, (*row.values(), note.agent, key))
            else:
                row |= {"agent_id": note.agent, "agent_type": note.agent.partition("-")[0] or "unknown"}
                row |= {"memory_key": key, "namespace": note.namespace}
                insert = f"INSERT INTO agent_memory ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
                self._database.sql(insert, tuple(row.values()))
            return _note(self._database.sql(f"{_SELECT} WHERE {_IS}", (note.agent, key))[0])

    def amend(self, note: Note) -> None:
        """Stores its tags, importance, confidence, metadata and access count. Its value and lifetime stay."""
        with self._database.transaction():
            columns = _qualities(note) | dict(self._database.stamp(NoteRow, _uid(note)))
            self._database.run(NoteRow.update(**columns, access_count=note.access_count).where(_is(note)))

    def find(self, key: str, scope: Scope) -> Note | None:
        """The looker's own note, or else the latest that is shared. A key that was consolidated away still works."""
        namespace = scope.namespace or DEFAULT_NAMESPACE
        found = self._select(scope, "memory_key = ? AND +namespace = ?", stored_key(key, namespace), namespace)
        found = found or self._select(
            scope, "namespace = ? AND " + _HAS.format("metadata", ", '$.aliases'"), namespace, key
        )
        return min(found.values(), key=lambda note: note.agent != scope.agent, default=None)

    def all(self, scope: Scope) -> list[Note]:
        """The latest first."""
        return list(self._select(scope, "1").values())

    def any(self) -> bool:
        return bool(self._database.sql("SELECT 1 FROM agent_memory LIMIT 1"))

    def at(self, rows: Collection[int]) -> dict[int, Note]:
        """By the row numbers that the index gives."""
        return self._select(Scope(), _AMONG, str(list(rows)))

    def merits(self, rows: Collection[int]) -> dict[int, Merits]:
        """The part of those notes that ranks them, the latest first."""
        query = f"""SELECT id, memory_key, namespace, ifnull(importance, 0.5), ifnull(confidence, 0.5),
            ifnull(access_count, 0), last_accessed FROM agent_memory WHERE {_AMONG} ORDER BY updated_at DESC, id DESC"""
        found = self._database.sql(query, (str(list(rows)),))
        return {row: Merits(plain_key(key, namespace), *rest) for row, key, namespace, *rest in found}

    def touch(self, notes: Collection[Note]) -> None:
        """Counts a use, which keeps a note from being pruned."""
        update = f"UPDATE agent_memory SET access_count = access_count + 1, last_accessed = ? WHERE {_IS}"
        with self._database.transaction():
            for note in notes:
                self._database.sql(update, (values.now(), note.agent, stored_key(note.key, note.namespace)))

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
        query = f"{_SELECT} WHERE {visible} AND {condition} ORDER BY updated_at DESC, id DESC"
        return {row[0]: _note(row) for row in self._database.sql(query, (*given, *parameters))}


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


def _note(row: Sequence[Any]) -> Note:
    """Other programs' rows may lack any of the columns' values."""
    _, key, value, agent, namespace, shared, tags, importance, confidence, ttl, session, *rest = row
    expires_at, access_count, last_accessed, created_at, origin, metadata = rest
    from_json = NoteRow.memory_value.python_value
    tags, metadata = tags != "[]" and from_json(tags), metadata and from_json(metadata)
    return Note(
        key=plain_key(key, namespace),
        value=from_json(value),
        agent=agent,
        namespace=namespace,
        shared=bool(shared),
        tags=tuple(map(str, tags)) if isinstance(tags, list) else (),
        importance=0.5 if importance is None else importance,
        confidence=0.5 if confidence is None else confidence,
        ttl=ttl,
        session=session,
        expires_at=expires_at,
        access_count=access_count or 0,
        last_accessed=last_accessed,
        created_at=created_at,
        origin=origin,
        metadata=metadata if isinstance(metadata, dict) else {},
    )
