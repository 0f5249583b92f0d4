"""Stored pairs of C# and Rust. Those that apply are the translator's lessons; the rest are for fuzzy recall only."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from autoclaude.memory import values
from autoclaude.memory.database import Database, Row
from autoclaude.memory.events import Event, Events
from autoclaude.memory.models import EventRow, PatternRow
from autoclaude.syntax.fingerprints import fingerprint_text
from autoclaude.syntax.limits import RefusedSource

PATTERN_TYPES = ("type", "syntax", "idiom", "api", "file_conversion", "validated_conversion")
LONGEST_PATTERN = 5000


@dataclass(frozen=True)
class Pattern:
    id: str
    """Portable."""
    row_id: int
    csharp: str
    rust: str
    type: str
    confidence: float
    usage_count: int
    success_count: int
    failure_count: int
    applies: bool
    origin: str
    """How it came: "taught", "learned" from an edit, "mined" from an existing port, "recorded" through the Python API,
    or "imported" from AutoClaude."""
    scope: str | None
    """The one module in which it applies, if it is limited to one."""
    personal: bool
    author: str
    metadata: Any
    created_at: str
    last_used: str

    @property
    def signature(self) -> Mapping[str, Any]:
        """What is known of a lesson besides its two sides. `port/lessons.py` reads it."""
        found = self.metadata.get("signature") if isinstance(self.metadata, dict) else None
        return found if isinstance(found, dict) else {}

    @property
    def is_name(self) -> bool:
        """Its C# is the full name of a member, and its Rust is what to call that."""
        return self.signature.get("kind") == "name"


def pattern_id(csharp: str, rust: str) -> str:
    return values.portable_id(_lf(csharp), _lf(rust))


class Patterns:
    def __init__(self, database: Database, events: Events) -> None:
        self._database = database
        self._events = events

    def record(
        self,
        csharp: str,
        rust: str,
        pattern_type: str = "syntax",
        confidence: float = 0.5,
        *,
        applies: bool = True,
        origin: str = "taught",
        scope: str | None = None,
        personal: bool = False,
        metadata: Mapping[str, Any] | None = None,
    ) -> Pattern:
        """Stores a pair, or counts it again. The caller has checked that one which `applies` is a valid lesson."""
        csharp = _lf(values.check_text("The C# pattern", csharp, longest=LONGEST_PATTERN))
        rust = _lf(values.check_text("The Rust pattern", rust, longest=LONGEST_PATTERN))
        values.check_choice("The pattern type", pattern_type, PATTERN_TYPES)
        values.check_fraction("The confidence", confidence)
        values.check_json("The metadata", metadata)
        uid = values.portable_id(csharp, rust)
        columns: Row = {"pattern_type": pattern_type} | ({"metadata": dict(metadata)} if metadata else {})
        reach = {"applies": applies, "origin": origin, "scope": scope, "personal": personal}
        with self._database.transaction():
            self.adopt_foreign_rows()
            columns |= self._database.stamp(PatternRow, uid)
            if known := self.get(uid):
                # Seeing a lesson again never narrows it, or takes it from the person who taught it.
                columns |= {"author": known.author or self._database.author}
                if known.applies:
                    reach = {"scope": scope if scope == known.scope else None, "personal": personal and known.personal}
                self._database.run(PatternRow.update(columns | reach).where(PatternRow.uid == uid))
            else:
                pair = {"csharp_pattern": csharp, "rust_pattern": rust, "pattern_hash": values.digest(csharp, rust)}
                self._database.run(PatternRow.insert(columns | reach | pair | _fingerprint(csharp)))
            self._events.add(Event(uid, origin, confidence=confidence))
            stored = self.get(uid)
        assert stored
        return stored

    def get(self, pattern_id: str) -> Pattern | None:
        row = self._database.row(PatternRow.select().where(PatternRow.uid == pattern_id))
        return _pattern(row) if row else None

    def all(self) -> list[Pattern]:
        """The latest first."""
        self.adopt_foreign_rows()
        query = PatternRow.select().order_by(PatternRow.updated_at.desc(), PatternRow.id.desc())
        return [_pattern(row) for row in self._database.rows(query)]

    def applying(self) -> list[Pattern]:
        """The patterns that apply in any module. The latest is first, so that a correction wins."""
        return [pattern for pattern in self.all() if pattern.applies and not pattern.is_name]

    def lessons(self, module: str | None = None) -> list[Pattern]:
        """Those that apply everywhere or in that module."""
        return [pattern for pattern in self.applying() if pattern.scope in (None, module)]

    def names(self) -> dict[str, str]:
        """What people have called members in Rust, by the members' full names."""
        return {each.csharp: each.rust for each in reversed(self.all()) if each.applies and each.is_name}

    def confirm(self, pattern_id: str) -> bool:
        """Lets a lesson apply in every module, and be shared."""
        with self._database.transaction():
            if (known := self.get(pattern_id)) and (known.personal or known.scope):
                columns = {"scope": None, "personal": False, "updated_at": values.now()}
                self._database.run(PatternRow.update(columns).where(PatternRow.uid == pattern_id))
            return known is not None

    def forget(self, pattern_id: str) -> bool:
        with self._database.transaction():
            if forgotten := self._database.bury(PatternRow, pattern_id):
                self._database.run(EventRow.delete().where(EventRow.subject == pattern_id))
            return forgotten

    def shapes(self) -> list[tuple[Any, ...]]:
        """Each pattern's id, C#, three fingerprints and confidence, the latest first."""
        self.adopt_foreign_rows()
        return self._database.sql(
            "SELECT uid, csharp_pattern, exact, renamed, shape, ifnull(confidence, 0.5) FROM conversion_patterns "
            "WHERE uid NOT NULL ORDER BY updated_at DESC"
        )

    def fingerprint(self, pattern_id: str) -> None:
        """For a pattern that came from the team's files, which leave fingerprints out."""
        if known := self.get(pattern_id):
            self._database.run(PatternRow.update(_fingerprint(known.csharp)).where(PatternRow.uid == pattern_id))

    def adopt_foreign_rows(self) -> None:
        """Gives ids and fingerprints to rows that AutoClaude wrote, and an event that carries their counts."""
        if not self._database.sql("SELECT 1 FROM conversion_patterns WHERE uid IS NULL LIMIT 1"):
            return
        with self._database.transaction():
            for row in self._database.rows(PatternRow.select().where(PatternRow.uid.is_null())):
                csharp, rust = _lf(row["csharp_pattern"]), _lf(row["rust_pattern"])
                uid = values.portable_id(csharp, rust)
                if self.get(uid):
                    uid = values.portable_id(csharp, rust, row["pattern_hash"])
                columns = {"uid": uid, "origin": "imported", "applies": False, "updated_at": row["created_at"]}
                self._database.run(PatternRow.update(columns | _fingerprint(csharp)).where(PatternRow.id == row["id"]))
                self._database.run(EventRow.insert(vars(_history_of(uid, row))).on_conflict_replace())


def _history_of(uid: str, row: Row) -> Event:
    uses, successes, failures = (max(row[f"{name}_count"] or 0, 0) for name in ("usage", "success", "failure"))
    return Event(
        subject=uid,
        kind="imported",
        uses=max(uses, successes + failures),
        successes=successes,
        failures=failures,
        confidence=min(max(row["confidence"] or 0.5, 0), 1),
        uid=values.portable_id("imported", uid),
        happened_at=row["last_used"] or values.now(),
    )


def _lf(text: str) -> str:
    return text.replace("\r\n", "\n")


def _fingerprint(csharp: str) -> Row:
    try:
        found = fingerprint_text(csharp)
    except RefusedSource:
        return {"exact": "", "renamed": "", "shape": ""}
    return {"exact": found.exact, "renamed": found.renamed, "shape": found.shape}


def _pattern(row: Row) -> Pattern:
    return Pattern(
        id=row["uid"],
        row_id=row["id"],
        csharp=row["csharp_pattern"],
        rust=row["rust_pattern"],
        type=row["pattern_type"],
        confidence=row["confidence"] or 0.0,
        usage_count=row["usage_count"] or 0,
        success_count=row["success_count"] or 0,
        failure_count=row["failure_count"] or 0,
        applies=bool(row["applies"]),
        origin=row["origin"],
        scope=row["scope"],
        personal=bool(row["personal"]),
        author=row["author"] or "",
        metadata=row["metadata"],
        created_at=row["created_at"],
        last_used=row["last_used"],
    )
