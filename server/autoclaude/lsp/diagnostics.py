"""Stale members and conflicts with pins in the C#, and gaps in the Rust files that are open."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types

from autoclaude.lsp.documents import Documents, is_rust
from autoclaude.lsp.folder import Folder
from autoclaude.lsp.server import Server
from autoclaude.lsp.wording import short
from autoclaude.port.atlas import Charted
from autoclaude.port.explaining import name_span
from autoclaude.port.filling import OpenGap, open_gaps

_SOURCE = "AutoClaude"
_DIFF_LINES = 30


def register(server: Server) -> None:
    published: dict[Path, list[types.Diagnostic]] = {}

    def publish() -> None:
        found = defaultdict(list)
        for folder in server.folders:
            for file, diagnostic in _of_folder(server.documents, folder):
                found[file].append(diagnostic)
        for file in sorted({*found, *published}):
            if found.get(file) != published.get(file):
                params = types.PublishDiagnosticsParams(server.documents.uri(file), found.get(file, []))
                server.connection.text_document_publish_diagnostics(params)
        published.clear()
        published.update(found)

    server.on_change.append(publish)


def _of_folder(documents: Documents, folder: Folder) -> Iterator[tuple[Path, types.Diagnostic]]:
    if (atlas := folder.atlas) is None:
        return
    for conflict in folder.conflicts:
        if member := atlas.find(conflict.file, conflict.member):
            message = f"{conflict.member}: {conflict.text} Convert it again, or adapt its Rust."
            yield member.source.file, _on_name(documents, member, message, "conflict")
    for stale in atlas.progress.stale:
        if member := atlas.find(stale.file, stale.name):
            yield member.source.file, of_stale(documents, member)
    for file in filter(is_rust, documents.open()):
        text = documents.text(file)
        yield from ((file, of_gap(documents, text, gap)) for gap in open_gaps(atlas, file, text))


def of_stale(documents: Documents, member: Charted) -> types.Diagnostic:
    diff = [line for line in (member.progress.diff or "").split("\n") if line.startswith(("-", "+"))]
    diff[_DIFF_LINES:] = ["…"] if diff[_DIFF_LINES:] else []
    message = "\n".join([f"{short(member.member.name)} is stale: its C# changed after it was ported.", *diff])
    return _on_name(documents, member, message, "stale")


def _on_name(documents: Documents, member: Charted, message: str, code: str) -> types.Diagnostic:
    related = None
    if rust := member.rust:
        line = types.Position(rust.line - 1, 0)
        place = types.Location(documents.uri(rust.file), types.Range(line, line))
        related = [types.DiagnosticRelatedInformation(place, "Its Rust")]
    where = documents.csharp_range(member.source, name_span(member.member))
    warning = types.DiagnosticSeverity.Warning
    return types.Diagnostic(where, message, warning, code=code, source=_SOURCE, related_information=related)


def of_gap(documents: Documents, text: str, gap: OpenGap) -> types.Diagnostic:
    owner, name = gap.owner, short(gap.owner.member.name)
    messages = {
        "code": f"Gap: {gap.csharp}" if gap.csharp else f"Gap in {name}.",
        "body": f"{name} is not ported yet.",
        "type": f"Gap: a type in {name} has no Rust. Write yours here and save, and it is learned.",
    }
    csharp = documents.csharp_range(owner.source, gap.csharp_span() or name_span(owner.member))
    related = types.DiagnosticRelatedInformation(types.Location(documents.uri(owner.source.file), csharp), f"In {name}")
    return types.Diagnostic(
        documents.range_in(text, (gap.start, gap.end)),
        messages[gap.kind],
        types.DiagnosticSeverity.Hint if gap.kind == "body" else types.DiagnosticSeverity.Information,
        code="pending" if gap.kind == "body" else "gap",
        source=_SOURCE,
        related_information=[related],
    )
