"""Writes down one function's accesses and copies, as `effects` comes upon them."""

from typing import Literal, NamedTuple

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.borrows import Borrows
from autoclaude.csharp.facts.outline import declared_by
from autoclaude.csharp.facts.paths import Path, Step
from autoclaude.csharp.facts.shapes import Group
from autoclaude.csharp.facts.usage import NOTHING, Access, Copy, Held, Trace
from autoclaude.csharp.symbols import Field, Method, Variable

Use = Literal["read", "write", "own"]
_NOWHERE = Path(None)


class Place(NamedTuple):
    path: Path
    via: frozenset[Variable] = frozenset()
    held: Held = NOTHING
    """What the value at its root holds."""

    def then(self, *steps: Step) -> "Place":
        return Place(self.path.then(*steps), self.via, self.held)


class Recorder:
    def __init__(self, borrows: Borrows, method: Method) -> None:
        self.borrows, self.usage, self.objects = borrows, borrows.usage, borrows.objects
        self.outline, self.flow, self.closures = borrows.outline, borrows.flow, borrows.closures
        self.method = self.scope = method
        self.summary = self.usage.summaries[method]
        self.trace = Trace()
        self.aliases: dict[Variable, Place] = {}
        self.first_copy: dict[Variable, b.Node] = {}
        self.temporaries: list[tuple[Held, int]] = []

    @property
    def now(self) -> int:
        return len(self.trace.accesses)

    def made(self, node: b.Expr, held: Held, fresh: bool) -> Place:
        if held:
            held = self.objects.within_reach(held, self.flow.shapes[node], self.scope)
        return Place(Path(None, fresh=fresh), held=held)

    def use(self, node: b.Expr, place: Place, use: Use) -> Held:
        path = place.path
        if use == "own":
            self.note_handed_out(node)
        if path.root is None and not any(step.shared for step in path.steps):
            return place.held
        shape = self.flow.shapes[node]
        if shape.category == "sequence" and shape.group.lazy:
            self.elsewhere(None)
        root = path.root if isinstance(path.root, Variable) else None
        if use != "own" or self.borrows.traits.is_copy(shape):
            self.access(place, writes=use == "write")
            return place.held
        inherited = place.held | self.held_by(root) if root else place.held
        if root is not None and not path.steps and not place.via and self.borrows.moves(node):
            self.trace.accesses.append(Access(path, writes=True))
            return inherited
        self.access(place)
        if root is not None and not path.steps:
            self.note_copy(root, node)
        return self.made(node, inherited | self.objects.copied(shape, self.scope), False).held

    def access(self, place: Place, writes: bool = False, changes: bool = False, borrows: bool = True) -> None:
        path = place.path.settled() if place.path.steps else place.path
        self.trace.accesses.append(Access(path, borrows, writes, changes, place.via))
        if writes and borrows:
            # What is behind an `Rc` is changed without `&mut`, unless the local borrows from inside it.
            outside = len(place.path.steps) - len(path.steps)
            through = (each for each in place.via if path == place.path or self._depth(each) > outside)
            self.usage.written.update(through, [path.root] if isinstance(path.root, Variable) else [])

    def change(self, place: Place) -> None:
        self.access(place, writes=True, changes=True)

    def elsewhere(self, source: Method | None) -> None:
        """The far changes of a function are made here. None stands for all iterators and tasks."""
        far = self.borrows.far_changes(source)
        self.trace.far_seen.setdefault(source, far)
        if far:
            self.trace.accesses.append(Access(_NOWHERE, borrows=False, writes=True, changes=True, far=far))
            self.trace.far |= far

    def identity(self, node: b.Expr) -> frozenset[Group]:
        return self.objects.identity(self.flow.shapes[node], self.scope)

    def copy_of(self, variable: Variable) -> Held:
        return self.objects.copied(self.flow.places.of(variable), self.scope)

    def note_handed_out(self, node: b.Expr) -> None:
        if isinstance(node, b.This):
            self.usage.handed_out.add(self.outline.this[self.scope])

    def held_by(self, variable: Variable) -> Held:
        self.borrows.reliance.holdings.add(variable)
        return self.borrows.held.get(variable, NOTHING)

    def hold(self, variable: Variable, held: Held) -> None:
        if not held <= (known := self.borrows.held.get(variable, NOTHING)):
            self.borrows.held[variable] = known | held
            self.borrows.reliance.is_outdated |= variable in self.borrows.reliance.holdings

    def hold_all(self, pattern: b.Node, held: Held | None) -> None:
        """Without `held`, each variable is a copy of the part that it matched."""
        for variable in filter(None, map(declared_by, b.walk(pattern, into_functions=False))):
            self.hold(variable, self.copy_of(variable) if held is None else held)

    def keep(self, place: Place, held: Held) -> None:
        """A value is stored in the place."""
        root = place.path.settled().root
        constructing = self.method.kind == "constructor" and root is self.outline.this[self.method]
        if isinstance(root, Variable) and (constructing or self.borrows.is_own(root, self.method)):
            self.hold(root, held)
        else:
            fields = [
                part for part in (place.path.root, *(s.field for s in place.path.steps)) if isinstance(part, Field)
            ]
            self.keep_for_good(held, f"{fields[-1].owner.name}.{fields[-1].name}" if fields else "")

    def keep_for_good(self, held: Held, field: str = "") -> None:
        self.summary.stores.update((item, field) for item in held if isinstance(item, Variable))
        if held:
            self.trace.copies.append(Copy(held, self.method, field=field))

    def capture(self, variable: Variable) -> None:
        self.access(self._place_of(variable))
        if variable in self.aliases:
            self.trace.overlaps.add(variable)
        if variable is self.outline.this[self.scope]:
            self.usage.handed_out.add(variable)
        self.keep_for_good(self.copy_of(variable) | self.held_by(variable))
        self.note_copy(variable, self.outline.uses[variable][0])

    def follow(self, method: Method, given: dict[Variable, tuple[b.Expr, Place, Held]]) -> Held:
        """Does here what the function's summary says."""
        summary = self.usage.summaries[method]
        for variable in self.outline.captures.get(method, ()):
            self.access(self._place_of(variable))
            if variable is self.outline.this[method] and variable in self.usage.handed_out:
                self.summary.copies.add(variable)
            if variable in summary.copies and self.outline.uses[variable]:
                self.note_copy(variable, self.outline.uses[variable][0])
        self.elsewhere(method)
        for root, steps, _ in list(summary.changes):
            assert isinstance(root, Variable)
            if root in given:
                argument, place, _ = given[root]
                if root in summary.copies:
                    # A new object is no longer the only one of itself once the function has copied it.
                    place = place._replace(path=place.path._replace(fresh=False))
                inside = any(step.groups for step in steps)
                if inside or (self.borrows.mode(root) != "own" and not self.borrows.changes_a_copy(argument)):
                    self.access(place.then(*steps), True, True, borrows=False)
            elif root in self.outline.captures.get(method, ()):
                self.change(self._place_of(root).then(*steps))
        result: Held = frozenset(item for item in summary.returns if isinstance(item, Group))
        for parameter, (argument, place, held) in given.items():
            start = place.path.root
            if parameter in summary.copies and isinstance(start, Variable) and not place.path.steps:
                self.note_copy(start, argument)
            if isinstance(start, Variable) and self.borrows.mode(parameter) != "own":
                held |= self.held_by(start)
            if parameter in summary.stores:
                self.keep_for_good(held, summary.stores[parameter])
            if parameter in summary.returns or parameter is self.outline.this[method]:
                result |= held
        return result

    def separate(self, lent: list[tuple[b.Expr, Place, bool]], since: int | None = None) -> None:
        """Of two arguments that Rust cannot borrow together, the later or the unchanged one must be a copy.

        The accesses from `since` on are those of the function that they are lent to.
        """
        inside = [a for a in self.trace.accesses[since:] if a.changes and not a.borrows] if since is not None else []
        for index, (argument, place, mutable) in enumerate(lent):
            path = place.path.settled()
            cell = None if mutable else path.cell
            guarded = cell and any(a.path.cell is cell or self.usage.far.reach(a.far, cell) for a in inside)
            clashes = (
                other_mutable and (not mutable or position < index) and path.overlaps(other.path.settled())
                for position, (_, other, other_mutable) in enumerate(lent)
                if position != index
            )
            if guarded or any(clashes):
                self.trace.overlaps.add(argument)

    def _place_of(self, variable: Variable) -> Place:
        return self.aliases.get(variable) or Place(Path(variable))

    def _depth(self, variable: Variable) -> int:
        return len(self._place_of(variable).path.steps)

    def note_copy(self, variable: Variable, node: b.Node) -> None:
        self.first_copy.setdefault(variable, node)
        if variable.kind == "parameter" or variable in self.outline.captures.get(self.method, ()):
            self.summary.copies.add(variable)
