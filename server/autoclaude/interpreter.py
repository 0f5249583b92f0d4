"""Keeps CPython's own housekeeping out of the way of work that builds and walks large trees."""

import gc
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, ParamSpec, TypeVar, dataclass_transform

P = ParamSpec("P")
R = TypeVar("R")
K = TypeVar("K", bound=Hashable)

_STACK_SLOTS = 1 << 16
_MANY_OBJECTS = 200_000
_MOST_FREEZES = 20
_frozen: list[None] = []
"""An entry for each piece of work whose objects the collector passes over."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(*, kw_only: bool = False, slots: bool = False) -> Callable[[type[R]], type[R]]:
    """A dataclass that only the type checker keeps frozen. One that Python does takes four times as long to make."""
    return dataclass(unsafe_hash=True, kw_only=kw_only, slots=slots)


def altered(original: R, **changes: Any) -> R:
    """A quick `dataclasses.replace`, for a record without slots or cached properties."""
    copy = object.__new__(type(original))
    copy.__dict__ = original.__dict__ | changes
    return copy


class Memo(dict[K, R]):
    """A function's results. Unlike `functools.cache`, it can forget one of them, and can be pickled."""

    def __init__(self, work: Callable[[K], R]) -> None:
        super().__init__()
        self._work = work

    def __missing__(self, key: K) -> R:
        self[key] = result = self._work(key)
        return result


def reclaim() -> None:
    """Frees what earlier heavy work made and has since dropped, which the collector was told to pass over."""
    if _frozen:
        _frozen.clear()
        gc.unfreeze()
        gc.collect()


class _Pause:
    """Of the cycle collector, from the start of the first heavy work in any thread to the end of the last."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._depth = 0
        self._was_collecting = False

    def __enter__(self) -> None:
        with self._lock:
            self._was_collecting = self._was_collecting if self._depth else gc.isenabled()
            self._depth += 1
            gc.disable()

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._depth -= 1
            if self._depth or not self._was_collecting:
                return
            if gc.get_count()[0] > _MANY_OBJECTS:
                if len(_frozen) >= _MOST_FREEZES:
                    reclaim()
                # Looking through them would hold up some later request for seconds.
                gc.freeze()
                _frozen.append(None)
            gc.enable()


_pause = _Pause()


def heavy(function: Callable[P, R]) -> Callable[P, R]:
    """Runs the function with the cycle collector paused, and with room for deep recursion.

    CPython keeps frames in chunks of 16 KB, which it maps and unmaps each time that a call crosses the end of one. A
    frame that asks for a large stack gets a chunk of twice that size, and the frames below it share the rest.
    """

    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        with _pause:
            return function(*args, **kwargs)

    run.__code__ = run.__code__.replace(co_stacksize=_STACK_SLOTS)
    return wraps(function)(run)
