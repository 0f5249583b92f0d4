"""Lets one thread ask another to give up long work, at a point where that leaves nothing half done."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Stopped(BaseException):
    """No `Exception`, since the translator turns those into gaps."""


class _Current(threading.local):
    stop: threading.Event | None = None


_current = _Current()


def checkpoint() -> None:
    if _current.stop and _current.stop.is_set():
        raise Stopped


@contextmanager
def stopped_by(stop: threading.Event) -> Iterator[None]:
    _current.stop = stop
    try:
        yield
    finally:
        _current.stop = None
