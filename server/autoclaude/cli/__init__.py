"""The command line. It converts arguments and results, and the workspace decides."""

import gc

__all__ = ["main"]

# Importing and translating make millions of objects that stay alive, and the default would scan them again and again.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    from autoclaude.cli import app

    try:
        app.main()
    finally:
        # Python would otherwise look through all of them once more as it ends.
        gc.freeze()
