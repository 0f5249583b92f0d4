"""Follows one function: what it reads, changes, moves and copies."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.borrows import Borrows
from autoclaude.csharp.facts.outline import callee, declared_by, targets
from autoclaude.csharp.facts.paths import NO_GROUPS, Path, Step, gives_place
from autoclaude.csharp.facts.sameness import is_swap
from autoclaude.csharp.facts.shapes import Group, is_value_type
from autoclaude.csharp.facts.usage import NOTHING, Access, Copy, Held, Trace
from autoclaude.csharp.symbols import Method, Variable

# They put one argument in many places.
_REPLICATING = ("Repeat", "Fill")
Use = Literal["read", "write", "own"]


@dataclass(frozen=True)
class Place:
    path: Path
    via: frozenset[Variable] = frozenset()
    held: Held = NOTHING
    """What the value at its root holds."""

    def then(self, step: Step) -> "Place":
        return replace(self, path=self.path.then(step))


class Effects:
    def __init__(self, borrows: Borrows, method: Method) -> None:
        self.borrows, self.usage, self.objects = borrows, borrows.usage, borrows.objects
        self.outline, self.flow, self.closures = borrows.outline, borrows.flow, borrows.closures
        self.method = self.scope = method
        self.summary = self.usage.summaries[method]
        self.trace = Trace()
        self.aliases: dict[Variable, Place] = {}
        self.held: dict[Variable, Held] = borrows.held
        self.first_copy: dict[Variable, b.Node] = {}
        self.temporaries: list[tuple[Held, int]] = []
        self.results: dict[Method, Held] = defaultdict(frozenset)

    def run(self) -> Trace:
        method = self.method
        for parameter in method.parameters:
            lent = method.kind == "lambda"
            self._hold(parameter, self._copy_of(parameter) if lent else frozenset([parameter]))
        if self.closures.outlives_call(method):
            kept = self.closures.kept_by(method)
            self.summary.returns.update(*map(self._copy_of, kept))
            self.summary.copies.update(kept)
            self.usage.handed_out.update(variable for variable in kept if variable is self.outline.this[method])
        for node in filter(None, [method.chain, method.body]):
            self.statement(node)
        self.summary.returns |= self.results[method]
        if method.kind == "constructor":
            self.summary.returns |= self.held.get(self.outline.this[method], NOTHING)
        return self.trace

    @property
    def now(self) -> int:
        return len(self.trace.accesses)

    def statement(self, node: b.Node) -> None:
        start, pending = self.now, len(self.temporaries)
        match node:
            case b.Expr():
                self.value(node, "read")
            case b.Declare(variable, value) if value is not None:
                self._bind([variable], value, Step(NO_GROUPS) if self.flow.shapes[value].category == "view" else None)
            case b.Destructure(value, pattern):
                self._hold_all(pattern, self.value(value, "own"))
            case b.ForEach():
                self._for_each(node)
            case b.Switch(subject):
                self._match(subject, b.children(node)[1:])
            case b.Return(value) | b.Yield(value) if value is not None:
                self._return(value)
            case b.LocalFunction():
                pass
            case _:
                for child in b.children(node):
                    self.statement(child)
        self.trace.copies += [Copy(held, self.method, (at, self.now)) for held, at in self.temporaries[pending:]]
        del self.temporaries[pending:]
        self.trace.spans[node] = (start, self.now)

    def value(self, node: b.Expr, use: Use) -> Held:
        """Evaluates it, and gives the copies that its value holds."""
        start = self.now
        place = self.place(node)
        held = self._use(node, place, use)
        if held:
            self.temporaries.append((held, start))
        self.trace.spans[node] = (start, self.now)
        return held

    def place(self, node: b.Expr) -> Place:
        start = self.now
        place = self._place(node)
        self.trace.spans[node] = (start, self.now)
        self.borrows.paths[node] = place.path
        if place.held and not place.path.steps and place.path.root is None:
            self.temporaries.append((place.held, self.now))
        return place

    def _place(self, node: b.Expr) -> Place:
        match node:
            case b.Local() | b.This():
                variable = self.outline.variable(node)
                assert variable is not None
                if variable in self.aliases:
                    return replace(self.aliases[variable], via=self.aliases[variable].via | {variable})
                return Place(Path(variable))
            case b.FieldRef(None, field):
                return Place(Path(field))
            case b.FieldRef(receiver, field) if receiver is not None:
                unborn = receiver in self.borrows.unborn
                return self._inside(receiver, Step(NO_GROUPS if unborn else self._identity(receiver), field))
            case b.Element(source) | b.TupleItem(source):
                return self._inside(source, Step(self._identity(source)), b.children(node)[1:])
            case b.Slice(source) | b.Convert(source, "view") if self.flow.shapes[node].category == "view":
                return self._inside(source, Step(self._identity(source)), b.children(node)[1:])
            case b.ByRef(operand) | b.Convert(operand, "stand_in" | "unwrap" | "wrap"):
                return self.place(operand)
            case b.Convert(operand, "upcast") if node.type.kind != "object" and not is_value_type(operand.type):
                self._note_handed_out(operand)
                return self.place(operand)
            case b.LibraryCall():
                return self._library_call(node)
            case b.Call() | b.New():
                return self._call(node)
        fresh = isinstance(node, b.NewArray | b.Collection | b.With | b.Slice)
        return self._made(node, self._evaluate(node), fresh)

    def _made(self, node: b.Expr, held: Held, fresh: bool) -> Place:
        reach = self.objects.reach(self.flow.shapes[node], self.scope) if held else None
        if reach is not None:
            held = frozenset(h for h in held if h in reach or (isinstance(h, Variable) and reach))
        return Place(Path(None, fresh=fresh), held=held)

    def _inside(self, source: b.Expr, step: Step, operands: Iterable[b.Node] = ()) -> Place:
        outer = self.place(source)
        for operand in operands:
            self.statement(operand)
        if step.shared:
            self._access(outer)
        return outer.then(step)

    def _use(self, node: b.Expr, place: Place, use: Use) -> Held:
        path = place.path
        if use == "own":
            self._note_handed_out(node)
        if path.root is None and not any(step.shared for step in path.steps):
            return place.held
        shape = self.flow.shapes[node]
        if shape.category == "sequence" and shape.group.lazy:
            self._elsewhere(self.borrows.late_changes)
        root = path.root if isinstance(path.root, Variable) else None
        if use != "own" or self.borrows.traits.is_copy(shape):
            self._access(place, writes=use == "write")
            return place.held
        inherited = place.held | self.held.get(root, NOTHING) if root else place.held
        if root is not None and not path.steps and not place.via and self.borrows.moves(node):
            self.trace.accesses.append(Access(path, writes=True))
            return inherited
        self._access(place)
        if root is not None and not path.steps:
            self.first_copy.setdefault(root, node)
            self.summary.copies.update([root] if root.kind == "parameter" else [])
        return self._made(node, inherited | self.objects.copied(shape, self.scope), False).held

    def _access(self, place: Place, writes: bool = False, changes: bool = False, borrows: bool = True) -> None:
        path = place.path.settled()
        through = place.via if path == place.path else frozenset()
        self.trace.accesses.append(Access(path, borrows, writes, changes, place.via))
        if writes and borrows:
            self.usage.written.update(through, [path.root] if isinstance(path.root, Variable) else [])

    def _change(self, place: Place) -> None:
        self._access(place, writes=True, changes=True)

    def _elsewhere(self, changes: Iterable[Path]) -> None:
        for path in list(changes):
            self._access(Place(path), writes=True, changes=True, borrows=isinstance(path.root, Variable))

    def _identity(self, node: b.Expr) -> frozenset[Group]:
        return self.objects.identity(self.flow.shapes[node], self.scope)

    def _copy_of(self, variable: Variable) -> Held:
        return self.objects.copied(self.flow.places.of(variable), self.scope)

    def _note_handed_out(self, node: b.Expr) -> None:
        if isinstance(node, b.This):
            self.usage.handed_out.add(self.outline.this[self.scope])

    def _hold(self, variable: Variable, held: Held) -> None:
        if not held <= self.held.get(variable, NOTHING):
            self.held[variable] = self.held.get(variable, NOTHING) | held
            self.borrows.grew = True

    def _hold_all(self, pattern: b.Node, held: Held | None) -> None:
        """Without `held`, each variable is a copy of the part that it matched."""
        for variable in filter(None, map(declared_by, b.walk(pattern, into_functions=False))):
            self._hold(variable, self._copy_of(variable) if held is None else held)

    def _keep(self, place: Place, held: Held) -> None:
        """A value is stored in the place."""
        root = place.path.settled().root
        constructing = self.method.kind == "constructor" and root is self.outline.this[self.method]
        if isinstance(root, Variable) and (constructing or self.borrows.is_own(root, self.method)):
            self._hold(root, held)
        else:
            self._keep_for_good(held)

    def _keep_for_good(self, held: Held) -> None:
        self.summary.stores.update(item for item in held if isinstance(item, Variable))
        if held:
            self.trace.copies.append(Copy(held, self.method))

    def _bind(self, variables: list[Variable], value: b.Expr, step: Step | None) -> bool:
        """Makes the variables borrow the value, or a part of it, if they can. Otherwise they own it."""
        start = self.now
        place = self.place(value)
        if all(self.borrows.may_borrow(variable, value, place.path, step is not None) for variable in variables):
            self._access(place)
            self.usage.borrowing.update(variables)
            self.aliases.update(dict.fromkeys(variables, place.then(step) if step else place))
            self.trace.spans[value] = (start, self.now)
            return True
        self.usage.borrowing.difference_update(variables)
        if step is None or self.borrows.moves(value) or (place.path.root is None and not place.path.steps):
            held = self._use(value, place, "own")
        else:
            self._access(place)
            held = place.held.union(*map(self._copy_of, variables))
        for variable in variables:
            self._hold(variable, held)
        self.trace.spans[value] = (start, self.now)
        return False

    def _for_each(self, node: b.ForEach) -> None:
        variables = list(filter(None, map(declared_by, b.walk(node.pattern))))
        collection = self.borrows.lender(node)
        if collection is None:
            self._hold_all(node.pattern, self.value(node.source, "own"))
        else:
            self._bind(variables, collection, Step(self._identity(collection)))
        self.statement(node.body)

    def _match(self, subject: b.Expr, parts: Iterable[b.Node]) -> Held:
        for item in subject.items if isinstance(subject, b.TupleOf) else [subject]:
            self.value(item, "read")
        held = NOTHING
        for part in parts:
            for inner in b.children(part) if isinstance(part, b.Section | b.Arm) else [part]:
                if isinstance(inner, b.Case | b.Pattern):
                    self._hold_all(inner, None)
                if isinstance(inner, b.Expr):
                    held |= self.value(inner, "own")
                else:
                    self.statement(inner)
        return held

    def _return(self, value: b.Expr) -> None:
        if self.borrows.is_fluent(self.scope):
            self.value(value, "read")
            return
        self.results[self.scope] |= self.value(value, "own")
        if self.scope is self.method and not self.borrows.is_fresh(value):
            self.summary.stale = True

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
                    self._capture(variable)
                return self._enumerate(source)
            case b.Slice(source) | b.With(source) | b.Intrinsic("clone", [source]):
                held = self.value(source, "read") | self.objects.contents(self.flow.shapes[source], self.scope)
                return held.union(*map(self._operand, b.children(node)[1:]))
            case b.Intrinsic("dispose", [target]):
                return self._implicit_call(target, "dispose")
            case b.Format() | b.Binary() | b.Intrinsic() | b.Unknown() | b.Taught():
                for child in b.children(node):
                    self._operand(child, "own" if node.type.kind == "delegate" else "read")
                return NOTHING
            case b.Invoke(target, arguments):
                self.value(target, "read")
                held = NOTHING.union(*map(self._operand, arguments))
                shape = self.flow.shapes[target]
                for method in shape.group.lambdas if shape.flow else ():
                    summary = self.usage.summaries[method]
                    self._elsewhere(path for path in summary.changes if not isinstance(path.root, Variable))
                    held |= {item for item in summary.returns if isinstance(item, Group)}
                return held
            case b.Await():
                self._elsewhere(self.borrows.late_changes)
        held = NOTHING.union(*map(self._operand, b.children(node)))
        if node.type.kind == "object" or isinstance(node, b.Throw):
            self._keep_for_good(held)
        return held

    def _operand(self, node: b.Node, use: Use = "own") -> Held:
        if isinstance(node, b.Expr):
            return self.value(node, use)
        start = self.now
        held = NOTHING.union(*(self._operand(child, use) for child in b.children(node)))
        self.trace.spans[node] = (start, self.now)
        return held

    def _enumerate(self, source: b.Expr) -> Held:
        shape = self.flow.shapes[source]
        if shape.type.symbol is not None:
            return self._implicit_call(source, "get_enumerator")
        if isinstance(source, b.Local) and source.variable.kind != "parameter" and self.borrows.moves(source):
            return self.value(source, "own")
        start = self.now
        held = self.value(source, "read")
        if shape.shared:
            self._access(Place(Path(None, (Step(self._identity(source)),))))
            self.trace.spans[source] = (start, self.now)
        lasting = self.borrows.paths[source].root is not None or self.borrows.paths[source].steps or shape.shared
        return held | self.objects.contents(shape, self.scope) if lasting else held

    def _assign(self, node: b.Assign) -> Held:
        if is_swap(node):
            for target in targets(node.target):
                self._change(self.place(target))
            return NOTHING
        places = [self.place(target) for target in targets(node.target)]
        if node.compound:
            self._access(places[0])
        held = self.value(node.value, "own")
        for target, place in zip(targets(node.target), places, strict=True):
            if not isinstance(target, b.Discard):
                self._change(place)
                self._keep(place, held)
        if isinstance(self.outline.parents.get(node), b.Evaluate):
            return NOTHING
        copied = self.objects.copied(self.flow.shapes[node], self.scope)
        self._keep(places[0], copied)
        return held | copied

    def _lambda(self, method: Method) -> Held:
        if method not in self.closures.inline:
            for variable in self.outline.captures[method]:
                self._capture(variable)
            return NOTHING
        outer, self.scope, start = self.scope, method, self.now
        for parameter in method.parameters:
            self._hold(parameter, self._copy_of(parameter))
        assert method.body is not None
        self.statement(method.body)
        self.scope = outer
        summary = self.usage.summaries[method]
        summary.changes.update(a.path for a in self.trace.accesses[start:] if a.changes and a.path.cell)
        summary.returns |= self.results[method]
        return self.results[method]

    def _capture(self, variable: Variable) -> None:
        self._access(self.aliases.get(variable) or Place(Path(variable)))
        self.trace.overlaps.update([variable] if variable in self.aliases else [])
        self.usage.handed_out.update([variable] if variable is self.outline.this[self.scope] else [])
        self._keep_for_good(self._copy_of(variable) | self.held.get(variable, NOTHING))
        self.first_copy.setdefault(variable, self.outline.uses[variable][0])
        self.summary.copies.update([variable] if variable.kind == "parameter" else [])

    def _library_call(self, node: b.LibraryCall) -> Place:
        entry, shape = self.borrows.traits.entries[node], self.flow.shapes[node]
        for variable in self.closures.deferred.get(node, ()):
            self._capture(variable)
        places, held, kept = {}, NOTHING, NOTHING
        assigned = self.borrows.is_assigned(node)
        for name, hole in node.holes.items():
            template = entry.set if assigned and entry.set else entry.rust
            lent = re.search(rf"&(mut )?\${name}\b|\${name}[.\[]", template) is not None
            if (name == "this" or lent or isinstance(hole, b.ByRef)) and self.flow.shapes[hole].category != "sequence":
                places[name] = self.place(hole)
                held |= places[name].held
            else:
                kept |= self.value(hole, "own")
                if entry.name in _REPLICATING:
                    kept |= self.objects.copied(self.flow.shapes[hole], self.scope)
        changed = {name for name in places if name in entry.mutates or f"&mut ${name}" in entry.rust}
        source = next(iter(places), None)
        part = source is not None and (gives_place(entry) or assigned or shape.category == "view")
        for name, place in places.items():
            hole = node.holes[name]
            inside = place.then(Step(self._identity(hole)))
            if not (isinstance(hole, b.ByRef) and hole.out) and not (entry.takes or part) and name == source:
                held |= self.objects.contents(self.flow.shapes[hole], self.scope) if place.path.root else NOTHING
            if isinstance(hole, b.ByRef):
                self._change(place)
                self._keep(place, self._made(hole, held, False).held)
            elif name in changed:
                self._change(inside)
                others = (self.flow.shapes[node.holes[other]] for other in places if other != name)
                self._keep(inside, kept.union(*(self.objects.contents(other, self.scope) for other in others)))
            elif not part or name != source or inside.path.steps[-1].shared:
                self._access(inside if self.flow.shapes[hole].shared else place)
        self._separate([(node.holes[name], place, name in changed) for name, place in places.items()])
        if source is not None and entry.fluent:
            return places[source]
        if source is not None and part:
            return places[source].then(Step(self._identity(node.holes[source])))
        root = places[source].path.root if source is not None else None
        held |= self.held.get(root, NOTHING) if isinstance(root, Variable) else NOTHING
        return self._made(node, held | kept, fresh=entry.result.name not in node.types and entry.result.name != "?")

    def _implicit_call(self, receiver: b.Expr, role: str) -> Held:
        symbol = receiver.type.symbol
        method = self.flow.hierarchy.role(symbol, role) if symbol else None
        if method is None:
            return self.value(receiver, "read")
        return self._apply(method, [(self.outline.this[method], receiver)])[0]

    def _call(self, node: b.Call | b.New) -> Place:
        method = callee(node)
        pairs = list(zip(method.parameters, node.arguments, strict=False))
        receiver = node.receiver if isinstance(node, b.Call) and method.kind != "constructor" else None
        if receiver is not None:
            pairs.insert(0, (self.outline.this[method], receiver))
        held, places = self._apply(method, pairs)
        if isinstance(node, b.New):
            held = held.union(*map(self._operand, node.stores))
        elif method.kind == "constructor":
            self._hold(self.outline.this[self.method], held)
        elif receiver is not None and self.borrows.is_fluent(method):
            return places[0]
        stale = any(self.usage.summaries[peer].stale for peer in self.flow.hierarchy.peers(method))
        return self._made(node, held, fresh=not stale)

    def _apply(self, method: Method, pairs: list[tuple[Variable, b.Expr]]) -> tuple[Held, list[Place]]:
        places, given, lent = [], [], []
        for parameter, argument in pairs:
            mode, start = self.borrows.mode(parameter), self.now
            is_receiver = parameter is self.outline.this[method]
            place = self.place(argument)
            places.append(place)
            if mode == "own" or argument in self.usage.unborrowable:
                given.append(self._use(argument, place, "own"))
            else:
                given.append(place.held)
                lent.append((argument, place, mode == "mut"))
                if not is_receiver or self.borrows.takes_handle(method):
                    self._note_handed_out(argument)
            self.temporaries.append((given[-1], start))
            self.trace.spans[argument] = (start, self.now)
        for argument, place, mutable in lent:
            self._access(place, writes=mutable and not self.borrows.changes_a_copy(argument))
        start, result = self.now, NOTHING
        for peer in self.flow.hierarchy.peers(method):
            own = [self.outline.this[peer]] * (len(pairs) - len(peer.parameters)) + peer.parameters
            result |= self._follow(
                peer, {p: (a, q, h) for p, (_, a), q, h in zip(own, pairs, places, given, strict=False)}
            )
        self._separate(lent, [a.path for a in self.trace.accesses[start:] if a.changes and not a.borrows])
        return result, places

    def _follow(self, method: Method, given: dict[Variable, tuple[b.Expr, Place, Held]]) -> Held:
        """Does here what the function's summary says."""
        summary = self.usage.summaries[method]
        for variable in self.outline.captures.get(method, ()):
            self._access(self.aliases.get(variable) or Place(Path(variable)))
            handle = variable is self.outline.this[method] and variable in self.usage.handed_out
            self.summary.copies.update([variable] if handle else [])
        for path in list(summary.changes):
            if not isinstance(path.root, Variable):
                self._elsewhere([path])
            elif path.root in given:
                argument, place, _ = given[path.root]
                lent = self.borrows.mode(path.root) != "own" and not self.borrows.changes_a_copy(argument)
                if lent or any(step.groups for step in path.steps):
                    self._access(replace(place, path=place.path.then(*path.steps)), True, True, borrows=False)
            elif path.root in self.outline.captures.get(method, ()):
                place = self.aliases.get(path.root) or Place(Path(path.root))
                self._change(replace(place, path=place.path.then(*path.steps)))
        result: Held = frozenset(item for item in summary.returns if isinstance(item, Group))
        for parameter, (argument, place, held) in given.items():
            root = place.path.root
            if parameter in summary.copies and isinstance(root, Variable) and not place.path.steps:
                self.first_copy.setdefault(root, argument)
                self.summary.copies.update([root] if root.kind == "parameter" else [])
            if self.borrows.mode(parameter) != "own" and isinstance(root, Variable):
                held |= self.held.get(root, NOTHING)
            if parameter in summary.stores:
                self._keep_for_good(held)
            if parameter in summary.returns or parameter is self.outline.this[method]:
                result |= held
        return result

    def _separate(self, lent: list[tuple[b.Expr, Place, bool]], changed: Iterable[Path] = ()) -> None:
        """Of two arguments that Rust cannot borrow together, the later or the unchanged one must be a copy."""
        cells = {path.cell for path in changed} - {None}
        for index, (argument, place, mutable) in enumerate(lent):
            path = place.path.settled()
            guarded = path.cell in cells and not mutable
            clashes = (
                other_mutable and (not mutable or position < index) and path.overlaps(other.path.settled())
                for position, (_, other, other_mutable) in enumerate(lent)
                if position != index
            )
            if guarded or any(clashes):
                self.trace.overlaps.add(argument)
