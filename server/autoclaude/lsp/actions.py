"""Code actions: converting C#, bringing a stale member up to date, and filling a gap. Listing them only parses."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import attrs
from lsprotocol import types
from pygls.exceptions import JsonRpcRequestCancelled

from autoclaude.errors import AutoClaudeError
from autoclaude.lsp import conversions, diagnostics, lenses, params
from autoclaude.lsp.capabilities import ACCEPT, CONVERSION
from autoclaude.lsp.documents import file_of, is_csharp, is_rust, path_of
from autoclaude.lsp.server import Server
from autoclaude.lsp.wording import quoted, short
from autoclaude.port import filling
from autoclaude.port.conversion import Plan
from autoclaude.port.files import Change
from autoclaude.port.filling import OpenGap
from autoclaude.port.selection import members_in

_QUICK_FIX = types.CodeActionKind.QuickFix.value
# A client without resolve gets edits at every move of the cursor, and accepts few of them.
_PLANS_KEPT = 16


def register(server: Server) -> None:
    actions = _Actions(server)
    server.request(types.TEXT_DOCUMENT_CODE_ACTION)(actions.listed)
    server.request(types.CODE_ACTION_RESOLVE)(actions.resolved)
    server.command(ACCEPT, params.Accepted)(actions.accept)


class _Actions:
    def __init__(self, server: Server) -> None:
        self._server, self._client, self._documents = server, server.client, server.documents
        self._plans: dict[tuple[str, tuple[str, ...]], Plan] = {}
        self._failure: Exception | None = None

    async def listed(self, asked: types.CodeActionParams) -> list[types.CodeAction]:
        uri, only = asked.text_document.uri, asked.context.only

        def is_wanted(kind: str) -> bool:
            return not only or any(f"{kind}.".startswith(f"{each}.") for each in only)

        if (file := path_of(uri)) is None:
            return []
        try:
            found = await self._in_rust(uri, file, asked.range) if is_rust(file) else []
            found = list(self._in_csharp(uri, file, asked.range)) if is_csharp(file) else found
            found = [action for action in found if is_wanted(str(action.kind))]
            return found if self._client.resolves_edits else await self._with_edits(found)
        except AutoClaudeError as error:
            # The editor asks at every move of the cursor, so only a request that the user made gets the reason.
            if asked.context.trigger_kind == types.CodeActionTriggerKind.Invoked:
                self._client.warn(str(error))
            return []

    async def resolved(self, action: types.CodeAction) -> types.CodeAction:
        if action.kind == _QUICK_FIX and action.data is None:
            return action
        is_filling = isinstance(action.data, dict) and "rust" in action.data
        try:
            changes = await (self._plan_filling if is_filling else self._plan_conversion)(action.data)
            action.edit = self._client.edit(changes)
            if action.edit is None:
                raise AutoClaudeError("The Rust changed while this was being worked out. Ask for it again.")
        except (AutoClaudeError, JsonRpcRequestCancelled) as error:
            # VS Code only logs this error, and goes on to run the action's command.
            if not is_filling:
                self._plans, self._failure = {}, error
            elif self._client.resolves_edits and isinstance(error, AutoClaudeError):
                self._client.warn(str(error))
            raise
        return action

    async def accept(self, named: params.Accepted) -> None:
        wanted = (named.uri, tuple(named.members or ())) if named.uri else None
        offered = {target: plan for target, plan in self._plans.items() if wanted in (None, target)}
        failure, self._plans, self._failure = self._failure, {}, None
        if failure and not offered:
            raise failure
        folder = self._server.folder(next((uri for uri, _ in reversed(offered)), None))
        plans = [plan for (uri, _), plan in offered.items() if self._server.folder(uri) is folder]
        await conversions.accept(self._server, folder, plans)

    async def _with_edits(self, actions: Sequence[types.CodeAction]) -> list[types.CodeAction]:
        ready = []
        for action in actions:
            try:
                ready.append(await self.resolved(action))
            except AutoClaudeError:
                if action.kind != _QUICK_FIX:
                    raise
        return ready

    def _in_csharp(self, uri: str, file: Path, where: types.Range) -> Iterator[types.CodeAction]:
        folder, selection, text = (
            self._server.folder(uri),
            self._documents.selection(where),
            self._documents.buffer(file),
        )
        for offer in folder.reading.offers(file, text, selection):
            yield self._conversion(offer.title, CONVERSION, uri, offer.members)
        if not (folder.atlas and folder.atlas.progress.stale):
            return
        source = folder.reading.outline(file, text)
        for member in members_in(source, *selection.offsets(source)):
            if (charted := folder.atlas.members(file).get(member.name)) and charted.progress.state == "stale":
                fixed = [diagnostics.of_stale(self._documents, charted)]
                for command in lenses.for_stale(self._client, uri, charted):
                    title = f"{command.title}: {short(member.name)}"
                    yield types.CodeAction(title=title, kind=_QUICK_FIX, diagnostics=fixed, command=command)

    async def _in_rust(self, uri: str, file: Path, where: types.Range) -> list[types.CodeAction]:
        text = self._documents.text(file)
        lines = text.split("\n")[max(where.start.line - 1, 0) : where.end.line + 1]
        if not (any(map(filling.may_have_gap, lines)) and (atlas := await self._server.folder(uri).glance())):
            return []
        found = []
        for gap, place in self._gaps_at(uri, where):
            fixed = [diagnostics.of_gap(self._documents, text, gap)]
            if gap.kind == "body":
                name, csharp = gap.owner.member.name, self._documents.uri(gap.owner.source.file)
                found.append(self._conversion(f"Convert {short(name)} to Rust", _QUICK_FIX, csharp, [name]))
                found[-1].diagnostics = fixed
            for way in filling.ways(atlas, gap):
                source = f"as in {short(way.source.member.name)}" if way.source else "by a lesson"
                data = {"uri": uri, "range": attrs.asdict(place), "rust": way.rust}
                title = f"Fill {source}: {quoted(way.rust)}"
                found.append(types.CodeAction(title=title, kind=_QUICK_FIX, diagnostics=fixed, data=data))
        return found

    def _gaps_at(self, uri: str, where: types.Range) -> Iterator[tuple[OpenGap, types.Range]]:
        file, atlas = file_of(uri), self._server.folder(uri).atlas
        text = self._documents.text(file)
        for gap in filling.open_gaps(atlas, file, text) if atlas else ():
            place = self._documents.range_in(text, (gap.start, gap.end))
            if place.start.line <= where.end.line and where.start.line <= place.end.line:
                yield gap, place

    def _conversion(self, title: str, kind: str, uri: str, members: Sequence[str]) -> types.CodeAction:
        data = {"uri": uri, "members": list(members)}
        # VS Code loses a command that has arguments if it refreshes its actions while the edit is being applied.
        command = types.Command(title=title, command=ACCEPT, arguments=None if self._client.resolves_edits else [data])
        return types.CodeAction(title=title, kind=kind, data=data, command=command)

    async def _plan_conversion(self, data: Any) -> Sequence[Change]:
        asked = params.read(data, params.Members)
        target = asked.uri, tuple(asked.members or ())
        plan = await conversions.plan(self._server.folder(asked.uri), file_of(asked.uri), target[1])
        # A plan holds its analysis, which must not outlive it for long.
        kept = [
            each
            for each in self._plans.items()
            if each[0] != target and each[1].drafting.digest == plan.drafting.digest
        ]
        self._plans = dict([*kept, (target, plan)][-_PLANS_KEPT:])
        return plan.changes

    async def _plan_filling(self, data: Any) -> Sequence[Change]:
        asked = params.read(data, params.Filling)
        folder, file = self._server.folder(asked.uri), file_of(asked.uri)
        atlas = await folder.look()
        gaps = (gap for gap, place in self._gaps_at(asked.uri, asked.range) if place == asked.range)
        chosen = next(((gap, way) for gap in gaps for way in filling.ways(atlas, gap) if way.rust == asked.rust), None)
        if chosen is None:
            raise AutoClaudeError(f"{file.name} has changed since that action was offered. Ask for it again.")
        return await folder.translate("Filling the gap", lambda port, _: port.editing.plan_fill(file, *chosen))
