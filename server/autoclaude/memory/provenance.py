"""Where each lesson came from: its examples, and its links to other lessons.

Both are events about the lesson, with ids made from their content. So they merge by union, storing one twice changes
nothing, and they go when the lesson is forgotten.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from autoclaude.memory import values
from autoclaude.memory.database import Database
from autoclaude.memory.events import Event, Events
from autoclaude.memory.models import EventRow

RelationKind = Literal["refines", "replaces", "conflicts"]
EXAMPLE = "example"
PROVENANCE_KINDS = (EXAMPLE, *get_args(RelationKind))
"""Events of these kinds are part of a lesson, and are never pruned."""


@dataclass(frozen=True)
class Example:
    """Real code that a lesson was drawn from."""

    lesson: str
    """The id of a pattern, a name or a type mapping."""
    csharp: str
    rust: str
    origin: str
    """How it came: "taught", "learned" from an edit, or "mined" from an existing port."""
    file: str = ""
    member: str = ""
    fillings: Mapping[str, str] = field(default_factory=dict)
    """The C# that each hole stands for here."""
    replay: str = ""
    """A C# method that holds code like it, and stands alone."""
    author: str = field(default="", compare=False)
    created_at: str = field(default="", compare=False)

    @property
    def id(self) -> str:
        return values.portable_id(EXAMPLE, self.lesson, self.file, self.member, "".join(self.csharp.split()))


@dataclass(frozen=True)
class Relation:
    lesson: str
    kind: RelationKind
    other: str
    """The older of the two."""


class Provenance:
    def __init__(self, database: Database, events: Events) -> None:
        self._database = database
        self._events = events

    def add_example(self, example: Example) -> bool:
        """Whether it was new."""
        if self._database.sql("SELECT 1 FROM events WHERE uid = ?", (example.id,)):
            return False
        details = {name: getattr(example, name) for name in ("csharp", "rust", "origin", "file", "member", "replay")}
        details["fillings"] = dict(example.fillings)
        self._events.add(Event(example.lesson, EXAMPLE, uses=0, details=details, uid=example.id))
        return True

    def remove_example(self, example: Example) -> None:
        self._database.run(EventRow.delete().where(EventRow.uid == example.id))

    def examples(self, lesson: str | None = None) -> list[Example]:
        """Of one lesson or of all, the oldest first."""
        query = EventRow.select().where(EventRow.kind == EXAMPLE).order_by(EventRow.happened_at)
        rows = self._database.rows(query.where(EventRow.subject == lesson) if lesson else query)
        return [example for row in rows if (example := _example(row))]

    def relate(self, lesson: str, kind: RelationKind, other: str) -> None:
        """It takes the place of any earlier link between the two."""
        with self._database.transaction():
            pairs = ((lesson, other), (other, lesson))
            earlier = [values.portable_id(each, *pair) for each in get_args(RelationKind) for pair in pairs]
            self._database.run(EventRow.delete().where(EventRow.uid.in_(earlier)))
            uid = values.portable_id(kind, lesson, other)
            self._events.add(Event(lesson, kind, uses=0, details={"other": other}, uid=uid))

    def relations(self, lesson: str | None = None) -> list[Relation]:
        """Those with the lesson at either end, or all. A link to a forgotten lesson is left out."""
        found = self._database.sql(
            "SELECT subject, kind, other.uid FROM events JOIN conversion_patterns AS other "
            "ON other.uid = iif(json_valid(details), json_extract(details, '$.other'), NULL) "
            "WHERE kind IN ('refines', 'replaces', 'conflicts') ORDER BY happened_at"
        )
        return [Relation(*row) for row in found if lesson in (None, row[0], row[2])]

    def was_forgotten(self, lesson: str) -> bool:
        """Someone undid it, so an edit must not bring it back."""
        return bool(self._database.sql("SELECT 1 FROM tombstones WHERE uid = ?", (lesson,)))

    def erase(self, lesson: str) -> None:
        """Removes every trace of a forgotten lesson, so that it can be learned again."""
        with self._database.transaction():
            self._database.run(EventRow.delete().where(EventRow.subject == lesson))
            self._database.sql("DELETE FROM tombstones WHERE uid = ?", (lesson,))


def _example(row: Mapping[str, Any]) -> Example | None:
    """Events also come from other people's files, so the shape is checked."""
    details = row["details"] if isinstance(row["details"], dict) else {}
    if not (details.get("csharp") and details.get("rust")):
        return None
    csharp, rust, origin, file, member, replay = (
        str(details.get(name, "")) for name in ("csharp", "rust", "origin", "file", "member", "replay")
    )
    given = details.get("fillings")
    fillings = {name: str(code) for name, code in given.items()} if isinstance(given, dict) else {}
    return Example(
        row["subject"], csharp, rust, origin, file, member, fillings, replay, row["author"] or "", row["happened_at"]
    )
