"""Finds the reads that cannot be null because of a test or an assignment before them."""

from collections.abc import Container, Hashable, Iterable

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.changes import Changes
from autoclaude.csharp.facts.outline import Outline, targets
from autoclaude.csharp.reachability import never_completes
from autoclaude.csharp.symbols import Field, Variable

Key = tuple[Hashable, ...]
Known = frozenset[Key]
_NEVER_NULL = (b.New, b.NewArray, b.Collection, b.Format, b.Lambda, b.This, b.NewException)


def place_key(node: b.Node | None) -> Key | None:
    match node:
        case b.Local(variable) | b.Literal(variable):
            return (variable,)
        case b.This():
            return ("this",)
        case b.FieldRef(None, field):
            return (field,)
        case b.FieldRef(receiver, field):
            return (*key, field) if (key := place_key(receiver)) else None
        case b.Element(source, [index]):
            outer, inner = place_key(source), place_key(index)
            return (*outer, *inner) if outer and inner else None
    return None


def matches_null(pattern: b.Pattern) -> bool:
    match pattern:
        case b.Not(inner):
            return not matches_null(inner)
        case b.Combined(operator, patterns):
            return (all if operator == "and" else any)(map(matches_null, patterns))
    return isinstance(pattern, b.Null | b.Anything)


class Narrowing:
    def __init__(self, outline: Outline, changes: Changes) -> None:
        self.found: set[b.Expr] = set()
        self._outline, self._changes = outline, changes
        self._clearable = self.cleared_by(outline.everything())
        """The places that a call may set to null."""
        for top in outline.tops:
            self.visit(top.body, frozenset())

    def cleared_by(self, nodes: Iterable[b.Node]) -> set[Hashable]:
        stores = (node for node in nodes if isinstance(node, b.Assign) and not self._present(node.value, ()))
        return {slot for store in stores for slot in _slots_of(store) if _is_far(slot, store, self._outline)}

    def _surviving(self, known: Known, code: b.Node) -> Known:
        for node in b.walk(code) if known else ():
            known = self._after(known, node)
        return known

    def _after(self, known: Known, node: b.Node) -> Known:
        if not known or not isinstance(node, (b.Call, b.Invoke, b.Assign, b.ByRef)):
            return known
        changed = self._clearable.intersection(slot for key in known for slot in key)
        if isinstance(node, b.Call):
            changed = {slot for slot in changed if self._changes.function_changes(node.method, slot)}
        elif not isinstance(node, b.Invoke):
            changed = _slots_of(node)
        return frozenset(key for key in known if changed.isdisjoint(key))

    def visit(self, node: b.Node | None, known: Known) -> Known:
        match node:
            case None:
                return known
            case b.If(condition, then, otherwise) | b.Conditional(condition, then, otherwise):
                yes, no = self.test(condition, known)
                yes, no = self.visit(then, yes), self.visit(otherwise, no)
                return no if _leaves(then) else yes if _leaves(otherwise) else yes & no
            case b.Binary(_, "&&" | "||"):
                yes, no = self.test(node, known)
                return yes & no
            case b.Loop(setup, condition, body, steps):
                for statement in setup:
                    known = self.visit(statement, known)
                known = self._surviving(known, node)
                inside = self.test(condition, known)[0] if condition else known
                self.visit(body, known if node.tests_last else inside)
                for step in steps:
                    self.visit(step, self._surviving(inside, body))
                return known
            case b.Coalesce(left, b.Throw() as throw):
                return self.visit(throw, self.visit(left, known)) | _keys(left)
            case b.Lambda() | b.LocalFunction():
                self.visit(node.method.body, frozenset())
                return known
            case b.ForEach() | b.Try() | b.Switch() | b.SwitchValue() | b.Coalesce() | b.IfPresent():
                known = self._surviving(known, node)
                for child in b.children(node):
                    self.visit(child, known)
                return known
            case b.Declare(variable, value):
                known = self.visit(value, known)
                return known | {(variable,)} if self._present(value, self.found) else known
            case b.Assign(target, value):
                for child in b.children(target):
                    known = self.visit(child, known)
                known = self._surviving(self.visit(value, known), node)
                return known | _keys(target) if self._present(value, self.found) else known
            case b.ByRef():
                return self._surviving(known, node)
        for child in b.children(node):
            known = self.visit(child, known)
        if known and isinstance(node, b.Expr) and place_key(node) in known:
            self.found.add(node)
        return self._after(known, node)

    def test(self, condition: b.Expr, known: Known) -> tuple[Known, Known]:
        """What is known where it holds, and where it does not."""
        match condition:
            case b.Unary("!", operand):
                yes, no = self.test(operand, known)
                return no, yes
            case b.Binary(left, "&&", right):
                first, failed = self.test(left, known)
                yes, no = self.test(right, first)
                return yes, no & failed
            case b.Binary(left, "||", right):
                passed, first = self.test(left, known)
                yes, no = self.test(right, first)
                return yes & passed, no
        after = self.visit(condition, known)
        match condition:
            case b.Is(subject, pattern):
                # The test itself sees the place as it is, since a call may have changed it.
                self.found.discard(subject)
                present = after | _keys(subject.target if isinstance(subject, b.Assign) else subject)
                return (after, present) if matches_null(pattern) else (present, after)
            case b.LibraryCall(holes, entry) if entry.name.startswith("IsNullOr"):
                return after, after | _keys(next(iter(holes.values())))
            case b.LibraryCall(holes) if _fills(condition):
                outs = (hole.target for hole in holes.values() if isinstance(hole, b.ByRef) and hole.out)
                return after.union(*map(_keys, outs)), after
        return after, after

    def _present(self, value: b.Expr | None, narrowed: Container[object]) -> bool:
        match value:
            case b.Literal(constant):
                return constant is not None
            case b.Coalesce(_, right) | b.Assign(_, right) | b.Sequence(_, right):
                return isinstance(right, b.Throw) or self._present(right, narrowed)
            case b.Convert(operand, kind):
                return kind == "wrap" or (kind != "try_cast" and self._present(operand, narrowed))
            case b.LibraryCall(_, entry) if entry.kind == "constructor":
                return True
        return isinstance(value, _NEVER_NULL) or value in narrowed


def _fills(call: b.LibraryCall) -> bool:
    """Its `out` values are not null when it succeeds, which does not hold for a collection's own elements."""
    return not call.entry.owner.arguments


def _leaves(node: b.Node | None) -> bool:
    return isinstance(node, b.Throw) or never_completes(node)


def _keys(node: b.Expr) -> Known:
    key = None if isinstance(node, b.Literal) else place_key(node)
    return frozenset([key] if key else [])


def _slots_of(store: b.Node) -> set[Hashable]:
    places = targets(store.target) if isinstance(store, b.Assign | b.ByRef) else []
    return {key[-1] for place in places if (key := place_key(place))}


def _is_far(slot: Hashable, store: b.Assign, outline: Outline) -> bool:
    """Code that calls the store's function may know the place too."""
    home = outline.homes[store]
    if isinstance(slot, Variable):
        return outline.owners.get(slot) is not home
    return isinstance(slot, Field) and home.kind != "constructor"
