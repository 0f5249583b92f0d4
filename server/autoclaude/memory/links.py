"""The ledger's records: which Rust items port which C# members, and what accepting a member fixed."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import values
from autoclaude.memory.database import Database
from autoclaude.memory.models import LinkItemRow, LinkMemberRow, LinkRow, PinRow
from autoclaude.memory.observations import Observations

T = TypeVar("T")


@dataclass(frozen=True)
class LinkedMember:
    """A member as it was when it was linked."""

    file: str
    """A key of `Roots`, like every path in the memory."""
    name: str
    fingerprint: str = ""
    csharp: str = ""


@dataclass(frozen=True)
class LinkedItem:
    """A Rust item, with what was suggested for it."""

    file: str
    kind: str
    path: str
    draft: str = ""
    digest: str = ""
    """Of the draft's tokens, to tell whether a person has edited the item."""
    source_map: Sequence[Any] = ()
    """JSON. It is read back as a tuple of what JSON makes of its entries."""


@dataclass(frozen=True)
class Link:
    """Any number of members and any number of items. A skipped member has a link with no items."""

    members: tuple[LinkedMember, ...]
    items: tuple[LinkedItem, ...] = ()
    state: str = "ported"
    """As it was when the link was made. Progress is derived from the files as they are."""
    mark: str | None = None
    """A state that a person set, which outranks what the files suggest."""
    reason: str = ""
    origin: str = "converted"
    score: float = 1.0
    """How sure the link is."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """JSON."""
    id: str = ""
    """Given on first saving. It stays when the members move or are renamed."""


class _Kept(Generic[T]):
    """What was read of the whole ledger, for as long as no process changes it. Each request asks for it."""

    def __init__(self, database: Database, read: Callable[[], T]) -> None:
        self._database, self._read = database, read
        self._last: tuple[object, T] | None = None

    def current(self) -> T:
        # A transaction may be rolled back, and its revisions then come again.
        if self._database.in_transaction:
            return self._read()
        with self._database.snapshot(), self._database.connection() as connection:
            revision = connection, self._database.sql("SELECT revision FROM revisions WHERE topic = 'ledger'")
            if self._last is None or self._last[0] != revision:
                self._last = revision, self._read()
            return self._last[1]


class Links:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.observations = Observations(database)
        self._all = _Kept(database, lambda: self._select("", ()))

    def save(self, link: Link) -> Link:
        """Adds or replaces a link. A member has one link, so it leaves any other, which goes if that empties it."""
        if not link.members:
            raise AutoClaudeError("A link needs at least one C# member.")
        members = tuple(replace(member, file=values.file_key(member.file)) for member in link.members)
        items = tuple(replace(item, file=values.file_key(item.file)) for item in link.items)
        with self._database.transaction():
            link = replace(link, members=members, items=items, id=link.id or self._new_id(members))
            if self.get(link.id) == link:
                return link
            self._database.sql("DELETE FROM links WHERE uid = ?", (link.id,))
            for member in members:
                self.remove_member(member.file, member.name)
            columns = {name: getattr(link, name) for name in ("state", "mark", "reason", "origin", "score")}
            stamp = self._database.stamp(LinkRow, link.id)
            self._database.insert(LinkRow, {**columns, **stamp, "details": dict(link.details)})
            for position, member in enumerate(members):
                self._database.insert(LinkMemberRow, {"link": link.id, "position": position, **vars(member)})
            for position, item in enumerate(items):
                self._database.insert(LinkItemRow, {"link": link.id, "position": position, **vars(item)})
        return link

    def all(self) -> list[Link]:
        return list(self._all.current())

    def get(self, link_id: str) -> Link | None:
        return next(iter(self._select("WHERE uid = ?", (link_id,))), None)

    def of_member(self, file: str, name: str) -> Link | None:
        link_id = self._holder(values.file_key(file), name)
        return self.get(link_id) if link_id else None

    def of_csharp_file(self, file: str) -> list[Link]:
        return self._select("WHERE uid IN (SELECT link FROM link_members WHERE file = ?)", (values.file_key(file),))

    def of_rust_file(self, file: str) -> list[Link]:
        return self._select("WHERE uid IN (SELECT link FROM link_items WHERE file = ?)", (values.file_key(file),))

    def remove(self, link_id: str) -> bool:
        return self._database.bury(LinkRow, link_id)

    def remove_member(self, file: str, name: str) -> bool:
        """Takes one member out of its link."""
        key = (values.file_key(file), name)
        if not self._holder(*key):
            return False
        with self._database.transaction():
            if link := self.of_member(*key):
                others = tuple(member for member in link.members if (member.file, member.name) != key)
                if others:
                    self.save(replace(link, members=others))
                else:
                    self.remove(link.id)
            return link is not None

    def _holder(self, file: str, name: str) -> str | None:
        found = self._database.sql("SELECT link FROM link_members WHERE file = ? AND name = ?", (file, name))
        return found[0][0] if found else None

    def _new_id(self, members: Sequence[LinkedMember]) -> str:
        """That of a link which this one wholly replaces, or else one derived from its first member."""
        keys = {(member.file, member.name) for member in members}
        known = self.of_member(*min(keys))
        if known and keys >= {(member.file, member.name) for member in known.members}:
            return known.id
        link_id = values.portable_id(*min(keys))
        while self._database.sql("SELECT 1 FROM links WHERE uid = ?", (link_id,)):
            link_id = values.portable_id(link_id)
        return link_id

    def _select(self, where: str, parameters: Sequence[str]) -> list[Link]:
        """Plain SQL, because every progress report reads the whole ledger."""
        sql, from_json = self._database.sql, LinkRow.details.python_value
        chosen = f"WHERE link IN (SELECT uid FROM links {where}) ORDER BY link, position"
        members, items = defaultdict(list), defaultdict(list)
        with self._database.snapshot():
            links = sql(f"SELECT uid, state, mark, reason, origin, score, details FROM links {where}", parameters)
            if not links:
                return []
            for link, *member in sql(
                f"SELECT link, file, name, fingerprint, csharp FROM link_members {chosen}", parameters
            ):
                members[link].append(LinkedMember(*member))
            for link, file, kind, path, draft, digest, source_map in sql(
                f"SELECT link, file, kind, path, draft, digest, source_map FROM link_items {chosen}", parameters
            ):
                items[link].append(LinkedItem(file, kind, path, draft, digest, tuple(from_json(source_map))))
        return [
            Link(tuple(members[uid]), tuple(items[uid]), state, mark, reason, origin, score, from_json(details), uid)
            for uid, state, mark, reason, origin, score, details in links
        ]


class Pins:
    """A pin is JSON that only the translator reads."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._all = _Kept(database, self._read_all)

    def set(self, file: str, member: str, pin: Mapping[str, Any]) -> None:
        file = values.file_key(file)
        with self._database.transaction():
            stamp = self._database.stamp(PinRow, values.portable_id(file, member))
            self._database.insert(PinRow, {"file": file, "member": member, "value": dict(pin), **stamp}, replace=True)

    def all(self) -> dict[tuple[str, str], Mapping[str, Any]]:
        """By file and member name."""
        return dict(self._all.current())

    def _read_all(self) -> dict[tuple[str, str], Mapping[str, Any]]:
        rows = self._database.rows(PinRow.select().order_by(PinRow.updated_at))
        return {(row["file"], row["member"]): row["value"] for row in rows}

    def remove(self, file: str, member: str) -> bool:
        return self._database.bury(PinRow, values.portable_id(values.file_key(file), member))
