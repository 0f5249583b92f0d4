"""The changes that reach a function from any depth of calls, whatever it passes to them.

They go to statics, shared objects and objects without a name. There are thousands, and most functions inherit many of
them, so a set of them is a bit mask.
"""

from collections import defaultdict
from collections.abc import Iterable

from autoclaude.csharp.facts.bitsets import Numbering
from autoclaude.csharp.facts.paths import Cell, Path
from autoclaude.csharp.facts.shapes import Group


class FarChanges:
    def __init__(self) -> None:
        self._numbering = Numbering[tuple[Path, Cell | None]]()
        self._in_cell: dict[Cell | None, int] = defaultdict(int)
        self._through: dict[Group, int] = defaultdict(int)

    def bit(self, path: Path) -> int:
        """Of a settled path that starts at no variable. It is another change once its object is shared."""
        known = len(self._numbering.items)
        bit = self._numbering.bit((path, path.cell))
        if len(self._numbering.items) > known:
            self._in_cell[path.cell] |= bit
            for group in (group for step in path.steps for group in step.groups):
                self._through[group] |= bit
        return bit

    def paths(self, mask: int) -> list[Path]:
        return [path for path, _ in self._numbering.among(mask)]

    def in_cells(self, mask: int) -> int:
        return mask & ~self._in_cell[None]

    def reach(self, mask: int, cell: Cell | None) -> bool:
        return cell is not None and bool(mask & self._in_cell.get(cell, 0))

    def through(self, groups: Iterable[Group]) -> int:
        mask = 0
        for group in groups:
            mask |= self._through.get(group, 0)
        return mask
