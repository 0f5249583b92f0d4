"""Sets as the bits of an integer, for those that spread over the whole call graph."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Numbering(Generic[T]):
    """Gives each item a bit, in the order in which they turn up."""

    def __init__(self) -> None:
        self.items: list[T] = []
        self._numbers: dict[T, int] = {}

    def bit(self, item: T) -> int:
        number = self._numbers.setdefault(item, len(self.items))
        if number == len(self.items):
            self.items.append(item)
        return 1 << number

    def mask(self, items: Iterable[T]) -> int:
        mask = 0
        for item in items:
            mask |= self.bit(item)
        return mask

    def has(self, mask: int, item: T) -> bool:
        return item in self._numbers and bool(mask >> self._numbers[item] & 1)

    def among(self, mask: int) -> list[T]:
        digits, found = f"{mask:b}"[::-1], []
        at = digits.find("1")
        while at >= 0:
            found.append(self.items[at])
            at = digits.find("1", at + 1)
        return found
