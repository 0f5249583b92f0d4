"""Makes a conversion compile, by turning each drafted piece that rustc refuses into a gap."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from autoclaude.check import cuts
from autoclaude.check.amending import amended
from autoclaude.check.cuts import Cut
from autoclaude.check.ownership import Ownership, Region
from autoclaude.check.sheet import Repair, Sheet
from autoclaude.learn.outcomes import record_repair
from autoclaude.memory.store import Memory
from autoclaude.port.conversion import Plan
from autoclaude.port.files import Change, Files, normalised, write
from autoclaude.port.placement import MemberKey, Placed
from autoclaude.rust.compiling import Diagnostic, compile_crates
from autoclaude.rust.index import Address

_MISSING_METHOD = "E0046"
# rustc often shows one error of a function at a time, and each round costs a run of cargo.
_ROUNDS_PER_FUNCTION = 5


@dataclass(frozen=True)
class Blame:
    """A lesson or catalogue entry whose Rust did not compile."""

    pattern: str
    member: MemberKey
    error: str


@dataclass
class _File:
    sheet: Sheet
    ownership: Ownership
    rounds: Counter[cuts.Range] = field(default_factory=Counter)
    """For each function body, those in which it had an error."""


class Repairing:
    """It touches only what the plan drafted, so an error in a person's Rust remains."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._new = {change.path.resolve() for change in plan.changes if change.before is None}
        self._drafted: dict[Path, list[tuple[Placed, Address]]] = defaultdict(list)
        for placed in (placed for placed in plan.placed if placed.is_current):
            for item in placed.items:
                self._drafted[item.file.resolve()].append((placed, item.address))
        self._files: dict[Path, _File] = {}
        self._blames: dict[Blame, None] = {}
        self.remaining: Sequence[Diagnostic] = ()

    def run(self) -> None:
        # Some errors, such as arithmetic that must overflow, show only when code is generated.
        commands: tuple[Literal["check", "build"], ...] = ("check", "build")
        for command in commands:
            self.remaining = compile_crates(self._plan.drafting.layout.root, command).errors
            while self._mend(self.remaining):
                self.remaining = compile_crates(self._plan.drafting.layout.root, command).errors
            if self.remaining:
                return

    def record_failures(self, memory: Memory) -> None:
        with memory.transaction():
            for blame in self._blames:
                record_repair(memory, blame.pattern, blame.member, blame.error)

    @property
    def plan(self) -> Plan:
        """As if the repaired Rust had been drafted."""
        return amended(self._plan, {path: (file.sheet, file.ownership) for path, file in self._files.items()})

    def _mend(self, errors: Sequence[Diagnostic]) -> bool:
        by_file: dict[Path, list[tuple[Cut, Diagnostic]]] = defaultdict(list)
        wanted = [(path, cut, error) for error in errors for path, cut in self._cuts_for(error)]
        # An error in a declaration causes others, which may go with it. Removing an item breaks all that uses it.
        is_mending = any(cut.kind in ("type", "name", "default") for _, cut, _ in wanted)
        for path, cut, error in wanted:
            if not (is_mending and cut.kind == "item"):
                by_file[path].append((cut, error))
        changes = []
        for path, found in by_file.items():
            file = self._files[path]
            file.rounds.update(
                {(body.start_byte, body.end_byte) for c, _ in found if (body := cuts.body_around(c.node))}
            )
            for cut, error in found:
                file.sheet.add(self._repair(file, cut, error))
            if file.sheet.text != file.sheet.render():
                changes.append(Change(path, Files().read(path), file.sheet.text))
        write(changes)
        return bool(changes)

    def _cuts_for(self, error: Diagnostic) -> Iterator[tuple[Path, Cut]]:
        if error.code == _MISSING_METHOD and (defaults := list(self._default_bodies(error))):
            yield from defaults
        elif error.spans and (file := self._file(path := error.spans[0].file)):
            nodes = [file.sheet.node(span) for span in error.spans if span.file == path]
            cut = cuts.choose(nodes, file.sheet.repairs)
            body = cut and cuts.body_around(cut.node)
            if body and file.rounds[body.start_byte, body.end_byte] >= _ROUNDS_PER_FUNCTION:
                cut = cuts.choose([body], file.sheet.repairs)
            if cut and file.ownership.allows(cut, file.sheet.draft):
                self._blame(file, cut, nodes[0].start_byte, nodes[0].end_byte, error)
                yield path, cut

    def _default_bodies(self, error: Diagnostic) -> Iterator[tuple[Path, Cut]]:
        for span in error.spans[1:]:
            file = self._file(span.file)
            if file and (cut := cuts.default_body(file.sheet.node(span))) and file.ownership.touched(cut):
                yield span.file, cut

    def _blame(self, file: _File, cut: Cut, start: int, end: int, error: Diagnostic) -> None:
        """What fails beside an earlier cut may only lack the type that it lost."""
        body = cuts.body_around(cut.node)
        if body and not file.rounds[body.start_byte, body.end_byte]:
            for region in file.ownership.touched(cut):
                if pattern := region.pattern_at(start, end):
                    draft = region.placed.draft
                    self._blames[Blame(pattern, (draft.path, draft.member.name), error.summary)] = None

    def _repair(self, file: _File, cut: Cut, error: Diagnostic) -> Repair:
        region = next(iter(file.ownership.touched(cut)), None)
        if region is None:
            return Repair(cut, error.summary, file.sheet.draft[cut.start : cut.end])
        csharp = region.placed.draft.member.parsed.between(*region.csharp(cut))
        return Repair(cut, error.summary, csharp, self._type_of_variable(region, cut))

    def _type_of_variable(self, region: Region, cut: Cut) -> str:
        let = cut.node.parent
        if cut.kind != "expression" or not let or let.type != "let_declaration" or let.child_by_field_name("type"):
            return ""
        stated = region.placed.draft.local_types.get(region.csharp(cut)[0], "")
        # The file may not import the module.
        return stated.replace("dotnet::", "crate::dotnet::")

    def _file(self, path: Path) -> _File | None:
        if path not in self._files and (path in self._drafted or path in self._new):
            text = normalised(Files().read(path) or "")
            self._files[path] = _File(Sheet(text), Ownership(text, self._drafted[path], is_new=path in self._new))
        return self._files.get(path)
