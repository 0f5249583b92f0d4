"""The command line. It converts arguments and results, and the workspace decides."""

import gc
import sys
from pathlib import Path

from autoclaude.caches import dataclasses_compiled_once

__all__ = ["main"]

# Importing and translating make millions of objects that stay alive, and the default would scan them again and again.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
# A request passes between threads several times, and waits this long at each while another thread is indexing.
_SECONDS_BETWEEN_THREADS = 0.0002


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        with dataclasses_compiled_once():
            _run()
    finally:
        # Python would otherwise look through all of them once more as it ends.
        gc.freeze()


def _run() -> None:
    # An editor waits for this one, and typer would take a fifth of that time to find that it has no options.
    if sys.argv[1:] in (["serve"], ["serve", "--stdio"]):
        serve_in(Path.cwd())
    else:
        from autoclaude.cli import app

        app.main()


def serve_in(folder: Path) -> None:
    # pygls takes most of a second to import, which no other command should pay.
    from autoclaude.lsp.connection import Connection

    sys.setswitchinterval(_SECONDS_BETWEEN_THREADS)
    Connection(folder).serve()
