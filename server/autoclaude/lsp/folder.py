"""One root folder of the editor: its workspace, and the watch that keeps what is shown of it up to date."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcRequestCancelled

from autoclaude.errors import AutoClaudeError
from autoclaude.lsp.client import Client
from autoclaude.lsp.lanes import Job, Lane, is_set_within, shown
from autoclaude.memory.failures import DamagedMemory
from autoclaude.port.atlas import Atlas
from autoclaude.port.reports import Conflict, Progress
from autoclaude.workspace import Workspace

_T = TypeVar("_T")
_PAUSE_SECONDS = 0.25
_POLL_SECONDS = 2.0
_PATIENCE_SECONDS = 3.0
_FILES_AT_A_TIME = 25
_RESTORE = "Restore the backup"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Lanes:
    """What only reads the ledger never waits for an analysis."""

    ledger: Lane
    translator: Lane


class _GaveWay(Exception):
    pass


class Folder:
    def __init__(self, path: Path, client: Client, lanes: Lanes, on_change: Callable[[], None]) -> None:
        self.path = path
        self._client, self._lanes, self._on_change = client, lanes, on_change
        self._for_ledger = Workspace(path)
        self._for_translator = self._for_ledger.twin()
        self.reading = self._for_ledger.reading
        self.conflicts: list[Conflict] = []
        self.settlements = 0
        """How many changes were more than typing."""
        self.went_stale: list[str] | None = None
        """Between the last session and the first look of this one."""
        self.changing = asyncio.Lock()
        """Held from a lesson until the drafts have followed it."""
        self._changed, self._settled, self._looked = asyncio.Event(), asyncio.Event(), asyncio.Lock()
        self._is_current = self._is_halted = False
        self._look_seconds = 0.0
        self._revision: object = None
        self._complaints: dict[str, str] = {}
        self._watches = [client.in_background(self._watch_files()), client.in_background(self._watch_pins())]

    def close(self) -> None:
        for watch in self._watches:
            with suppress(RuntimeError):  # The loop has closed.
                watch.cancel()
        self._lanes.ledger.queue(self._for_ledger.close)
        self._lanes.translator.queue(self._for_translator.close)

    @property
    def atlas(self) -> Atlas | None:
        return self.reading.atlas

    @property
    def progress(self) -> Progress | None:
        return replace(self.atlas.progress, conflicts=self.conflicts) if self.atlas else None

    @property
    def trouble(self) -> str | None:
        """Why there is nothing to show of it."""
        return None if self.atlas else self._complaints.get("look")

    async def ask(self, work: Callable[[Workspace], _T], job: Job | None = None) -> _T:
        """For work that neither binds nor analyses. It sees the buffers as they are now."""
        return await self._run(self._lanes.ledger, self._for_ledger, work, job)

    async def translate(self, title: str, work: Callable[[Workspace, Job], _T]) -> _T:
        """For work that may be long. The user sees it under this title, and can cancel it."""
        async with shown(self._client.connection, title) as job:
            return await self._run(self._lanes.translator, self._for_translator, lambda port: work(port, job), job)

    async def record(self, work: Callable[[Workspace], _T]) -> _T:
        """For storing what `translate` planned. It is not to be cancelled, since the editor has made its edit."""
        try:
            return await asyncio.shield(self._run(self._lanes.translator, self._for_translator, work, None))
        finally:
            self.note_change()

    def queue(self, work: Callable[[Workspace], object]) -> None:
        def run() -> None:
            try:
                work(self._for_ledger)
            except AutoClaudeError as error:
                logger.warning("%s", error)
                if isinstance(error, DamagedMemory):
                    with suppress(RuntimeError):
                        loop.call_soon_threadsafe(self._offer_backup, error)

        loop = asyncio.get_running_loop()
        self._lanes.ledger.queue(run)

    def note_change(self, *, settled: bool = True) -> None:
        """Checking the pins takes a whole analysis, so it waits until a change is settled, as by saving."""
        self._is_current = False
        self._changed.set()
        if settled:
            self.settlements += 1
            self._is_halted = False
            self._settled.set()

    async def look(self, *, anew: bool = False) -> Atlas:
        """The port as it is now. With `anew`, even if no change was reported."""
        async with self._looked:
            if self.atlas and self._is_current and not anew:
                return self.atlas
            self._is_current, started = True, time.monotonic()
            try:
                async with shown(self._client.connection, "Reading the C#") as job:
                    await self._parse(job)
                    atlas = await self.ask(self._survey, job)
            except BaseException as error:
                self._is_current, self._is_halted = False, isinstance(error, JsonRpcRequestCancelled)
                raise
            self._look_seconds = time.monotonic() - started
        self._on_change()
        return atlas

    async def glance(self) -> Atlas | None:
        """The same if that is quick to have, and else as it last was. The client is told to ask again."""
        if (
            not (self.atlas and self._is_current and not self._looked.locked())
            and self._look_seconds < _PATIENCE_SECONDS
        ):
            await asyncio.wait([self._client.in_background(self._look_or_complain())], timeout=_PATIENCE_SECONDS)
        return self.atlas

    async def restore(self) -> None:
        restored = await self.ask(lambda port: port.keeping.restore())
        kept = f" What it replaced is in {restored.backup}." if restored.backup else ""
        self._client.tell(f"The memory was restored from {restored.restored}.{kept}")
        self.note_change()

    async def _run(self, lane: Lane, port: Workspace, work: Callable[[Workspace], _T], job: Job | None) -> _T:
        buffers = self._client.documents.buffers()

        def run() -> _T:
            port.editing.see_buffers(buffers)
            return work(port)

        try:
            return await lane.run(run, job)
        except DamagedMemory as damage:
            self._offer_backup(damage)
            raise

    def _offer_backup(self, damage: DamagedMemory) -> None:
        async def offer() -> None:
            choices = [_RESTORE] if await self.ask(lambda port: port.keeping.last_good_backup()) else []
            if await self._client.ask(str(damage), choices, types.MessageType.Error) == _RESTORE:
                await self.restore()

        self._client.in_background(offer())

    async def _parse(self, job: Job) -> None:
        """A few files at a time, so that other requests get their turn in a large workspace."""
        files = await self.ask(lambda port: port.editing.unparsed_files(), job)
        if len(files) > _FILES_AT_A_TIME:
            self._look_seconds = _PATIENCE_SECONDS
        for start in range(0, len(files), _FILES_AT_A_TIME):
            job.steps = start, len(files)
            await self.ask(partial(_parse_ahead, files[start : start + _FILES_AT_A_TIME]), job)

    def _survey(self, port: Workspace) -> Atlas:
        port.editing.store_session()
        port.feedback.notice_undoing()
        self._revision = port.reading.revision()
        atlas = port.reading.look()
        stale = port.editing.newly_stale(atlas.progress)
        self.went_stale = stale if self.went_stale is None else self.went_stale
        return atlas

    async def _look_or_complain(self) -> None:
        if not self._is_halted:
            with self._complaining("look"):
                await self.look()
            if self.atlas is None:
                self._on_change()

    @contextmanager
    def _complaining(self, chore: str) -> Iterator[None]:
        """Once, since the same fault comes again every time, and in every chore."""
        try:
            yield
            self._complaints.pop(chore, None)
        except Exception as error:
            if not isinstance(error, AutoClaudeError | JsonRpcException):
                logger.exception("Could not keep up with %s", self.path)
            elif (
                not isinstance(error, DamagedMemory | JsonRpcException) and str(error) not in self._complaints.values()
            ):
                self._client.warn(str(error))
            self._complaints[chore] = str(error)

    async def _watch_files(self) -> None:
        interval, synced = 60.0, time.monotonic()
        self._settled.set()
        while True:
            self._changed.clear()
            with self._complaining("upkeep"):
                interval = await self.ask(lambda port: port.editing.sync_seconds())
                await self._keep_up()
            await self._look_or_complain()
            while not await is_set_within(self._changed, min(max(interval, _PAUSE_SECONDS), _POLL_SECONDS)):
                if time.monotonic() - synced >= interval and not self._is_halted:
                    synced = time.monotonic()
                    self.note_change()
                with suppress(AutoClaudeError):
                    if self._is_current and await self.ask(lambda port: port.reading.revision()) != self._revision:
                        self.note_change(settled=False)
            await self._let_typing_pause()

    async def _let_typing_pause(self) -> None:
        deadline = time.monotonic() + _POLL_SECONDS + self._look_seconds
        self._changed.clear()
        while await is_set_within(self._changed, _PAUSE_SECONDS) and time.monotonic() < deadline:
            self._changed.clear()

    async def _keep_up(self) -> None:
        chores = await self.ask(lambda port: port.keeping.upkeep())
        self._is_current &= not chores.changed
        for warning in chores.warnings:
            self._client.warn(warning)

    async def _watch_pins(self) -> None:
        is_prepared = False
        while await self._settled.wait():
            await asyncio.sleep(_PAUSE_SECONDS)
            self._settled.clear()
            with self._complaining("pins"):
                if not self._is_halted and (await self.look()).is_workspace:
                    await self._check_pins()
                    if not is_prepared:
                        is_prepared = True
                        await self.translate("Preparing suggestions", lambda port, _: port.editing.prepare())

    async def _check_pins(self) -> None:
        """Between two files it gives way to whatever the user asks for, and then goes on."""

        def find(port: Workspace, job: Job) -> list[Conflict]:
            def on_progress(done: int, total: int) -> None:
                job.report(done, total)
                if self._lanes.translator.has_queue:
                    raise _GaveWay

            return port.porting.conflicts(on_progress)

        async with self.changing:
            pass  # Drafts that are about to be refreshed are no conflicts.
        try:
            found = await self.translate("Checking accepted signatures", find)
        except _GaveWay:
            self._settled.set()
            return
        if found != self.conflicts:
            self.conflicts = found
            self._on_change()


def _parse_ahead(files: list[Path], port: Workspace) -> None:
    port.editing.parse_ahead(files)
