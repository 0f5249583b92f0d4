"""`autoclaude/tree`: what is next, stale members, tasks, and the modules with their files and members."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from autoclaude.lsp import params
from autoclaude.lsp.folder import Folder
from autoclaude.lsp.server import Server
from autoclaude.lsp.sessions import goal_of
from autoclaude.lsp.wording import short
from autoclaude.port.atlas import Atlas
from autoclaude.port.ledger.order import Agenda
from autoclaude.port.reports import MemberProgress
from autoclaude.port.sessions import Session
from autoclaude.wording import counted
from autoclaude.workspace import Workspace

_NEXT_SHOWN = 5


@dataclass(frozen=True)
class Node:
    id: str
    kind: str
    label: str
    description: str = ""
    tooltip: str = ""
    children: str | None = None
    """How it starts if it has any: "collapsed" or "expanded"."""
    state: str | None = None
    uri: str | None = None
    line: int | None = None
    member: str | None = None


def register(server: Server) -> None:
    tree = _Tree(server)
    server.request("autoclaude/tree", params.Branch)(tree.children)
    server.on_change.append(lambda: server.client.redraw("tree"))


class _Tree:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._agendas: dict[Folder, tuple[object, Agenda | None]] = {}
        """With the members' states for which each was asked for."""

    async def children(self, asked: params.Branch) -> list[dict[str, Any]]:
        folders = self._server.folders
        if asked.parent is None and len(folders) > 1:
            ports = (each for each in folders if each.atlas and each.atlas.progress.modules)
            return [asdict(Node(_id(each), "folder", each.path.name, children="expanded")) for each in ports]
        home, *path = _parts(asked.parent) if asked.parent else [str(folders[0].path)]
        folder = next((each for each in folders if str(each.path) == home), None)
        if not (folder and (atlas := await folder.glance())):
            return []
        session = await folder.ask(lambda port: port.editing.session()) if path in ([], ["tasks"]) else None
        return [asdict(node) for node in self._under(folder, atlas, path, session)]

    def _under(self, folder: Folder, atlas: Atlas, path: list[str], session: Session | None) -> Iterator[Node]:
        progress = atlas.progress

        def members(found: Iterable[MemberProgress]) -> Iterator[Node]:
            return (self._member(folder, atlas, path, each) for each in found)

        match path:
            case []:
                yield from _top(folder, atlas, session)
            case ["next"]:
                agenda = self._agenda(folder, atlas)
                if agenda is None:
                    yield Node(_id(folder, "next", ""), "waiting", "Working out the order…")
                yield from members(
                    [each for step in agenda.next for each in step.members][:_NEXT_SHOWN] if agenda else ()
                )
            case ["stale"]:
                yield from members(progress.stale)
            case ["orphans"]:
                for at, each in enumerate(progress.orphans):
                    uri = self._server.documents.uri(atlas.roots.confined(each.rust_file))
                    node = Node(_id(folder, "orphans", str(at)), "orphan", each.rust_item, f"was {short(each.name)}")
                    yield replace(node, uri=uri, line=each.rust_line - 1)
            case ["tasks"] if session:
                yield from _tasks(folder, session)
            case ["module", module]:
                yield from self._files(folder, atlas, module)
            case ["module", module, file]:
                yield from members(each for each in progress.members if each.file == file and each.module == module)

    def _files(self, folder: Folder, atlas: Atlas, module: str) -> Iterator[Node]:
        files: dict[str, list[MemberProgress]] = {}
        for member in (each for each in atlas.progress.members if each.module == module):
            files.setdefault(member.file, []).append(member)
        home = next((each.directory for each in atlas.progress.modules if each.name == module), "")
        for file, members in sorted(files.items()):
            states = Counter(each.state for each in members)
            share = _share(states["ported"], len(members) - states["skipped"], states["stale"])
            node = Node(
                _id(folder, "module", module, file), "file", file.removeprefix(f"{home}/"), share, file, "collapsed"
            )
            first = atlas.find(file, members[0].name)
            yield replace(node, uri=self._server.documents.uri(first.source.file) if first else None)

    def _member(self, folder: Folder, atlas: Atlas, path: list[str], member: MemberProgress) -> Node:
        charted = atlas.find(member.file, member.name)
        tooltip = [member.name, f"{member.file}:{member.line}", member.rust_item, member.reason, member.error]
        return Node(
            _id(folder, *path, member.file, member.name),
            "member",
            short(member.name),
            member.state,
            "\n".join(filter(None, tooltip)),
            state=member.state,
            uri=self._server.documents.uri(charted.source.file) if charted else None,
            line=member.line - 1,
            member=member.name,
        )

    def _agenda(self, folder: Folder, atlas: Atlas) -> Agenda | None:
        """It takes a binding, so the last one stands in until the new one is there."""
        states = [(each.file, each.name, each.line, each.state) for each in atlas.progress.members]
        known, agenda = self._agendas.get(folder, (None, None))

        async def work_out() -> None:
            def next_steps(port: Workspace, _: object) -> Agenda | None:
                is_wanted = self._agendas[folder][0] is states
                return port.tracking.next(limit=_NEXT_SHOWN) if is_wanted else None

            if found := await folder.translate("Working out what is next", next_steps):
                self._agendas[folder] = self._agendas[folder][0], found
                self._server.client.redraw("tree")

        if states != known:
            self._agendas[folder] = states, agenda
            self._server.client.in_background(work_out())
        return agenda


def _top(folder: Folder, atlas: Atlas, session: Session | None) -> Iterator[Node]:
    progress = atlas.progress
    if left := sum(each.state not in ("ported", "skipped") for each in progress.members):
        tooltip = "Each of these comes after the unfinished members that it uses."
        yield Node(_id(folder, "next"), "next", "Next", f"{left:,} to go", tooltip, "expanded")
    if progress.stale:
        tooltip = "Their C# changed after they were ported."
        yield Node(_id(folder, "stale"), "stale", "Stale", f"{len(progress.stale):,}", tooltip, "expanded")
    if progress.orphans:
        tooltip = "Rust whose C# was removed."
        yield Node(_id(folder, "orphans"), "orphans", "Orphans", f"{len(progress.orphans):,}", tooltip, "collapsed")
    if session and (session.current_task or session.task_queue):
        busy = f"{counted(len(session.active_agents), 'agent')} at work, {len(session.task_queue):,} queued"
        yield Node(_id(folder, "tasks"), "tasks", "Tasks", busy, children="expanded")
    for each in progress.modules:
        share = _share(each.members_ported, each.members_total - each.members_skipped, each.members_stale)
        children = "expanded" if len(progress.modules) == 1 else "collapsed"
        yield Node(_id(folder, "module", each.name), "module", each.name, share, each.directory, children)


def _tasks(folder: Folder, session: Session) -> Iterator[Node]:
    working = list(session.active_agents) or list(filter(None, [session.current_task]))
    for at, task in enumerate([*working, *session.task_queue]):
        agent = task.get("agent") if isinstance(task, dict) else None
        state = "claimed" if at < len(working) else "queued"
        yield Node(_id(folder, "tasks", str(at)), "task", goal_of(task), str(agent or state), state=state)


def _share(ported: int, total: int, stale: int) -> str:
    return f"{ported:,}/{total:,} ported" + (f", {stale:,} stale" if stale else "")


def _id(folder: Folder, *path: str) -> str:
    return json.dumps([str(folder.path), *path])


def _parts(node_id: str) -> list[str]:
    try:
        parts = json.loads(node_id)
    except ValueError:
        parts = None
    if isinstance(parts, list) and parts:
        return list(map(str, parts))
    raise JsonRpcInvalidParams("Expected the `id` of a node as `parent`.")
