"""Lessons, improvements and catalogue entries as people look them up."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Literal

from rapidfuzz import process

from autoclaude.catalogue import loader
from autoclaude.catalogue.model import Entry
from autoclaude.errors import AutoClaudeError
from autoclaude.learn import keeping
from autoclaude.memory.optimizations import Optimization
from autoclaude.memory.patterns import Pattern
from autoclaude.memory.provenance import PROVENANCE_KINDS, Example, Relation
from autoclaude.memory.segments import Segment
from autoclaude.memory.store import Memory
from autoclaude.memory.types import StoredType
from autoclaude.patterns.ranking import Ranking, rivalries

Kind = Literal["lesson", "name", "type", "reference", "improvement", "segment", "catalogue"]
_Stored = Pattern | StoredType | Optimization | Segment
_Found = _Stored | Entry


_SHORTEST_PREFIX = 4
_EVENTS_SHOWN = 20


@dataclass(frozen=True)
class Listed:
    """The field names are keys of `--json`."""

    id: str
    kind: Kind
    csharp: str
    """For an improvement, the Rust that it replaces."""
    rust: str
    type: str
    origin: str
    usage_count: int
    success_count: int
    failure_count: int
    confidence: float
    weight: float
    score: float
    elo: float
    rejections: tuple[str, ...]
    author: str = ""
    created_at: str = ""
    scope: str | None = None
    personal: bool = False
    rivals: tuple[str, ...] = ()
    gain: float | None = None


@dataclass(frozen=True)
class Happening:
    kind: str
    at: str
    author: str
    text: str


@dataclass(frozen=True)
class Shown:
    pattern: Listed
    examples: list[Example] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    history: list[Happening] = field(default_factory=list)

    def flat(self) -> dict[str, object]:
        parts = asdict(self)
        return {**parts.pop("pattern"), **parts}


class Shelf:
    """One request's view."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._ranking = Ranking(memory)

    def all(self, *, catalogue: bool = False) -> list[Listed]:
        """The best record first. Without `catalogue`, only the entries that have feedback are there."""
        judged = self._memory.events.subjects()
        entries = [entry for entry in loader.load().entries if catalogue or entry.id in judged]
        own = map(self._listed, self._lessons_and_improvements())
        return [*sorted(own, key=lambda each: (-each.score, -each.elo)), *map(self._listed, entries)]

    def find(self, wanted: str) -> Listed:
        """By its id, or by the start of one that the memory made."""
        stored: list[_Found] = [*self._patterns, *self._types, *self._memory.optimizations.all()]
        stored += self._memory.segments.all()
        found = [each for each in stored if len(wanted) >= _SHORTEST_PREFIX and each.id.startswith(wanted)]
        found = found or [entry for entry in loader.load().entries if entry.id in (wanted, f"static {wanted}")]
        if len(found) > 1:
            raise AutoClaudeError(f"`{wanted}` may be {' or '.join(each.id for each in found[:5])}. Give the whole id.")
        if not found:
            near = process.extractOne(wanted, [entry.id for entry in loader.load().entries], score_cutoff=87)
            hint = f"Did you mean `{near[0]}`? " if near else ""
            raise AutoClaudeError(f"No pattern has the id `{wanted}`. {hint}`autoclaude patterns list` shows the ids.")
        return self._listed(found[0])

    def _lessons_and_improvements(self) -> list[_Stored]:
        return [*self._patterns, *self._types, *self._memory.optimizations.all()]

    def show(self, wanted: str) -> Shown:
        listed = self.find(wanted)
        provenance = self._memory.provenance
        history = list(self._history(listed.id))[-_EVENTS_SHOWN:]
        return Shown(listed, provenance.examples(listed.id), provenance.relations(listed.id), history)

    def forget(self, listed: Listed) -> None:
        if listed.kind == "catalogue":
            raise AutoClaudeError(f"`{listed.id}` is built in. Teach a lesson for the same C#, which outranks it.")
        if listed.kind == "segment":
            # Deleted, it would come back for as long as the member's Rust is there.
            for segment in filter(None, [self._memory.segments.get(listed.id)]):
                self._memory.segments.retire(segment, "forgotten")
        elif listed.kind == "improvement":
            self._memory.optimizations.forget(listed.id)
        else:
            keeping.forget(self._memory, listed.id)

    @cached_property
    def _types(self) -> list[StoredType]:
        """Those that came from examples."""
        return [each for each in self._memory.types.overrides() if self._memory.provenance.examples(each.id)]

    @cached_property
    def _patterns(self) -> list[Pattern]:
        return self._memory.patterns.all()

    def _history(self, subject: str) -> Iterator[Happening]:
        for event in self._memory.events.of(subject):
            if event.kind not in PROVENANCE_KINDS:
                said = (event.details.get(key) for key in ("member", "message", "reason"))
                text = ": ".join(map(str, filter(None, said)))
                yield Happening(event.kind, event.happened_at, event.author or "", text)

    def _listed(self, found: _Found) -> Listed:
        match found:
            case Pattern():
                kind: Kind = "name" if found.is_name else "lesson" if found.applies else "reference"
                rivals = tuple(self._rivals.get(found.id, ()))
                listed = self._row(found.id, kind, found.csharp, found.rust, found.type, found.origin, rivals)
                listed = replace(listed, scope=found.scope, personal=found.personal)
                return replace(listed, author=found.author, created_at=str(found.created_at))
            case StoredType():
                listed = self._row(found.id, "type", found.csharp, found.rust, "type", found.origin)
                return replace(listed, personal=found.origin == keeping.LEARNED)
            case Optimization():
                listed = self._row(found.id, "improvement", found.before, found.after, found.type, "learned")
                return replace(listed, author=found.author, created_at=str(found.created_at), gain=found.gain)
            case Segment():
                origin = f"retired by {found.retired_by}" if found.retired_by else found.origin
                return self._row(found.id, "segment", found.csharp, found.rust, "member", origin)
        return self._row(found.id, "catalogue", found.id, found.rust, "api", "built in")

    @cached_property
    def _rivals(self) -> dict[str, list[str]]:
        return rivalries(self._memory.patterns.applying())

    def _row(
        self, uid: str, kind: Kind, csharp: str, rust: str, type_: str, origin: str, rivals: tuple[str, ...] = ()
    ) -> Listed:
        record = self._ranking.record(uid, rivals)
        counts = record.uses, record.successes, record.failures
        standing = record.confidence, record.weight, record.score, record.elo
        return Listed(uid, kind, csharp, rust, type_, origin, *counts, *standing, record.reasons, rivals=rivals)
