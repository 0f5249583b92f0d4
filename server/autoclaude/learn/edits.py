"""Learns from the linked members whose Rust has changed since they were drafted, or since it last looked."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from autoclaude.csharp.facts.blame import FAULTS
from autoclaude.errors import AutoClaudeError
from autoclaude.learn import declared, keeping
from autoclaude.learn.coercions import bare, last_name
from autoclaude.learn.declared import Edited
from autoclaude.learn.findings import Finding
from autoclaude.learn.keeping import LEARNED, Keeper, Learned
from autoclaude.learn.notebook import Notebook
from autoclaude.learn.paths import Surroundings
from autoclaude.learn.reading import read_code, read_item
from autoclaude.learn.results import with_result_from
from autoclaude.learn.study import Study
from autoclaude.memory import values
from autoclaude.memory.provenance import Example
from autoclaude.memory.store import Memory
from autoclaude.port.codebase import Codebase, Source
from autoclaude.port.drafting import Drafting
from autoclaude.port.ledger import Ledger, Standing
from autoclaude.rust.index_tokens import words
from autoclaude.rust.walk import walk
from autoclaude.syntax.outline import Member

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Passed:
    """A change that gave no general rule."""

    member: str
    csharp: str
    reason: str


@dataclass
class Harvest:
    learned: list[Learned] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    """The ids of unconfirmed lessons whose edits were changed again, or taken back."""
    passed: list[Passed] = field(default_factory=list)


@dataclass(frozen=True)
class _Edit:
    source: Source
    member: Member
    standing: Standing

    @cached_property
    def items(self) -> list[Edited]:
        pairs = zip(self.standing.link.items, self.standing.seen, strict=False)
        return [
            Edited(item.kind, item.draft, seen.entry.unindented)
            for item, seen in pairs
            if seen and not seen.entry.is_scope
        ]

    @cached_property
    def digest(self) -> str:
        return "" if self.standing.is_untouched else values.portable_id(*(text for item in self.items for text in item))

    @property
    def is_half_typed(self) -> bool:
        """It then waits for the next save."""
        return any(seen and seen.entry.broken for seen in self.standing.seen)

    def passed(self, reason: str) -> Passed:
        return Passed(self.member.name, self.member.text.partition("\n")[0], reason)


@dataclass
class Learner:
    memory: Memory
    codebase: Codebase
    ledger: Ledger
    drafting: Callable[[], Drafting]
    notebook: Notebook

    def learn(self, file: Path | None) -> Harvest:
        """From one Rust file, or from all. While it is paused, edits are only marked as seen."""
        harvest, notebook = Harvest(), self.notebook
        changed = [each for each in self._edits(file) if notebook.studied.get(each.standing.link.id, "") != each.digest]
        edits = [each for each in changed if not each.is_half_typed]
        harvest.passed += [each.passed("its Rust does not parse yet") for each in changed if each.is_half_typed]
        # All are studied before any lesson is stored, so that one analysis serves them all.
        studied = [(edit, self._findings_or_none(edit, harvest)) for edit in edits if not notebook.is_paused]
        with self.memory.transaction():
            for edit, findings in studied:
                self._keep(edit, findings, harvest)
        for edit in edits:
            notebook.studied[edit.standing.link.id] = edit.digest
            if notebook.is_paused:
                notebook.muted[edit.standing.link.id] = [item.text for item in edit.items]
        if edits:
            notebook.save()
        harvest.learned = _merged(harvest.learned)
        return harvest

    def _edits(self, file: Path | None) -> Iterator[_Edit]:
        """A draft of older C# cannot be traced to today's."""
        for source in self.codebase.all_sources():
            for member in source.members:
                standing = self.ledger.standings.get((source.key, member.name))
                if not (standing and standing.is_present and all(item.draft for item in standing.link.items)):
                    continue
                is_here = file is None or any(item.file == file for item in standing.items)
                is_current = any(each.csharp == member.text for each in standing.link.members)
                if is_here and is_current:
                    yield _Edit(source, member, standing)

    def _findings_or_none(self, edit: _Edit, harvest: Harvest) -> list[Finding]:
        """A fault of the learner costs this one member's lessons, and the person is told."""
        try:
            found = list(self._findings(edit, harvest))
        except FAULTS:
            _log.debug("cannot study %s", edit.member.name, exc_info=True)
            harvest.passed.append(edit.passed("internal error"))
            return []
        muted = self.notebook.muted.get(edit.standing.link.id, [])
        return [each for each in found if not _shows(muted, each.example_rust, is_code=each.kind == "pattern")]

    def _findings(self, edit: _Edit, harvest: Harvest) -> Iterator[Finding]:
        source, member, standing = edit.source, edit.member, edit.standing
        if not edit.digest:
            return
        details, home = standing.link.details, standing.items[0].file
        holders = (item.path.partition("::")[0] for item in standing.link.items if "::" in item.path)
        own_type = next(holders, "").lstrip("<").partition(" ")[0]
        surroundings = Surroundings.of(
            self.ledger.rust_file(home), details.get("module", ()), own_type, self._drafted_uses[details.get("file")]
        )
        study = Study(
            source.parsed,
            member.start,
            lambda: self._drafting.translator.observations(source.key, member.name),
            surroundings,
            self._drafted_names.__contains__,
        )
        for item, seen in zip(standing.link.items, standing.seen, strict=False):
            draft, edited = read_item(item.draft, item.source_map), read_item(seen.entry.unindented) if seen else None
            if draft and edited and seen and not seen.is_stub:
                yield from (self._with_home(each, source) for each in study.findings(draft, edited))
        harvest.passed += [Passed(member.name, *each) for each in dict.fromkeys(study.reasons)]
        yield from declared.type_mappings(member, edit.items, surroundings, self._own_types)
        yield from declared.renamings(member, edit.items)
        for callee, name in study.renames.items():
            if callee and not self._is_written(callee):
                yield declared.name_finding(callee, name)

    def _with_home(self, finding: Finding, source: Source) -> Finding:
        if "crate::" not in finding.rust + "".join(finding.signature.get("imports", ())):
            return finding
        crate = self._drafting.layout.places[source.key].crate
        return with_result_from(crate.source, replace(finding, signature={**finding.signature, "crate": crate.name}))

    def _keep(self, edit: _Edit, findings: list[Finding], harvest: Harvest) -> None:
        source, name = edit.source, edit.member.name
        shown = {(each.example_csharp, each.example_rust) for each in findings}
        earlier = self._examples[source.key, name]
        for example in earlier:
            is_gone = (example.csharp, example.rust) not in shown and not _is_still_in(example, edit)
            if is_gone and keeping.withdraw(self.memory, example):
                harvest.withdrawn.append(example.lesson)
        known = {(each.csharp, each.rust) for each in earlier}
        module = self.codebase.found.owner(source.file)
        keeper = Keeper(self.memory, LEARNED, source.key, name, module.name if module else None)
        fresh = (each for each in findings if (each.example_csharp, each.example_rust) not in known)
        harvest.learned += filter(None, map(keeper.keep, fresh))

    def _is_written(self, member: str) -> bool:
        """Its Rust is there, so that is what gives its name."""
        standings = (
            each for (_, name), each in self.ledger.standings.items() if name in (member, member.rpartition(".")[0])
        )
        return any(seen and not seen.is_stub and not seen.entry.is_scope for each in standings for seen in each.seen)

    @cached_property
    def _drafting(self) -> Drafting:
        return self.drafting()

    @cached_property
    def _examples(self) -> dict[tuple[str, str], list[Example]]:
        found = defaultdict(list)
        for example in self.memory.provenance.examples():
            if example.origin == LEARNED:
                found[example.file, example.member].append(example)
        return found

    @cached_property
    def _drafted_uses(self) -> dict[object, set[str]]:
        """By Rust file."""
        found = defaultdict(set)
        for standing in self.ledger.standings.values():
            found[standing.link.details.get("file")].update(standing.link.details.get("uses", ()))
        return found

    @cached_property
    def _drafted_names(self) -> set[str]:
        items = (item for standing in self.ledger.standings.values() for item in standing.link.items)
        return {item.path.replace(".", ":").rpartition(":")[2] for item in items} - {"new", "default"}

    @cached_property
    def _own_types(self) -> set[str]:
        members = (member for source in self.codebase.all_sources() for member in source.members)
        return {each.name.partition("<")[0].rpartition(".")[2] for each in members if each.kind == "type"}


def _is_still_in(example: Example, edit: _Edit) -> bool:
    """Lessons that came since may explain the same edit in another way, which is no reason to take it back."""
    if example.lesson in edit.standing.link.details.get("patterns", ()):
        return True  # The member was drafted again, with that very lesson.
    return _shows([item.text for item in edit.items], example.rust, is_code=bool(example.replay))


def _shows(items: list[str], rust: str, *, is_code: bool) -> bool:
    """Whether they have that code, or else that name or type."""
    if not (is_code and items):
        return any(last_name(rust) in words(item) for item in items)
    try:
        wanted = bare(read_code(rust))
    except AutoClaudeError:
        return False
    bodies = filter(None, map(read_item, items))
    return any(node == wanted for item in bodies for node in walk(bare(item.body)))


def _merged(learned: list[Learned]) -> list[Learned]:
    """A lesson that several edits showed is reported once, as it stands now."""
    found: dict[str, Learned] = {}
    for each in learned:
        first = found.get(each.id, each)
        found[each.id] = replace(first, personal=each.personal, scope=each.scope)
    widened = {old for each in found.values() if each.status == "generalised" for old in each.replaces}
    return [each for each in found.values() if each.id not in widened]
