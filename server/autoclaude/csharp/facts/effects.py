"""Follows one function: what it reads, changes, moves and copies."""

from collections import defaultdict
from collections.abc import Iterable

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.call_effects import CallEffects
from autoclaude.csharp.facts.outline import declared_by, targets
from autoclaude.csharp.facts.paths import NO_GROUPS, Path, Step
from autoclaude.csharp.facts.recorder import Place, Recorder, Use
from autoclaude.csharp.facts.sameness import is_swap
from autoclaude.csharp.facts.shapes import Group, is_value_type
from autoclaude.csharp.facts.usage import NOTHING, Copy, Held, Trace
from autoclaude.csharp.symbols import Method, Variable


class Effects:
    def __init__(self, record: Recorder) -> None:
        self.record, self.method, self.borrows, self.usage = record, record.method, record.borrows, record.usage
        self.outline, self.flow, self.closures = record.outline, record.flow, record.closures
        self.objects = record.objects
        self.results: dict[Method, Held] = defaultdict(frozenset)

    @property
    def calls(self) -> CallEffects:
        """Not kept, since a cycle would hold on to the trace until the collector next runs."""
        return CallEffects(self)

    def run(self) -> Trace:
        method = self.method
        for parameter in method.parameters:
            lent = method.kind == "lambda"
            self.record.hold(parameter, self.record.copy_of(parameter) if lent else frozenset([parameter]))
        if self.closures.outlives_call(method):
            kept = self.closures.kept_by(method)
            self.record.summary.returns.update(*map(self.record.copy_of, kept))
            self.record.summary.copies.update(kept)
            self.usage.handed_out.update(variable for variable in kept if variable is self.outline.this[method])
        for node in filter(None, [method.chain, method.body]):
            self.statement(node)
        self.record.summary.returns |= self.results[method]
        if method.kind == "constructor":
            self.record.summary.returns |= self.record.held_by(self.outline.this[method])
        return self.record.trace

    def statement(self, node: b.Node) -> None:
        start, pending = self.record.now, len(self.record.temporaries)
        match node:
            case b.Expr():
                self.value(node, "read")
            case b.Declare(variable, value) if value is not None:
                self._bind([variable], value, Step(NO_GROUPS) if self.flow.shapes[value].category == "view" else None)
            case b.Destructure(value, pattern):
                self.record.hold_all(pattern, self.value(value, "own"))
            case b.ForEach():
                self._for_each(node)
            case b.Switch(subject):
                self._match(subject, b.children(node)[1:])
            case b.Try(cleanup=b.Block() as cleanup):
                for part in b.children(node):
                    self.statement(part)
                # What is being returned waits while the `finally` runs.
                if waiting := self.results[self.record.scope]:
                    self.record.trace.copies.append(Copy(waiting, self.method, self.record.trace.spans[cleanup]))
            case b.Return(value) | b.Yield(value) if value is not None:
                self._return(value)
            case b.LocalFunction():
                pass
            case _:
                for child in b.children(node):
                    self.statement(child)
        self.record.trace.copies += [
            Copy(held, self.method, (at, self.record.now)) for held, at in self.record.temporaries[pending:]
        ]
        del self.record.temporaries[pending:]
        self.record.trace.spans[node] = (start, self.record.now)

    def value(self, node: b.Expr, use: Use) -> Held:
        """Evaluates it, and gives the copies that its value holds."""
        start = self.record.now
        place = self.place(node)
        held = self.record.use(node, place, use)
        if held:
            self.record.temporaries.append((held, start))
        self.record.trace.spans[node] = (start, self.record.now)
        return held

    def place(self, node: b.Expr) -> Place:
        start = self.record.now
        place = self._place(node)
        self.record.trace.spans[node] = (start, self.record.now)
        self.borrows.paths[node] = place.path
        if place.held and not place.path.steps and place.path.root is None:
            self.record.temporaries.append((place.held, self.record.now))
        return place

    def _place(self, node: b.Expr) -> Place:
        match node:
            case b.Local() | b.This():
                variable = self.outline.variable(node)
                assert variable is not None
                if variable in self.record.aliases:
                    return self.record.aliases[variable]._replace(via=self.record.aliases[variable].via | {variable})
                return Place(Path(variable))
            case b.FieldRef(None, field):
                return Place(Path(field))
            case b.FieldRef(receiver, field) if receiver is not None:
                unborn = receiver in self.borrows.unborn
                return self._inside(receiver, Step(NO_GROUPS if unborn else self.record.identity(receiver), field))
            case b.Element(source) | b.TupleItem(source):
                return self._inside(source, Step(self.record.identity(source)), b.children(node)[1:])
            case b.Slice(source) | b.Convert(source, "view") if self.flow.shapes[node].category == "view":
                return self._inside(source, Step(self.record.identity(source)), b.children(node)[1:])
            case b.ByRef(operand) | b.Convert(operand, "stand_in" | "unwrap" | "wrap"):
                return self.place(operand)
            case b.Convert(operand, "upcast") if node.type.kind != "object" and not is_value_type(operand.type):
                self.record.note_handed_out(operand)
                return self.place(operand)
            case b.LibraryCall():
                return self.calls.library_call(node)
            case b.Call() | b.New():
                return self.calls.call(node)
        fresh = isinstance(node, b.NewArray | b.Collection | b.With | b.Slice)
        return self.record.made(node, self._evaluate(node), fresh)

    def _inside(self, source: b.Expr, step: Step, operands: Iterable[b.Node] = ()) -> Place:
        outer = self.place(source)
        for operand in operands:
            self.statement(operand)
        if step.shared:
            self.record.access(outer)
        return outer.then(step)

    def _bind(self, variables: list[Variable], value: b.Expr, step: Step | None) -> bool:
        """Makes the variables borrow the value, or a part of it, if they can. Otherwise they own it."""
        start = self.record.now
        place = self.place(value)
        if all(self.borrows.may_borrow(variable, value, place.path, step is not None) for variable in variables):
            self.record.access(place)
            self.usage.borrowing.update(variables)
            self.record.aliases.update(dict.fromkeys(variables, place.then(step) if step else place))
            self.record.trace.spans[value] = (start, self.record.now)
            return True
        self.usage.borrowing.difference_update(variables)
        if step is None or self.borrows.moves(value) or (place.path.root is None and not place.path.steps):
            held = self.record.use(value, place, "own")
        else:
            self.record.access(place)
            held = place.held.union(*map(self.record.copy_of, variables))
        for variable in variables:
            self.record.hold(variable, held)
        self.record.trace.spans[value] = (start, self.record.now)
        return False

    def _for_each(self, node: b.ForEach) -> None:
        variables = list(filter(None, map(declared_by, b.walk(node.pattern))))
        collection = self.borrows.lender(node)
        if collection is None:
            self.record.hold_all(node.pattern, self.value(node.source, "own"))
        else:
            self._bind(variables, collection, Step(self.record.identity(collection)))
        self.statement(node.body)

    def _match(self, subject: b.Expr, parts: Iterable[b.Node]) -> Held:
        for item in subject.items if isinstance(subject, b.TupleOf) else [subject]:
            self.value(item, "read")
        held = NOTHING
        for part in parts:
            for inner in b.children(part) if isinstance(part, b.Section | b.Arm) else [part]:
                if isinstance(inner, b.Case | b.Pattern):
                    self.record.hold_all(inner, None)
                if isinstance(inner, b.Expr):
                    held |= self.value(inner, "own")
                else:
                    self.statement(inner)
        return held

    def _return(self, value: b.Expr) -> None:
        if self.borrows.is_fluent(self.record.scope):
            self.value(value, "read")
            return
        self.results[self.record.scope] |= self.value(value, "own")
        if self.record.scope is self.method and value.type.kind != "primitive" and not self.borrows.is_fresh(value):
            self.record.summary.stale = True

    def _evaluate(self, node: b.Expr) -> Held:
        """For the expressions that are no places."""
        match node:
            case b.Assign():
                return self._assign(node)
            case b.Lambda(method):
                return self._lambda(method)
            case b.Is(subject, pattern):
                return self._match(subject, [pattern])
            case b.SwitchValue(subject, arms):
                return self._match(subject, arms)
            case b.IfPresent(receiver, variable, access):
                self._bind([variable], receiver, None)
                return self.value(access, "own")
            case b.Sequence(statements, result):
                for statement in statements:
                    self.statement(statement)
                return self.value(result, "own")
            case b.Convert(source, "enumerate"):
                for variable in self.closures.deferred.get(node, ()):
                    self.record.capture(variable)
                return self._enumerate(source)
            case b.Slice(source) | b.With(source) | b.Intrinsic("clone", [source]):
                held = self.value(source, "read") | self.objects.contents(self.flow.shapes[source], self.record.scope)
                return held.union(*map(self.operand, b.children(node)[1:]))
            case b.Intrinsic("dispose", [target]):
                return self.calls.implicit_call(target, "dispose")
            case b.Format() | b.Binary() | b.Intrinsic() | b.Unknown() | b.Taught():
                changed = node.changed_values if isinstance(node, b.Taught) else []
                for child in b.children(node):
                    if isinstance(child, b.Expr) and child in changed:
                        self.record.change(self.place(child).then(Step(self.record.identity(child))))
                    else:
                        self.operand(child, "own" if node.type.kind == "delegate" else "read")
                return NOTHING
            case b.Invoke(target, arguments):
                self.value(target, "read")
                held = NOTHING.union(*map(self.operand, arguments))
                shape = self.flow.shapes[target]
                for method in shape.group.lambdas if shape.flow else ():
                    summary = self.usage.summaries[method]
                    self.record.elsewhere(method)
                    held |= {item for item in summary.returns if isinstance(item, Group)}
                return held
            case b.Await():
                self.record.elsewhere(None)
        held = NOTHING.union(*map(self.operand, b.children(node)))
        if node.type.kind == "object" or isinstance(node, b.Throw):
            self.record.keep_for_good(held)
        return held

    def _enumerate(self, source: b.Expr) -> Held:
        shape = self.flow.shapes[source]
        if shape.type.symbol is not None:
            return self.calls.implicit_call(source, "get_enumerator")
        if isinstance(source, b.Local) and source.variable.kind != "parameter" and self.borrows.moves(source):
            return self.value(source, "own")
        start = self.record.now
        held = self.value(source, "read")
        if shape.shared:
            self.record.access(Place(Path(None, (Step(self.record.identity(source)),))))
            self.record.trace.spans[source] = (start, self.record.now)
        lasting = self.borrows.paths[source].root is not None or self.borrows.paths[source].steps or shape.shared
        return held | self.objects.contents(shape, self.record.scope) if lasting else held

    def _assign(self, node: b.Assign) -> Held:
        if is_swap(node):
            for target in targets(node.target):
                self.record.change(self.place(target))
            return NOTHING
        places = [self.place(target) for target in targets(node.target)]
        if node.compound:
            self.record.access(places[0])
        held = self.value(node.value, "own")
        for target, place in zip(targets(node.target), places, strict=True):
            if not isinstance(target, b.Discard):
                self.record.change(place)
                self.record.keep(place, held)
        if isinstance(self.outline.parents.get(node), b.Evaluate):
            return NOTHING
        copied = self.objects.copied(self.flow.shapes[node], self.record.scope)
        self.record.keep(places[0], copied)
        return held | copied

    def _lambda(self, method: Method) -> Held:
        if method not in self.closures.inline:
            for variable in self.outline.captures[method]:
                self.record.capture(variable)
            return NOTHING
        outer, self.record.scope, start = self.record.scope, method, self.record.now
        for parameter in method.parameters:
            self.record.hold(parameter, self.record.copy_of(parameter))
        assert method.body is not None
        self.statement(method.body)
        self.record.scope = outer
        summary = self.usage.summaries[method]
        for access in self.record.trace.accesses[start:]:
            if access.far:
                summary.far |= self.usage.far.in_cells(access.far)
            elif access.changes and access.path.cell:
                summary.far |= self.usage.far.bit(access.path)
        summary.returns |= self.results[method]
        return self.results[method]

    def operand(self, node: b.Node, use: Use = "own") -> Held:
        if isinstance(node, b.Expr):
            return self.value(node, use)
        start = self.record.now
        held = NOTHING.union(*(self.operand(child, use) for child in b.children(node)))
        self.record.trace.spans[node] = (start, self.record.now)
        return held
