"""Keeps `project_context`, `conversion_history` and the timeline in agreement with the members' states."""

from collections import Counter, defaultdict

from autoclaude.memory.observations import Tally
from autoclaude.memory.store import Memory
from autoclaude.port.codebase import keys_of
from autoclaude.port.ledger.view import Ledger
from autoclaude.port.reports import Progress

DONE = ("ported", "skipped")
_COLUMNS = ("files_total", "files_converted", "tests_total", "tests_passing")
_MODULES = "modules"


def roll_up(memory: Memory, ledger: Ledger, progress: Progress) -> None:
    """A name that is half typed in an editor is no rename, so moves wait until the text is saved."""
    with memory.transaction():
        _update_modules(memory, ledger, progress)
        memory.progress.revise(_outcomes(ledger, progress))
        if not ledger.codebase.files.has_unsaved_text():
            ledger.settle()
            states = Counter[str](member.state for member in progress.members)
            counts = (states[state] for state in ("ported", "drafted", "stale", "skipped"))
            memory.progress.timeline.add(Tally(states.total(), *counts))


def _update_modules(memory: Memory, ledger: Ledger, progress: Progress) -> None:
    """The row of a module that is gone is emptied. One that a program reported is not the ledger's to touch."""
    codebase, observations = ledger.codebase, memory.links.observations
    folders = {module.name: codebase.key(module.folder) for module in codebase.modules}
    for module in progress.modules:
        updates = {name: getattr(module, name) for name in _COLUMNS} | {"conversion_status": module.status}
        memory.progress.update(folders[module.name], module.name, updates)
    known = observations.all(_MODULES)
    for name, folder in known.items() - folders.items():
        memory.progress.update(folder, name, dict.fromkeys(_COLUMNS, 0) | {"conversion_status": "pending"})
    observations.update(_MODULES, {name: folders.get(name) for name, _ in known.items() ^ folders.items()})


def _outcomes(ledger: Ledger, progress: Progress) -> dict[str, bool]:
    """Whether each file is finished, or has Rust that is unfinished, stale or deleted. Some files are neither."""
    states = defaultdict(set)
    for key, member in zip(keys_of(ledger.codebase.all_sources()), progress.members, strict=True):
        standing = ledger.standings.get(key)
        is_deleted = standing and member.state == "pending" and not standing.is_present
        states[key[0]].add("deleted" if is_deleted else member.state)
    left = {file: found.difference(DONE) for file, found in states.items()}
    return {file: not found for file, found in left.items() if found != {"pending"}}
