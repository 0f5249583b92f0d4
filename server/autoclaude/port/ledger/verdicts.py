"""What cargo said of the Rust. A verdict holds only for as long as that Rust is unchanged."""

import hashlib
from collections.abc import Collection, Iterable
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.port.files import normalised
from autoclaude.port.ledger.rust_items import sources_under
from autoclaude.port.ledger.tracing import digests_of
from autoclaude.port.ledger.view import ERRORS, Ledger
from autoclaude.port.placement import MemberKey

_TESTS = "tests"


def record_errors(
    ledger: Ledger, folders: Collection[Path], errors: Iterable[tuple[Path, int, str]]
) -> dict[MemberKey, list[str]]:
    """Replaces what was known of the Rust under some folders, and gives each blamed member's messages.

    An error has its file, its line from 1 and its message.
    """
    blamed: dict[MemberKey, list[str]] = {}
    for file, line, message in errors:
        for key in ledger.at(file, line):
            blamed.setdefault(key, []).append(message)
    if ledger.memory:
        verdicts: dict[str, object] = {}
        for key, standing in ledger.standings.items():
            if key in blamed:
                verdicts[standing.link.id] = {"digests": digests_of(standing.seen), "message": blamed[key][0]}
            elif standing.error and any(item.file.is_relative_to(f) for item in standing.items for f in folders):
                verdicts.setdefault(standing.link.id, None)
        ledger.memory.links.observations.update(ERRORS, verdicts)
    return blamed


def record_tests(ledger: Ledger, module: str, passing: Collection[MemberKey], folders: Collection[Path]) -> None:
    """`passing` are the module's C# tests whose Rust passed. `folders` hold the Rust that they ran."""
    if ledger.memory:
        keys = sorted(filter(None, map(ledger.codebase.project.roots.key, folders)))
        verdict = {"folders": keys, "digest": _digest(ledger, keys), "passing": sorted(passing)}
        ledger.memory.links.observations.update(_TESTS, {module: verdict})


def passing_tests(ledger: Ledger) -> set[MemberKey]:
    verdicts = ledger.memory.links.observations.all(_TESTS).values() if ledger.memory else ()
    holding = (verdict for verdict in verdicts if verdict["digest"] == _digest(ledger, verdict["folders"]))
    return {(file, name) for verdict in holding for file, name in verdict["passing"]}


def _digest(ledger: Ledger, folders: Iterable[str]) -> str | None:
    codebase, digest = ledger.codebase, hashlib.sha256()
    try:
        for path in sorted({path for key in folders for path in sources_under(codebase.project.roots.path(key))}):
            text = normalised(codebase.files.read(path) or "")
            digest.update(f"{codebase.key(path)}\0{text}\0".encode(errors="replace"))
    except AutoClaudeError:
        return None
    return digest.hexdigest()
