"""What the server tells and asks of the editor."""

import asyncio
import logging
from collections.abc import Coroutine, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from autoclaude.errors import AutoClaudeError
from autoclaude.lsp import edits
from autoclaude.lsp.connection import Connection
from autoclaude.lsp.documents import Documents, line_range
from autoclaude.memory.failures import DamagedMemory
from autoclaude.port.files import Change, normalised

logger = logging.getLogger(__name__)


class Client:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.documents = Documents(connection)
        self._tasks: set[asyncio.Task[None]] = set()

    def supports(self, capability: str) -> Any:
        """The value of one such as `window.show_document.support`, or None."""
        found: Any = self.connection.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    @property
    def resolves_edits(self) -> bool:
        return "edit" in (self.supports("text_document.code_action.resolve_support.properties") or ())

    def carries_out(self, command: str) -> bool:
        match self.connection.protocol.initialization_options:
            case {"commands": [*commands]}:
                return command in commands
        return False

    def notify(self, method: str, params: Mapping[str, Any]) -> None:
        self.connection.protocol.notify(method, params)

    def redraw(self, view: Literal["tree", "lessons"]) -> None:
        self.notify("autoclaude/changed", {"view": view})

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.connection.window_show_message(types.ShowMessageParams(type=kind, message=_without_links(message)))

    def warn(self, message: str) -> None:
        self.tell(message, types.MessageType.Warning)

    async def ask(
        self, message: str, choices: Sequence[str], kind: types.MessageType = types.MessageType.Info
    ) -> str | None:
        """A client that has no buttons only shows the message."""
        if not (choices and self.supports("window.show_message")):
            self.tell(message, kind)
            return None
        actions = [types.MessageActionItem(title=choice) for choice in choices]
        params = types.ShowMessageRequestParams(type=kind, message=_without_links(message), actions=actions)
        chosen = await self.connection.window_show_message_request_async(params)
        return chosen.title if chosen else None

    def show(self, file: Path, line: int) -> types.Location:
        place = types.Location(uri=self.documents.uri(file), range=line_range(line))
        if self.supports("window.show_document.support"):
            params = types.ShowDocumentParams(uri=place.uri, take_focus=True, selection=place.range)
            self.connection.window_show_document(params)
        return place

    def edit(self, changes: Sequence[Change]) -> types.WorkspaceEdit | None:
        """None if someone has typed in one of the files since the changes were planned."""
        buffers = self.documents.buffers()
        for change in changes:
            if change.path in buffers and normalised(buffers[change.path]) != normalised(change.before or ""):
                return None
        return edits.workspace_edit(changes, self.documents, self.connection.workspace.position_codec)

    async def apply(self, changes: Sequence[Change], label: str) -> bool:
        """Says whether the editor made the changes."""
        if not changes:
            return True
        if not self.supports("workspace.apply_edit"):
            raise AutoClaudeError("This editor takes no edits from a server. Use a code action, or the command line.")
        if (edit := self.edit(changes)) is None:
            return False
        params = types.ApplyWorkspaceEditParams(edit=edit, label=label)
        return (await self.connection.workspace_apply_edit_async(params)).applied

    def in_background(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        """For work that no request waits for. The user is told if it fails."""

        async def run() -> None:
            try:
                await work
            except DamagedMemory:
                pass  # Its folder offers the backup.
            except AutoClaudeError as error:
                self.warn(str(error))
            except JsonRpcException as error:
                logger.info("%s", error)
            except Exception:
                logger.exception("Work in the background failed")

        task = asyncio.create_task(run())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: work.close())
        return task


def _without_links(message: str) -> str:
    """Editors turn `[text](target)` into a link, and the text may come from the user's code."""
    return message.replace("](", "] (")
