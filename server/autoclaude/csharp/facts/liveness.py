"""Finds the last reads of variables, whose values can be moved rather than copied."""

from collections.abc import Iterable

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import Outline, declared_by, targets
from autoclaude.csharp.symbols import Method, Variable

Live = frozenset[Variable]
_NOTHING: Live = frozenset()


def last_reads(outline: Outline, functions: Iterable[Method]) -> set[b.Expr]:
    found: set[b.Expr] = set()
    for method in functions:
        liveness = _Liveness(outline, method)
        liveness.before(method.chain, liveness.before(method.body, _NOTHING))
        found |= {read for read, last in liveness.last.items() if last and not _still_borrowed(read, outline)}
    return found


def _still_borrowed(read: b.Local, outline: Outline) -> bool:
    """An earlier operand may hold a borrow of the variable while this one is evaluated."""
    child: b.Node = read
    for parent in outline.enclosing(read):
        if isinstance(parent, b.ForEach | b.Switch | b.SwitchValue | b.IfPresent) or not _sequential(parent):
            earlier = b.children(parent)[: 1 if isinstance(parent, b.Statement | b.SwitchValue) else None]
            earlier = earlier[: earlier.index(child)] if child in earlier else earlier
            if isinstance(parent, b.Assign) and all(isinstance(t, b.Local) for t in targets(parent.target)):
                earlier = []
            mentioned = (n.variable for e in earlier for n in b.walk(e) if isinstance(n, b.Local))
            if read.variable in mentioned:
                return True
        child = parent
    return False


def _sequential(node: b.Node) -> bool:
    """Each of its parts is finished with before the next starts."""
    return isinstance(node, b.Statement | b.Conditional | b.Sequence | b.New | b.TupleOf | b.Section | b.Catch | b.Arm)


class _Liveness:
    def __init__(self, outline: Outline, method: Method) -> None:
        self.outline, self.method = outline, method
        self.last: dict[b.Local, bool] = {}
        self.after_break = self.after_continue = self.after_throw = _NOTHING
        self.after_jump: dict[tuple[type, str], Live] = {}
        self.closures: dict[Variable, Live] = {
            variable: frozenset(outline.captures[node.method])
            for node in outline.nodes[method]
            if isinstance(node, b.Lambda) and (variable := declared_by(outline.parents[node]))
        }

    def before(self, node: b.Node | None, live: Live) -> Live:
        """What is live before the node, given what is live after it."""
        match node:
            case None | b.LocalFunction():
                return live
            case b.Local(variable):
                mine = self.outline.owners.get(variable) is self.method and variable.modifier in ("", "params")
                self.last[node] = mine and variable not in live and variable not in self.after_throw
                return live | {variable} | self.closures.get(variable, _NOTHING)
            case b.Lambda(method):
                return live.union(self.outline.captures[method])
            case b.Call(_, method) if method.kind == "local":
                live = live.union(self.outline.captures[method])
            case b.Declare(variable, value):
                return self.before(value, live - {variable})
            case b.Assign(target, value, False) if all(isinstance(t, b.Local) for t in targets(target)):
                return self.before(value, live - {t.variable for t in targets(target) if isinstance(t, b.Local)})
            case b.Assign(b.LibraryCall() | b.FieldRef() as target, value, True):
                # The key or the owner is read again for the old value, after the store has taken it.
                return self._found_first(target, self.before(value, self.before(target, self.before(target, live))))
            case b.ByRef(b.FieldRef() as target):
                return self.before(target, self.before(target, live))
            case b.Assign(b.LibraryCall(_, entry) as target, value) if entry.set:
                # The key may be taken before the value is worked out, or after.
                later = self.before(target, live)
                self.before(target, live.union(n.variable for n in b.walk(value) if isinstance(n, b.Local)))
                return self.before(value, later)
            case b.Assign(target, value):
                return self._found_first(target, self.before(value, self.before(target, live)))
            case b.If(condition, then, otherwise) | b.Conditional(condition, then, otherwise):
                return self.before(condition, self.before(then, live) | self.before(otherwise, live))
            case b.Binary(left, "&&" | "||", right) | b.Coalesce(left, right) | b.IfPresent(left, _, right):
                return self.before(left, self.before(right, live) | live)
            case b.Return(value) | b.Throw(value):
                return self.before(value, self.after_throw)
            case b.Break(label) | b.Continue(label) if label:
                return self.after_jump.get((type(node), label), live)
            case b.Break():
                return self.after_break
            case b.Continue():
                return self.after_continue
            case b.Loop() | b.ForEach():
                return self._loop(node, live)
            case b.Switch(subject, branches) | b.SwitchValue(subject, branches):
                outer, self.after_break = self.after_break, live
                tests = frozenset(v for c in _cases(node) for n in b.walk(c) if (v := self.outline.variable(n)))
                entries = [self.before(b.children(branch)[-1], live) for branch in branches]
                self.after_break = outer
                return self.before(subject, live.union(tests, *entries))
            case b.Try(body, catches, cleanup):
                return self._try(body, catches, cleanup, live)
        for child in reversed(b.children(node)):
            live = self.before(child, live)
        declared = declared_by(node)
        return live - {declared} if declared else live

    def _found_first(self, target: b.Expr, live: Live) -> Live:
        """C# finds a place before it works out the value, so its variables are read even if the value sets them."""
        named = (n.variable for n in b.walk(target) if isinstance(n, b.Local))
        return live.union(named) if isinstance(target, b.FieldRef | b.Element) else live

    def _loop(self, node: b.Loop | b.ForEach, live: Live) -> Live:
        outer = self.after_break, self.after_continue
        head = live
        while True:
            again = head
            for step in reversed(node.steps if isinstance(node, b.Loop) else []):
                again = self.before(step, again)
            if isinstance(node, b.Loop) and node.label:
                self.after_jump |= {(b.Break, node.label): live, (b.Continue, node.label): again}
            else:
                self.after_break, self.after_continue = live, again
            entry = self.before(node.body, again)
            start = self.before(node.condition, entry | live) if isinstance(node, b.Loop) else entry
            start = self.before(node.pattern, start) if isinstance(node, b.ForEach) else start
            if start <= head:
                break
            head |= start
        self.after_break, self.after_continue = outer
        for part in reversed(node.setup if isinstance(node, b.Loop) else [node.source]):
            head = self.before(part, head)
        return head

    def _try(self, body: b.Block, catches: list[b.Catch], cleanup: b.Block | None, live: Live) -> Live:
        outer = self.after_throw
        # The cleanup is written out at every exit, so nothing in it is a last read.
        kept = frozenset(n.variable for n in b.walk(cleanup) if isinstance(n, b.Local)) if cleanup else _NOTHING
        live |= kept
        self.after_throw = outer | kept
        handlers = [self.before(catch, live) for catch in catches]
        self.after_throw = self.after_throw.union(*handlers)
        entry = self.before(body, live) | self.after_throw
        self.after_throw = outer
        return entry


def _cases(node: b.Switch | b.SwitchValue) -> list[b.Case]:
    if isinstance(node, b.SwitchValue):
        return [arm.case for arm in node.arms]
    return [case for section in node.sections for case in section.cases]
