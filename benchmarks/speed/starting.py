"""How soon a new process answers."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measuring import Row, autoclaude, python, typical

from support.lsp_client import Client

_TIMES = 7
_SNIPPET = "int Twice(int x) => Math.Abs(x) * 2;"


def start(folder: Path) -> Iterator[Row]:
    def initialize() -> float:
        started = time.perf_counter()
        with Client(folder):
            return time.perf_counter() - started

    pygls = typical(lambda: python("-c", "import os, pygls.lsp.server; os._exit(0)"), _TIMES)
    yield Row("The server answering `initialize`", median(initialize() for _ in range(_TIMES)), pygls, "pygls", 1.3)
    libraries = typical(lambda: python("-c", "import tree_sitter, peewee, rapidfuzz"), _TIMES)
    with tempfile.TemporaryDirectory() as empty:
        whole = typical(lambda: autoclaude(Path(empty), "suggest", "--code", _SNIPPET), _TIMES)
    yield Row("`suggest --code`, whole process", whole, libraries, "three imports", 2.5)
