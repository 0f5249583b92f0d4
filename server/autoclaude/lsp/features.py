"""Builds the server from its features, and follows the editor's documents and folders."""

from pathlib import Path
from typing import Any

from lsprotocol import types

from autoclaude.lsp import (
    actions,
    conversions,
    diagnostics,
    hovers,
    learning,
    lenses,
    progress,
    sessions,
    suggestions,
    tracking,
    tree,
)
from autoclaude.lsp.client import Client
from autoclaude.lsp.connection import Connection
from autoclaude.lsp.documents import is_rust, path_of
from autoclaude.lsp.server import Server

_FEATURES = (
    actions,
    conversions,
    diagnostics,
    hovers,
    learning,
    lenses,
    progress,
    sessions,
    suggestions,
    tracking,
    tree,
)
_SOURCES = ("cs", "rs", "csproj", "sln", "slnx", "props", "targets", "asmdef")
_SUFFIXES = {f".{each}" for each in (*_SOURCES, "toml", "jsonl")}
_WATCHED = (
    f"**/*.{{{','.join(_SOURCES)}}}",
    "**/.autoclaude/*.{json,toml}",
    "**/.autoclaude/team/**/*.jsonl",
)


def create_server(connection: Connection, folder: Path) -> Server:
    server = register(Server(connection, folder))
    server.follow_folders()
    return server


def register(server: Server) -> Server:
    for feature in _FEATURES:
        feature.register(server)

    def changed(uri: str, *, settled: bool) -> None:
        if path_of(uri):
            server.folder(uri).note_change(settled=settled)

    for method in (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE):
        server.notification(method)(lambda params: changed(params.text_document.uri, settled=False))

    @server.notification(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        uri = params.text_document.uri
        if (file := path_of(uri)) and is_rust(file):
            server.client.in_background(learning.learn(server, server.folder(uri), file))
        changed(uri, settled=True)

    @server.notification(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
        path_of.cache_clear()
        for change in params.changes:
            if _matters(server, change):
                changed(change.uri, settled=True)

    @server.notification(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def changed_folders(params: Any) -> None:
        server.follow_folders()
        server.announce()

    @server.notification(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        if registrations := _registrations(server.client):
            server.connection.client_register_capability(types.RegistrationParams(registrations=registrations))

    return server


def _matters(server: Server, change: types.FileEvent) -> bool:
    """Builds and git delete files all the time, and so does the memory itself."""
    path = path_of(change.uri)
    if path is None or change.type != types.FileChangeType.Deleted or path.suffix.lower() in _SUFFIXES:
        return True
    atlas = server.folder(change.uri).atlas
    return atlas is not None and atlas.has_files_under(path)


def _registrations(client: Client) -> list[types.Registration]:
    wanted: dict[str, Any] = {}
    if client.supports("workspace.did_change_watched_files.dynamic_registration"):
        # A folder that is deleted or renamed is reported as itself, and not as the files in it.
        folders = {"globPattern": "**/*", "kind": types.WatchKind.Delete.value}
        watchers = [*({"globPattern": glob} for glob in _WATCHED), folders]
        wanted[types.WORKSPACE_DID_CHANGE_WATCHED_FILES] = {"watchers": watchers}
    if client.supports("text_document.synchronization.dynamic_registration"):
        # An edit may leave a manifest unsaved, and the next edit must start from that text.
        manifests = {"documentSelector": [{"scheme": "file", "pattern": "**/Cargo.toml"}]}
        wanted[types.TEXT_DOCUMENT_DID_OPEN] = wanted[types.TEXT_DOCUMENT_DID_CLOSE] = manifests
        wanted[types.TEXT_DOCUMENT_DID_CHANGE] = {**manifests, "syncKind": types.TextDocumentSyncKind.Incremental.value}
    return [
        types.Registration(id=f"autoclaude:{method}", method=method, register_options=options)
        for method, options in wanted.items()
    ]
