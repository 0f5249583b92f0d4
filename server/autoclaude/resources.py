"""Where the data that describes the two languages lives."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_CHECKOUT = _PACKAGE.parent.parent

# A wheel carries the folder inside the package; a checkout keeps it at the top.
GRAMMARS = _PACKAGE / "grammars" if (_PACKAGE / "grammars").is_dir() else _CHECKOUT / "grammars"


@cache
def version() -> str:
    # Importing this takes as long as importing the database layer.
    from importlib import metadata

    return metadata.version("autoclaude-memory")
