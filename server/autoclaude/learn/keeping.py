"""Stores findings as lessons, with their examples and their links to the lessons that were there."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from autoclaude.errors import AutoClaudeError
from autoclaude.learn.findings import Finding
from autoclaude.learn.generalising import covers, generalised, is_same_lesson, replay_of, split
from autoclaude.memory.patterns import Pattern, pattern_id
from autoclaude.memory.provenance import Example, RelationKind
from autoclaude.memory.store import Memory
from autoclaude.memory.types import StoredType, type_id
from autoclaude.patterns.checks import checked_pattern
from autoclaude.patterns.pattern import Pattern as ParsedPattern

LEARNED, TAUGHT = "learned", "taught"
Status = Literal["new", "seen again", "generalised", "split", "confirmed"]


@dataclass(frozen=True)
class Learned:
    """The field names are keys of `--json`."""

    id: str
    kind: str
    csharp: str
    rust: str
    status: Status = "new"
    personal: bool = False
    scope: str | None = None
    member: str = ""
    """Whose edit it came from."""
    result: str = ""
    helps: int = 0
    """The other places where it applies."""
    refines: list[str] = field(default_factory=list)
    replaces: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Keeper:
    """For the findings of one edited member, or of one `teach`."""

    memory: Memory
    origin: str
    file: str = ""
    member: str = ""
    module: str | None = None
    pattern_type: str = ""

    def keep(self, finding: Finding) -> Learned | None:
        """None if an edit shows nothing that it has not shown before, or only what someone has undone."""
        with self.memory.transaction():
            if finding.kind == "type":
                return self._type(finding)
            if finding.kind == "name":
                return self._stored(finding, "new")
            return self._pattern(replace(finding, replay=replay_of(finding.csharp, finding.fillings)))

    def _pattern(self, finding: Finding) -> Learned | None:
        provenance, pair = self.memory.provenance, (finding.csharp, finding.rust)
        kin = list(self._kin(finding))
        if same := next((each for each in kin if is_same_lesson((each.csharp, each.rust), pair)), None):
            return self._stored(replace(finding, csharp=same.csharp, rust=same.rust), "new")
        if self._is_undone(pattern_id(*pair)):
            return None
        for other in kin:
            if (wider := generalised((other.csharp, other.rust), pair)) and not self._is_undone(pattern_id(*wider)):
                return self._widened(replace(finding, csharp=wider[0], rust=wider[1]), other)
        pattern = checked_pattern(*pair)
        rivals = [each for each in kin if covers(pattern, _parsed(each)) and covers(_parsed(each), pattern)]
        # What the call gives is a fact of the C#, and so holds for other Rust too.
        if result := next(filter(None, (each.signature.get("result") for each in rivals)), ""):
            finding = replace(finding, signature={"result": result, **finding.signature})
        examples = [example for each in rivals for example in provenance.examples(each.id)]
        if not finding.corrects and (narrower := split(finding, examples)):
            return self._stored(narrower, "split")
        return self._stored(finding, "new")

    def _widened(self, wider: Finding, narrow: Pattern) -> Learned | None:
        provenance = self.memory.provenance
        learned = self._stored(replace(wider, signature={**narrow.signature, **wider.signature}), "generalised")
        if learned is None:
            return None
        for example in provenance.examples(narrow.id):
            provenance.add_example(replace(example, lesson=learned.id))
        provenance.relate(learned.id, "replaces", narrow.id)
        self.memory.patterns.confirm(learned.id)
        return replace(learned, personal=False, scope=None, replaces=sorted({*learned.replaces, narrow.id}))

    def _stored(self, finding: Finding, status: Status) -> Learned | None:
        patterns, provenance = self.memory.patterns, self.memory.provenance
        lesson = pattern_id(finding.csharp, finding.rust)
        known, example = patterns.get(lesson), self._example(lesson, finding)
        examples = provenance.examples(lesson)
        if self._is_undone(lesson) or (self.origin == LEARNED and example.id in {each.id for each in examples}):
            return None
        is_proven = self.origin != LEARNED or any(each.id != example.id for each in examples)
        signature = {**finding.signature, **(known.signature if known and self.origin == LEARNED else {})}
        stored = patterns.record(
            finding.csharp,
            finding.rust,
            self.pattern_type or (known.type if known else "syntax" if finding.kind == "name" else "api"),
            origin=self.origin,
            scope=None if is_proven or finding.kind == "name" else self.module,
            personal=not is_proven,
            metadata={"signature": signature} if signature else None,
        )
        provenance.add_example(example)
        links: dict[str, list[str]] = {"refines": [], "replaces": [], "conflicts": []}
        for kind, other in self._links(stored, finding) if finding.kind == "pattern" else ():
            if not known or kind != "refines":
                provenance.relate(lesson, kind, other)
            links[kind].append(other)
        return Learned(
            lesson,
            finding.kind,
            stored.csharp,
            stored.rust,
            "seen again" if known else status,
            stored.personal,
            stored.scope,
            self.member,
            str(stored.signature.get("result", "")),
            refines=links["refines"],
            replaces=links["replaces"],
            conflicts=links["conflicts"],
        )

    def _links(self, stored: Pattern, finding: Finding) -> Iterator[tuple[RelationKind, str]]:
        """Other Rust for the same C# replaces one's own lesson, or one that was corrected. Otherwise they conflict."""
        pattern = _parsed(stored)
        for other in self._kin(finding):
            if other.id != stored.id and covers(_parsed(other), pattern):
                if not covers(pattern, _parsed(other)):
                    yield "refines", other.id
                elif other.id == finding.corrects or (self.origin == TAUGHT and other.author == stored.author):
                    yield "replaces", other.id
                else:
                    yield "conflicts", other.id

    def _kin(self, finding: Finding) -> Iterator[Pattern]:
        key = checked_pattern(finding.csharp, finding.rust).key
        for each in self.memory.patterns.applying():
            with suppress(AutoClaudeError):
                if each.origin != "mined" and _parsed(each).key == key:
                    yield each

    def _type(self, finding: Finding) -> Learned | None:
        """A mapping that a person set outright is not overturned by one edit."""
        types, provenance, lesson = self.memory.types, self.memory.provenance, type_id(finding.csharp)
        known = _mapping(self.memory, lesson)
        example, examples = self._example(lesson, finding), provenance.examples(lesson)
        is_same = known is not None and known.rust == finding.rust
        is_others = known is not None and (known.origin != LEARNED or any(each.id != example.id for each in examples))
        if self._is_undone(lesson) or (is_same and example.id in {each.id for each in examples}):
            return None
        if is_others and not is_same and self.origin == LEARNED:
            return None
        provenance.remove_example(example)
        provenance.add_example(example)
        is_personal = self.origin == LEARNED and not is_others
        types.set(finding.csharp, finding.rust, origin=LEARNED if is_personal else TAUGHT)
        status: Status = "seen again" if is_same else "new"
        return Learned(lesson, "type", finding.csharp, finding.rust, status, is_personal, member=self.member)

    def _is_undone(self, lesson: str) -> bool:
        return self.origin == LEARNED and self.memory.provenance.was_forgotten(lesson)

    def _example(self, lesson: str, finding: Finding) -> Example:
        sides, where = (finding.example_csharp, finding.example_rust), (self.origin, self.file, self.member)
        return Example(lesson, *sides, *where, finding.fillings, finding.replay)


def _parsed(stored: Pattern) -> ParsedPattern:
    return checked_pattern(stored.csharp, stored.rust)


def withdraw(memory: Memory, example: Example) -> bool:
    """Takes back an example whose edit is gone. A lesson that rested on it alone goes too, and may come again."""
    pattern, mapping = memory.patterns.get(example.lesson), _mapping(memory, example.lesson)
    with memory.transaction():
        memory.provenance.remove_example(example)
        is_unproven = pattern.personal if pattern else mapping is not None and mapping.origin == LEARNED
        if not is_unproven or memory.provenance.examples(example.lesson):
            return False
        forget(memory, example.lesson)
        memory.provenance.erase(example.lesson)
    return True


def forget(memory: Memory, lesson: str) -> bool:
    """A pattern, a name or a type mapping."""
    mapping = _mapping(memory, lesson)
    with memory.transaction():
        for example in memory.provenance.examples(lesson):
            memory.provenance.remove_example(example)
        return memory.types.forget(mapping.csharp) if mapping else memory.patterns.forget(lesson)


def confirm(memory: Memory, lesson: str) -> Learned | None:
    if mapping := _mapping(memory, lesson):
        memory.types.set(mapping.csharp, mapping.rust, mapping.imports)
        return Learned(lesson, "type", mapping.csharp, mapping.rust, "confirmed")
    pattern = memory.patterns.get(lesson)
    if pattern is None or not pattern.applies:
        return None
    memory.patterns.confirm(lesson)
    return Learned(lesson, "name" if pattern.is_name else "pattern", pattern.csharp, pattern.rust, "confirmed")


def _mapping(memory: Memory, lesson: str) -> StoredType | None:
    return next((each for each in memory.types.overrides() if each.id == lesson), None)
