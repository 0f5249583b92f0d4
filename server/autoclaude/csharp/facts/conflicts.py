"""Finds the objects that would be changed while a copy of them is alive."""

from collections import defaultdict
from collections.abc import Iterable

from autoclaude.csharp.facts.borrows import Borrows
from autoclaude.csharp.facts.outline import top_of
from autoclaude.csharp.facts.paths import Groups, Path, Step
from autoclaude.csharp.facts.shapes import Group
from autoclaude.csharp.facts.usage import NOTHING, Held, Trace, far_among
from autoclaude.csharp.symbols import Method


class Conflicts:
    def __init__(self, borrows: Borrows, classes: set[Group]) -> None:
        self.borrows, self.usage, self.closures = borrows, borrows.usage, borrows.closures
        self.found: dict[Group, str] = {}
        """The groups to share, each with the first reason that was seen."""
        self._classes = classes
        self._lasting: dict[Group, str] = {}
        self._examined: dict[Groups, int] = defaultdict(int)
        for method, trace in self.usage.traces.items():
            self._note_lasting(method, trace)
            self._while_copied(method, trace)
            self._while_kept(method, trace)
        self._while_stored()

    def _is_open_ended(self, method: Method) -> bool:
        """Its callers are outside the workspace."""
        calls = self.borrows.outline.calls
        return not method.role and not any(calls[peer] for peer in self.borrows.hierarchy.peers(method))

    def _note_lasting(self, method: Method, trace: Trace) -> None:
        copies: list[tuple[Iterable[object], str]] = [
            (c.held, f"stored in {c.field}" if c.field else f"kept by {_name(method)}")
            for c in trace.copies
            if c.stretch is None
        ]
        if method.kind != "constructor" and self._is_open_ended(method):
            copies.append((self.usage.summaries[method].returns, f"returned by {_name(method)}"))
        self._lasting.update((item, where) for held, where in copies for item in held if isinstance(item, Group))

    def _while_copied(self, method: Method, trace: Trace) -> None:
        far, reason = self.usage.far, f"held under two names and changed in {_name(method)}"
        for copy in trace.copies if trace.changes or trace.far else ():
            if copy.stretch is not None and (groups := frozenset(g for g in copy.held if isinstance(g, Group))):
                start, end = copy.stretch
                self._collect((path for index, path in trace.changes if start <= index < end), groups, reason)
                if new := trace.far & far.through(groups) & ~self._examined[groups]:
                    new &= far_among(trace.accesses[start:end])
                    self._examined[groups] |= new
                    self._collect(far.paths(new), groups, reason)

    def _while_kept(self, method: Method, trace: Trace) -> None:
        """What a closure, an iterator or a task took with it can only be changed behind an `Rc`."""
        kept = set(self.closures.outline.captures[method]) if method in self.closures.escaping else set()
        kept.update(self.closures.kept_by(method) if self.closures.outlives_call(method) else ())
        for _, path in trace.changes if kept else ():
            if path.root in kept and path.root not in self.closures.boxed:
                held = NOTHING.union(*(step.groups for step in path.steps))
                self._collect([path], held, f"kept and changed by {_name(method)}")

    def _while_stored(self) -> None:
        lasting, traces = self._lasting, self.usage.traces
        changers: dict[Step, Method] = {
            a.path.steps[-1]: m
            for m, t in traces.items()
            for a in t.accesses
            if a.changes and a.borrows and a.path.steps
        }
        held, unseen = frozenset(lasting), self.usage.far.through(lasting)
        for method, trace in traces.items():
            open_ended = bool(trace.changes) and self._is_open_ended(method)
            paths = [path for _, path in trace.changes if open_ended or not self.borrows.is_given(path.root, method)]
            paths += self.usage.far.paths(trace.far & unseen)
            unseen &= ~trace.far
            for path in dict.fromkeys(paths):
                if places := [lasting[group] for step in path.steps for group in step.groups if group in lasting]:
                    changer = changers.get(path.steps[-1], method)
                    self._collect([path], held, f"{min(places)} and changed in {_name(changer)}")

    def _collect(self, changes: Iterable[Path], held: Held, reason: str) -> None:
        for path in changes:
            steps = [step for step in path.steps if step.groups and not step.shared]
            first = next((index for index, step in enumerate(steps) if not step.groups.isdisjoint(held)), None)
            if first is not None:
                classes = [step for step in steps[first:] if not step.groups.isdisjoint(self._classes)]
                for group in (classes or steps)[-1].groups:
                    if not group.shared:
                        self.found.setdefault(group, reason)


def _name(method: Method) -> str:
    top = top_of(method)
    return f"{top.owner.name}.{top.name}" if top.kind != "constructor" else f"the constructor of {top.owner.name}"
