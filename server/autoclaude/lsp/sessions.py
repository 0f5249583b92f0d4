"""Saving where a person stopped, and telling them what happened meanwhile."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from autoclaude.errors import AutoClaudeError
from autoclaude.lsp import params
from autoclaude.lsp.documents import path_of
from autoclaude.lsp.server import Server
from autoclaude.lsp.wording import quoted, some
from autoclaude.port.sessions import Editor, Session
from autoclaude.wording import counted
from autoclaude.workspace import Workspace


def register(server: Server) -> None:
    documents = server.documents

    @server.notification("autoclaude/saveSession")
    def save(data: Any) -> None:
        asked = params.read(data, params.OpenEditors)
        found = ((path_of(each.uri), each) for each in asked.editors)
        editors = [Editor(file, max(e.line, 0), max(e.character, 0), e.column, e.visible) for file, e in found if file]
        active = path_of(asked.active) if asked.active else None
        for folder in server.folders:
            folder.queue(partial(_save, editors, active))

    async def saved() -> list[Session]:
        return list(filter(None, [await folder.ask(lambda port: port.editing.session()) for folder in server.folders]))

    @server.request("autoclaude/session")
    async def session(_: Any) -> dict[str, Any] | None:
        if not (sessions := await saved()):
            return None
        editors = {editor.file: editor for each in sessions for editor in each.editors}
        active = next((each.active for each in sessions if each.active), None)
        return {
            "editors": [
                {"uri": documents.uri(file)}
                | {k: v for k, v in asdict(editor).items() if k != "file" and v is not None}
                for file, editor in editors.items()
            ],
            "active": documents.uri(active) if active else None,
            "currentTask": next((each.current_task for each in sessions if each.current_task), None),
            "taskQueue": [task for each in sessions for task in each.task_queue],
            "activeAgents": [agent for each in sessions for agent in each.active_agents],
        }

    @server.request("autoclaude/meanwhile")
    async def meanwhile(_: Any) -> dict[str, Any]:
        for folder in server.all_folders:
            with suppress(AutoClaudeError):
                await folder.look()
        stale = [name for folder in server.folders for name in folder.went_stale or ()]
        return {"stale": stale, "text": _line(stale, await saved())}


def _save(editors: Sequence[Editor], active: Path | None, port: Workspace) -> None:
    port.editing.save_session(editors, active)


def _line(stale: Sequence[str], sessions: Sequence[Session]) -> str:
    parts = [f"Went stale meanwhile: {some(stale)}"] if stale else []
    if task := next((each.current_task for each in sessions if each.current_task), None):
        parts.append(f"Current task: {goal_of(task)}")
    if queued := sum(len(each.task_queue) for each in sessions):
        parts.append(f"{counted(queued, 'task')} queued")
    return ". ".join(parts)


def goal_of(task: Any) -> str:
    """A session that AutoClaude wrote may hold anything."""
    return quoted(str(task.get("goal", task) if isinstance(task, dict) else task))
