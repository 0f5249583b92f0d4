"""Shows conflicts with pins as warnings on the C#."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types

from autoclaude.port.reports import Conflict

Diagnostics = dict[Path, list[types.Diagnostic]]


def of_conflicts(conflicts: Iterable[Conflict], workspace: Path) -> Diagnostics:
    found: Diagnostics = defaultdict(list)
    for conflict in conflicts:
        line = types.Range(start=types.Position(conflict.line - 1, 0), end=types.Position(conflict.line, 0))
        message = f"{conflict.member}: {conflict.text} Convert it again, or adapt its Rust."
        warning = types.Diagnostic(line, message, types.DiagnosticSeverity.Warning, source="AutoClaude")
        found[(workspace / conflict.file).resolve()].append(warning)
    return dict(found)
