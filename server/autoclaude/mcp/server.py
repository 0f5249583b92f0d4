"""Puts the tools together, and serves them."""

import inspect
from collections.abc import Callable
from pathlib import Path

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

from autoclaude.mcp.notes import NoteTools
from autoclaude.mcp.porting import PortingTools
from autoclaude.mcp.session import Session
from autoclaude.mcp.tasks import TaskTools
from autoclaude.resources import VERSION

_Tools = list[Callable[..., object]]
_INSTRUCTIONS = """\
The shared memory of a port from C# to Rust. To port: call claim_task, which gives a task and its brief; \
then submit_task with the Rust; repeat until no task is left. If the queue is empty, add_tasks fills it. \
Do not edit the crate for a member's task: submit_task places, builds and tests the Rust, and keeps agents apart. \
Look in find_notes before deciding a convention, and record what you decide with save_note, shared."""


def create_server(session: Session) -> MCPServer:
    server = MCPServer("autoclaude", version=VERSION, instructions=_INSTRUCTIONS, log_level="WARNING")
    porting, notes, tasks = PortingTools(session), NoteTools(session), TaskTools(session)
    reading: _Tools = [porting.port_status, porting.get_brief, porting.suggest_rust, notes.find_notes]
    reading += [tasks.list_tasks, tasks.agent_profiles]
    writing: _Tools = [porting.teach_pattern, notes.save_note, notes.revise_note]
    writing += [tasks.add_tasks, tasks.claim_task, tasks.update_task, tasks.submit_task]
    for tool in (*reading, *writing):
        annotations = ToolAnnotations(read_only_hint=tool in reading, open_world_hint=False)
        server.add_tool(tool, description=inspect.getdoc(tool), annotations=annotations)
    return server


def serve(folder: Path, agent: str | None, model: str) -> None:
    session = Session(folder, agent, model)
    try:
        create_server(session).run()
    finally:
        session.end()
