"""What is known so far of how values are used. The effects of each function add to it until nothing changes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.far_changes import FarChanges
from autoclaude.csharp.facts.paths import Path
from autoclaude.csharp.facts.shapes import Group
from autoclaude.csharp.symbols import Method, Variable

Mode = Literal["own", "ref", "mut"]
Held = frozenset[Group | Variable]
"""The groups of the live objects that a value holds copies of; a parameter stands for whatever its argument holds."""
NOTHING: Held = frozenset()


class Access(NamedTuple):
    path: Path
    """Settled."""
    borrows: bool = True
    """Rust's borrow checker sees it here, rather than only inside a callee."""
    writes: bool = False
    changes: bool = False
    """It changes an object, unlike a move or the mere `&mut` for a call."""
    via: frozenset[Variable] = frozenset()
    """The borrowing locals that it goes through."""
    far: int = 0
    """If not 0, it has no path of its own, and stands for these far changes."""


def far_among(accesses: Iterable[Access]) -> int:
    mask = 0
    for access in accesses:
        mask |= access.far
    return mask


@dataclass
class Summary:
    """What a caller needs to know of a function."""

    changes: dict[Path, None] = field(default_factory=dict)
    """Through its parameters and captures, in the order in which they were found."""
    far: int = 0
    returns: set[Group | Variable] = field(default_factory=set)
    stores: dict[Variable, str] = field(default_factory=dict)
    """The parameters that it keeps, and in which field if that is known."""
    copies: set[Variable] = field(default_factory=set)
    """The borrowed parameters and captures that it copies whole."""
    stale: bool = False
    """It may return an object that it did not just make, or one of which it has kept a copy."""

    def size(self) -> int:
        """Without the far changes, which spread by themselves."""
        parts = (self.changes, self.returns, self.stores, self.copies)
        return sum(map(len, parts)) + self.stale


class Copy(NamedTuple):
    """Copies that exist during a stretch of a function's accesses or, with no stretch, for good."""

    held: Held
    method: Method
    stretch: tuple[int, int] | None = None
    field: str = ""
    """Where they are kept for good."""


@dataclass
class Trace:
    """One function's accesses, in order, with those of the lambdas that run inside it."""

    accesses: list[Access] = field(default_factory=list)
    copies: list[Copy] = field(default_factory=list)
    changes: list[tuple[int, Path]] = field(default_factory=list)
    """With the objects left out that nothing else can refer to."""
    far: int = 0
    """The far changes of the functions that it calls."""
    far_seen: dict[Method | None, int] = field(default_factory=dict)
    """Those of each of them, and under None those of iterators and tasks, as they were when it was followed."""
    spans: dict[b.Node, tuple[int, int]] = field(default_factory=dict)
    overlaps: set[Variable | b.Expr] = field(default_factory=set)
    """The locals and arguments that turned out to be impossible to borrow."""


@dataclass
class Reliance:
    """What following one member has looked up. If it then finds out more of that, it must be followed again."""

    holdings: set[Variable] = field(default_factory=set)
    copies: set[Variable] = field(default_factory=set)
    modes: dict[Variable, Mode] = field(default_factory=dict)
    is_outdated: bool = False

    def on_mode(self, parameter: Variable, mode: Mode) -> None:
        if self.modes.setdefault(parameter, mode) != mode:
            self.is_outdated = True


@dataclass
class Usage:
    summaries: dict[Method, Summary] = field(default_factory=lambda: defaultdict(Summary))
    far: FarChanges = field(default_factory=FarChanges)
    traces: dict[Method, Trace] = field(default_factory=dict)
    owned: set[Variable] = field(default_factory=set)
    """The parameters that are taken by value."""
    written: set[Variable] = field(default_factory=set)
    """The variables that need `mut`, or `&mut`."""
    borrowing: set[Variable] = field(default_factory=set)
    """The locals that borrow a place rather than copy it."""
    unborrowable: set[Variable | b.Expr] = field(default_factory=set)
    handed_out: set[Variable] = field(default_factory=set)
    """Each `this` that is used as a value."""
    holders: set[Variable] = field(default_factory=set)
    """The variables that held a copy of an object in any round."""
    contested: set[Method] = field(default_factory=set)
    """The functions in which, in any round, a borrow rested on what else they read and assign."""

    def spelled_out(self, far: int) -> list[Access]:
        return [Access(path, borrows=False, writes=True, changes=True) for path in self.far.paths(far)]

    def size(self) -> int:
        return len(self.owned) + len(self.written) + len(self.handed_out)
