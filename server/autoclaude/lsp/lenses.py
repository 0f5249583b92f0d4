"""Code lenses: each C# member's state and its Rust, and the C# of each Rust item."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs
from lsprotocol import types

from autoclaude.errors import AutoClaudeError
from autoclaude.lsp.capabilities import CONVERT, JUMP, MARK, SHOW_CHANGES, SHOW_RUST
from autoclaude.lsp.client import Client
from autoclaude.lsp.documents import is_csharp, is_rust, line_range, path_of
from autoclaude.lsp.folder import Folder
from autoclaude.lsp.server import Server
from autoclaude.lsp.wording import quoted, short
from autoclaude.port.atlas import Atlas, Charted
from autoclaude.port.explaining import name_span


def register(server: Server) -> None:
    client = server.client
    drawn: list[object] = []

    @server.request(types.TEXT_DOCUMENT_CODE_LENS)
    async def lenses(asked: types.CodeLensParams) -> list[types.CodeLens]:
        uri = asked.text_document.uri
        if not ((file := path_of(uri)) and (is_csharp(file) or is_rust(file))):
            return []
        folder = server.folder(uri)
        if (atlas := await folder.glance()) is None:
            return []
        try:
            return list(_in_rust(atlas, uri, file) if is_rust(file) else _in_csharp(client, folder, atlas, uri, file))
        except AutoClaudeError:
            return []

    def refresh() -> None:
        members = [folder.atlas.progress.members for folder in server.folders if folder.atlas]
        if members != drawn and client.supports("workspace.code_lens.refresh_support"):
            drawn[:] = members
            server.connection.workspace_code_lens_refresh(None)

    server.on_change.append(refresh)


def for_stale(client: Client, uri: str, member: Charted) -> Iterator[types.Command]:
    named = {"uri": uri, "members": [member.member.name]}
    if client.carries_out(SHOW_CHANGES):
        yield _command("Show what changed", SHOW_CHANGES, named)
    yield _command("Mark as up to date", MARK, {**named, "state": "ported"})


def _in_csharp(client: Client, folder: Folder, atlas: Atlas, uri: str, file: Path) -> Iterator[types.CodeLens]:
    """The places are the buffer's, even where the states are older."""
    charted = atlas.members(file)
    source = folder.reading.outline(file, client.documents.buffer(file))
    for member in source.members:
        if known := charted.get(member.name):
            name = client.documents.csharp_range(source, name_span(member))
            where = types.Range(start=name.start, end=name.start)
            yield from (types.CodeLens(where, command) for command in _commands(client, uri, known, where))


def _commands(client: Client, uri: str, member: Charted, where: types.Range) -> Iterator[types.Command]:
    progress, named = member.progress, {"uri": uri, "members": [member.member.name]}
    state = progress.state + (", does not compile" if progress.error else "")
    here = {"uri": uri, "position": attrs.asdict(where.start)}
    if progress.is_doubtful:
        yield _command(f"pending, perhaps {progress.rust_item or progress.rust_file}", JUMP, here)
        yield _command("Confirm the link", MARK, {**named, "state": "ported"})
    elif progress.state == "pending":
        yield _command("pending: convert to Rust", CONVERT, named)
        if client.carries_out(SHOW_RUST):
            yield _command("Preview", SHOW_RUST, {"uri": uri, "range": attrs.asdict(where)})
    elif progress.state == "skipped":
        yield _command(quoted(f"skipped: {progress.reason}") if progress.reason else "skipped", "", None)
        yield _command("Port it after all", MARK, {**named, "state": "pending"})
    elif progress.rust_file:
        yield _command(f"{state} → {progress.rust_item or progress.rust_file}", JUMP, here)
    else:
        yield _command(state, "", None)
    if progress.state == "stale":
        yield from for_stale(client, uri, member)


def _in_rust(atlas: Atlas, uri: str, file: Path) -> Iterator[types.CodeLens]:
    for seen, member in sorted(atlas.ported_to(file), key=lambda pair: pair[0].line):
        if seen is member.rust and seen.address.kind != "field":
            where, state = line_range(seen.line), member.progress.state
            title = f"C#: {short(member.member.name)}" + ("" if state == "ported" else f", {state}")
            yield types.CodeLens(where, _command(title, JUMP, {"uri": uri, "position": attrs.asdict(where.start)}))


def _command(title: str, name: str, argument: dict[str, Any] | None) -> types.Command:
    return types.Command(title=title, command=name, arguments=[argument] if argument else None)
