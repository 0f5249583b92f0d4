"""Adds up the members' states for each module, and keeps `project_context` equal to the sums."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from autoclaude.interpreter import heavy
from autoclaude.port.codebase import Codebase, Source
from autoclaude.port.ledger import Ledger, Standing, drift, verdicts
from autoclaude.port.ledger.rolling_up import DONE, roll_up
from autoclaude.port.ledger.standing import DOUBTFUL
from autoclaude.port.outlines import roles
from autoclaude.port.placement import MemberKey
from autoclaude.port.reports import MemberProgress, ModuleProgress, Progress, RustPlace
from autoclaude.project.modules import Module
from autoclaude.syntax.outline import Member

OnProgress = Callable[[int, int], None]
"""Takes the steps that are done, and their total."""


@heavy
def survey(codebase: Codebase, ledger: Ledger, on_progress: OnProgress | None = None) -> Progress:
    """Also stores what it found, apart from what only an editor's unsaved text shows."""
    codebase.outline_all(on_progress)
    passing = verdicts.passing_tests(ledger)
    display = cache(codebase.project.roots.display)
    modules, members = [], []
    for module in codebase.modules:
        by_file = {
            source: [_member(ledger, display, module, source, member) for member in source.members]
            for source in codebase.readable(module.files)
        }
        members += [member for found in by_file.values() for member in found]
        modules.append(_module(codebase, module, by_file, passing))
    stale = [member for member in members if member.state == "stale"]
    progress = Progress(modules, members, codebase.warnings, stale=stale, orphans=list(drift.orphans(ledger)))
    if ledger.memory:
        roll_up(ledger.memory, ledger, progress)
    return progress


def _member(
    ledger: Ledger, display: Callable[[Path], str], module: Module, source: Source, member: Member
) -> MemberProgress:
    is_test = member.name in roles(source.parsed).tests
    pending = MemberProgress(member.name, module.name, source.shown, member.line, "pending", None, None, is_test, ())
    if not (standing := ledger.standing((source.key, member.name))):
        return pending
    state, main = standing.state(member), standing.main
    there = dict.fromkeys(filter(None, (main, *standing.seen))) if standing.is_present else ()
    file = main.file if main else standing.file if standing.is_present else None
    return replace(
        pending,
        state=state,
        rust_file=display(file) if file else None,
        rust_item=main.address.path or None if main else None,
        rust_tests=tuple(_rust_tests(standing)),
        rust_line=main.line if main else None,
        rust_items=tuple(RustPlace(display(seen.file), seen.line, *seen.address) for seen in there),
        reason=standing.link.reason,
        error=standing.error,
        is_doubtful=standing.link.state == DOUBTFUL,
        diff=drift.diff(standing, member) if state == "stale" else None,
    )


def _rust_tests(standing: Standing) -> Iterator[str]:
    for item, seen in zip(standing.items, standing.seen, strict=True):
        if seen and item.address.kind == "fn" and "#[test]" in seen.entry.head:
            yield "::".join((*standing.link.details.get("module", ()), item.address.path))


def _module(
    codebase: Codebase, module: Module, by_file: dict[Source, list[MemberProgress]], passing: set[MemberKey]
) -> ModuleProgress:
    states = Counter(member.state for members in by_file.values() for member in members)
    # A file without members, such as one of global usings, has nothing to port. One that cannot be read has.
    files_total = len(module.files) - sum(not members for members in by_file.values())
    converted = sum(bool(members) and all(member.state in DONE for member in members) for members in by_file.values())
    is_started = states.total() > states["pending"]
    tests = {(source.key, m.name): m.state for source, members in by_file.items() for m in members if m.is_test}
    return ModuleProgress(
        name=module.name,
        status="pending" if not is_started else "completed" if converted == files_total else "in_progress",
        directory=codebase.project.roots.display(module.folder),
        uri=module.folder.as_uri(),
        files_total=files_total,
        files_converted=converted,
        members_total=states.total(),
        members_ported=states["ported"],
        members_drafted=states["drafted"],
        members_stale=states["stale"],
        members_skipped=states["skipped"],
        tests_total=len(tests),
        tests_passing=sum(key in passing and state in ("ported", "drafted") for key, state in tests.items()),
        references=module.references,
    )
