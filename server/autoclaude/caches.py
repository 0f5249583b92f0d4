"""Keeps what is slow to work out in the user's own cache folder. A workspace is not trusted with pickles."""

import hashlib
import marshal
import os
import pickle
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

T = TypeVar("T")

_PACKAGE = Path(__file__).parent
_MOST_METHODS = 5000
_SECONDS_KEPT = 90 * 86_400


def cache_folder() -> Path:
    for variable in ("XDG_CACHE_HOME", "LOCALAPPDATA"):
        if Path(os.environ.get(variable, "")).is_absolute():
            return Path(os.environ[variable], "autoclaude")
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "autoclaude"


def code_of(room: str) -> list[Path]:
    return sorted((_PACKAGE / room).glob("*.py"))


def cached(name: str, sources: Iterable[Path], make: Callable[[], T]) -> T:
    """The result of `make`, which rests on these files alone."""
    slot = Slot(name, sources)
    if (known := slot.load()) is not None:
        return cast(T, known)
    made = make()
    slot.save(made)
    return made


class Slot:
    """A value that holds while some files are unchanged. A cache that is damaged or unwritable only costs time."""

    def __init__(self, name: str, sources: Iterable[Path] = ()) -> None:
        stamps = (sys.version, sys.flags.optimize, [_stamp(path) for path in sources])
        self._key = hashlib.sha256(repr(stamps).encode(errors="replace")).digest()
        # Each installation has a file of its own, which the next version replaces.
        self._name = f"{name}-{hashlib.sha256(os.fsencode(_PACKAGE)).hexdigest()[:16]}.pickle"

    def load(self) -> Any:
        """None if there is none."""
        with suppress(OSError, RuntimeError), (cache_folder() / self._name).open("rb") as file:
            if _is_ours(os.fstat(file.fileno())) and file.read(len(self._key)) == self._key:
                checksum, data = file.read(len(self._key)), file.read()
                if hashlib.sha256(data).digest() == checksum:
                    return pickle.loads(data)
        return None

    def save(self, value: object) -> None:
        data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        with suppress(RuntimeError):
            _store(cache_folder() / self._name, self._key + hashlib.sha256(data).digest() + data)


@contextmanager
def compiled_once(generator: ModuleType) -> Iterator[None]:
    """`dataclasses` and `attrs` compile every method from text in every process, which is a third of start-up.

    This gives such a module an `exec` and a `compile` that keep code by its text, as a `.pyc` file does for a module.
    """
    slot = Slot(generator.__name__)
    known: dict[tuple[str, str, str], bytes] = slot.load() or {}
    count = len(known)

    def code_for(text: Any, name: str, mode: str, *flags: Any, **options: Any) -> Any:
        if flags or options or not isinstance(text, str):
            return compile(text, name, mode, *flags, **options)
        if (text, name, mode) not in known:
            known[text, name, mode] = marshal.dumps(compile(text, name, mode, dont_inherit=True))
        return marshal.loads(known[text, name, mode])

    def run(code: Any, *scopes: Any) -> None:
        exec(code_for(code, "<string>", "exec") if isinstance(code, str) else code, *scopes)

    vars(generator).update(compile=code_for, exec=run)
    try:
        yield
    finally:
        del vars(generator)["compile"], vars(generator)["exec"]
        if len(known) > count:
            slot.save(dict(known) if len(known) < _MOST_METHODS else {})


def _stamp(path: Path) -> object:
    status = path.stat()
    return str(path), status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _is_ours(status: os.stat_result) -> bool:
    return sys.platform == "win32" or status.st_uid == os.getuid()


def _store(path: Path, content: bytes) -> None:
    partial = path.with_name(f"{os.urandom(16).hex()}.partial")
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            partial.write_bytes(content)
            partial.replace(path)
            _remove_old(path.parent)
        finally:
            partial.unlink(missing_ok=True)


def _remove_old(folder: Path) -> None:
    """Workspaces and installations go without notice."""
    for path in folder.glob("*.pickle"):
        if path.stat().st_mtime < time.time() - _SECONDS_KEPT:
            path.unlink()
