"""Shares work out among copies of this process, where copying it is safe."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_WORKERS = 8
_work: Callable[[Any], Any]


def on_all_cores(work: Callable[[T], R], tasks: Sequence[T]) -> Generator[tuple[T, R]]:
    """Gives the results in order, but may give only the first few or none: the caller does the rest itself.

    The workers inherit what this process has worked out, so only the tasks and the results are pickled.
    """
    count = min(_free_cores(), len(tasks), _MOST_WORKERS)
    if count < 2:
        return
    with suppress(OSError, BrokenExecutor):
        pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, (work,))
        try:
            yield from zip(tasks, pool.map(_run, tasks), strict=True)
        finally:
            pool.shutdown(cancel_futures=True)


def _free_cores() -> int:
    """Windows cannot fork, macOS's libraries do not survive it, and another thread may be holding a lock."""
    if sys.platform == "linux" and threading.active_count() == 1:
        return len(os.sched_getaffinity(0))
    return 1


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    # The collector writes to each object that it looks at, which would copy the parent's memory.
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(task: Any) -> Any:
    return _work(task)
