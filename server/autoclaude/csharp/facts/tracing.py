"""Follows one function, and draws from its trace what its callers see and which of its locals can borrow."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.borrows import Borrows
from autoclaude.csharp.facts.effects import Effects
from autoclaude.csharp.facts.outline import declared_by
from autoclaude.csharp.facts.paths import NO_GROUPS, Path, Step
from autoclaude.csharp.facts.recorder import Recorder
from autoclaude.csharp.facts.usage import Copy, Trace
from autoclaude.csharp.symbols import Method, Variable
from autoclaude.interpreter import Memo

_MANY_PEERS = 8
"""A call of so many would list the fields of them all."""


class Tracing:
    def __init__(self, borrows: Borrows) -> None:
        self.borrows, self.outline = borrows, borrows.outline
        self.closures, self.places = borrows.closures, borrows.flow.places
        self._variables = Memo(self._find_variables)
        self._extent = Memo(self._find_extent)

    def follow(self, method: Method) -> None:
        record = Recorder(self.borrows, method)
        trace = self.borrows.usage.traces[method] = Effects(record).run()
        summary = record.summary
        reliance = self.borrows.reliance
        reliance.is_outdated |= not reliance.copies.isdisjoint(
            v for v in record.first_copy if v not in self.borrows.copied
        )
        self.borrows.copied.update(record.first_copy)
        summary.stale |= method.kind == "constructor" and self.outline.this[method] in record.first_copy
        far = self.borrows.usage.far
        summary.far |= trace.far
        for index, access in enumerate(trace.accesses):
            if access.changes and not access.far:
                trace.changes.append((index, self._without_exclusive(access.path, index, record)))
        has_many_peers = len(self.borrows.hierarchy.peers(method)) > _MANY_PEERS
        for whole in dict.fromkeys(path for _, path in trace.changes):
            for path in (whole.without_fields() if has_many_peers else whole).without_loops():
                if self.borrows.is_given(path.root, method):
                    summary.changes[path] = None
                elif path.cell is not None:
                    summary.far |= far.bit(path)
                elif steps := tuple(step for step in path.steps if step.groups):
                    summary.far |= far.bit(Path(None, steps))
        for variable in self._variables[method]:
            stretch = self._stretch(variable, trace)
            if variable in record.aliases and variable in self.borrows.usage.borrowing:
                self._check_borrow(variable, record.aliases[variable].path, stretch, trace)
            elif held := record.held_by(variable):
                # It is in use for as long as any local that borrows from it.
                borrowers = (each for each, place in record.aliases.items() if place.path.root is variable)
                end = max([stretch[1], *(self._stretch(each, trace)[1] for each in borrowers)])
                trace.copies.append(Copy(held, method, (stretch[0], end)))
                if held != {variable}:
                    self.borrows.usage.holders.add(variable)
        if trace.overlaps:
            self.borrows.usage.contested.add(method)

    def forget(self, functions: list[Method], variables: list[Variable]) -> None:
        for method in functions:
            self._variables.pop(method, None)
        for variable in variables:
            self._extent.pop(variable, None)

    def _find_variables(self, method: Method) -> list[Variable]:
        found = [*method.parameters, *filter(None, map(declared_by, self.outline.nodes[method]))]
        inner = (n.method for n in self.outline.nodes[method] if isinstance(n, b.Lambda))
        return found + [v for lambda_ in inner if lambda_ in self.closures.inline for v in self._variables[lambda_]]

    def _without_exclusive(self, path: Path, index: int, record: Recorder) -> Path:
        root, method = path.root, record.method
        if not path.steps:
            return path
        exclusive = path.fresh
        if isinstance(root, Variable):
            constructing = method.kind == "constructor" and root is self.outline.this[method]
            mine = self.borrows.is_own(root, method) and self.borrows.holds_fresh(root)
            copy = record.first_copy.get(root)
            exclusive = (constructing or mine) and (copy is None or index < self._since(copy, root, record.trace))
        return path._replace(steps=(Step(NO_GROUPS, path.steps[0].field), *path.steps[1:])) if exclusive else path

    def _loops_around(self, node: b.Node, variable: Variable) -> list[b.Node]:
        """Those that run the node again and again for the same variable."""
        around, own = [], set()
        inside = self.outline.declarations.get(variable) or self.outline.owners[variable].body
        while inside is not None:
            # What a `for` declares lives on through its turns.
            outer = self.outline.parents.get(inside)
            own.update([] if isinstance(outer, b.Loop) and inside in outer.setup else [outer])
            inside = outer
        current: b.Node | None = node
        while current is not None:
            repeats = isinstance(current, b.Loop | b.ForEach | b.Lambda)
            if repeats and current not in own:
                around.append(current)
            current = self.outline.parents.get(current)
        return around

    def _since(self, node: b.Node, variable: Variable, trace: Trace) -> int:
        return min(trace.spans.get(part, (0, 0))[0] for part in [node, *self._loops_around(node, variable)])

    def _find_extent(self, variable: Variable) -> tuple[list[b.Node], list[b.Node]]:
        """What is around its declaration, and the code during which it is in use."""
        declaration, parts = self.outline.declarations.get(variable), list[b.Node]()
        for use in self.outline.uses[variable]:
            statement = next((p for p in self.outline.enclosing(use) if isinstance(p, b.Statement)), use)
            whole = isinstance(statement, b.Evaluate | b.Declare | b.Return | b.ForEach)
            parts += [statement if whole else use, *self._loops_around(use, variable)]
        return self.outline.enclosing(declaration) if declaration else [], parts

    def _stretch(self, variable: Variable, trace: Trace) -> tuple[int, int]:
        """From where it gets its value to the end of the statement that uses it last."""
        uses = self.outline.uses[variable]
        if any(self.outline.homes[use].kind == "local" and use not in trace.spans for use in uses):
            return 0, len(trace.accesses)
        declaration = self.outline.declarations.get(variable)
        around, parts = self._extent[variable]
        loop = next((p for p in around if not isinstance(p, b.Pattern)), None)
        if isinstance(loop, b.ForEach) and isinstance(declaration, b.Pattern):
            return trace.spans.get(loop.body, (0, 0))
        origin = next((trace.spans[part] for part in [declaration, *around] if part in trace.spans), (0, 0))
        start = origin[1] if isinstance(declaration, b.Declare) else origin[0]
        if variable.kind == "parameter":
            body = self.outline.owners[variable].body
            start = trace.spans.get(body, (0, 0))[0] if body else 0
        return start, max((trace.spans[part][1] for part in parts if part in trace.spans), default=start)

    def _check_borrow(self, variable: Variable, path: Path, stretch: tuple[int, int], trace: Trace) -> None:
        settled, mutable = path.settled(), variable in self.borrows.usage.written
        depth = len(path.steps)
        if mutable and (settled.cell is not None or not depth):
            self.borrows.usage.contested.add(self.outline.owners[variable])
        for access in trace.accesses[stretch[0] : stretch[1]]:
            if access.far:
                clash = self.borrows.usage.far.reach(access.far, settled.cell)
            elif variable in access.via:
                # A struct's own fields were changed, which in C# leaves the original alone.
                beyond = access.path.steps[depth:] if access.path.root is path.root else None
                is_view = self.places.of(variable).category == "view"
                clash = (
                    access.changes and beyond is not None and not is_view and not any(step.groups for step in beyond)
                )
            else:
                visible = access.borrows or access.path.cell is not None
                siblings = any(self._same_loop(variable, other) for other in access.via)
                clash = visible and not siblings and (mutable or access.writes) and settled.overlaps(access.path)
            is_other_change = access.changes and variable not in access.via and not self._is_own_number(access.path)
            if clash or (mutable and settled.cell is not None and is_other_change):
                trace.overlaps.add(variable)
                return

    def _is_own_number(self, path: Path) -> bool:
        root = path.root
        return isinstance(root, Variable) and root.type.kind == "primitive" and root not in self.closures.boxed

    def _same_loop(self, first: Variable, second: Variable) -> bool:
        parents = [self.outline.parents.get(self.outline.declarations[variable]) for variable in (first, second)]
        return isinstance(parents[0], b.TuplePattern) and parents[0] is parents[1]
