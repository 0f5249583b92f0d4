"""Rows as records: JSON objects that mean the same in every copy of a memory.

A record has no row numbers, holds its parts as lists, and leaves out what is at its default.
"""

import base64
import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from peewee import Model

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import tables, values
from autoclaude.memory.database import Database
from autoclaude.memory.failures import RefusedValue
from autoclaude.memory.models import JsonText
from autoclaude.memory.notes import stored_value
from autoclaude.memory.tables import Table

Record = dict[str, Any]

_BYTES = "$base64"
_MODULE = "project_id"
_CLOCK = object()


class BadRecord(AutoClaudeError):
    """The message says what is wrong with it. The caller knows where it came from."""


@dataclass(frozen=True)
class _Column:
    name: str
    accepts: tuple[type, ...]
    default: object
    is_json: bool


class Records:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: dict[str, list[_Column]] = {}

    def read(self, table: Table, where: str = "1", parameters: Sequence[object] = ()) -> list[Record]:
        records = list(self._select(table.name, f"{where} ORDER BY rowid", parameters))
        for name, (part, owner) in table.parts.items() if records else ():
            lists = defaultdict(list)
            owned = f"{owner} IN (SELECT uid FROM {table.name} WHERE {where}) ORDER BY {owner}, position"
            for row in self._select(part, owned, parameters):
                del row["position"]
                lists[row.pop(owner)].append(row)
            for record in records:
                record[name] = lists[record["uid"]]
        return [{name: record[name] for name in table.leading if name in record} | record for record in records]

    def find(self, table: Table, record: Record) -> Record | None:
        """This memory's version of a record."""
        row = self._row_of(table, record)
        return None if row is None else self.read(table, "rowid = ?", (row,))[0]

    def put(self, table: Table, record: Record, *, leaving: Collection[str] = ()) -> None:
        """Adds or replaces a record, and undoes any deletion of it."""
        try:
            with self._database.transaction():
                self._write(table.name, record, self._row_of(table, record), leaving)
                for name, (part, owner) in table.parts.items():
                    self._database.sql(f"DELETE FROM {part} WHERE {owner} = ?", (record["uid"],))
                    for position, row in enumerate(_parts(record, name)):
                        self._write(part, row | {owner: record["uid"], "position": position}, None, ())
                if table is not tables.TOMBSTONES:
                    self.forget_deletion(table, record.get("uid"))
        except RefusedValue as error:
            assert error.__cause__
            raise BadRecord(" ".join(str(error.__cause__).split())) from None

    def remove(self, table: Table, uid: str) -> None:
        self._database.sql(f"DELETE FROM {table.name} WHERE uid = ?", (uid,))

    def has_uids(self, table: Table) -> bool:
        return table is not tables.TOMBSTONES and any(column.name == "uid" for column in self._columns(table.name))

    def deletion(self, table: Table, uid: object) -> Record | None:
        return self.find(tables.TOMBSTONES, {"kind": table.name, "uid": uid}) if uid else None

    def forget_deletion(self, table: Table, uid: object) -> None:
        self._database.sql("DELETE FROM tombstones WHERE kind = ? AND uid = ?", (table.name, uid))

    def make_way(self, table: Table, record: Record) -> list[str] | None:
        """A member has one link. Removes and names the other links of this one's members; None if one is later."""
        if table is not tables.LINKS:
            return []
        holder = (
            "SELECT updated_at, uid FROM links JOIN link_members ON link = uid WHERE file = ? AND name = ? AND uid != ?"
        )
        claims = [(str(member.get("file")), str(member.get("name"))) for member in _parts(record, "members")]
        if not claims:
            raise BadRecord("a link needs at least one member")
        others = {other for claim in claims for other in self._database.sql(holder, (*claim, record.get("uid")))}
        if any(other > (time_of(table, record), str(record.get("uid"))) for other in others):
            return None
        for _, uid in others:
            self.remove(table, uid)
        return [uid for _, uid in others]

    def identify_foreign_rows(self) -> None:
        """Gives ids to AutoClaude's rows that have no other key. Copies of one file get the same ids."""
        for table in (tables.HISTORY, tables.ARCHIVE):
            for number, *row in self._database.sql(f"SELECT rowid, * FROM {table.name} WHERE uid IS NULL"):
                uid = values.portable_id(table.name, repr(row))
                self._database.sql(f"UPDATE {table.name} SET uid = ? WHERE rowid = ?", (uid, number))

    def _select(self, table: str, where: str, parameters: Sequence[object]) -> Iterator[Record]:
        columns = self._columns(table)
        names = ", ".join(f'"{column.name}"' for column in columns)
        for row in self._database.sql(f"SELECT {names} FROM {table} WHERE {where}", parameters):
            pairs = zip(columns, row, strict=True)
            record = {column.name: _as_json(column, value) for column, value in pairs if value != column.default}
            if _MODULE in record:
                record["module"] = self._module(record.pop(_MODULE))
            yield record

    def _write(self, table: str, record: Record, row: int | None, leaving: Collection[str]) -> None:
        stored: dict[str, object] = {}
        for column in self._columns(table):
            if column.name == _MODULE:
                stored[_MODULE] = self._module_row(record.get("module"))
            elif column.name in record:
                stored[column.name] = _as_stored(column, record[column.name])
            elif column.default is not _CLOCK and column.name not in leaving:
                stored[column.name] = column.default
        if isinstance(value := stored.get("memory_value"), str):
            stored["memory_value"] = stored_value(self._database, value)
        names, marks = ", ".join(f'"{name}"' for name in stored), ", ".join("?" * len(stored))
        if row is None:
            self._database.sql(f"INSERT INTO {table} ({names}) VALUES ({marks})", [*stored.values()])
        else:
            self._database.sql(f"UPDATE {table} SET ({names}) = ({marks}) WHERE rowid = ?", [*stored.values(), row])

    def _row_of(self, table: Table, record: Record) -> int | None:
        columns = {column.name: column for column in self._columns(table.name)}
        keys = [table.key] if record.get(table.key[0]) is not None else []
        if self.has_uids(table) and record.get("uid") is not None and table.key != ("uid",):
            keys.insert(0, ("uid",))
        if not keys:
            raise BadRecord(f'it has no "{table.key[0]}"')
        for key in keys:
            where = " AND ".join(f'"{name}" IS ?' for name in key)
            wanted = [_as_stored(columns[name], record.get(name)) for name in key]
            if found := self._database.sql(f"SELECT rowid FROM {table.name} WHERE {where} ORDER BY rowid", wanted):
                return int(found[0][0])
        return None

    def _module(self, row: object) -> list[str]:
        """AutoClaude never turned foreign keys on, so its history may name a module that is not there."""
        found = self._database.sql("SELECT project_path, module_name FROM project_context WHERE id = ?", (row,))
        return list(found[0]) if found else ["unknown", str(row)]

    def _module_row(self, module: object) -> int | None:
        if not isinstance(module, list) or len(module) != len(tables.MODULES.key):
            raise BadRecord('"module" must be a path and a name')
        record = dict(zip(tables.MODULES.key, module, strict=True))
        if self._row_of(tables.MODULES, record) is None:
            self._write(tables.MODULES.name, record, None, ())
        return self._row_of(tables.MODULES, record)

    def _columns(self, table: str) -> list[_Column]:
        if table not in self._known:
            described = self._database.sql("SELECT name, type, dflt_value, pk FROM pragma_table_info(?)", (table,))
            holds_json = _json_columns(table)
            self._known[table] = [
                _Column(name, _accepted(kind.upper()), self._default(default), name in holds_json)
                for name, kind, default, is_key in described
                if not (name == "id" and is_key and kind.upper() == "INTEGER")
            ]
        return self._known[table]

    def _default(self, expression: str | None) -> object:
        if expression is None:
            return None
        is_clock = "CURRENT_" in expression.upper() or "'now'" in expression
        return _CLOCK if is_clock else self._database.sql(f"SELECT {expression}")[0][0]


def time_of(table: Table, record: Record) -> str:
    return str(record.get(table.time) or "").replace("T", " ")


def _parts(record: Record, name: str) -> list[Record]:
    found = record.get(name, [])
    if not isinstance(found, list) or not all(isinstance(row, dict) for row in found):
        raise BadRecord(f'"{name}" must be a list of objects')
    return found


def _json_columns(table: str) -> set[str]:
    def models(base: type[Model]) -> Iterator[type[Model]]:
        for model in base.__subclasses__():
            yield from (model, *models(model))

    fields = (
        field for model in models(Model) if model._meta.table_name == table for field in model._meta.sorted_fields
    )
    return {field.column_name for field in fields if isinstance(field, JsonText)}


def _accepted(declared: str) -> tuple[type, ...]:
    if declared in ("INTEGER", "REAL", "BOOLEAN"):
        return (int, float)
    return (str, bytes) if declared == "TEXT" else (str, bytes, int, float)


def _as_json(column: _Column, value: object) -> object:
    if isinstance(value, bytes):
        return {_BYTES: base64.b64encode(value).decode()}
    if column.is_json and isinstance(value, str) and value.startswith(("{", "[")) and _BYTES not in value:
        # Shown as JSON only if writing it again gives the very same text.
        with suppress(ValueError, RecursionError):
            parsed = json.loads(value)
            if json.dumps(parsed, sort_keys=True, allow_nan=False) == value:
                return parsed
    return value


def _as_stored(column: _Column, value: object) -> object:
    try:
        if isinstance(value, dict) and _BYTES in value:
            value = base64.b64decode(value[_BYTES])
        elif column.is_json and isinstance(value, dict | list | int | float):
            value = json.dumps(value, sort_keys=True)
        elif isinstance(value, str):
            value.encode()
    except (TypeError, ValueError):
        raise BadRecord(f'"{column.name}" is not valid text or base64') from None
    is_too_large = isinstance(value, int) and abs(value) >= 2**63
    if value is not None and (not isinstance(value, column.accepts) or is_too_large):
        raise BadRecord(f'"{column.name}" cannot be {repr(value)[:40]}')
    return value
