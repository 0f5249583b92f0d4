"""Runs cargo on the port as it is, and tells the ledger and the patterns how it went. It changes no Rust."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autoclaude.check.errors import shown
from autoclaude.learn import outcomes
from autoclaude.port.ledger import Ledger, Standing, verdicts
from autoclaude.port.placement import MemberKey
from autoclaude.port.reports import CompileError
from autoclaude.rust.compiling import Compilation, compile_crates, package_of
from autoclaude.rust.test_runs import Outcome, TestResult, run_tests


@dataclass(frozen=True)
class Tested:
    name: str
    """As cargo names it."""
    crate: str
    """Its folder."""
    outcome: Outcome
    message: str
    member: str | None
    """The C# test that it ports."""


@dataclass(frozen=True)
class Checked:
    compiles: bool
    errors: list[CompileError]
    tests: list[Tested]

    @property
    def passed(self) -> bool:
        return self.compiles and all(test.outcome != "failed" for test in self.tests)


def check(ledger: Ledger, *, tests: bool, seconds: float) -> Checked:
    roots = ledger.codebase.project.roots
    # The verdicts are about the Rust that cargo reads now, and not about what is saved while it runs.
    present = {key: each.items[0].file for key, each in ledger.standings.items() if each.is_present and each.items}
    compilation = compile_crates(roots.rust, "build" if tests else "check")
    errors = _record_errors(ledger, present, compilation)
    programs = compilation.test_programs if tests else ()
    results = [result for program in programs for result in run_tests(program, seconds)]
    return Checked(not errors, errors, _record_tests(ledger, results) if tests else [])


def _record_errors(ledger: Ledger, present: Mapping[MemberKey, Path], compilation: Compilation) -> list[CompileError]:
    roots = ledger.codebase.project.roots
    placed = [(error, error.spans[0]) for error in compilation.errors if error.spans]
    owners = {error: ledger.at(span.file, span.line) for error, span in placed}
    # A crate that depends on a broken one was not tried, so what was known of it stands.
    tried = compilation.compiled | compilation.broken
    verdicts.record_errors(ledger, tried, [(span.file, span.line, error.summary) for error, span in placed])
    sound = {file for file in set(present.values()) if package_of(file) in compilation.compiled}
    passed = [key for key, file in present.items() if file in sound]
    failed = (outcomes.CompileError(key, s.line, s.column, e.summary) for e, s in placed for key in owners[e])
    outcomes.record_check(ledger, passed, failed)
    return [shown(error, roots, (name for _, name in owners.get(error, ()))) for error in compilation.errors]


def _record_tests(ledger: Ledger, results: Sequence[TestResult]) -> list[Tested]:
    codebase = ledger.codebase
    by_name = {(result.program.root, result.name): result for result in results}
    roots = {result.program.root for result in results}
    members: dict[TestResult, str] = {}
    passing: dict[str, list[MemberKey]] = defaultdict(list)
    modules = {codebase.key(file): module.name for module in codebase.modules for file in module.files}
    for key, standing in ledger.standings.items():
        own = [by_name[name] for name in _test_names(standing, roots) if name in by_name]
        members |= dict.fromkeys(own, key[1])
        if {result.outcome for result in own} - {"ignored"} == {"passed"} and key[0] in modules:
            passing[modules[key[0]]].append(key)
    for module in codebase.modules:
        verdicts.record_tests(ledger, module.name, passing[module.name], [codebase.project.roots.rust])
    display = codebase.project.roots.display
    return [Tested(r.name, display(r.program.package), r.outcome, r.message, members.get(r)) for r in results]


def _test_names(standing: Standing, roots: set[Path]) -> Iterator[tuple[Path, str]]:
    """What each linked function would be called in each test program that its file can be a part of."""
    for item in (item for item in standing.items if item.address.kind == "fn"):
        for root in (root for root in roots if item.file.is_relative_to(root.parent)):
            parts = () if item.file == root else item.file.relative_to(root.parent).with_suffix("").parts
            yield root, "::".join((*(part for part in parts if part != "mod"), item.address.path))
