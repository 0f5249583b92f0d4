"""Which parts of a Rust file a conversion drafted, for which members, and from what C#."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from autoclaude.check.cuts import Cut, Range
from autoclaude.port.imports import bound_name
from autoclaude.port.pieces import pieces_of
from autoclaude.port.placement import Placed
from autoclaude.rust import tree as rs
from autoclaude.rust.alignment import realign
from autoclaude.rust.index import Address, Entry, RustFile, index
from autoclaude.rust.index_tokens import words
from autoclaude.rust.printer import Origin, Printed
from autoclaude.translate.contract import Item

_NOT_CODE = ("use", "mod", "header", "comment")


@dataclass(frozen=True, eq=False)
class Region:
    """One drafted item, in its file."""

    placed: Placed
    address: Address
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @cached_property
    def item(self) -> Item | None:
        items = self.placed.draft.items
        return next((item for item in items if any(piece.address == self.address for piece in pieces_of(item))), None)

    @cached_property
    def origins(self) -> list[Origin]:
        """With the file's offsets. Outer ones come first."""
        if self.item is None or self.placed.is_stub:
            return []
        drafted = tuple(
            (o.rust_start, o.rust_end, rs.Source(o.csharp_start, o.csharp_end, o.pattern, o.coercion))
            for o in self.item.origins
        )
        origins = realign(Printed(self.item.text, drafted), self.text).origins
        return [(self.start + start, self.start + end, source) for start, end, source in origins]

    def csharp(self, cut: Cut) -> Range:
        """The bytes of C# that the cut stands for."""
        member = self.placed.draft.member
        inside = [source for start, end, source in self.origins if cut.start <= start and end <= cut.end]
        if inside and (cut.kind == "statements" or cut.node.type == "block"):
            return min(source.start for source in inside), max(source.end for source in inside)
        around = self._around(cut.start, cut.end) if cut.kind == "expression" else []
        return (around[0].start, around[0].end) if around else (member.start, member.end)

    def pattern_at(self, start: int, end: int) -> str | None:
        """The lesson or catalogue entry whose own Rust is there. What fills its holes is not its own."""
        return next((source.pattern for source in self._around(start, end) if not source.coercion), None)

    def _around(self, start: int, end: int) -> list[rs.Source]:
        found = [origin for origin in self.origins if origin[0] <= start and end <= origin[1]]
        return [source for _, _, source in sorted(found, key=lambda origin: origin[1] - origin[0])]


class Ownership:
    def __init__(self, text: str, drafted: Iterable[tuple[Placed, Address]], *, is_new: bool) -> None:
        """`is_new` says that the conversion made the whole file, so that no person has a part in it."""
        waiting: dict[Address, list[Placed]] = defaultdict(list)
        for placed, address in drafted:
            waiting[address].append(placed)
        self._is_new = is_new
        self._imported = {bound_name(path) for each in waiting.values() for p in each for path in p.draft.uses}
        self.regions: list[Region] = []
        self._foreign: list[Range] = []
        for address, entry, start in entries_at(index(text)):
            if owners := waiting.get(address):
                owner = owners.pop(0) if len(owners) > 1 and not entry.is_scope else owners[0]
                self.regions.append(Region(owner, address, start, entry.head if entry.is_scope else entry.text))
            elif not (entry.is_scope or entry.kind in (*_NOT_CODE, "field")):
                self._foreign.append((start, start + len(entry.text)))

    def allows(self, cut: Cut, text: str) -> bool:
        if self._is_new:
            return True
        if any(start < cut.end and cut.start < end for start, end in self._foreign):
            return False
        return bool(self.touched(cut)) or not self._imported.isdisjoint(words(text[cut.start : cut.end]))

    def has_drafted(self, start: int, end: int) -> bool:
        is_foreign = any(first < end and start < last for first, last in self._foreign)
        return self._is_new or (not is_foreign and any(r.start <= end and start <= r.end for r in self.regions))

    def touched(self, cut: Cut) -> list[Region]:
        """The innermost one that holds the cut, or else all those in it."""
        holders = [region for region in self.regions if region.start <= cut.start and cut.end <= region.end]
        return holders[-1:] or [region for region in self.regions if region.start < cut.end and cut.start < region.end]


def entries_at(file: RustFile) -> Iterator[tuple[Address, Entry, int]]:
    """Each with the offset at which it starts."""
    next_free = {file.root: 0}
    for located in file.walk():
        entry = located.entry
        start = next_free[located.parent] + len(entry.lead)
        next_free[located.parent] = start + len(entry.text)
        next_free[entry] = start + len(entry.head)
        yield located.address, entry, start
