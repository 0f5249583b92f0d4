"""Messages on standard input and output. Nothing here imports the workspace until `initialize` has been answered."""

import asyncio
import json
import logging
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidRequest, JsonRpcParseError
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer

from autoclaude.lsp.protocol import Protocol, converter, repair_documents
from autoclaude.resources import VERSION

if TYPE_CHECKING:
    from autoclaude.lsp.server import Server

# A message changes threads several times, and by default waits 5 ms each time for a thread that is translating.
_SWITCH_SECONDS = 0.0002
_LONGEST_MESSAGE = 1 << 30

logger = logging.getLogger(__name__)


class Connection(LanguageServer):
    protocol: Protocol

    def __init__(self, folder: Path) -> None:
        repair_documents()
        super().__init__("autoclaude", VERSION, protocol_cls=Protocol, converter_factory=converter)
        self._folder = folder
        self._features: Server | None = None

    def serve(self) -> None:
        logging.basicConfig(stream=sys.stderr, level=logging.WARNING)
        logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_unexpected)
        sys.setswitchinterval(_SWITCH_SECONDS)
        incoming, outgoing = _private_streams()
        self.protocol.set_writer(StdoutWriter(outgoing))
        try:
            with suppress(BrokenPipeError, KeyboardInterrupt):
                sys.exit(asyncio.run(self._listen(incoming)))
        finally:
            if self._features:
                self._features.close()

    def report_server_error(self, error: Exception, source: object) -> None:
        """A request has had its answer, and a bad notification is nothing that the user can mend."""
        if not isinstance(error, JsonRpcException) or error.code == types.ErrorCodes.InternalError:
            logger.error("%s", error)

    async def _listen(self, incoming: BinaryIO) -> str | int | None:
        """Gives the exit status."""
        loop, ended = asyncio.get_running_loop(), asyncio.Event()
        status: str | int | None = 0

        def take(body: bytes) -> None:
            nonlocal status
            try:
                if not ended.is_set() and not self._take(body):
                    ended.set()
            except SystemExit as exit_:
                status = exit_.code
                ended.set()
            except Exception:
                logger.exception("Could not handle a message")

        def read() -> None:
            with suppress(RuntimeError, OSError):  # The loop or the pipe has closed.
                for body in _bodies(incoming):
                    loop.call_soon_threadsafe(take, body)
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(ended.set)

        threading.Thread(target=read, daemon=True).start()
        await ended.wait()
        await _end_other_tasks()
        return status

    def _take(self, body: bytes) -> bool:
        """Says whether to go on."""
        protocol = self.protocol
        try:
            data = json.loads(body)
        except (ValueError, RecursionError):
            protocol.refuse(None, JsonRpcParseError("The message is not JSON."))
            return True
        match data:
            case {"jsonrpc": "2.0", "method": types.INITIALIZE} if not protocol.is_initialized:
                protocol.take(data)
            case {"jsonrpc": "2.0", "method": str(method)} if protocol.is_initialized or method == types.EXIT:
                if self._features is None and method not in (types.SHUTDOWN, types.EXIT):
                    from autoclaude.lsp.features import create_server

                    self._features = create_server(self, self._folder)
                protocol.take(data)
                return method != types.EXIT
            case {"jsonrpc": "2.0", "method": str()}:
                if "id" in data:
                    code = types.ErrorCodes.ServerNotInitialized.value
                    protocol.refuse(data["id"], JsonRpcException("Send `initialize` first.", code=code))
            case {"jsonrpc": "2.0", "id": str() | int()} if "result" in data or "error" in data:
                protocol.take(data)
            case _:
                request_id = data.get("id") if isinstance(data, dict) else None
                protocol.refuse(request_id, JsonRpcInvalidRequest("The message is no JSON-RPC 2.0 request."))
        return True


async def _end_other_tasks() -> None:
    """`asyncio.run` cancels each only once, and would wait for ever for one that goes on regardless."""
    while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=0.1)


def _private_streams() -> tuple[BinaryIO, BinaryIO]:
    """Takes the pipes away from child processes and stray prints.

    On Windows, starting a child that inherits a pipe also hangs for as long as another thread is reading that pipe.
    """
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return incoming, outgoing


def _bodies(stream: BinaryIO) -> Iterator[bytes]:
    length = None
    for line in stream:
        name, _, value = line.strip().partition(b":")
        if name.lower().endswith(b"content-length") and value.strip().isdigit() and len(value) < 12:
            length = min(int(value), _LONGEST_MESSAGE)
        elif not name and length is not None:
            yield stream.read(length)
            length = None


def _is_unexpected(record: logging.LogRecord) -> bool:
    """A refusal reaches the user as the reply, and needs no traceback in the log."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))
