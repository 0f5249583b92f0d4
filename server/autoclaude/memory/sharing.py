"""Reconciles a memory with the team's lines, as git does a working tree with a commit.

`synced` has each record as it was when the two last agreed. What changed here since is given to the team, and what
changed in the lines is taken, even if that is a record's absence from another branch.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import lines, tables, values
from autoclaude.memory.database import Database
from autoclaude.memory.events import Events
from autoclaude.memory.lines import Line
from autoclaude.memory.optimizations import Optimizations
from autoclaude.memory.patterns import Patterns
from autoclaude.memory.records import BadRecord, Record, Records, time_of
from autoclaude.memory.tables import Table
from autoclaude.memory.types import Types


@dataclass
class Received:
    taken: Counter[str] = field(default_factory=Counter)
    deleted: Counter[str] = field(default_factory=Counter)
    absent: Counter[str] = field(default_factory=Counter)
    """Removed because this branch does not have them."""


class Rivalry(NamedTuple):
    table: Table
    versions: Sequence[Line]
    """The first applies."""


class _Agreed(NamedTuple):
    line: str
    """The writer and the id of the line that applied."""
    lineage: str
    digest: str | None
    """Of the record here, if there was one."""

    @property
    def writer(self) -> str:
        return self.line.rpartition(" ")[0]


_NEVER = _Agreed("", "", None)
Versions = Mapping[str, Sequence[Line]]
"""A table's lines, by uid."""


class Sharing:
    """The caller holds a transaction."""

    def __init__(
        self, database: Database, events: Events, patterns: Patterns, types: Types, optimizations: Optimizations
    ) -> None:
        self._database = database
        self._records = Records(database)
        self._events = events
        self._patterns = patterns
        self._types = types
        self._optimizations = optimizations

    def give(self, table: Table, team: Versions, writer: str, is_lost: Callable[[str], bool]) -> list[Line]:
        """A line for each record that changed here, or whose writer's file `is_lost`."""
        agreed, here, given = self._agreed(table), self._shared(table), []
        for uid in sorted(agreed.keys() | here.keys()):
            before, record, versions = agreed.get(uid, _NEVER), here.get(uid), team.get(uid, ())
            digest = lines.digest(record) if record else None
            if digest == before.digest and not is_lost(before.writer):
                continue
            if record is None and self._records.find(table, {"uid": uid}):
                continue  # a personal record stands in its place
            standing = lines.current(table, versions)
            if record and standing and standing[0].record == record:
                self._agree(table, standing[0], versions, record)
                continue
            is_restamped = record and len(standing) == 1 and not lines.disagree(standing[0], Line(record, writer))
            if is_restamped and table is not tables.LESSONS:  # a lesson's time decides between it and its rivals
                self._put(table, standing[0], versions, Received())
                continue
            fields = record or self._deletion(table, uid)
            replaced = sorted(before.lineage.split())
            given.append(line := Line(fields | ({lines.REPLACES: replaced} if replaced else {}), writer))
            self._agree(table, line, [line], record)
        return given

    def take(self, table: Table, team: Versions, is_lost: Callable[[str], bool], received: Received) -> None:
        """Leaves alone what changed here since the last sync, as git does a file that is not committed."""
        agreed, here, arriving = self._agreed(table), self._shared(table), []
        touched: list[Record] = []
        for uid in agreed.keys() | team.keys():
            before, record, versions = agreed.get(uid, _NEVER), here.get(uid), team.get(uid, ())
            line = next(iter(lines.current(table, versions)), None)
            if line and record and line.record == record:
                if before.line != _name(line) or set(before.lineage.split()) != lines.lineage(versions):
                    self._agree(table, line, versions, record)
            elif (lines.digest(record) if record else None) != before.digest or is_lost(before.writer):
                continue
            elif line is None:
                touched += self._withdraw(table, uid, record, received)
            elif line.record is None:
                if before.line != _name(line):
                    touched += self._delete(table, line, record, received)
                    self._agree(table, line, versions, None)
            elif before.line != _name(line) or not (record or self._records.find(table, {"uid": uid})):
                arriving.append(line)
        for line in arriving if table.parts else ():  # a link's old version must not hold on to a member
            self._records.remove(table, line.uid)
        for line in sorted(arriving, key=lambda line: (time_of(table, line.fields), line.uid), reverse=True):
            touched += self._put(table, line, team[line.uid], received)
        self._derive(table, touched)

    def rivalries(self, table: Table, team: Versions) -> list[Rivalry]:
        standing = (lines.current(table, versions) for versions in team.values() if len(versions) > 1)
        return [Rivalry(table, each) for each in standing if any(lines.disagree(each[0], other) for other in each)]

    def _withdraw(self, table: Table, uid: str, record: Record | None, received: Received) -> list[Record]:
        self._database.sql("DELETE FROM synced WHERE kind = ? AND uid = ?", (table.name, uid))
        self._records.forget_deletion(table, uid)
        if record is None:
            return []
        self._records.remove(table, uid)
        received.absent[table.noun] += 1
        return [record]

    def _delete(self, table: Table, line: Line, record: Record | None, received: Received) -> list[Record]:
        if record:
            self._records.remove(table, line.uid)
            received.deleted[table.noun] += 1
        if table is not tables.EVENTS and not self._records.find(table, {"uid": line.uid}):
            when = time_of(table, line.fields) or values.now()
            tombstone = {"kind": table.name, "uid": line.uid, "author": str(line.fields.get("author", ""))}
            self._records.put(tables.TOMBSTONES, tombstone | {"deleted_at": when})
        return [record] if record else []

    def _put(self, table: Table, line: Line, versions: Sequence[Line], received: Received) -> list[Record]:
        record = line.record
        assert record
        try:
            displaced = self._records.make_way(table, record)
            if displaced is None:
                self._agree(table, line, versions, None)
                return []
            self._records.put(table, record, leaving=table.derived)
        except BadRecord as error:
            raise AutoClaudeError(f"{line.place}: {error}. Correct that line, or delete it.") from None
        for uid in displaced:  # losing to a rival is no deletion to give to the team
            self._database.sql("UPDATE synced SET digest = NULL WHERE kind = ? AND uid = ?", (table.name, uid))
        self._agree(table, line, versions, self._shared(table, line.uid).get(line.uid))
        received.taken[table.noun] += 1
        return [record]

    def _derive(self, table: Table, touched: Sequence[Record]) -> None:
        for record in touched if table is tables.LESSONS else ():
            self._patterns.fingerprint(record["uid"])
        if table in (tables.LESSONS, tables.EVENTS, tables.OPTIMIZATIONS):
            for subject in {record["subject" if table is tables.EVENTS else "uid"] for record in touched}:
                self._events.recount(subject)
                self._optimizations.recount(subject)
        elif table is tables.TYPES and touched:
            self._types.restore_defaults()

    def _shared(self, table: Table, uid: str | None = None) -> dict[str, Record]:
        where, parameters = (f"uid = ? AND {table.shared}", [uid]) if uid else (str(table.shared), [])
        found = self._records.read(table, where, parameters)
        return {record["uid"]: {k: v for k, v in record.items() if k not in table.derived} for record in found}

    def _deletion(self, table: Table, uid: str) -> Record:
        tombstone = self._records.deletion(table, uid) or {}
        when = tombstone.get("deleted_at") or values.now()
        return {lines.DELETED: True, "uid": uid, "author": self._database.author, table.time: when}

    def _agreed(self, table: Table) -> dict[str, _Agreed]:
        rows = self._database.sql("SELECT uid, line, lineage, digest FROM synced WHERE kind = ?", (table.name,))
        return {uid: _Agreed(*rest) for uid, *rest in rows}

    def _agree(self, table: Table, line: Line, versions: Sequence[Line], record: Record | None) -> None:
        lineage, digest = " ".join(sorted(lines.lineage(versions))), lines.digest(record) if record else None
        row = (table.name, line.uid, _name(line), lineage, digest)
        self._database.sql("INSERT OR REPLACE INTO synced VALUES (?, ?, ?, ?, ?)", row)


def by_uid(found: Sequence[Line]) -> Versions:
    versions = defaultdict(list)
    for line in found:
        versions[line.uid].append(line)
    return dict(versions)


def _name(line: Line) -> str:
    return f"{line.writer} {line.id}"
