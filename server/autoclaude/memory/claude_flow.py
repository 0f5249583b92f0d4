"""Reads claude-flow's stores as notes. Its releases give one table several shapes, so columns decide, not versions."""

import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from autoclaude.memory import foreign_values as foreign
from autoclaude.memory import tables, values
from autoclaude.memory.database import Row
from autoclaude.memory.foreign_values import first
from autoclaude.memory.merging import Account, Incoming, quoted
from autoclaude.memory.notes import DEFAULT_NAMESPACE, LONGEST_VALUE, stored_key

ORIGIN = "claude-flow"

_ENTRIES = ("memory", "memory_entries", "memory_store", "collective_memory")
_TRAJECTORIES = ("task_trajectories", "trajectories")
TABLES = (*_ENTRIES, *_TRAJECTORIES, "patterns", "sessions")
_PROSE = ("description", "problem", "content", "pattern_data", "action")
_VECTORS = ("embedding", "embedding_model", "embedding_dimensions")
_CREATED = ("created_at", "timestamp", "started_at")
_ACCESSED = ("last_accessed_at", "accessed_at", "last_used", "last_matched_at")
_OWNER = ("created_by", "owner_id", "agent_id")
_COMMON = (*_VECTORS, *_ACCESSED, "created_at", "updated_at", "expires_at", "tags", "confidence", "metadata", "id")
# A hive's table has no column for this. In seconds.
_HIVE_LIFETIMES = {"task": 1800, "context": 3600, "metric": 3600, "error": 86400}
_ANOTHER_MODEL = "another model made them, so they cannot be compared with ours"


def from_database(file: Path, account: Account) -> list[Incoming]:
    """`file` is a copy. Notes are counted when they are stored; all else is counted here."""
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA trusted_schema = OFF")
        connection.text_factory = lambda data: data.decode(errors="replace")
        connection.row_factory = sqlite3.Row
        names = [name for (name,) in connection.execute(tables.LISTED)]
        stored = {name: _rows(connection, name) for name in names}
    return _Reader(stored, account).notes()


def from_json_store(namespaces: Mapping[str, Sequence[Row]], account: Account) -> list[Incoming]:
    rows = [{"namespace": namespace} | row for namespace, entries in namespaces.items() for row in entries]
    return _Reader({"memory": rows}, account).notes()


def _rows(connection: sqlite3.Connection, table: str) -> list[Row]:
    rows = connection.execute(f"SELECT * FROM {quoted(table)}")
    return [{} if "embedding" in table else dict(row) for row in rows]


class _Reader:
    def __init__(self, stored: dict[str, list[Row]], account: Account) -> None:
        self._unread = stored
        self._account = account
        self._notes: dict[tuple[str, str], Incoming] = {}

    def notes(self) -> list[Incoming]:
        for table in _ENTRIES:
            for row in self._take(table, "key"):
                self._entry(table, row)
        self._patterns()
        self._trajectories()
        self._sessions()
        for table, rows in self._unread.items():
            if rows:
                reason = _ANOTHER_MODEL if "embedding" in table else "this table has no counterpart here"
                self._account.left[table, reason] += len(rows)
        return list(self._notes.values())

    def _take(self, table: str, *any_of: str) -> list[Row]:
        rows = self._unread.get(table, [])
        return self._unread.pop(table) if rows and rows[0].keys() & set(any_of) else []

    def _entry(self, table: str, row: Row) -> None:
        is_collective = table == "collective_memory"
        if is_collective and "ttl" not in row:
            row = row | {"ttl": _HIVE_LIFETIMES.get(row.get("type", ""))}
        namespace = first(row, "namespace", "swarm_id") or ("collective" if is_collective else DEFAULT_NAMESPACE)
        text = foreign.json_text(first(row, "value", "content"), compressed=bool(row.get("compressed")))
        rest = {name: row[name] for name in ("type", "source", "swarm_id", "status") if row.get(name)}
        self._add(table, row, namespace, row.get("key"), text, rest)

    def _patterns(self) -> None:
        rows = self._take("patterns", *_PROSE)
        keys = {row.get("id"): first(row, "memory_id") or _key("pattern", row, *_PROSE) for row in rows}
        links = defaultdict(list)
        for link in self._take("pattern_links", "source_id", "src_id"):
            source, target = first(link, "source_id", "src_id"), first(link, "target_id", "dst_id")
            if source in keys and target in keys:
                relation, strength = (
                    first(link, "link_type", "relationship", "relation"),
                    first(link, "strength", "weight"),
                )
                links[source].append({"to": keys[target], "relation": relation, "strength": strength})
            else:
                self._account.left["pattern_links", "one of their patterns is missing"] += 1
        for row in rows:
            data = foreign.parsed(row.get("pattern_data"))
            whole = (data | {k: v for k, v in row.items() if k != "pattern_data"}) if isinstance(data, dict) else row
            namespace, linked = first(whole, "namespace", "domain") or "patterns", links[row.get("id")]
            rest = {"links": linked} if linked else {}
            key = keys[row.get("id")]
            self._add("patterns", whole, namespace, key, _described(whole), rest, {"pattern_links": len(linked)})

    def _trajectories(self) -> None:
        steps = self._grouped("trajectory_steps", "trajectory_id")
        for table in _TRAJECTORIES:
            for row in self._take(table, "id", "task_id"):
                own = steps.pop(row.get("id"), []) if table == "trajectories" else []
                text = _described(row | ({"steps": own} if own else {}))
                key = _key("trajectory", row, "task_id", "memory_id", "task", "step_sequence")
                self._add(table, row, "trajectories", key, text, {}, {"trajectory_steps": len(own)})
        self._unread["trajectory_steps"] = [step for group in steps.values() for step in group]

    def _sessions(self) -> None:
        metrics = self._grouped("session_metrics", "session_id")
        rows = self._take("sessions", "session_id", "id")
        named = {first(row, "session_id", "id"): row for row in rows}
        for session, row in ({name: {"session_id": name} for name in metrics} | named).items():
            own = metrics.get(session, [])
            text = _described(row | ({"metrics": own} if own else {}))
            self._add("sessions", row, "sessions", session, text, {}, {"session_metrics": len(own)})

    def _grouped(self, table: str, owner: str) -> dict[Any, list[Row]]:
        groups = defaultdict(list)
        for row in self._take(table, owner):
            groups[row[owner]].append({name: value for name, value in row.items() if name not in (owner, "id")})
        return dict(groups)

    def _add(
        self,
        table: str,
        row: Row,
        namespace: object,
        key: object,
        text: str | None,
        rest: Row,
        inside: Mapping[str, int] | None = None,
    ) -> None:
        """`inside` counts the rows of other tables that the note holds."""
        created, ttl = foreign.seconds(first(row, *_CREATED)), foreign.number(row.get("ttl"))
        updated = foreign.seconds(first(row, "updated_at", "ended_at")) or created
        expires = foreign.seconds(row.get("expires_at")) or (updated + ttl if updated and ttl and ttl > 0 else None)
        counts = {name: count for name, count in (inside or {}).items() if count}
        if reason := _reason_to_leave(row, key, text, expires):
            self._account.left.update({(name, reason): count for name, count in ({table: 1} | counts).items()})
            return
        if row.get("embedding"):
            self._account.left[f"embeddings of {table}", _ANOTHER_MODEL] += 1
        agent = str(first(row, *_OWNER) or ORIGIN)
        memory_key = next(each for each in _spellings(str(namespace), key, table) if (agent, each) not in self._notes)
        metadata = foreign.parsed(row.get("metadata"))
        if metadata is not None:
            rest = (metadata if isinstance(metadata, dict) else {"metadata": metadata}) | rest
        record = {
            "uid": values.portable_id(agent, memory_key),
            "agent_id": agent,
            "agent_type": ORIGIN,
            "memory_key": memory_key,
            "memory_value": text,
            "namespace": str(namespace),
            "shared": 1,
            "origin": ORIGIN,
            "tags": foreign.tags(row.get("tags")) or None,
            "confidence": foreign.number(first(row, "confidence", "success_rate")),
            "access_count": max(int(foreign.number(first(row, "access_count", "usage_count")) or 0), 0),
            "ttl": ttl if expires else None,
            "expires_at": foreign.spelled(expires),
            "created_at": foreign.spelled(created),
            "updated_at": foreign.spelled(updated),
            "last_accessed": foreign.spelled(foreign.seconds(first(row, *_ACCESSED)) or updated),
            "metadata": json.loads(foreign.dumped(rest)) or None,
        }
        present = {name: value for name, value in record.items() if value is not None}
        self._notes[agent, memory_key] = Incoming(tables.NOTES, present, {table: 1} | counts)


def _reason_to_leave(row: Row, key: object, text: str | None, expires: float | None) -> str | None:
    if row.get("status") == "deleted":
        return "deleted there"
    if expires and expires < time.time():
        return "expired"
    if key in (None, "") or text is None:
        return "no key, or a value that cannot be read"
    return f"longer than {LONGEST_VALUE:,} characters" if len(text) > LONGEST_VALUE else None


def _spellings(namespace: str, key: object, table: str) -> Iterator[str]:
    """Two of its tables may hold different values under one key, and both are kept."""
    yield stored_key(str(key), namespace)
    yield stored_key(f"{key}@{table}", namespace)
    yield from (stored_key(f"{key}@{table}-{number}", namespace) for number in range(2, 2**31))


def _key(kind: str, row: Row, *telling: str) -> str:
    """Each file numbers its rows from 1, so the number alone would let one file's notes replace another's."""
    return f"{kind}-{values.portable_id(str(row.get('id')), *(str(row.get(name)) for name in telling))[:12]}"


def _described(row: Row) -> str:
    kept = {name: value for name, value in row.items() if name not in _COMMON and value is not None}
    return foreign.dumped({name: foreign.parsed(value) for name, value in kept.items()})
