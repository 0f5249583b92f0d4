"""One client's connection: its workspace, who it is, and how failures and results reach it."""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import values
from autoclaude.memory.notes import Scope
from autoclaude.workspace import Workspace

Json = dict[str, Any]
Call = Context[Any, Any]
Agent = Annotated[
    str | None, Field(description="Your name, the same in every call. Agents that run at once need different names.")
]


class Session:
    def __init__(self, folder: Path, agent: str | None = None, model: str = "") -> None:
        self.id = values.unique_id()
        self.model = model
        self._agent = agent
        self._workspace = Workspace(folder)
        self._root = self._workspace.root
        self._turn = threading.Lock()

    @contextmanager
    def workspace(self) -> Iterator[Workspace]:
        """The SDK runs tools in threads, and they take turns."""
        with self._turn:
            try:
                yield self._workspace
            except AutoClaudeError as error:
                raise ToolError(str(error)) from None
            except OSError as error:
                raise ToolError(f"{error.filename or 'A file'} cannot be used: {error.strerror}.") from None

    def agent(self, given: str | None, call: Call) -> str:
        """A client that gives no name goes by its own, which finds its notes again in the next run."""
        client = call.session.client_params
        return given or self._agent or (client.client_info.name if client else "agent")

    def scope(self, given: str | None, call: Call) -> Scope:
        return Scope(self.agent(given, call), self.id)

    def confined(self, target: str) -> str:
        """A target as it was given, once it is known that any path in it stays in the workspace's roots."""
        self.path(re.sub(r"(?i)(?<=\.cs):.*", "", target))
        return target

    def path(self, given: str) -> Path:
        return self._workspace.path_inside(given)

    def end(self) -> None:
        with self._turn, suppress(AutoClaudeError):
            self._workspace.noting.end_session(self.id)
        self._workspace.close()


def as_json(value: object) -> Json:
    def plain(other: object) -> object:
        return asdict(other) if is_dataclass(other) and not isinstance(other, type) else str(other)

    result: Json = json.loads(json.dumps(value, default=plain))
    return result
