"""The release, and where the data that describes the two languages lives."""

from pathlib import Path

VERSION = "0.1.0"

_PACKAGE = Path(__file__).resolve().parent
_CHECKOUT = _PACKAGE.parent.parent

# A wheel carries the folder inside the package; a checkout keeps it at the top.
GRAMMARS = _PACKAGE / "grammars" if (_PACKAGE / "grammars").is_dir() else _CHECKOUT / "grammars"
