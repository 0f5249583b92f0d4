"""Decides which objects are shared: those that would be changed while a copy of them exists.

Every value starts out owned. Each round follows all functions until their summaries are stable, then looks for a change
that passes through an object of which a copy may be alive, and puts the innermost class on its way behind an `Rc`.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.blame import blaming
from autoclaude.csharp.facts.borrows import Borrows
from autoclaude.csharp.facts.construction import phases
from autoclaude.csharp.facts.effects import Effects
from autoclaude.csharp.facts.hierarchy import class_chain, instance_fields
from autoclaude.csharp.facts.outline import declared_by, top_of
from autoclaude.csharp.facts.paths import NO_GROUPS, Cell, Path
from autoclaude.csharp.facts.recorder import Recorder
from autoclaude.csharp.facts.shapes import Group
from autoclaude.csharp.facts.usage import NOTHING, Access, Copy, Held, Trace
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
        self._seed()
        while True:
            self._follow_functions()
            overlaps = set().union(*(trace.overlaps for trace in borrows.usage.traces.values()))
            overlaps -= borrows.usage.unborrowable
            borrows.usage.unborrowable |= overlaps
            if not overlaps and not self._share_what_conflicts():
                break
            borrows.start_again()
        changes = (a for trace in borrows.usage.traces.values() for a in trace.accesses if a.changes)
        self.cells: set[Cell] = {a.path.cell for a in changes if a.path.cell is not None} | self.closures.boxed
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
        accesses = ((method, access) for method, trace in traces.items() for access in trace.accesses if access.writes)
        fields = ((method, step.field) for method, access in accesses for step in access.path.steps if step.field)
        return {
            f.owner
            for method, f in fields
            if not (method.kind == "constructor" and method.owner is f.owner and not phases(method)[1])
        }

    def accesses(self, node: b.Node) -> list[Access]:
        method = self.outline.homes.get(node)
        while method is not None and method in self.closures.inline:
            method = method.parent
        trace = self.borrows.usage.traces.get(method) if method else None
        start, end = trace.spans.get(node, (0, 0)) if trace else (0, 0)
        return trace.accesses[start:end] if trace else []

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
            seen, late, size = self._seen_by_callers(top), len(borrows.late_changes), usage.size()
            borrows.grew = False
            for method in self._bodies[top]:
                with blaming(method):
                    self._follow(method)
            if len(borrows.late_changes) > late:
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
        for index, access in enumerate(trace.accesses):
            if access.changes:
                path = self._without_exclusive(access.path, index, record)
                trace.changes.append((index, path))
                if self._is_given(path.root, method) or path.cell is not None:
                    summary.changes.add(path)
                elif any(step.groups for step in path.steps):
                    summary.changes.add(Path(None, tuple(step for step in path.steps if step.groups)))
        if self.closures.outlives_call(method):
            self.borrows.late_changes.update(path for path in summary.changes if path.cell is not None)
        for variable in self._variables(method):
            stretch = self._stretch(variable, trace)
            if variable in record.aliases and variable in self.borrows.usage.borrowing:
                self._check_borrow(variable, record.aliases[variable].path, stretch, trace)
            elif held := self.borrows.held.get(variable):
                trace.copies.append(Copy(held, method, stretch))

    def _is_given(self, root: object, method: Method) -> bool:
        """It comes from the caller, who sees the change."""
        if not isinstance(root, Variable):
            return False
        owner = self.outline.owners[root]
        if owner is method:
            constructing = method.kind == "constructor" and root is self.outline.this[method]
            return root.kind == "parameter" and method.kind != "lambda" and not constructing
        return root in self.outline.captures.get(method, ())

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
        return replace(path, steps=(replace(path.steps[0], groups=NO_GROUPS), *path.steps[1:])) if exclusive else path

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
            if variable in access.via:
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
        usage = self.borrows.usage
        lasting: dict[Group, str] = {}
        changers = {
            a.path.steps[-1]: m
            for m, t in usage.traces.items()
            for a in t.accesses
            if a.changes and a.borrows and a.path.steps
        }
        anywhere: list[tuple[Path, Method]] = []
        found: dict[Group, str] = {}
        for method, trace in usage.traces.items():
            open_ended = not any(self.outline.calls[peer] for peer in self.hierarchy.peers(method)) and not method.role
            copies = [
                (c.held, f"stored in {c.field}" if c.field else f"kept by {_name(method)}")
                for c in trace.copies
                if c.stretch is None
            ]
            if open_ended and method.kind != "constructor":
                copies.append((frozenset(usage.summaries[method].returns), f"returned by {_name(method)}"))
            lasting.update((item, where) for held, where in copies for item in held if isinstance(item, Group))
            anywhere += [(p, method) for _, p in trace.changes if open_ended or not self._is_given(p.root, method)]
            for copy in trace.copies:
                if copy.stretch is not None and any(isinstance(item, Group) for item in copy.held):
                    during = (path for index, path in trace.changes if copy.stretch[0] <= index < copy.stretch[1])
                    self._collect(during, copy.held, f"held under two names and changed in {_name(method)}", found)
            self._collect_kept(method, trace, found)
        for path, method in anywhere:
            for where in sorted({lasting[group] for step in path.steps for group in step.groups if group in lasting}):
                reason = f"{where} and changed in {_name(changers.get(path.steps[-1], method))}"
                self._collect([path], frozenset(lasting), reason, found)
        # A shared class often makes it needless to share the collections inside it.
        chosen = {group: why for group, why in found.items() if group not in self._values}
        self.conflicts.update((group, why) for group, why in found.items() if group in self._values)
        for group in [group for group in chosen if group in self._classes] or chosen:
            group.shared = chosen[group]
        return bool(chosen)

    def _collect_kept(self, method: Method, trace: Trace, found: dict[Group, str]) -> None:
        """What a closure, an iterator or a task took with it can only be changed behind an `Rc`."""
        kept = set(self.outline.captures[method]) if method in self.closures.escaping else set()
        kept.update(self.closures.kept_by(method) if self.closures.outlives_call(method) else ())
        for _, path in trace.changes:
            if path.root in kept and path.root not in self.closures.boxed:
                held = NOTHING.union(*(step.groups for step in path.steps))
                self._collect([path], held, f"kept and changed by {_name(method)}", found)

    def _collect(self, changes: Iterable[Path], held: Held, reason: str, found: dict[Group, str]) -> None:
        for path in changes:
            steps = [step for step in path.steps if step.groups and not step.shared]
            first = next((index for index, step in enumerate(steps) if not step.groups.isdisjoint(held)), None)
            if first is not None:
                classes = [step for step in steps[first:] if step.groups & self._classes]
                for group in (classes or steps)[-1].groups:
                    if not group.shared:
                        found.setdefault(group, reason)


def _is_unnamed_call(node: b.Node) -> bool:
    if isinstance(node, b.Convert):
        return node.kind == "enumerate" and node.operand.type.symbol is not None
    if isinstance(node, b.Placeholder):
        return node.value.type.symbol is not None
    return isinstance(node, b.Invoke) or (isinstance(node, b.Intrinsic) and node.name == "dispose")


def _name(method: Method) -> str:
    top = top_of(method)
    return f"{top.owner.name}.{top.name}" if top.kind != "constructor" else f"the constructor of {top.owner.name}"
