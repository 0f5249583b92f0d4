"""The server's state: its workspace, the threads that work on it, and the progress that it last announced."""

import asyncio
import logging
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from autoclaude.errors import AutoClaudeError
from autoclaude.lsp.diagnostics import Diagnostics, of_conflicts
from autoclaude.lsp.edits import OpenDocuments
from autoclaude.lsp.protocol import Protocol, converter, repair_documents
from autoclaude.port.reports import Progress
from autoclaude.workspace import Workspace, version

PROGRESS = "autoclaude/progress"

_T = TypeVar("_T")
_PAUSE_SECONDS = 0.2
_FILES_AT_A_TIME = 25
# The translator recurses over syntax trees, and a thread's default stack is small on macOS and Windows.
_STACK_BYTES = 128 * 1024 * 1024

logger = logging.getLogger(__name__)


class Server(LanguageServer):
    def __init__(self, folder: Path) -> None:
        repair_documents()
        super().__init__("autoclaude", version(), protocol_cls=Protocol, converter_factory=converter)
        self._default_folder = folder
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._quick_worker = ThreadPoolExecutor(max_workers=1)
        previous = threading.stack_size(_STACK_BYTES)
        for worker in (self._worker, self._quick_worker):
            worker.submit(int).result()
        threading.stack_size(previous)
        self._changed = asyncio.Event()
        self._pins_due = True
        self._diagnostics: Diagnostics = {}
        self._announced: dict[str, Any] | None = None
        self._watcher: asyncio.Task[None] | None = None

    @cached_property
    def port(self) -> Workspace:
        return self._new_workspace()

    @cached_property
    def _outlines(self) -> Workspace:
        return self._new_workspace()

    def _new_workspace(self) -> Workspace:
        uris = [self.workspace.root_uri, *(folder.uri for folder in self.workspace.folders.values())]
        return Workspace(next((path for uri in uris if uri and (path := path_of(uri))), self._default_folder))

    @property
    def encoding(self) -> str:
        return str(getattr(self.workspace.position_encoding, "value", self.workspace.position_encoding) or "utf-16")

    def documents(self) -> OpenDocuments:
        found = ((path_of(document.uri), document) for document in self.workspace.text_documents.values())
        return {path.resolve(): (document.uri, document.version) for path, document in found if path}

    async def ask(self, work: Callable[[Workspace], _T]) -> _T:
        """Runs work on the buffers as they are now, while the server goes on reading messages."""
        return await self._run(self._worker, self.port, work)

    async def ask_quickly(self, work: Callable[[Workspace], _T]) -> _T:
        """For work that reads only outlines, and must not wait for an analysis. It has a thread of its own."""
        return await self._run(self._quick_worker, self._outlines, work)

    async def _run(self, worker: ThreadPoolExecutor, port: Workspace, work: Callable[[Workspace], _T]) -> _T:
        documents = self.workspace.text_documents.values()
        buffers = {path: document.source for document in documents if (path := path_of(document.uri))}

        def run() -> _T:
            port.editing.see_buffers(buffers)
            return work(port)

        try:
            return await asyncio.wrap_future(worker.submit(run))
        except AutoClaudeError as error:
            raise JsonRpcException(str(error), code=types.LSPErrorCodes.RequestFailed.value) from None

    def queue(self, work: Callable[[Workspace], None]) -> None:
        """Runs work that nobody waits for. Unlike a task, it is not cancelled when the client shuts down."""

        def run() -> None:
            try:
                work(self.port)
            except AutoClaudeError as error:
                logger.warning("%s", error)

        self._worker.submit(run)

    async def status(self, *, analyse: bool) -> Progress:
        """Parses a few files at a time, so that other requests get their turn in a large workspace."""
        files = await self.ask(lambda port: port.editing.unparsed_files())
        for start in range(0, len(files), _FILES_AT_A_TIME):
            batch = files[start : start + _FILES_AT_A_TIME]
            await self.ask(lambda port, batch=batch: port.editing.parse_ahead(batch))  # type: ignore[misc]
        return await self.ask(lambda port: port.porting.status(analyse=analyse))

    def note_change(self, *, settled: bool = True) -> None:
        """Checking the pins takes a whole analysis, so it waits until a change is settled, as by saving."""
        self._pins_due |= settled
        if settled:
            # Projects and their defines may have changed.
            vars(self).pop("_outlines", None)
        self._changed.set()

    def start_watching(self) -> None:
        self._watcher = asyncio.create_task(self._announce_changes())

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        # Editors turn `[text](target)` into a link, and the text may come from the user's code.
        self.window_show_message(types.ShowMessageParams(type=kind, message=message.replace("](", "] (")))

    def serve(self) -> None:
        logging.basicConfig(stream=sys.stderr, level=logging.WARNING)
        logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_unexpected)
        try:
            self.start_io()
        finally:
            # What is queued, such as the last session, is finished first.
            if "port" in vars(self):
                self._worker.submit(self.port.close)
            self._worker.shutdown()
            self._quick_worker.shutdown()

    async def _announce_changes(self) -> None:
        interval, complaint = 60.0, ""
        while True:
            self._changed.clear()
            try:
                self._announce(await self.status(analyse=False))
                interval = await self.ask(lambda port: port.editing.sync_seconds())
                if self._pins_due:
                    self._pins_due = False
                    self._announce(progress := await self.status(analyse=True))
                    self._publish(of_conflicts(progress.conflicts, await self.ask(lambda port: port.root)))
            except JsonRpcException as error:
                if error.message != complaint:
                    complaint = error.message
                    self.tell(complaint, types.MessageType.Warning)
            except Exception:
                logger.exception("Could not work out the progress")
            try:
                await asyncio.wait_for(self._changed.wait(), max(interval, _PAUSE_SECONDS))
            except TimeoutError:
                self._pins_due = True
                continue
            await asyncio.sleep(_PAUSE_SECONDS)

    def _announce(self, progress: Progress) -> None:
        if (summary := progress.summary()) != self._announced:
            self._announced = summary
            self.protocol.notify(PROGRESS, summary)

    def _publish(self, diagnostics: Diagnostics) -> None:
        documents = self.documents()
        for path in sorted({*diagnostics, *self._diagnostics}):
            if diagnostics.get(path) != self._diagnostics.get(path):
                uri = documents.get(path, (path.as_uri(), None))[0]
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics.get(path, [])))
        self._diagnostics = diagnostics


def path_of(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(path) if path else None


def file_of(uri: str) -> Path:
    if path := path_of(uri):
        return path
    raise JsonRpcInvalidParams(f"{uri} is not a file. Save the document first.")


def _is_unexpected(record: logging.LogRecord) -> bool:
    """A refusal reaches the user as the reply, and needs no traceback in the log."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))
