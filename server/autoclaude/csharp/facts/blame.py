"""Keeps a fault of an analysis inside the member that showed it."""

from collections.abc import Iterator
from contextlib import contextmanager

from autoclaude.csharp.symbols import Method
from autoclaude.stopping import checkpoint

FAULTS = (LookupError, ValueError, AssertionError, AttributeError, TypeError, StopIteration, RecursionError)


class Unanalysable(Exception):
    def __init__(self, method: Method) -> None:
        super().__init__(f"cannot analyse {method.owner.name}.{method.name}")
        self.place = method.path, method.start, method.name


@contextmanager
def blaming(method: Method) -> Iterator[None]:
    checkpoint()
    try:
        yield
    except FAULTS as error:
        while method.parent is not None:
            method = method.parent
        raise Unanalysable(method) from error
