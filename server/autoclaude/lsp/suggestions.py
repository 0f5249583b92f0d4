"""The suggestions for a selection, and what a person decides about one."""

from dataclasses import asdict
from typing import Any

from autoclaude.errors import AutoClaudeError
from autoclaude.lsp import conversions, learning, params
from autoclaude.lsp.capabilities import CHOOSE, REJECT
from autoclaude.lsp.documents import file_of, is_rust
from autoclaude.lsp.server import Server
from autoclaude.port import filling
from autoclaude.port.reports import Suggestion
from autoclaude.workspace.learning import Lessons

_TITLE = "Translating to Rust"


def register(server: Server) -> None:
    documents = server.documents

    @server.request("autoclaude/suggest", params.Selected)
    async def suggest(asked: params.Selected) -> dict[str, Any]:
        file, where = file_of(asked.textDocument.uri), documents.selection(asked.range)
        return await server.folder(asked.textDocument.uri).translate(
            _TITLE,
            lambda port, _: (
                asdict(port.porting.suggest(file, where)) | {"members": port.editing.whole_members(file, where)}
            ),
        )

    async def judged(asked: params.Verdict) -> tuple[Suggestion, list[Suggestion]]:
        """The suggestion that is meant, and all that were offered with it."""
        file, where = file_of(asked.uri), documents.selection(asked.range)
        found = await server.folder(asked.uri).translate(_TITLE, lambda port, _: port.porting.suggest(file, where))
        if chosen := next((each for each in found.suggestions if each.rust == asked.rust), None):
            return chosen, found.suggestions
        raise AutoClaudeError("The C# or the memory has changed since that was suggested. Ask for it again.")

    async def insert(asked: params.Verdict, chosen: Suggestion) -> None:
        if asked.at is None or not is_rust(target := file_of(asked.at.uri)):
            raise AutoClaudeError("This Rust has no place of its own. Put the cursor in the Rust file where it goes.")
        folder, file, where = server.folder(asked.uri), file_of(asked.uri), documents.selection(asked.range)
        atlas, text = await folder.look(), documents.text(target)
        start, end = documents.span_in(text, asked.at.range)
        gaps = filling.open_gaps(atlas, target, text)
        span = next(((gap.start, gap.end) for gap in gaps if gap.start <= start and end <= gap.end), (start, end))
        changes = await folder.translate(
            _TITLE, lambda port, _: port.editing.plan_insertion(file, where, chosen, target, span)
        )
        if documents.text(target) != text or not await server.client.apply(changes, "Insert Rust"):
            raise AutoClaudeError(conversions.NOT_APPLIED)
        await folder.record(lambda port: port.feedback.inserted(chosen))

    @server.command(CHOOSE, params.Verdict)
    async def choose(asked: params.Verdict) -> None:
        chosen, offered = await judged(asked)
        folder, file, where = server.folder(asked.uri), file_of(asked.uri), documents.selection(asked.range)
        members = await folder.ask(lambda port: port.editing.whole_members(file, where))
        if members and chosen.kind != "fuzzy" and asked.at is None:
            await conversions.convert(server, folder, file, members, chosen)
        else:
            await insert(asked, chosen)
        winners = await folder.record(lambda port: port.feedback.choose(chosen, offered))
        if winners and chosen.prefers:
            rivals = list(dict.fromkeys(pattern for each in offered for pattern in each.patterns))
            await learning.change(
                server, folder, lambda _: Lessons(), lambda port, _: port.decisions.plan_lessons(rivals)
            )

    @server.command(REJECT, params.Verdict)
    async def reject(asked: params.Verdict) -> None:
        rejected, _ = await judged(asked)
        await server.folder(asked.uri).record(lambda port: port.feedback.reject(rejected, asked.reason))
