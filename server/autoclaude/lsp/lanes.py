"""Threads for slow work, and the progress that the user sees of it and can cancel."""

import asyncio
import threading
import uuid
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcRequestCancelled
from pygls.lsp.server import LanguageServer

from autoclaude.stopping import Stopped, checkpoint, stopped_by

_T = TypeVar("_T")
# The translator recurses over syntax trees, and a thread's default stack is small on macOS and Windows.
_STACK_BYTES = 128 * 1024 * 1024
_UNNOTICED_SECONDS = 0.5
_REPORT_SECONDS = 0.25


class Job:
    """One piece of work as the user sees it, which may take several turns in a lane."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self.steps: tuple[int, int] | None = None
        self.turn: Future[Any] | None = None

    def report(self, done: int, total: int) -> None:
        checkpoint()
        self.steps = done, total

    def cancel(self) -> None:
        self.stop.set()
        if self.turn:
            self.turn.cancel()


class Lane:
    """Runs one thing at a time, while the server goes on reading messages."""

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(max_workers=1)
        self._jobs: dict[Future[Any], Job] = {}
        previous = threading.stack_size(_STACK_BYTES)
        self._executor.submit(int).result()
        threading.stack_size(previous)

    @property
    def has_queue(self) -> bool:
        return len(self._jobs) > 1

    async def run(self, work: Callable[[], _T], job: Job | None = None) -> _T:
        job = job or Job()

        def run() -> _T:
            try:
                with stopped_by(job.stop):
                    checkpoint()
                    return work()
            except Stopped:
                raise JsonRpcRequestCancelled("Cancelled.") from None

        turn = self._executor.submit(run)
        job.turn = turn
        self._jobs[turn] = job
        turn.add_done_callback(self._jobs.pop)
        try:
            return await asyncio.wrap_future(turn)
        except asyncio.CancelledError:
            if job.stop.is_set() and not ((task := asyncio.current_task()) and task.cancelling()):
                raise JsonRpcRequestCancelled("Cancelled.") from None
            raise

    def queue(self, work: Callable[[], object]) -> None:
        """For work that nobody waits for, and that is done even if the client shuts down."""
        self._executor.submit(work)

    def close(self) -> None:
        for job in list(self._jobs.values()):
            job.stop.set()
        self._executor.shutdown()


@asynccontextmanager
async def shown(connection: LanguageServer, title: str) -> AsyncIterator[Job]:
    """Work that ends quickly shows nothing."""
    job, ended, window = Job(), asyncio.Event(), connection.client_capabilities.window
    if window and window.work_done_progress:
        task = asyncio.create_task(_show(connection, title, job, ended))
        _showing.add(task)
        task.add_done_callback(_showing.discard)
    try:
        yield job
    finally:
        ended.set()


_showing: set[asyncio.Task[None]] = set()


async def _show(connection: LanguageServer, title: str, job: Job, ended: asyncio.Event) -> None:
    if await is_set_within(ended, _UNNOTICED_SECONDS):
        return
    progress, token, reported = connection.work_done_progress, str(uuid.uuid4()), None
    with suppress(JsonRpcException):
        await progress.create_async(token)
        progress.tokens[token].add_done_callback(lambda _: job.cancel())
        progress.begin(token, types.WorkDoneProgressBegin(title=title, cancellable=True))
        while not await is_set_within(ended, _REPORT_SECONDS):
            if (steps := job.steps) and steps != reported:
                done, total = reported = steps
                share = 100 * done // max(total, 1)
                progress.report(token, types.WorkDoneProgressReport(message=f"{done:,}/{total:,}", percentage=share))
        progress.end(token, types.WorkDoneProgressEnd())


async def is_set_within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        # Not `wait_for`, which on Python 3.11 loses a cancellation that comes together with the event.
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
