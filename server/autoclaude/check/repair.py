"""Makes a conversion compile, by turning each drafted piece that rustc refuses into a gap."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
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
from autoclaude.rust.compiling import Diagnostic, Span, compile_crates, package_of
from autoclaude.rust.index import Address

_MISSING_METHOD = "E0046"
_NOT_DYN_COMPATIBLE = "E0038"
# Without its tests a crate is compiled once, not twice. Some errors, such as arithmetic that must overflow, show only
# when code is generated.
_STAGES: tuple[tuple[Literal["check", "build"], bool], ...] = (("check", False), ("check", True), ("build", True))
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
        self._broken: frozenset[Path] = frozenset()
        self.remaining: Sequence[Diagnostic] = ()

    def run(self) -> None:
        for command, tests in _STAGES:
            before_retreat: dict[Path, dict[cuts.Range, Repair]] | None = None
            while self._compile(command, tests):
                if not self._mend(self.remaining):
                    if before_retreat is None:
                        before_retreat = {path: dict(file.sheet.repairs) for path, file in self._files.items()}
                    if not self._retreat():
                        break
            if self.remaining:
                # What was given up in vain, as when there is no linker, is put back.
                if before_retreat is not None and any(self._suspects()) and self._restore(before_retreat):
                    self._compile(command, tests)
                return

    def _compile(self, command: Literal["check", "build"], tests: bool) -> bool:
        """Whether there are errors."""
        done = compile_crates(self._plan.drafting.layout.root, command, tests=tests)
        self.remaining, self._broken = done.errors, done.broken
        return bool(done.errors)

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
        causes = [each for each in wanted if each[2].code == _NOT_DYN_COMPATIBLE and each[1].kind == "item"]
        is_mending = any(cut.kind in ("type", "name", "default") for _, cut, _ in wanted)
        for path, cut, error in causes or wanted:
            if causes or not (is_mending and cut.kind == "item"):
                by_file[path].append((cut, error))
        for path, found in by_file.items():
            file = self._files[path]
            file.rounds.update(
                {(body.start_byte, body.end_byte) for c, _ in found if (body := cuts.body_around(c.node))}
            )
            for cut, error in found:
                file.sheet.add(self._repair(file, cut, error))
        return self._save(by_file)

    def _save(self, paths: Iterable[Path]) -> bool:
        """Whether any has changed."""
        sheets = {path: self._files[path].sheet for path in paths}
        changed = [path for path, sheet in sheets.items() if sheet.text != sheet.render()]
        write([Change(path, Files().read(path), sheets[path].text) for path in changed])
        return bool(changed)

    def _retreat(self) -> bool:
        """The last resort, for errors that no cut has removed: the file's bodies, its items, and then its crate's."""
        suspects = dict(self._suspects())
        files = {path: error for path, error in suspects.items() if path in self._files}
        packages = {package_of(path) if path in files else path: error for path, error in suspects.items()}
        crates = {path: error for path in (*self._drafted, *self._new) if (error := packages.get(package_of(path)))}
        for scope, every in product((files, crates), (cuts.every_body, cuts.every_item)):
            for path, error in scope.items():
                if file := self._file(path):
                    for cut in (cut for cut in every(file.sheet.root) if file.ownership.allows(cut, file.sheet.draft)):
                        file.sheet.add(self._repair(file, cut, error))
            if self._save(path for path in scope if path in self._files):
                return True
        return False

    def _suspects(self) -> Iterator[tuple[Path, Diagnostic]]:
        """The drafted file that has each error, or the packages for an error that names no place in them."""
        for error in self.remaining:
            if (span := self._own_span(error)) is None:
                yield from ((folder, error) for folder in self._broken)
            elif file := self._file(span.file):
                node = file.sheet.node(span)
                if file.ownership.has_drafted(node.start_byte, node.end_byte):
                    yield span.file, error

    def _restore(self, repairs: Mapping[Path, dict[cuts.Range, Repair]]) -> bool:
        for path, file in self._files.items():
            file.sheet.repairs = repairs.get(path, {})
        return self._save(self._files)

    def _own_span(self, error: Diagnostic) -> Span | None:
        """An error in generic code may lie in the library, with a note on where that was used."""
        root = self._plan.drafting.layout.root.resolve()
        return next((span for span in (*error.spans, *error.noted) if span.file.is_relative_to(root)), None)

    def _cuts_for(self, error: Diagnostic) -> Iterator[tuple[Path, Cut]]:
        if in_traits := list(self._cuts_in_traits(error)):
            yield from in_traits
        elif (first := self._own_span(error)) and (file := self._file(path := first.file)):
            nodes = [file.sheet.node(span) for span in (first, *error.spans[1:]) if span.file == path]
            cut = cuts.choose(nodes, file.sheet.repairs)
            body = cut and cuts.body_around(cut.node)
            if body and file.rounds[body.start_byte, body.end_byte] >= _ROUNDS_PER_FUNCTION:
                cut = cuts.choose([body], file.sheet.repairs)
            if cut and file.ownership.allows(cut, file.sheet.draft):
                self._blame(file, cut, nodes[0].start_byte, nodes[0].end_byte, error)
                yield path, cut

    def _cuts_in_traits(self, error: Diagnostic) -> Iterator[tuple[Path, Cut]]:
        cut_for = {_MISSING_METHOD: cuts.default_body, _NOT_DYN_COMPATIBLE: cuts.trait_member}.get(error.code)
        for span in (*error.spans[1:], *error.noted):
            file = self._file(span.file) if cut_for else None
            if file and cut_for and (cut := cut_for(file.sheet.node(span))) and file.ownership.touched(cut):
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
        if path not in self._files and path.suffix == ".rs" and (path in self._drafted or path in self._new):
            text = normalised(Files().read(path) or "")
            self._files[path] = _File(Sheet(text), Ownership(text, self._drafted[path], is_new=path in self._new))
        return self._files.get(path)
