"""The ledger by hand: jumping between the two sides, marks, links, adopting a port, and restoring the memory."""

from typing import Any

from lsprotocol import types

from autoclaude.errors import AutoClaudeError
from autoclaude.lsp import params
from autoclaude.lsp.capabilities import ADOPT, JUMP, LINK, MARK, RESTORE, UNLINK
from autoclaude.lsp.conversions import names_of
from autoclaude.lsp.documents import file_of, is_rust
from autoclaude.lsp.server import Server
from autoclaude.lsp.wording import some
from autoclaude.port.selection import members_in
from autoclaude.wording import counted

_ADOPT = "Adopt"
_WARNINGS_TOLD = 3


def register(server: Server) -> None:
    client, documents = server.client, server.documents

    @server.command(JUMP, params.Point)
    async def jump(asked: params.Point) -> types.Location:
        folder, file = server.folder(asked.uri), file_of(asked.uri)
        atlas = await folder.glance() or await folder.look()
        if is_rust(file):
            if (owner := atlas.owner(file, asked.position.line + 1)) is None:
                raise AutoClaudeError("No C# is linked to this Rust. Link them, or adopt the port.")
            return client.show(owner.source.file, owner.member.line)
        source = folder.reading.outline(file, documents.buffer(file))
        where = documents.selection(types.Range(asked.position, asked.position))
        for member in reversed(members_in(source, *where.offsets(source))):
            if (found := atlas.members(file).get(member.name)) and found.progress.rust_file:
                rust = found.rust.file if found.rust else atlas.roots.confined(found.progress.rust_file)
                return client.show(rust, found.progress.rust_line or 1)
        raise AutoClaudeError("There is no Rust for this yet. Convert it, or link it to Rust that you wrote.")

    @server.request("autoclaude/changes", params.Members)
    async def changes(asked: params.Members) -> dict[str, str]:
        charted = (await server.folder(asked.uri).look()).members(file_of(asked.uri))
        for name in names_of(server, asked):
            if name in charted and charted[name].progress.state == "stale":
                before, after = charted[name].versions()
                return {"member": name, "before": before, "after": after}
        raise AutoClaudeError("This C# has not changed since it was ported.")

    @server.command(MARK, params.Marking)
    async def mark(asked: params.Marking) -> None:
        folder, file, names = server.folder(asked.uri), file_of(asked.uri), names_of(server, asked)
        await folder.ask(lambda port: port.editing.mark(file, names, asked.state, asked.reason))
        folder.note_change()

    @server.command(LINK, params.Pair)
    async def link(asked: params.Pair) -> None:
        folder, csharp, rust = server.folder(asked.csharp.uri), _lines(asked.csharp), _line(asked.rust)
        linked = await folder.ask(lambda port: port.tracking.link([csharp], [rust]))
        folder.note_change()
        client.tell(f"Linked {some([each.name for each in linked])} to {linked[0].rust_item or linked[0].rust_file}.")

    @server.command(UNLINK, params.Point)
    async def unlink(asked: params.Point) -> None:
        folder = server.folder(asked.uri)
        place = [_line(types.Location(asked.uri, types.Range(asked.position, asked.position)))]
        sides = ([], place) if is_rust(file_of(asked.uri)) else (place, [])
        unlinked = await folder.ask(lambda port: port.tracking.unlink(*sides))
        folder.note_change()
        client.tell(f"Unlinked {some([each.name for each in unlinked]) or 'the Rust of a removed member'}.")

    @server.command(ADOPT, params.Adopting)
    async def adopt(asked: params.Adopting) -> dict[str, Any]:
        folder, rust = server.folder(asked.uri), file_of(asked.rust)

        async def run(title: str, *, dry_run: bool) -> tuple[str, list[str]]:
            found = await folder.translate(
                title, lambda port, job: port.adopting.adopt(rust, dry_run=dry_run, at=asked.at, on_progress=job.report)
            )
            lessons = len(found.types) + len(found.names) + len(found.patterns)
            return (
                f"{found.members_linked:,} of {counted(found.members_total, 'member')} ({found.coverage:.0%}) to "
                f"{found.rust}, with {found.members_doubtful:,} doubtful, {found.members_stale:,} stale and "
                f"{counted(lessons, 'lesson')}."
            ), found.warnings

        summary, warnings = await run("Trying the adoption", dry_run=True)
        question = " ".join([f"Adopting would link {summary} Nothing is written yet.", *warnings[:_WARNINGS_TOLD]])
        if await client.ask(question, [_ADOPT]) != _ADOPT:
            return {"adopted": False}
        try:
            summary, _ = await run("Adopting the port", dry_run=False)
        finally:
            folder.note_change()
        client.tell(f"Linked {summary} `autoclaude review` shows the most suspicious pairs.")
        return {"adopted": True}

    @server.command(RESTORE, params.Anywhere)
    async def restore(asked: params.Anywhere) -> None:
        await server.folder(asked.uri).restore()


def _line(where: types.Location) -> str:
    return f"{file_of(where.uri)}:{where.range.start.line + 1}"


def _lines(where: types.Location) -> str:
    start, end = where.range.start, where.range.end
    return f"{_line(where)}-{end.line + (end.character > 0 or end.line == start.line)}"
