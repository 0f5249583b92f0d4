"""The command line. It converts arguments and results, and the workspace decides."""

import dataclasses
import gc
import sys
from pathlib import Path

from autoclaude.caches import compiled_once
from autoclaude.interpreter import heavy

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
    """Editors wait for two of the commands. In their plain forms they skip typer, which is a fifth of that wait."""
    given = sys.argv[1:]
    match given if given[:1] == ["-C"] else ["-C", ".", *given]:
        case [_, ".", "serve", *rest] if rest in ([], ["--stdio"]):
            serve_in(Path.cwd())
        case [_, directory, "suggest", "--code", code, *rest] if rest in ([], ["--json"]):
            _suggest_code(directory, code, as_json=bool(rest))
        case _:
            from autoclaude.cli import app

            app.main()


@heavy
def _suggest_code(directory: str, code: str, *, as_json: bool) -> None:
    from autoclaude.cli.suggesting import suggest_code

    suggest_code(directory, code, as_json)


def serve_in(folder: Path) -> None:
    # pygls takes most of a second to import, which no other command should pay.
    import attrs

    with compiled_once(sys.modules[attrs.make_class.__module__]):
        from autoclaude.lsp.connection import Connection

    gc.freeze()
    gc.set_threshold(*_SERVER_COLLECTIONS)
    Connection(folder).serve()
