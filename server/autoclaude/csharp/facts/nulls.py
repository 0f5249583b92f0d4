"""Decides which places are `Option`, from where null starts, how values flow, and where null is looked for."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from autoclaude.csharp.facts.shapes import Nullness, Shape, is_value_type

FLOWS_IN = "null can flow into it"


class Nulls:
    """A null that the code spells out spreads wherever it flows.

    One that C# only implies (an unset field, a new array's elements) spreads only towards a test for it. Elsewhere
    the place gets an empty value if its type has one, and is unwrapped when it is read if not.
    """

    def __init__(self) -> None:
        self._flows: list[tuple[Nullness, Nullness]] = []
        self._carried: list[tuple[Nullness, Nullness]] = []
        self._explicit: list[Nullness] = []
        self._implied: list[tuple[Nullness, bool]] = []
        self._pinned: list[Nullness] = []
        self._tested: list[Nullness] = []
        self._barred: list[Nullness] = []
        self._undecided: list[tuple[Shape, Shape]] = []

    def join(self, first: Shape, second: Shape) -> None:
        """Both are an `Option`, or neither is."""
        if first.enclosed or second.enclosed:
            self._undecided.append((first, second))
        else:
            first.null.join(second.null)

    def flow(self, source: Shape, target: Shape) -> None:
        if not is_value_type(target.type):
            self._flows.extend((null, target.null) for null in (source.null, source.outer_null) if null)

    def explicit(self, shape: Shape) -> Shape:
        self._explicit.append(shape.null)
        return shape

    def implied(self, shape: Shape, has_empty: bool) -> None:
        if not is_value_type(shape.type):
            self._implied.append((shape.null, has_empty))

    def pinned(self, shape: Shape) -> None:
        """It holds the place to its form, and must not spread further than the null that first gave it that."""
        if not is_value_type(shape.type):
            self._pinned.append(shape.null)

    def bar(self, shape: Shape) -> None:
        self._barred.append(shape.null)

    def bar_solved(self, shape: Shape) -> None:
        """For a place that no null was found to reach."""
        shape.null.root.barred |= not is_value_type(shape.type)

    def tested(self, shape: Shape) -> None:
        self._tested.append(shape.null)

    def share(self, source: Shape, target: Shape) -> None:
        """The value flows, but no null does."""
        self._carried.append((source.null, target.null))

    def forget_flows(self) -> None:
        """Once they are solved, they only take up memory."""
        for found in (self._flows, self._carried, self._explicit):
            found.clear()

    def downstream(self, starts: Iterable[Shape]) -> set[Nullness]:
        forwards: dict[Nullness, list[Nullness]] = defaultdict(list)
        for source, target in [*self._flows, *self._carried]:
            forwards[source.root].append(target.root)
        return _reach((shape.null for shape in starts), forwards)

    def solve(self) -> None:
        """Where generic code has a `Vec<Option<T>>`, its caller's items are that `Option`, and `T` need not be one."""
        while self._undecided:
            optional = self._solve()
            ready = {pair: None for pair in self._undecided if any(map(_in_generic_option, pair))}
            for first, second in ready or self._undecided:
                (_in_generic_option(first) or first.null).join(_in_generic_option(second) or second.null)
            self._undecided = [pair for pair in self._undecided if ready and pair not in ready]
            for null in optional:
                null.optional, null.refused, null.reason = False, False, ""
        self._solve()

    def _solve(self) -> set[Nullness]:
        forwards: dict[Nullness, list[Nullness]] = defaultdict(list)
        backwards: dict[Nullness, list[Nullness]] = defaultdict(list)
        for source, target in self._flows:
            forwards[source.root].append(target.root)
            backwards[target.root].append(source.root)
        for null in self._barred:
            null.root.barred = True
            forwards.pop(null.root, None)
        wanted = _reach(self._tested, backwards)
        origins = [null.root for null, has_empty in self._implied if not has_empty or null.root in wanted]
        towards_tests = {null: [t for t in following if t in wanted] for null, following in forwards.items()}
        found, reached = _reach(origins, towards_tests), _reach(self._explicit, forwards)
        unset = found | _reach(self._pinned, towards_tests)
        for null in unset:
            null.optional, null.reason = not null.barred, "it starts out null"
            null.only_pinned = null not in found
        for null in reached:
            null.optional, null.refused, null.reason = not null.barred, null.barred, FLOWS_IN
            null.only_pinned = False
        return unset | reached


def _in_generic_option(shape: Shape) -> Nullness | None:
    return shape.outer_null if shape.enclosed and shape.outer_null and shape.outer_null.root.optional else None


def _reach(starts: Iterable[Nullness], edges: Mapping[Nullness, list[Nullness]]) -> set[Nullness]:
    found = {null.root for null in starts}
    pending = list(found)
    while pending:
        fresh = set(edges.get(pending.pop(), ())) - found
        found |= fresh
        pending.extend(fresh)
    return found
