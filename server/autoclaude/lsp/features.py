"""Builds the server: the lifecycle, the `autoclaude/` methods and the code actions."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from autoclaude.lsp import actions
from autoclaude.lsp.server import PROGRESS, Server, file_of, path_of
from autoclaude.port.selection import Selection
from autoclaude.port.sessions import Editor

_TYPING = (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE)
_CHANGES = (types.TEXT_DOCUMENT_DID_CLOSE, types.TEXT_DOCUMENT_DID_SAVE, types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
_WATCHED = ("**/*.{cs,rs,csproj,sln,slnx,props,asmdef}", "**/.autoclaude/*.{json,toml}")


def create_server(folder: Path) -> Server:
    """`folder` is the workspace of a client that names none."""
    server = Server(folder)
    actions.register(server)
    for method in _TYPING:
        server.feature(method)(lambda params: server.note_change(settled=False))
    for method in _CHANGES:
        server.feature(method)(lambda params: server.note_change())

    @server.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        if registrations := _registrations(server.client_capabilities):
            server.client_register_capability(types.RegistrationParams(registrations=registrations))
        server.start_watching()

    @server.feature(PROGRESS)
    async def progress(params: Any) -> dict[str, Any]:
        return (await server.status(analyse=False)).summary()

    @server.feature("autoclaude/suggest")
    async def suggest(params: Any) -> dict[str, Any]:
        match params:
            case {
                "textDocument": {"uri": str(uri)},
                "range": {
                    "start": {"line": int(line), "character": int(character)},
                    "end": {"line": int(end_line), "character": int(end_character)},
                },
            }:
                selection = Selection((line, character), (end_line, end_character), server.encoding)
                return asdict(await server.ask(lambda port: port.porting.suggest(file_of(uri), selection)))
        raise JsonRpcInvalidParams("Expected {textDocument: {uri}, range}.")

    @server.feature("autoclaude/saveSession")
    def save_session(params: Any) -> None:
        if not (isinstance(params, dict) and isinstance(params.get("editors"), list)):
            raise JsonRpcInvalidParams("Expected {editors: [{uri, line, character}], active}.")
        editors = [editor for editor in map(_editor, params["editors"]) if editor]
        active = path_of(params["active"]) if isinstance(params.get("active"), str) else None
        server.queue(lambda port: port.editing.save_session(editors, active))

    @server.feature("autoclaude/session")
    async def session(params: Any) -> dict[str, Any] | None:
        saved = await server.ask(lambda port: port.editing.session())
        if saved is None:
            return None
        return {
            "editors": [{"uri": e.file.as_uri(), "line": e.line, "character": e.character} for e in saved.editors],
            "active": saved.active.as_uri() if saved.active else None,
            "currentTask": saved.current_task,
            "taskQueue": saved.task_queue,
        }

    return server


def _editor(data: Any) -> Editor | None:
    match data:
        case {"uri": str(uri), "line": int(line), "character": int(character)} if file := path_of(uri):
            return Editor(file, max(line, 0), max(character, 0))
    return None


def _registrations(client: types.ClientCapabilities) -> list[types.Registration]:
    wanted: dict[str, Any] = {}
    watching = client.workspace and client.workspace.did_change_watched_files
    if watching and watching.dynamic_registration:
        wanted[types.WORKSPACE_DID_CHANGE_WATCHED_FILES] = {"watchers": [{"globPattern": glob} for glob in _WATCHED]}
    syncing = client.text_document and client.text_document.synchronization
    if syncing and syncing.dynamic_registration:
        # An edit may leave a manifest unsaved, and the next edit must start from that text.
        manifests = {"documentSelector": [{"scheme": "file", "pattern": "**/Cargo.toml"}]}
        wanted[types.TEXT_DOCUMENT_DID_OPEN] = wanted[types.TEXT_DOCUMENT_DID_CLOSE] = manifests
        wanted[types.TEXT_DOCUMENT_DID_CHANGE] = {**manifests, "syncKind": types.TextDocumentSyncKind.Incremental.value}
    return [
        types.Registration(id=f"autoclaude:{method}", method=method, register_options=options)
        for method, options in wanted.items()
    ]
