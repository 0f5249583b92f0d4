"""Plans the conversion of some members, and records it once it is carried out."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import progress as history
from autoclaude.memory.store import Memory
from autoclaude.port import conflicts, data_files
from autoclaude.port.drafting import Drafting
from autoclaude.port.files import Change, Files, normalised
from autoclaude.port.packages import MANIFEST
from autoclaude.port.placement import MemberKey, Outcome, Placed, Placement, Written
from autoclaude.port.progress import OnProgress
from autoclaude.port.reports import Conflict, Conversion, NewCrate
from autoclaude.port.segments import remember_accepted
from autoclaude.port.usage import record_use
from autoclaude.project.files import write_atomically
from autoclaude.rust.index import Address, index


@dataclass(frozen=True)
class Plan:
    drafting: Drafting
    changes: Sequence[Change]
    placed: Sequence[Placed]
    spot: tuple[Path, int] | None
    """The file and line, from 0, to show afterwards."""
    milliseconds: dict[str, int]
    """For each C# file."""
    conflicts: list[Conflict]
    new_crates: list[NewCrate]
    """The changes lack them, since they would go in a person's manifest."""
    warnings: list[str]

    def named(self, outcome: Outcome) -> list[str]:
        return [placed.draft.member.name for placed in self.placed if placed.outcome == outcome]


def plan(
    drafting: Drafting,
    asked: Collection[MemberKey],
    *,
    skeleton: bool = False,
    force: bool = False,
    on_progress: OnProgress | None = None,
) -> Plan:
    files, entry_point = drafting.codebase.files, drafting.translator.entry_point
    recorded = drafting.ledger.recorded()
    placement = Placement(drafting.layout, files, drafting.drafts, entry_point, recorded, drafting.files_of_type)
    wanted = set(asked) - drafting.ledger.left_alone()
    paths = list(dict.fromkeys(path for path, _ in asked))
    milliseconds = {}
    for done, path in enumerate(drafting.translator.draft_ahead(paths)):
        if on_progress:
            on_progress(done, len(paths))
        started = time.perf_counter()
        for draft in drafting.drafts(path):
            if (path, draft.member.name) in wanted:
                placement.place(draft, skeleton=skeleton, force=force)
        milliseconds[path] = round((time.perf_counter() - started) * 1000)
    changes = placement.finish()
    placed = list(placement.placed.values())
    display, manifests = drafting.codebase.project.roots.display, placement.manifests
    wanted_crates = [replace(each, manifest=display(Path(each.manifest))) for each in manifests.wanted]
    left = conflicts.after(drafting, placed)
    return Plan(
        drafting, changes, placed, placement.spot(), milliseconds, left, wanted_crates, list(manifests.warnings)
    )


def copy_data(done: Plan, *, force: bool = False) -> tuple[list[Path], list[str]]:
    """Writes what goes beside the Rust. Gives the data files that were copied, and warnings."""
    _ignore_builds(done)
    places = done.drafting.layout.places
    crates = dict.fromkeys(places[placed.draft.path].crate for placed in done.placed if placed.asked)
    return data_files.copy(done.drafting, crates, force=force)


def _ignore_builds(done: Plan) -> None:
    """As `cargo new` does, for a crate that is new in a git repository."""
    root = done.drafting.layout.root
    is_new = any(change.path == root / MANIFEST and change.before is None for change in done.changes)
    if is_new and not (root / ".gitignore").exists() and any((up / ".git").exists() for up in (root, *root.parents)):
        write_atomically(root / ".gitignore", "/target\n")


def carried_out(offered: Sequence[Plan], files: Files) -> Plan:
    """The fullest plan whose Rust is in the files. If none is, the editor keeps its buffers to itself: the last."""
    if not offered:
        raise AutoClaudeError("There is no conversion to accept. Choose the code action again.")

    @cache
    def digests(path: Path) -> set[tuple[Address, str]]:
        return {(found.address, found.entry.digest) for found in index(normalised(files.read(path) or "")).walk()}

    def is_declared(item: Written) -> bool:
        return any(address == item.address for address, _ in digests(item.file))

    def is_there(plan: Plan) -> bool:
        items = (item for placed in plan.placed if placed.is_current for item in placed.items)
        # A struct also holds the fields of its properties, so its digest is not its draft's.
        items = (item for item in items if item.address.kind != "struct" or not is_declared(item))
        return bool(plan.changes) and all((item.address, item.digest) in digests(item.file) for item in items)

    there = filter(is_there, reversed(offered))
    return max(there, key=lambda plan: sum(placed.asked for placed in plan.placed), default=offered[-1])


def record(done: Plan, memory: Memory, *, accepted: bool) -> None:
    """`accepted` says that a person chose these very members, which makes their Rust worth recalling."""
    written: dict[str, list[Placed]] = defaultdict(list)
    with memory.transaction():
        for placed in done.placed:
            is_recalled = (placed.draft.path, placed.draft.member.name) in done.drafting.recalled
            is_linked = done.drafting.ledger.record(memory, placed, recalled=is_recalled, inputs=done.drafting.digest)
            if is_linked and placed.asked and placed.outcome in ("written", "overwritten"):
                written[placed.draft.path].append(placed)
                if accepted and not is_recalled:
                    remember_accepted(memory, placed.draft)
        record_use(memory, [placed.draft for members in written.values() for placed in members], accepted=accepted)
        codebase = done.drafting.codebase
        outlined = {placed.draft.path for placed in done.placed if placed.asked and placed.is_stub}
        for path, members in written.items():
            if module := codebase.found.owner(done.drafting.sources[path].file):
                entry = _history(done, path, members, is_outline=path in outlined)
                memory.progress.record(codebase.key(module.folder), module.name, entry)


def _history(done: Plan, path: str, members: list[Placed], *, is_outline: bool) -> history.Conversion:
    drafts = [placed.draft for placed in members]
    gaps = [asdict(gap) for draft in drafts for gap in draft.gaps]
    return history.Conversion(
        source_file=path,
        target_file=done.drafting.codebase.key(members[0].file),
        file_hash=hashlib.sha256(done.drafting.sources[path].parsed.source).hexdigest(),
        conversion_status="in_progress" if gaps or is_outline else "completed",
        duration_ms=done.milliseconds.get(path),
        errors=gaps,
        warnings=[asdict(note) for draft in drafts for note in draft.notes],
        patterns_applied=sorted({pattern for draft in drafts for pattern in draft.patterns}),
    )


def report(done: Plan, copied: Sequence[Path], warnings: Sequence[str]) -> Conversion:
    drafting = done.drafting
    display = drafting.codebase.project.roots.display
    asked = [placed for placed in done.placed if placed.asked]
    # The gaps of a draft that was not written are not in the crate.
    drafts = [placed.draft for placed in done.placed if placed.is_current and not placed.is_stub]
    return Conversion(
        members=len(asked),
        complete=sum(not (p.is_stub or p.draft.gaps) if p.is_current else not p.has_gap for p in asked),
        gaps=drafting.shown(gap for draft in drafts for gap in draft.gaps),
        notes=drafting.shown(note for draft in drafts for note in draft.notes if not conflicts.is_conflict(note)),
        out=display(drafting.layout.root),
        files=[*(display(change.path) for change in done.changes), *map(display, copied)],
        kept=done.named("kept"),
        overwritten=done.named("overwritten"),
        stubs=done.named("stubbed"),
        warnings=[*drafting.warnings, *done.warnings, *warnings],
        conflicts=done.conflicts,
    )
