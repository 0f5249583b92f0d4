"""How soon a new process answers."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measuring import Row, autoclaude, python, seconds

from support.lsp_client import Client

_TIMES = 7
_SNIPPET = "int Twice(int x) => Math.Abs(x) * 2;"


def start(folder: Path) -> Iterator[Row]:
    def initialize() -> float:
        started = time.perf_counter()
        with Client(folder):
            return time.perf_counter() - started

    with tempfile.TemporaryDirectory() as empty:
        works = (
            initialize,
            lambda: seconds(lambda: python("-c", "import os, pygls.lsp.server; os._exit(0)")),
            lambda: seconds(lambda: autoclaude(Path(empty), "suggest", "--code", _SNIPPET)),
            lambda: seconds(lambda: python("-c", "import tree_sitter, peewee, rapidfuzz")),
        )
        # In turns, so that a busy moment falls on both sides.
        rounds = [[work() for work in works] for _ in range(_TIMES)]
    answered, pygls, whole, libraries = map(median, zip(*rounds, strict=True))
    yield Row("The server answering `initialize`", answered, pygls, "importing pygls", 1.3)
    yield Row("`suggest --code`, whole process", whole, libraries, "three imports", 2.5)
