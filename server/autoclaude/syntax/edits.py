"""The one stretch in which two versions of a file differ."""

from dataclasses import dataclass

from rapidfuzz.distance import Postfix, Prefix


@dataclass(frozen=True)
class Edit:
    start: int
    old_end: int
    new_end: int

    @classmethod
    def between(cls, old: bytes, new: bytes) -> "Edit":
        start = Prefix.similarity(old, new)
        tail = Postfix.similarity(old[start:], new[start:])
        return cls(start, len(old) - tail, len(new) - tail)


@dataclass(frozen=True)
class Shift:
    """How an edit moves the offsets and lines from some point on."""

    offset: int
    by: int
    line: int
    by_lines: int

    @classmethod
    def at(cls, offset: int, old: bytes, new: bytes) -> "Shift":
        return cls(offset, len(new) - len(old), old.count(b"\n", 0, offset) + 1, new.count(b"\n") - old.count(b"\n"))

    def moved(self, offset: int) -> int:
        return offset + self.by if offset >= self.offset else offset

    def moved_line(self, line: int) -> int:
        return line + self.by_lines if line >= self.line else line
