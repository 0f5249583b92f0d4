"""Measures a submission with cargo, and blames it only for what was not wrong before."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autoclaude.agents.queue import LONGEST_TEXT
from autoclaude.agents.work.grafting import Graft
from autoclaude.agents.work.mirror import Mirror
from autoclaude.errors import AutoClaudeError
from autoclaude.memory.tasks import Measures
from autoclaude.port.files import Change
from autoclaude.port.packages import MANIFEST
from autoclaude.project.fleet import SECRET_VARIABLES
from autoclaude.rust.compiling import Compilation, Diagnostic, compile_crates
from autoclaude.rust.test_runs import TestResult, run_tests

_WEIGHTS = {"compiles": 0.4, "tests": 0.3, "gaps": 0.2, "lints": 0.1}
_TEST_SECONDS = 60
_TEST = re.compile(rb"#\[[\w:]*test\b")
_UNPORTED = re.compile(r"not (yet )?implemented")
# After an error in parsing or in resolving names, rustc may not look at the other functions at all.
_STOPS_RUSTC = re.compile(r"|E04\d\d|E0583|E0603")


@dataclass(frozen=True)
class Verdict:
    measures: Measures
    problem: str = ""
    """Empty for a success."""
    log: str = ""
    warnings: Sequence[str] = ()

    @property
    def score(self) -> float | None:
        """From 0 to 1, over what was measured. Rust that does not compile passes no test and no lint."""
        found = self.measures
        marks: dict[str, float] = {} if found.gaps is None else {"gaps": 1 / (1 + found.gaps)}
        if found.compiles is not None:
            marks |= {"compiles": 1} if found.compiles else {"compiles": 0, "tests": 0, "lints": 0}
        if found.tests_passed or found.tests_failed:
            marks["tests"] = not found.tests_failed
        if found.lints is not None:
            marks["lints"] = 1 / (1 + len(found.lints))
        total = sum(_WEIGHTS[name] for name in marks)
        return round(sum(_WEIGHTS[name] * mark for name, mark in marks.items()) / total, 3) if marks else None


@dataclass(frozen=True)
class _Build:
    compilation: Compilation
    tests: Sequence[TestResult]


class Judge:
    """With no graft, it judges the crates as they are."""

    def __init__(self, root: Path, folder: Path, graft: Graft | None) -> None:
        self._root, self._graft = root, graft
        self._mirror = Mirror(root, folder / "crates")
        # What a test prints is kept, so it must not see the queue's password.
        self._environment = {name: value for name, value in os.environ.items() if name not in SECRET_VARIABLES}
        self._environment["CARGO_TARGET_DIR"] = str(folder / "target")

    def verdict(self, package: Path | None = None) -> Verdict:
        """`package` is the folder of the member's crate."""
        graft = self._graft
        gaps = graft.gaps if graft else None
        if not (graft or (self._root / MANIFEST).is_file()):
            return Verdict(Measures(), warnings=["There is no crate yet, so nothing was measured."])
        after = self._build(graft.changes if graft else ())
        lints = None if after.compilation.errors else self._lints()
        if errors := self._new_errors(after.compilation):
            measures = Measures(gaps, compiles=False, errors=[error.code for error in errors if error.code])
            return Verdict(measures, f"It does not compile: {errors[0].summary}", _log([e.rendered for e in errors]))
        warnings = self._older_errors(after.compilation, package)
        failed = self._new_failures(after.tests)
        passed = sum(test.outcome == "passed" for test in after.tests)
        problems = [f"It leaves {gaps} of the gaps (todo! or unimplemented!) unfilled."] if gaps else []
        problems += [f"The test {test.name} fails: {' '.join(test.message.split())[:300]}" for test in failed[:1]]
        log = [f"test {test.name} ... FAILED\n{test.message}\n" for test in failed]
        log += [warning.rendered for warning in (*(lints or ()), *filter(self._is_own, after.compilation.warnings))]
        log.append(f"Compiled. Tests: {passed} passed, {len(failed)} failed.\n")
        codes = None if lints is None else [lint.code for lint in lints]
        return Verdict(Measures(gaps, True, passed, len(failed), codes), " ".join(problems), _log(log), warnings)

    @cached_property
    def _before(self) -> _Build:
        """Built only when something is wrong that may not be the submission's doing."""
        if self._graft and (self._root / MANIFEST).is_file():
            return self._build(())
        return _Build(Compilation((), (), frozenset(), frozenset(), ()), ())

    def _build(self, changes: Sequence[Change]) -> _Build:
        self._mirror.show(changes)
        root = self._mirror.root
        has_tests = any(_TEST.search(path.read_bytes()) for path in root.rglob("*.rs") if path.is_file())
        compilation = compile_crates(root, "build" if has_tests else "check", self._environment)
        programs = compilation.test_programs
        return _Build(compilation, [t for each in programs for t in run_tests(each, _TEST_SECONDS, self._environment)])

    def _lints(self) -> list[Diagnostic] | None:
        try:
            found = compile_crates(self._mirror.root, "clippy", self._environment)
        except AutoClaudeError:  # It is not installed.
            return None
        said = (*found.errors, *found.warnings)
        return [each for each in said if each.code.startswith("clippy::") and self._is_own(each)]

    def _new_errors(self, after: Compilation) -> list[Diagnostic]:
        if own := [error for error in after.errors if self._graft is None or self._is_own(error)]:
            return [*own, *(error for error in after.errors if error not in own)]
        if not after.errors:
            return []
        before = self._before.compilation
        new = Counter(map(_identity, after.errors)) - Counter(map(_identity, before.errors))
        # Mending one error lets rustc reach others that were there all along.
        is_progress = any(map(_stops_rustc, before.errors)) and not any(map(_stops_rustc, after.errors))
        is_progress |= bool(before.errors) and after.compiled > before.compiled
        return [] if is_progress else [error for error in after.errors if _identity(error) in new]

    def _older_errors(self, after: Compilation, package: Path | None) -> list[str]:
        """Refuses to judge if they kept rustc from the submission."""
        if not (after.errors and package):
            return []
        folder = self._mirror.copy_of(package)
        inside = [error for error in after.errors if error.spans and error.spans[0].file.is_relative_to(folder / "src")]
        was_checked = folder in after.compiled or (inside and not any(map(_stops_rustc, inside)))
        if not was_checked and len(after.errors) >= len(self._before.compilation.errors):
            raise AutoClaudeError(
                "The Rust cannot be judged, because the crate does not compile without it either. No attempt was used. "
                f"Have this mended, and submit again:\n{after.errors[0].rendered.strip()}"
            )
        return [f"Other Rust does not compile, as before, so its tests did not run: {after.errors[0].summary}"]

    def _new_failures(self, tests: Sequence[TestResult]) -> list[TestResult]:
        failed = list(filter(_is_wrong, tests))
        known = {(test.program.root, test.name) for test in self._before.tests if _is_wrong(test)} if failed else set()
        return [test for test in failed if (test.program.root, test.name) not in known]

    def _is_own(self, diagnostic: Diagnostic) -> bool:
        if self._graft is None:
            return True
        places = [(self._mirror.copy_of(path), lines) for path, lines in self._graft.lines]
        return any(span.file == path and span.line in lines for span in diagnostic.spans[:1] for path, lines in places)


def _is_wrong(test: TestResult) -> bool:
    """One that runs into Rust that is still to be ported says nothing yet."""
    return test.outcome == "failed" and not _UNPORTED.search(test.message)


def _stops_rustc(error: Diagnostic) -> bool:
    return bool(_STOPS_RUSTC.fullmatch(error.code))


def _identity(error: Diagnostic) -> tuple[object, ...]:
    return error.code, error.message, *(span.file for span in error.spans[:1])


def _log(parts: Sequence[str]) -> str:
    return "\n".join(dict.fromkeys(parts))[:LONGEST_TEXT]
