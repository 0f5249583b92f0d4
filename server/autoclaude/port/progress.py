"""Adds up the members' states for each module, and keeps `project_context` equal to the sums."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from autoclaude.memory.store import Memory
from autoclaude.port.codebase import Codebase, Source
from autoclaude.port.ledger import Ledger, Standing
from autoclaude.port.reports import MemberProgress, ModuleProgress, Progress
from autoclaude.project.modules import Module
from autoclaude.syntax.outline import Member

OnProgress = Callable[[int, int], None]
"""Takes the steps that are done, and their total."""

_TEST_ATTRIBUTE = re.compile(
    r"[\[,.]\s*(Fact|Theory|Test|TestCase|TestCaseSource|(Data)?TestMethod)(Attribute)?\s*[](,]"
)
_DONE = ("ported", "skipped")


def survey(codebase: Codebase, ledger: Ledger, on_progress: OnProgress | None = None) -> Progress:
    modules, members = [], []
    total, done = sum(len(module.files) for module in codebase.modules), 0
    for module in codebase.modules:
        by_file = {}
        for file in module.files:
            for source in codebase.readable([file]):
                by_file[source] = [_member(codebase, ledger, module, source, member) for member in source.members]
                members += by_file[source]
            done += 1
            if on_progress:
                on_progress(done, total)
        modules.append(_module(codebase, module, by_file))
    if memory := ledger.memory:
        pairs = zip(codebase.modules, modules, strict=True)
        with memory.transaction():
            modules = [_roll_up(memory, codebase.key(module.folder), progress) for module, progress in pairs]
    return Progress(modules, members, codebase.warnings)


def _member(codebase: Codebase, ledger: Ledger, module: Module, source: Source, member: Member) -> MemberProgress:
    standing = ledger.standings.get((source.key, member.name))
    state = standing.state(member) if standing else "pending"
    rust_file = rust_item = None
    if standing and standing.is_present:
        file = standing.items[0].file if standing.items else standing.file
        rust_file = codebase.project.roots.display(file) if file else None
        rust_item = standing.items[0].address.path if standing.items else None
    tests = tuple(_rust_tests(standing)) if standing else ()
    where = source.shown, member.line
    return MemberProgress(member.name, module.name, *where, state, rust_file, rust_item, _is_test(member), tests)


def _rust_tests(standing: Standing) -> Iterator[str]:
    for item, seen in zip(standing.items, standing.seen, strict=True):
        if seen and item.address.kind == "fn" and "#[test]" in seen.entry.head:
            yield "::".join((*standing.link.details.get("module", ()), item.address.path))


def _module(codebase: Codebase, module: Module, by_file: dict[Source, list[MemberProgress]]) -> ModuleProgress:
    states = Counter(member.state for members in by_file.values() for member in members)
    # A file without members, such as one of global usings, has nothing to port. One that cannot be read has.
    files_total = len(module.files) - sum(not members for members in by_file.values())
    converted = sum(bool(members) and all(member.state in _DONE for member in members) for members in by_file.values())
    is_started = states.total() > states["pending"]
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
        tests_total=sum(member.is_test for members in by_file.values() for member in members),
        tests_passing=0,
    )


def _is_test(member: Member) -> bool:
    attributes = (child for child in member.node.children if child.type == "attribute_list")
    return member.kind == "method" and any(_TEST_ATTRIBUTE.search(member.parsed.text(node)) for node in attributes)


def _roll_up(memory: Memory, folder: str, module: ModuleProgress) -> ModuleProgress:
    """Only a run of the tests knows how many pass, so that figure comes from the row."""
    updates = {
        "conversion_status": module.status,
        "files_total": module.files_total,
        "files_converted": module.files_converted,
        "tests_total": module.tests_total,
    }
    return replace(module, tests_passing=memory.progress.update(folder, module.name, updates).tests_passing)
