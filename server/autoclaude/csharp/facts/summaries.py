"""Brings the functions' summaries to a fixed point, callees first, and again only where something has changed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import reduce
from operator import or_

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.blame import blaming
from autoclaude.csharp.facts.borrows import Borrows
from autoclaude.csharp.facts.graphs import cycles_in_order
from autoclaude.csharp.facts.outline import callee, top_of
from autoclaude.csharp.facts.shapes import Group
from autoclaude.csharp.facts.tracing import Tracing
from autoclaude.csharp.facts.usage import Reliance, Trace
from autoclaude.csharp.symbols import Method, Variable

_Source = Method | None
"""What a member may rest on: the first of some peers, or else all that iterators and tasks change."""
_FEW = 16


class Summaries:
    def __init__(self, borrows: Borrows) -> None:
        self.borrows, self.usage = borrows, borrows.usage
        self.outline, self.hierarchy, self.closures = borrows.outline, borrows.hierarchy, borrows.closures
        self.tracing = Tracing(borrows)
        self.functions: dict[Method, list[Method]] = defaultdict(list)
        for method in self.outline.nodes:
            self.functions[top_of(method)].append(method)
        self.variables: dict[Method, list[Variable]] = defaultdict(list)
        for variable, owner in self.outline.owners.items():
            self.variables[top_of(owner)].append(variable)
        self._bodies = {
            top: [method for method in reversed(self.functions[top]) if method not in self.closures.inline]
            for top in self.outline.callees_first()
            if top.body is not None
        }
        self.usage.traces.update((method, Trace()) for methods in self._bodies.values() for method in methods)
        self._late = [method for method in self.usage.traces if self.closures.outlives_call(method)]
        self._late_tops = dict.fromkeys(map(top_of, self._late))
        self._callers: dict[_Source, list[Method]] = defaultdict(list)
        self._looked_at: dict[Method, set[Group]] = {}
        self._cycles = self._find_cycles()
        self.update(self._bodies)

    def that_looked_at(self, groups: Collection[Group]) -> list[Method]:
        """The members whose traces may differ now that these are shared."""
        return [top for top, seen in self._looked_at.items() if not seen.isdisjoint(groups)]

    def update(self, tops: Iterable[Method]) -> None:
        """Follows these members afresh, and then whatever rests on a summary that has changed."""
        stale = set(tops)
        for cycle in self._cycles:
            if not (chosen := [top for top in cycle if top in stale]):
                continue
            # Solving much of a cycle nearly always changes what the rest of it sees.
            chosen = cycle if len(chosen) > max(_FEW, len(cycle) // _FEW) else chosen
            late, before = self.borrows.late_changes, {top: self._seen_by_callers(top) for top in chosen}
            self._solve(chosen)
            if len(chosen) < len(cycle) and any(self._seen_by_callers(top) != seen for top, seen in before.items()):
                # What was found for the others may have rested on what is gone.
                before = {top: before.get(top) or self._seen_by_callers(top) for top in cycle}
                self._solve(cycle)
            changed = {self._source(top) for top, seen in before.items() if self._seen_by_callers(top) != seen}
            stale.update(*(self._callers[source] for source in changed), *map(self.hierarchy.peers, changed))
            stale.update(self._callers[None] if self.borrows.late_changes != late else ())

    def forget_code(self, top: Method) -> object:
        """Before its body is edited. Gives what `follow_edited` should find again."""
        found = self._outcome(top)
        self.borrows.forget(self.functions[top], self.variables[top])
        self.tracing.forget(self.functions[top], self.variables[top])
        return found

    def follow_edited(self, top: Method) -> object:
        self.variables[top] = [self.outline.this[top], *self.outline.owned_by(self.functions[top])]
        self._solve([top])
        return self._outcome(top)

    def _outcome(self, top: Method) -> object:
        usage = self.usage
        objects = {variable for variable in self.variables[top] if variable.type.kind != "primitive"}
        overlaps = [usage.traces[method].overlaps for method in self._bodies[top]]
        return self._seen_by_callers(top), objects & usage.written, objects & usage.borrowing, overlaps

    def _solve(self, tops: list[Method]) -> None:
        for top in tops:
            self.borrows.forget(self.functions[top], self.variables[top])
            self._looked_at[top] = set()
        self._gather_late(tops)
        inside, pending = set(tops), set(tops)
        while pending:
            for top in tops:
                while top in pending:
                    pending.remove(top)
                    pending.update(inside.intersection(self._outdated_by_following(top)))
            if not pending:
                self._gather_late(tops)
                if any(map(self._is_behind, tops)):
                    self._spread_far(tops)
                    pending = set(filter(self._is_behind, tops))
        for top in tops:
            self._looked_at[top].update(self._groups_in(top))

    def _outdated_by_following(self, top: Method) -> Iterator[Method]:
        signature, sizes = self._signature(top), self._sizes(top)
        if self._follow(top):
            yield top
        if self._signature(top) != signature:
            yield from (peer for peer in self.hierarchy.peers(top) if peer is not top)
        elif self._sizes(top) == sizes:
            return
        yield from self._callers[self._source(top)]

    def _follow(self, top: Method) -> bool:
        """Whether it found out something that an earlier part of it may rest on."""
        borrows, size, reliance = self.borrows, self.usage.size(), Reliance()
        borrows.reliance, borrows.objects.looked_at = reliance, self._looked_at[top]
        for method in self._bodies[top]:
            with blaming(method):
                self.tracing.follow(method)
        borrows.reliance, borrows.objects.looked_at = Reliance(), set()
        if self.usage.size() == size:
            return reliance.is_outdated
        has_new_mode = any(borrows.mode(parameter) != mode for parameter, mode in reliance.modes.items())
        return reliance.is_outdated or has_new_mode or len(self._bodies[top]) > 1

    def _is_behind(self, top: Method) -> bool:
        traces, now = self.usage.traces, self.borrows.far_changes
        return any(now(source) != far for each in self._bodies[top] for source, far in traces[each].far_seen.items())

    def _spread_far(self, tops: list[Method]) -> None:
        """Along the calls alone. Following each function again for each step would take quadratic time."""
        sources = {method: self.usage.traces[method].far_seen for top in tops for method in self._bodies[top]}
        cycles = cycles_in_order({method: [s for s in seen if s in sources and s] for method, seen in sources.items()})
        late = None
        while late != self.borrows.late_changes:
            late = self.borrows.late_changes
            for cycle in cycles:
                reached = {source for method in cycle for source in (method, *sources[method])}
                far = reduce(or_, map(self.borrows.far_changes, reached))
                for method in cycle:
                    self.usage.summaries[method].far = far
            self._gather_late(tops)

    def _gather_late(self, changed: list[Method]) -> None:
        if any(top in self._late_tops for top in changed):
            far = reduce(or_, (self.usage.summaries[method].far for method in self._late))
            self.borrows.late_changes = self.usage.far.in_cells(far)

    def _modes(self, top: Method) -> list[object]:
        usage, given = self.usage, [self.outline.this[top], *top.parameters]
        return [(v in usage.owned, v in usage.written, v in usage.handed_out) for v in given]

    def _signature(self, top: Method) -> list[object]:
        """What it has in common with its peers."""
        return [self.borrows.takes_handle(top), *map(self.borrows.mode, [self.outline.this[top], *top.parameters])]

    def _sizes(self, top: Method) -> list[int]:
        return [self.usage.summaries[method].size() for method in self.functions[top]]

    def _seen_by_callers(self, top: Method) -> list[object]:
        return [*self._modes(top), *(self.usage.summaries[method] for method in self.functions[top])]

    def _groups_in(self, top: Method) -> Iterator[Group]:
        flow = self.borrows.flow
        shapes = [flow.shapes.get(node) for method in self.functions[top] for node in self.outline.nodes[method]]
        shapes += map(flow.places.of, self.variables[top])
        yield from (shape.group for shape in shapes if shape is not None and shape.flow is not None)
        for method in self._bodies[top]:
            for steps in {access.path.steps for access in self.usage.traces[method].accesses}:
                yield from (group for step in steps for group in step.groups)

    def _source(self, method: Method) -> Method:
        return self.hierarchy.peers(top_of(method))[0]

    def _find_cycles(self) -> list[list[Method]]:
        rests_on: dict[_Source, dict[_Source, None]] = {self._source(top): {} for top in self.outline.tops}
        rests_on[None] = dict.fromkeys(map(self._source, self._late))
        for top in self._bodies:
            nodes = (node for method in self.functions[top] for node in self.outline.nodes[method])
            called = dict.fromkeys(source for node in nodes for source in self._sources_of(node))
            for source in called:
                self._callers[source].append(top)
                rests_on.setdefault(source, {})
            rests_on[self._source(top)].update(called)
        members: dict[_Source, list[Method]] = defaultdict(list)
        for top in self._bodies:
            members[self._source(top)].append(top)
        cycles = ([top for source in cycle for top in members[source]] for cycle in cycles_in_order(rests_on))
        return list(filter(None, cycles))

    def _sources_of(self, node: b.Node) -> list[_Source]:
        shapes, called = self.borrows.flow.shapes, list[Method | None]()
        if isinstance(node, (b.Call, b.New)):
            called.append(callee(node))
        elif isinstance(node, b.Invoke) and shapes[node.target].flow:
            called += shapes[node.target].group.lambdas
        elif isinstance(node, b.Convert) and node.kind == "enumerate" and node.operand.type.symbol:
            called.append(self.hierarchy.role(node.operand.type.symbol, "get_enumerator"))
        elif isinstance(node, b.Intrinsic) and node.name == "dispose" and node.arguments[0].type.symbol:
            called.append(self.hierarchy.role(node.arguments[0].type.symbol, "dispose"))
        shape = shapes.get(node)
        is_late = isinstance(node, b.Await) or (shape is not None and shape.flow is not None and shape.group.lazy)
        return [*map(self._source, filter(None, called)), *([None] if is_late else [])]
