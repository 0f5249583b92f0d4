"""The command line. It converts arguments and results, and the workspace decides."""

import dataclasses
import gc
import sys
from pathlib import Path

from autoclaude.caches import compiled_once

__all__ = ["main"]

# Importing and translating make millions of objects that stay alive, and the default would scan them again and again.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
# Each edit drops a syntax tree, which is large though it counts as few objects. Heavy work pauses the collector itself.
_SERVER_COLLECTIONS = (5_000, 3, 3)


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        with compiled_once(dataclasses):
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
    import attrs

    with compiled_once(sys.modules[attrs.make_class.__module__]):
        from autoclaude.lsp.connection import Connection

    gc.freeze()
    gc.set_threshold(*_SERVER_COLLECTIONS)
    Connection(folder).serve()
