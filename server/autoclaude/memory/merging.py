"""Takes records from elsewhere into a memory. The later version of each wins, so taking them again changes nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from autoclaude.memory import tables
from autoclaude.memory.database import Database
from autoclaude.memory.events import LOWEST_CONFIDENCE, Events
from autoclaude.memory.patterns import PATTERN_TYPES, Patterns
from autoclaude.memory.progress import STATUSES
from autoclaude.memory.records import BadRecord, Record, Records, time_of
from autoclaude.memory.tables import Table
from autoclaude.memory.types import Types


class Incoming(NamedTuple):
    table: Table
    record: Record
    counts_as: Mapping[str, int] | None = None
    """In a report, if not as one row of its table."""


@dataclass
class Account:
    """What became of the things in a source, by what they are."""

    taken: Counter[str] = field(default_factory=Counter)
    unchanged: Counter[str] = field(default_factory=Counter)
    left: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By the reason too."""


class Merging:
    def __init__(self, database: Database, events: Events, patterns: Patterns, types: Types) -> None:
        self._database = database
        self._records = Records(database)
        self._events = events
        self._patterns = patterns
        self._types = types

    def everything(self) -> Iterator[Incoming]:
        """The whole memory at one moment."""
        self._identify()
        with self._database.snapshot():
            found = [(table, self._records.read(table)) for table in tables.TRAVELLING]
        for table, records in found:
            if table is tables.TYPES:  # AutoClaude adds its defaults again at every start
                records = list({(r["csharp_type"], r.get("namespace")): r for r in reversed(records)}.values())[::-1]
            yield from (Incoming(table, record) for record in records)

    def foreign_tables(self) -> dict[str, int]:
        """The tables that another program keeps in this file and that have rows, with how many."""
        names = [name for (name,) in self._database.sql(tables.LISTED) if not tables.is_declared(name)]
        counts = {name: self._database.sql(f"SELECT count(*) FROM {quoted(name)}")[0][0] for name in names}
        return {name: count for name, count in counts.items() if count}

    def hold_foreign(self, table: Table, rows: Iterable[Record], account: Account) -> None:
        """Fills a table of a scratch memory with AutoClaude's rows, as its own file would have them."""
        self._database.sql(f"DELETE FROM {table.name}")
        for row in rows:
            try:
                self._records.put(table, _within_checks(table, row | {"uid": None}))
            except BadRecord as error:
                account.left[table.noun, str(error)] += 1

    def take(self, incoming: Iterable[Incoming], account: Account) -> None:
        """All of it or, on an error, none. A record that cannot be stored is left, and counted with the reason."""
        with self._database.transaction():
            self._identify()
            for table, record, counts_as in incoming:
                counts = counts_as or {table.noun: 1}
                try:
                    with self._database.transaction():
                        is_new = self._take(table, _within_checks(table, record))
                    (account.taken if is_new else account.unchanged).update(counts)
                except BadRecord as error:
                    account.left.update({(what, str(error)): count for what, count in counts.items()})
            for lesson in self._patterns.all():
                tally = self._events.tally(lesson.id)
                stored = (lesson.usage_count, lesson.success_count, lesson.failure_count)
                if tally.uses and stored != (tally.uses, tally.successes, tally.failures):
                    self._events.recount(lesson.id)
            self._types.restore_defaults()

    def _identify(self) -> None:
        self._patterns.adopt_foreign_rows()
        self._types.adopt_foreign_rows()
        self._records.identify_foreign_rows()

    def _take(self, table: Table, record: Record) -> bool:
        known, time = self._records.find(table, record), time_of(table, record)
        if (known and not _supersedes(table, record, known)) or self._is_archived(table, record):
            return False
        if table is tables.TOMBSTONES:
            return self._take_deletion(record)
        owner = (tables.LESSONS, record.get("subject")) if table is tables.EVENTS else (table, record.get("uid"))
        if (deletion := self._records.deletion(*owner)) and time <= time_of(tables.TOMBSTONES, deletion):
            raise BadRecord("deleted here since")
        if self._records.make_way(table, record) is None:
            raise BadRecord("a member has a later link here")
        self._records.put(table, record)
        if table is tables.ARCHIVE:
            self._records.remove(tables.HISTORY, record["uid"])
        return True

    def _take_deletion(self, deletion: Record) -> bool:
        table, uid = tables.BY_NAME.get(deletion["kind"]), deletion.get("uid")
        if table and uid and self._records.has_uids(table):
            for known in self._records.read(table, "uid = ?", (uid,)):
                if time_of(table, known) > time_of(tables.TOMBSTONES, deletion):
                    return False
                self._patterns.forget(uid) if table is tables.LESSONS else self._records.remove(table, uid)
        self._records.put(tables.TOMBSTONES, deletion)
        return True

    def _is_archived(self, table: Table, record: Record) -> bool:
        return table is tables.HISTORY and self._records.find(tables.ARCHIVE, record) is not None


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _supersedes(table: Table, record: Record, known: Record) -> bool:
    if table is tables.TYPES and not time_of(table, known):  # a default, or a mapping from AutoClaude
        is_override = "uid" in record
        return is_override and ("uid" not in known or known["rust_type"] != record.get("rust_type"))
    return table is not tables.EVENTS and time_of(table, record) > time_of(table, known)


def _within_checks(table: Table, record: Record) -> Record:
    """Two of AutoClaude's three schemas have no checks, so their rows may break those of the third, which are ours."""
    record = dict(record)

    def number(name: str) -> float:
        value = record.get(name)
        return value if isinstance(value, int | float) else 0

    def hold(name: str, low: float, high: float = float("inf")) -> None:
        if not low <= number(name) <= high and (record.get(name) is not None or name.endswith(("_total", "_count"))):
            record[name] = min(max(number(name), low), high)

    def choose(name: str, choices: tuple[str, ...], otherwise: str) -> None:
        if record.get(name, otherwise) not in choices:
            record[name] = otherwise

    hold("confidence", LOWEST_CONFIDENCE if table is tables.LESSONS else 0, 1)
    if table is tables.LESSONS:
        hold("usage_count", number("success_count") + number("failure_count"))
        choose("pattern_type", PATTERN_TYPES, "idiom")
    elif table is tables.MODULES:
        hold("files_total", number("files_converted"))
        hold("tests_total", number("tests_passing"))
        choose("conversion_status", STATUSES, "pending")
    elif table is tables.HISTORY:
        choose("conversion_status", STATUSES, "pending")
    elif table is tables.NOTES:
        hold("importance", 0, 1)
    elif table is tables.TYPES:
        hold("conversion_complexity", 1, 5)
    return record
