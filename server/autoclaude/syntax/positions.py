"""Converts between an editor's lines and columns and byte offsets into a source."""

import re
from bisect import bisect_right

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    """Lines and characters count from 0, as in LSP. `encoding` is "utf-8", "utf-16" or "utf-32"."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._starts = [0, *(match.end() for match in re.finditer(b"\n", source))]

    def line(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def line_span(self, line: int) -> tuple[int, int]:
        """Where a line starts and ends, without its line break. One past the last is empty, at the end."""
        size = len(self._source)
        if line >= len(self._starts):
            return size, size
        line = max(line, 0)
        return self._starts[line], self._starts[line + 1] - 1 if line + 1 < len(self._starts) else size

    def offset(self, line: int, character: int, encoding: str = "utf-16") -> int:
        """A column past the end of its line means the end; one inside a character means that character's start."""
        codec, width = _UNITS[encoding]
        start, end = self.line_span(line)
        before = self._source[start:end].decode().encode(codec)[: max(character, 0) * width]
        return start + len(before.decode(codec, "ignore").encode())

    def position(self, offset: int, encoding: str = "utf-16") -> tuple[int, int]:
        codec, width = _UNITS[encoding]
        line = self.line(offset)
        before = self._source[self._starts[line] : max(offset, 0)].decode(errors="ignore")
        return line, len(before.encode(codec)) // width
