"""The server's root folders, and how its methods and commands are declared."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from autoclaude.errors import AutoClaudeError
from autoclaude.lsp import params as shapes
from autoclaude.lsp.client import Client
from autoclaude.lsp.connection import Connection
from autoclaude.lsp.documents import file_of, path_of
from autoclaude.lsp.folder import Folder, Lanes
from autoclaude.lsp.lanes import Lane
from autoclaude.project.files import real

_P = TypeVar("_P")
_Handler = Callable[[_P], Awaitable[Any]]


class Server:
    def __init__(self, connection: Connection, folder: Path) -> None:
        self.connection = connection
        self.client = Client(connection)
        self.documents = self.client.documents
        self.on_change: list[Callable[[], None]] = []
        """Called whenever what is known of a folder may have changed."""
        self._default = real(folder)
        self._lanes = Lanes(Lane(), Lane())
        self._folders: dict[Path, Folder] = {}

    def follow_folders(self) -> None:
        paths = list(filter(None, map(path_of, self.documents.folder_uris()))) or [self._default]
        for gone in self._folders.keys() - set(paths):
            self._folders[gone].close()
        known = self._folders
        self._folders = {
            path: known.get(path) or Folder(path, self.client, self._lanes, self.announce) for path in paths
        }

    def close(self) -> None:
        """What is queued, such as the last session, is finished first."""
        for folder in self._folders.values():
            folder.close()
        self._lanes.translator.close()
        self._lanes.ledger.close()

    @property
    def all_folders(self) -> list[Folder]:
        return list(self._folders.values())

    @property
    def folders(self) -> list[Folder]:
        """Without those that are a part of another's workspace, such as the C# that it ports."""
        return [folder for folder in self._folders.values() if self._holder(folder.path) is folder]

    def folder(self, uri: str | None) -> Folder:
        return self._holder(file_of(uri)) if uri else self.folders[0]

    def _holder(self, path: Path) -> Folder:
        def claim(folder: Folder) -> tuple[bool, int, int]:
            atlas = folder.atlas
            if atlas and atlas.is_workspace and (atlas.holds(path) or path.is_relative_to(atlas.roots.workspace)):
                return True, path.is_relative_to(atlas.roots.workspace), len(atlas.roots.workspace.parts)
            return False, path.is_relative_to(folder.path), len(folder.path.parts) * path.is_relative_to(folder.path)

        return max(self._folders.values(), key=claim) if len(self._folders) > 1 else self.all_folders[0]

    def announce(self) -> None:
        for listener in self.on_change:
            listener()

    def request(self, method: str, shape: type[_P] | None = None) -> Callable[[_Handler[_P]], None]:
        """`shape` is that of the params, unless the protocol fixes it."""

        def register(handler: _Handler[_P]) -> None:
            async def handle(params: Any) -> Any:
                return await _answer(handler(shapes.read(params, shape) if shape else params))

            self.connection.feature(method)(handle)

        return register

    def command(self, name: str, shape: type[_P]) -> Callable[[_Handler[_P]], None]:
        """It takes one object."""

        def register(handler: _Handler[_P]) -> None:
            async def handle(*arguments: Any) -> Any:
                return await _answer(handler(shapes.read(arguments[0] if arguments else None, shape)))

            self.connection.command(name)(handle)

        return register

    def notification(self, method: str) -> Callable[[Callable[[Any], None]], None]:
        def register(handler: Callable[[Any], None]) -> None:
            self.connection.feature(method)(lambda params: handler(params))

        return register


async def _answer(work: Awaitable[Any]) -> Any:
    try:
        return await work
    except AutoClaudeError as error:
        raise JsonRpcException(str(error), code=types.LSPErrorCodes.RequestFailed.value) from None
