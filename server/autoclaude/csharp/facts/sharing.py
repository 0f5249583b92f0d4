"""Decides which objects are shared: those that would be changed while a copy of them exists.

Every value starts out owned. Each round follows all functions until their summaries are stable, then looks for a change
that passes through an object of which a copy may be alive, and puts the innermost class on its way behind an `Rc`.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache, reduce
from operator import or_

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.blame import blaming
from autoclaude.csharp.facts.borrows import Borrows
from autoclaude.csharp.facts.conflicts import Conflicts
from autoclaude.csharp.facts.construction import phases
from autoclaude.csharp.facts.effects import Effects
from autoclaude.csharp.facts.hierarchy import class_chain, instance_fields
from autoclaude.csharp.facts.outline import declared_by, top_of
from autoclaude.csharp.facts.paths import NO_GROUPS, Cell, Path, Step
from autoclaude.csharp.facts.recorder import Recorder
from autoclaude.csharp.facts.shapes import Group
from autoclaude.csharp.facts.usage import Access, Copy, Trace, far_among
from autoclaude.csharp.symbols import Method, TypeSymbol, Variable


class Sharing:
    def __init__(self, borrows: Borrows) -> None:
        self.borrows, self.outline, self.hierarchy = borrows, borrows.outline, borrows.hierarchy
        self.closures, self.places = borrows.closures, borrows.flow.places
        self.conflicts: dict[Group, str] = {}
        """Groups that the user wants as values, and why that changes behaviour."""
        self._classes = {family.root for family in self.hierarchy.families.values()}
        self._values = self._chosen("value")
        self._functions: dict[Method, list[Method]] = defaultdict(list)
        for method in self.outline.nodes:
            self._functions[top_of(method)].append(method)
        self._bodies = {
            top: [method for method in reversed(self._functions[top]) if method not in self.closures.inline]
            for top in self.outline.callees_first()
            if top.body is not None
        }
        self._unnamed_calls = [node for node in self.outline.everything() if _is_unnamed_call(node)]
        self._dependents = cache(self._find_dependents)
        self._variables = cache(self._find_variables)
        self._extent = cache(self._find_extent)
        self._spelled_out = lru_cache(maxsize=64)(self._spell_out)
        self._seed()
        while True:
            self._follow_functions()
            overlaps = set().union(*(trace.overlaps for trace in borrows.usage.traces.values()))
            overlaps -= borrows.usage.unborrowable
            borrows.usage.unborrowable |= overlaps
            if not overlaps and not self._share_what_conflicts():
                break
            borrows.start_again()
        changes = (a.path for trace in borrows.usage.traces.values() for a in trace.accesses if a.changes)
        changed = [*changes, *self._far_changes(borrows.usage.traces)]
        self.cells: set[Cell] = {cell for path in changed if (cell := path.cell) is not None} | self.closures.boxed
        for node in self.outline.everything():
            if isinstance(node, b.New) and borrows.flow.shapes[node].shared and phases(node.constructor)[1]:
                # The constructor hands back an `Rc`, which the initialiser must still change.
                self.cells.update(store.field for store in node.stores if store.field not in borrows.flow.required)

    def is_changed(self, symbol: TypeSymbol) -> bool:
        """Some code other than its own constructor may need `&mut` of one of its fields."""
        return symbol.record or symbol in self._changed_owners

    @cached_property
    def _changed_owners(self) -> set[TypeSymbol]:
        traces = self.borrows.usage.traces
        early = {method for method in traces if method.kind == "constructor" and not phases(method)[1]}
        found = {
            step.field.owner for path in self._far_changes(traces.keys() - early) for step in path.steps if step.field
        }
        for method, trace in traces.items():
            paths = [
                *(a.path for a in trace.accesses if a.writes),
                *self._far_changes([method] if method in early else []),
            ]
            owners = {step.field.owner for path in paths for step in path.steps if step.field}
            found |= owners - {method.owner} if method in early else owners
        return found

    def _far_changes(self, methods: Iterable[Method]) -> list[Path]:
        usage = self.borrows.usage
        return usage.far.paths(reduce(or_, (usage.traces[method].far for method in methods), 0))

    def accesses(self, node: b.Node, without: b.Node | None = None) -> list[Access]:
        """Those that evaluating the node makes, apart from those of a part of it."""
        method = self.outline.homes.get(node)
        while method is not None and method in self.closures.inline:
            method = method.parent
        trace = self.borrows.usage.traces.get(method) if method else None
        if trace is None:
            return []
        start, end = trace.spans.get(node, (0, 0))
        left_out = range(*trace.spans.get(without, (0, 0))) if without else ()
        found = [access for at, access in enumerate(trace.accesses[start:end], start) if at not in left_out]
        far = far_among(found)
        return [*(access for access in found if not access.far), *self._spelled_out(far)] if far else found

    def _spell_out(self, far: int) -> list[Access]:
        return [Access(path, False, True, True) for path in self.borrows.usage.far.paths(far)]

    def _chosen(self, ownership: str) -> set[Group]:
        choices = self.borrows.choices
        chosen = (symbol for symbol in self.hierarchy.types if choices.for_type(symbol, "ownership") == ownership)
        return {self.hierarchy.families[symbol].root for symbol in chosen}

    def _seed(self) -> None:
        for group in self._chosen("shared"):
            group.shared = "the conventions say so"
        pinned = self.borrows.choices.pinned_shared()
        for symbol in self.hierarchy.types:
            family = self.hierarchy.families[symbol].root
            is_class = symbol.kind == "class" and self.hierarchy.styles[symbol] != "enum"
            if self.hierarchy.styles[symbol] == "exception":
                family.shared = "it is an exception"
            elif is_class and not family.shared and self._contains_itself(symbol):
                family.shared = "it refers to its own kind"
            elif symbol.full_name in pinned and not family.shared:
                family.shared = "accepted Rust holds it so"

    def _contains_itself(self, symbol: TypeSymbol) -> bool:
        reached = self._inline_parts(symbol)
        for other in reached:
            reached.extend(part for part in self._inline_parts(other) if part not in reached)
        return symbol in reached

    def _inline_parts(self, symbol: TypeSymbol) -> list[TypeSymbol]:
        if self.hierarchy.styles[symbol] == "enum":
            return list(self.hierarchy.descendants[symbol])
        shapes = [self.places.of(field) for owner in class_chain(symbol) for field in instance_fields(owner)]
        shapes += [part for shape in shapes if shape.type.kind == "tuple" for part in shape.parts()]
        symbols = (shape.type.symbol for shape in shapes if not shape.shared)
        return [s for s in symbols if s is not None and self.hierarchy.styles[s] in ("struct", "enum")]

    def _follow_functions(self) -> None:
        """To a fixed point. A member is followed again only when something that it rests on has changed."""
        borrows, usage = self.borrows, self.borrows.usage
        pending = dict.fromkeys(self._bodies)
        while pending:
            top = next(iter(pending))
            del pending[top]
            seen, late, size = self._seen_by_callers(top), borrows.late_changes, usage.size()
            borrows.grew = False
            for method in self._bodies[top]:
                with blaming(method):
                    self._follow(method)
            if borrows.late_changes != late:
                pending.update(dict.fromkeys(self._bodies))
            if self._seen_by_callers(top) != seen:
                pending.update(dict.fromkeys([top, *self._dependents(top)]))
            elif borrows.grew or usage.size() != size:
                pending[top] = None

    def _seen_by_callers(self, top: Method) -> list[object]:
        usage, given = self.borrows.usage, [self.outline.this[top], *top.parameters]
        modes = [(v in usage.owned, v in usage.written, v in usage.handed_out) for v in given]
        return [*modes, *(usage.summaries[method].size() for method in self._functions[top])]

    def _find_dependents(self, top: Method) -> list[Method]:
        peers, homes = self.hierarchy.peers(top), self.outline.homes
        found = [*peers, *(homes[call] for peer in peers for call in self.outline.calls[peer])]
        if any(method.kind == "lambda" for method in self._functions[top]):
            found += [homes[node] for node in self._unnamed_calls if isinstance(node, b.Invoke)]
        if any(peer.role in ("dispose", "get_enumerator", "to_string") for peer in peers):
            found += [homes[node] for node in self._unnamed_calls if not isinstance(node, b.Invoke)]
        return [caller for caller in dict.fromkeys(map(top_of, found)) if caller in self._bodies]

    def _follow(self, method: Method) -> None:
        record = Recorder(self.borrows, method)
        trace = self.borrows.usage.traces[method] = Effects(record).run()
        summary = record.summary
        self.borrows.grew |= not self.borrows.copied.issuperset(record.first_copy)
        self.borrows.copied.update(record.first_copy)
        far = self.borrows.usage.far
        summary.far |= trace.far
        for index, access in enumerate(trace.accesses):
            if access.changes and not access.far:
                path = self._without_exclusive(access.path, index, record)
                trace.changes.append((index, path))
                if self.borrows.is_given(path.root, method):
                    summary.changes[path] = None
                elif path.cell is not None:
                    summary.far |= far.bit(path)
                elif steps := tuple(step for step in path.steps if step.groups):
                    summary.far |= far.bit(Path(None, steps))
        if self.closures.outlives_call(method):
            self.borrows.late_changes |= far.in_cells(summary.far)
        for variable in self._variables(method):
            stretch = self._stretch(variable, trace)
            if variable in record.aliases and variable in self.borrows.usage.borrowing:
                self._check_borrow(variable, record.aliases[variable].path, stretch, trace)
            elif held := self.borrows.held.get(variable):
                trace.copies.append(Copy(held, method, stretch))

    def _find_variables(self, method: Method) -> list[Variable]:
        found = [*method.parameters, *filter(None, map(declared_by, self.outline.nodes[method]))]
        inner = (n.method for n in self.outline.nodes[method] if isinstance(n, b.Lambda))
        return found + [v for lambda_ in inner if lambda_ in self.closures.inline for v in self._variables(lambda_)]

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
        around, parts = self._extent(variable)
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
            if clash or (mutable and settled.cell is not None and access.changes and variable not in access.via):
                trace.overlaps.add(variable)
                return

    def _same_loop(self, first: Variable, second: Variable) -> bool:
        parents = [self.outline.parents.get(self.outline.declarations[variable]) for variable in (first, second)]
        return isinstance(parents[0], b.TuplePattern) and parents[0] is parents[1]

    def _share_what_conflicts(self) -> bool:
        found = Conflicts(self.borrows, self._classes).found
        # A shared class often makes it needless to share the collections inside it.
        chosen = {group: why for group, why in found.items() if group not in self._values}
        self.conflicts.update((group, why) for group, why in found.items() if group in self._values)
        for group in [group for group in chosen if group in self._classes] or chosen:
            group.shared = chosen[group]
        return bool(chosen)


def _is_unnamed_call(node: b.Node) -> bool:
    if isinstance(node, b.Convert):
        return node.kind == "enumerate" and node.operand.type.symbol is not None
    if isinstance(node, b.Placeholder):
        return node.value.type.symbol is not None
    return isinstance(node, b.Invoke) or (isinstance(node, b.Intrinsic) and node.name == "dispose")
