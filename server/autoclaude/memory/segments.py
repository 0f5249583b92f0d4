"""Whole members or statements, with the Rust that a person settled on."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from peewee import SQL

from autoclaude.memory import values
from autoclaude.memory.database import Database, Row
from autoclaude.memory.models import SegmentRow
from autoclaude.syntax.fingerprints import Fingerprint

_READ = ("csharp", "rust", "exact", "renamed", "shape", "locals", "binding", "file", "member", "origin", "details")
_RETIRED_BY = "retired_by"
_IN_USE = f"iif(json_valid(details), json_extract(details, '$.{_RETIRED_BY}'), NULL) IS NULL"


@dataclass(frozen=True)
class Segment:
    csharp: str
    rust: str
    fingerprint: Fingerprint
    binding: str = ""
    """The translator's digest of the bound types and callees."""
    file: str = ""
    member: str = ""
    origin: str = "accepted"
    details: Mapping[str, Any] = field(default_factory=dict)

    @property
    def id(self) -> str:
        """The same C# in the same place has one segment, which settling on other Rust replaces."""
        place = (values.file_key(self.file), self.member)
        return values.portable_id(*place, self.fingerprint.renamed, self.binding)

    @property
    def retired_by(self) -> str:
        """The decision that it contradicts, if there is one. It is then kept, but not recalled."""
        return str(self.details.get(_RETIRED_BY, ""))


class Segments:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, segment: Segment) -> None:
        columns = vars(segment) | asdict(segment.fingerprint)
        del columns["fingerprint"]
        columns |= {"file": values.file_key(segment.file), "details": dict(segment.details)}
        with self._database.transaction():
            self._database.run(
                SegmentRow.insert(columns, **self._database.stamp(SegmentRow, segment.id)).on_conflict_replace()
            )

    def get(self, segment_id: str) -> Segment | None:
        """Plain SQL, as each look-up reads several."""
        rows = self._database.sql(f"SELECT {', '.join(_READ)} FROM segments WHERE uid = ?", (segment_id,))
        return (
            _segment({n: getattr(SegmentRow, n).python_value(v) for n, v in zip(_READ, rows[0], strict=True)})
            if rows
            else None
        )

    def all(self) -> list[Segment]:
        return self._select()

    def any(self) -> bool:
        return bool(self._database.sql("SELECT 1 FROM segments LIMIT 1"))

    def matching(self, fingerprint: Fingerprint, binding: str) -> list[Segment]:
        """Those for the same code, up to the names of its locals, and bound the same way. The latest is first."""
        if not self._database.sql("SELECT 1 FROM segments WHERE renamed = ? LIMIT 1", (fingerprint.renamed,)):
            return []
        return self._select(SegmentRow.renamed == fingerprint.renamed, SegmentRow.binding == binding, SQL(_IN_USE))

    def retire(self, segment: Segment, cause: str) -> None:
        self.save(replace(segment, details={**segment.details, _RETIRED_BY: cause}))

    def restore(self, causes: Collection[str]) -> None:
        for segment in self._select(SQL(f"NOT ({_IN_USE})")):
            if segment.retired_by in causes:
                self.save(replace(segment, details={k: v for k, v in segment.details.items() if k != _RETIRED_BY}))

    def forget(self, segment_id: str) -> bool:
        return self._database.bury(SegmentRow, segment_id)

    def shapes(self) -> list[tuple[Any, ...]]:
        """As `Patterns.shapes`. A person settled on each of these, so its confidence is 1."""
        return self._database.sql(
            f"SELECT uid, csharp, exact, renamed, shape, 1.0 FROM segments WHERE {_IN_USE} ORDER BY updated_at DESC"
        )

    def _select(self, *conditions: Any) -> list[Segment]:
        query = SegmentRow.select().order_by(SegmentRow.updated_at.desc())
        return [_segment(row) for row in self._database.rows(query.where(*conditions) if conditions else query)]


def _segment(row: Row) -> Segment:
    fingerprint = Fingerprint(row["exact"], row["renamed"], row["shape"], tuple(row["locals"]))
    rest = (row[name] for name in ("binding", "file", "member", "origin", "details"))
    return Segment(row["csharp"], row["rust"], fingerprint, *rest)
