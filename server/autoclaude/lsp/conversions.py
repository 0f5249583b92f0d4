"""Planning a conversion, and what follows once the editor has made its edit."""

from collections.abc import Sequence
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.lsp import params
from autoclaude.lsp.capabilities import CONVERT
from autoclaude.lsp.documents import file_of
from autoclaude.lsp.folder import Folder
from autoclaude.lsp.server import Server
from autoclaude.port.conversion import Plan
from autoclaude.port.reports import NewCrate, Suggestion
from autoclaude.port.selection import members_in

_WARNINGS_TOLD = 3
_ADD = "Add"
NOT_APPLIED = "The editor did not make the edit, as happens when a file changes meanwhile. Try again."


def register(server: Server) -> None:
    @server.command(CONVERT, params.Members)
    async def convert_members(asked: params.Members) -> None:
        await convert(server, server.folder(asked.uri), file_of(asked.uri), names_of(server, asked))


def names_of(server: Server, asked: params.Members) -> list[str]:
    """With neither names nor a range, all those in the file."""
    if asked.members is not None:
        return asked.members
    file = file_of(asked.uri)
    source = server.folder(asked.uri).reading.outline(file, server.documents.buffer(file))
    found = (
        members_in(source, *server.documents.selection(asked.range).offsets(source)) if asked.range else source.members
    )
    if not found:
        raise AutoClaudeError("There is no C# member here. Put the cursor in one.")
    return [member.name for member in found]


async def plan(folder: Folder, file: Path, members: Sequence[str], chosen: Suggestion | None = None) -> Plan:
    return await folder.translate(
        "Translating to Rust", lambda port, job: port.editing.plan(file, members, chosen, job.report)
    )


async def convert(
    server: Server, folder: Folder, file: Path, members: Sequence[str], chosen: Suggestion | None = None
) -> None:
    planned = await plan(folder, file, members, chosen)
    if not await server.client.apply(planned.changes, "Convert to Rust"):
        raise AutoClaudeError(NOT_APPLIED)
    await accept(server, folder, [planned])


async def accept(server: Server, folder: Folder, offered: Sequence[Plan]) -> None:
    client = server.client
    done, warnings = await folder.record(lambda port: port.editing.accept(offered))
    folder.queue(lambda port: port.editing.store_session())
    conflicts = (f"{each.member}: {each.text}" for each in done.conflicts)
    for warning in [*conflicts, *done.warnings, *warnings][:_WARNINGS_TOLD]:
        client.warn(warning)
    if kept := done.named("kept"):
        client.tell(f"The Rust for {', '.join(kept)} was edited by hand, so it stays as it is.")
    if done.spot:
        client.show(done.spot[0], done.spot[1] + 1)
    offer_crates(server, folder, done.new_crates)


def offer_crates(server: Server, folder: Folder, wanted: Sequence[NewCrate]) -> None:
    async def offer() -> None:
        needs = ", ".join(f"{each.name} = {each.value} in {each.manifest}" for each in wanted)
        if await server.client.ask(f"The new Rust needs {needs}.", [_ADD]) == _ADD:
            changes = await folder.ask(lambda port: port.editing.plan_crates(wanted))
            if not await server.client.apply(changes, "Add crates"):
                raise AutoClaudeError(NOT_APPLIED)

    if wanted:
        server.client.in_background(offer())
