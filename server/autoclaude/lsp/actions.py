"""Code actions that convert C# to Rust, and the command that says that one was accepted."""

from collections.abc import Mapping
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from autoclaude.lsp.edits import workspace_edit
from autoclaude.lsp.protocol import span
from autoclaude.lsp.server import Server, file_of, path_of
from autoclaude.port.conversion import Plan
from autoclaude.port.selection import Selection

ACCEPT = "autoclaude.accept"
KIND = "refactor.rewrite.rust"

_Target = tuple[str, tuple[str, ...]]
"""A document's URI and the names of members in it."""

# A client without resolve gets edits at every move of the cursor, and accepts few of them.
_PLANS_KEPT = 16
_WARNINGS_TOLD = 3


def register(server: Server) -> None:
    plans: dict[_Target, Plan] = {}

    async def with_edit(action: types.CodeAction) -> types.CodeAction:
        uri, names = target = _target(action.data)
        documents = server.documents()
        plan = await server.ask(lambda port: port.editing.plan(file_of(uri), names))
        plans.pop(target, None)
        plans[target] = plan
        if len(plans) > _PLANS_KEPT:
            del plans[next(iter(plans))]
        action.edit = workspace_edit(plan.changes, documents, server.workspace.position_codec)
        return action

    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=[KIND], resolve_provider=True)
    )
    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, only = params.text_document.uri, params.context.only
        file = path_of(uri)
        is_wanted = not only or any(f"{KIND}.".startswith(f"{kind}.") for kind in only)
        if not (file and file.suffix.lower() == ".cs" and is_wanted):
            return []
        selection = Selection(*span(params.range), server.encoding)
        try:
            offers = await server.ask_quickly(lambda port: port.editing.offers(file, selection))
            resolves = _resolves_edits(server)
            actions = [_action(offer.title, {"uri": uri, "members": list(offer.members)}, resolves) for offer in offers]
            return actions if resolves else [await with_edit(action) for action in actions]
        except JsonRpcException as error:
            # The editor asks at every move of the cursor, so only a request that the user made gets the reason.
            if params.context.trigger_kind == types.CodeActionTriggerKind.Invoked:
                server.tell(error.message, types.MessageType.Warning)
            return []

    @server.feature(types.CODE_ACTION_RESOLVE)
    async def resolve(action: types.CodeAction) -> types.CodeAction:
        return await with_edit(action)

    @server.command(ACCEPT)
    async def accept(*arguments: Any) -> None:
        named = _target(arguments[0]) if arguments else None
        offered = [plan for target, plan in plans.items() if named in (None, target)]
        plans.clear()
        plan, warnings = await server.ask(lambda port: port.editing.accept(offered))
        server.note_change()
        for warning in [*(f"{each.member}: {each.text}" for each in plan.conflicts), *warnings][:_WARNINGS_TOLD]:
            server.tell(warning, types.MessageType.Warning)
        if kept := plan.named("kept"):
            server.tell(f"The Rust for {', '.join(kept)} was edited by hand, so it stays as it is.")
        _show(server, plan)


def _action(title: str, data: Mapping[str, Any], resolves: bool) -> types.CodeAction:
    # VS Code loses a command that has arguments if it refreshes its list of actions while the edit is being applied.
    command = types.Command(title=title, command=ACCEPT, arguments=None if resolves else [data])
    return types.CodeAction(title=title, kind=KIND, data=data, command=command)


def _target(data: Any) -> _Target:
    match data:
        case {"uri": str(uri), "members": [*names]} if all(isinstance(name, str) for name in names):
            return uri, tuple(names)
    raise JsonRpcInvalidParams("Expected the `uri` and `members` that the code action came with.")


def _resolves_edits(server: Server) -> bool:
    documents = server.client_capabilities.text_document
    support = documents and documents.code_action and documents.code_action.resolve_support
    return bool(support and "edit" in support.properties)


def _show(server: Server, plan: Plan) -> None:
    window = server.client_capabilities.window
    if window and window.show_document and window.show_document.support and (spot := plan.spot):
        file, line = spot
        start = types.Position(line=line, character=0)
        uri = server.documents().get(file.resolve(), (file.as_uri(), None))[0]
        where = types.Range(start=start, end=start)
        server.window_show_document(types.ShowDocumentParams(uri=uri, take_focus=True, selection=where))
