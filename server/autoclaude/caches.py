"""Keeps what is slow to work out in the user's own cache folder. A workspace is not trusted with pickles."""

import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast

T = TypeVar("T")

_PACKAGE = Path(__file__).parent


def cache_folder() -> Path:
    for variable in ("XDG_CACHE_HOME", "LOCALAPPDATA"):
        if Path(os.environ.get(variable, "")).is_absolute():
            return Path(os.environ[variable], "autoclaude")
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "autoclaude"


def code_of(room: str) -> list[Path]:
    return sorted((_PACKAGE / room).glob("*.py"))


def cached(name: str, sources: Iterable[Path], make: Callable[[], T]) -> T:
    """The result of `make`, which rests on these files alone. A cache that is damaged or unwritable only costs time."""
    key = hashlib.sha256(repr((sys.version, [_stamp(path) for path in sources])).encode(errors="replace")).digest()
    # Each installation has a file of its own, which the next version replaces.
    installation = hashlib.sha256(os.fsencode(_PACKAGE)).hexdigest()[:16]
    try:
        path = cache_folder() / f"{name}-{installation}.pickle"
    except RuntimeError:
        return make()
    with suppress(OSError), path.open("rb") as file:
        if _is_ours(os.fstat(file.fileno())) and file.read(len(key)) == key:
            checksum, data = file.read(len(key)), file.read()
            if hashlib.sha256(data).digest() == checksum:
                return cast(T, pickle.loads(data))
    made = make()
    data = pickle.dumps(made, pickle.HIGHEST_PROTOCOL)
    _store(path, key + hashlib.sha256(data).digest() + data)
    return made


def _stamp(path: Path) -> object:
    status = path.stat()
    return str(path), status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _is_ours(status: os.stat_result) -> bool:
    return sys.platform == "win32" or status.st_uid == os.getuid()


def _store(path: Path, content: bytes) -> None:
    partial = path.with_name(f"{uuid.uuid4().hex}.partial")
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            partial.write_bytes(content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
