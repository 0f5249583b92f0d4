"""Text files as they are now, unsaved buffers included, and changes to them."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz.distance import Indel

from autoclaude.errors import AutoClaudeError
from autoclaude.project.files import write_together

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_BOM = "\ufeff"


def lines(text: str) -> list[str]:
    """With their endings. Unlike `str.splitlines`, only CR and LF end a line, as in editors and compilers."""
    return _LINE.findall(text)


def normalised(text: str) -> str:
    return text.removeprefix(_BOM).replace("\r\n", "\n").replace("\r", "\n")


@dataclass(frozen=True)
class Splice:
    """Replaces the lines from `start` up to `end`, counted from 0."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Change:
    path: Path
    before: str | None
    """As the file or buffer has it; None for a new file."""
    after: str
    """With LF line ends."""

    def splices(self) -> Iterator[Splice]:
        """The lines that differ, with the file's own line ending. All other lines stay as they are."""
        before = self.before or ""
        ending = "\r\n" if before.count("\r\n") * 2 > before.count("\n") else "\n"
        new = lines(self.after)
        old_at = new_at = 0
        for block in Indel.opcodes(lines(normalised(before)), new).as_matching_blocks():
            if (block.a, block.b) != (old_at, new_at):
                yield Splice(old_at, block.a, "".join(new[new_at : block.b]).replace("\n", ending))
            old_at, new_at = block.a + block.size, block.b + block.size

    def applied(self) -> str:
        before = self.before or ""
        result = lines(before.removeprefix(_BOM))
        for splice in reversed(list(self.splices())):
            result[splice.start : splice.end] = [splice.text]
        return (_BOM if before.startswith(_BOM) else "") + "".join(result)


class Files:
    """The disk, overlaid with an editor's buffers."""

    def __init__(self, buffers: Mapping[Path, str] | None = None) -> None:
        self._buffers = {path.resolve(): text for path, text in (buffers or {}).items()}
        self._names = {path.name.casefold() for path in self._buffers}

    def buffer(self, path: Path) -> str | None:
        # Resolving a path takes a call to the system for each folder in it.
        may_be_open = self._buffers and (path.name.casefold() in self._names or os.path.islink(path))  # noqa: PTH114
        return self._buffers.get(path.resolve()) if may_be_open else None

    @property
    def open_paths(self) -> Iterable[Path]:
        return self._buffers.keys()

    def has_unsaved_text(self) -> bool:
        saved = Files()
        return any(normalised(text) != normalised(saved.read(path) or "") for path, text in self._buffers.items())

    def exists(self, path: Path) -> bool:
        return bool(self.buffer(path)) or path.is_file()

    def version(self, path: Path) -> object:
        """A value that changes when the file does; None if there is no such file."""
        if (text := self.buffer(path)) is not None:
            return text
        try:
            status = path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino

    def read(self, path: Path) -> str | None:
        if (text := self.buffer(path)) is not None:
            return text
        try:
            return _decode(path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise AutoClaudeError(f"Cannot read {path}: {error.strerror}. Check that it is a readable file.") from error


def _decode(data: bytes) -> str:
    """Rust's tools read only UTF-8, but Windows editors also save in these."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def write(changes: Iterable[Change]) -> None:
    """All of the files or, on a full or read-only disk, none."""
    contents = {}
    for change in changes:
        target = change.path.resolve()
        if Files().read(target) != change.before:
            raise AutoClaudeError(f"{target} changed during the conversion. Nothing was written; run it again.")
        if change.before is not None and not os.access(target, os.W_OK):
            raise AutoClaudeError(f"{target} is read-only. Nothing was written; make it writable.")
        contents[target] = change.applied().encode(errors="replace")
    write_together(contents)


@contextmanager
def undone_on_failure(changes: Sequence[Change]) -> Iterator[None]:
    """Takes written changes back if they cannot be recorded, since Rust without its links passes for a person's."""
    try:
        yield
    except AutoClaudeError:
        with suppress(OSError, AutoClaudeError):
            ours = [change for change in changes if Files().read(change.path) == change.applied()]
            for change in ours:
                if change.before is None:
                    change.path.unlink()
            write_together({change.path.resolve(): change.before for change in ours if change.before is not None})
        raise
