"""`autoclaude/progress`, on request and on every change."""

from typing import Any

from autoclaude.lsp import params
from autoclaude.lsp.documents import file_of
from autoclaude.lsp.server import Server

PROGRESS = "autoclaude/progress"


def register(server: Server) -> None:
    announced: dict[str, Any] = {}

    @server.request(PROGRESS)
    async def progress(_: params.Anywhere) -> dict[str, Any]:
        for folder in server.all_folders:
            await folder.look(anew=True)
        return _summary(server)

    def announce() -> None:
        summary = _summary(server)
        if not summary["modules"] and (trouble := next(filter(None, (f.trouble for f in server.folders)), None)):
            summary["error"] = trouble
        if summary != announced:
            announced.clear()
            announced.update(summary)
            server.client.notify(PROGRESS, summary)

    server.on_change.append(announce)


def _summary(server: Server) -> dict[str, Any]:
    """That of `status --json`, with the lists of several folders joined."""
    joined: dict[str, Any] = {key: [] for key in ("modules", "warnings", "conflicts", "stale", "orphans")}
    for progress in filter(None, (folder.progress for folder in server.folders)):
        for key, rows in progress.summary().items():
            joined[key] = [*joined.get(key, ()), *rows]
    for module in joined["modules"]:
        module["uri"] = server.documents.uri(file_of(module["uri"]))
    return joined
