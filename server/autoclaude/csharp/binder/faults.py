"""Keeps a fault in the binder from costing more than the statement that met it."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tree_sitter import Node

from autoclaude.csharp.bound import Expr, Unknown
from autoclaude.csharp.types import UNKNOWN, Type

_log = logging.getLogger(__name__)


def report(error: Exception) -> None:
    if os.environ.get("AUTOCLAUDE_STRICT") == "1":
        raise error
    _log.debug("internal error while binding", exc_info=error)


@contextmanager
def contained() -> Iterator[None]:
    """For declarations. One that fails has no symbol, so its uses are gaps."""
    try:
        yield
    except Exception as error:
        report(error)


def or_gap(work: Callable[[], Expr], node: Node, type_: Type = UNKNOWN) -> Expr:
    try:
        return work()
    except Exception as error:
        report(error)
        return internal_error(node, type_)


def internal_error(node: Node, type_: Type = UNKNOWN) -> Expr:
    return Unknown("internal error", type=type_, start=node.start_byte, end=node.end_byte)
