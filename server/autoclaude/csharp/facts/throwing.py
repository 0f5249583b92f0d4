"""Which functions return `Result`, and which of the library's failures are error values rather than panics."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.exceptions import BASES
from autoclaude.csharp.facts.choices import Choices
from autoclaude.csharp.facts.closures import Closures
from autoclaude.csharp.facts.hierarchy import class_chain
from autoclaude.csharp.facts.outline import callee
from autoclaude.csharp.facts.shapes import is_value_type
from autoclaude.csharp.facts.traits import Traits
from autoclaude.csharp.symbols import Method

Thrown = set[str]
"""Exception types by name."""
# Rust's traits for these cannot return an error.
_INFALLIBLE_ROLES = ("main", "test", "to_string", "equals", "hash_code", "compare_to", "get_enumerator")
_SEARCHES = ("Contains", "StartsWith", "EndsWith", "IndexOf", "LastIndexOf")
_RUNNERS = (b.Call, b.New, b.Invoke, b.Intrinsic, b.Await, b.LibraryCall, b.ForEach)


class Throwing:
    def __init__(self, closures: Closures, traits: Traits, choices: Choices) -> None:
        self.closures, self.traits, self.choices = closures, traits, choices
        self.flow, self.outline, self.hierarchy = closures.flow, closures.outline, closures.hierarchy
        self._bases: dict[str, str | None] = dict(BASES)
        for symbol in self.hierarchy.types:
            if self.hierarchy.styles[symbol] == "exception" and class_chain(symbol)[0].base is not None:
                self._bases[symbol.name] = symbol.base.name if symbol.base else None
        self._initializers = set(self.outline.initializers.values())
        late = [m for m in self.outline.nodes if m.is_iterator or m in closures.inside_queries or self._is_step(m)]
        self._late = [m for m in late if not (m.is_iterator and m.is_async)]
        self._streams = [m for m in late if m.is_iterator and m.is_async]
        runners = (node for node in self.outline.everything() if isinstance(node, _RUNNERS))
        self._running: dict[b.Node, list[Method]] = {
            node: methods for node in runners if (methods := self._find_runs(node))
        }
        self._expects_null = any(map(_looks_at_class, self.outline.everything()))
        """A `catch (Exception)` may be meant for a null too."""
        self.caught: dict[Method, Thrown] = defaultdict(set)
        """What some caller would catch."""
        self._spread_catches()
        self.failing: set[b.Node] = set()
        """The library calls and operators whose failure is an error value."""
        self.find_failing(self.outline.nodes)
        self.thrown: dict[Method, Thrown] = defaultdict(set)
        self._ported = {p: fails for m, fails in choices.fixed.fallible.items() for p in self.hierarchy.peers(m)}
        self._ported |= choices.fixed.fallible
        self._silent = {
            m for m, fails in self._ported.items() if not fails and choices.for_member(m, "errors") in (None, "result")
        }
        """A person's Rust deals with their exceptions in some way of its own."""
        self._spread_throws()
        if unexplained := [method for method, fails in self._ported.items() if fails and not self.thrown[method]]:
            self.thrown.update((method, {"Exception"}) for method in unexplained)
            self._spread_throws(unexplained)
        self.fallible: set[Method] = set()
        self._choose_results()

    def _is_step(self, method: Method) -> bool:
        """It moves an enumerator of the program's own."""
        call = self.outline.parents.get(self.outline.lambdas[method]) if method in self.outline.lambdas else None
        return isinstance(call, b.LibraryCall) and call.entry.owner.name == "RuntimeEnumerator"

    def is_unswayed(self, method: Method) -> bool:
        """Whether it gives a `Result` for the same reason with or without what is now chosen for it."""
        throws, ported = bool(self.thrown[method]), self.choices.fixed.fallible
        if method in ported and method not in self._ported:
            peers = self.hierarchy.peers(method)
            return all(ported[method] == bool(self.thrown[peer]) == (peer in self.fallible) for peer in peers)
        return throws or not (method in self.fallible or self.choices.pinned(method).get("fallible"))

    def agrees_with(self, other: "Throwing") -> bool:
        return self is other or self._findings() == other._findings()

    def _findings(self) -> object:
        thrown = {method: names for method, names in self.thrown.items() if names}
        return thrown, self.fallible, self._silent.intersection(thrown)

    def find_failing(self, functions: Iterable[Method]) -> None:
        watched = (node for method in functions if self._is_watched(method) for node in self.outline.nodes[method])
        self.failing.update(node for node in watched if self._is_caught(node, self._failures(node)))

    def thrown_within(self, method: Method) -> Thrown:
        """What the failures of its own library calls and operators let out."""
        return {name for node in self.outline.nodes[method] if node in self.failing for name in self._uncaught(node)}

    def is_a(self, name: str, base: str) -> bool:
        current: str | None = name
        while current is not None and current != base:
            current = self._bases.get(current)
        return current is not None or base == "Exception"

    def unwinds(self, node: b.Node) -> bool:
        """It runs code that can only throw by unwinding, and the program catches that."""
        if isinstance(node, b.Lambda | b.Await):
            return False
        # A delegate's error is raised where a library call applies it.
        returned = self.fallible if not isinstance(node, b.LibraryCall | b.ForEach) else ()
        methods = [m for m in self._runs(node) if m not in returned and m not in self.closures.started]
        methods = [method for method in methods if method not in self._silent]
        return self._is_caught(node, {name for method in methods for name in self.thrown[method]})

    def is_hidden(self, node: b.Node) -> bool:
        """A `catch` waits for what the call throws, and the ported Rust does not pass that on."""
        return self._is_caught(node, {name for m in self._runs(node) if m in self._silent for name in self.thrown[m]})

    def thrown_at(self, node: b.Node) -> Thrown:
        return self._throws(node)

    def stand_in(self, node: b.Node) -> str | None:
        """One class for all that the node throws. None if some `catch` would tell them apart."""
        thrown, catches = sorted(self._throws(node)) or ["Exception"], self._catches_around(node)
        if any(len({self.is_a(name, catch) for name in thrown}) > 1 for catch in catches):
            return None
        return (
            thrown[0]
            if len(thrown) == 1 or any(self.is_a(thrown[0], c) for c in catches - {"Exception"})
            else "Exception"
        )

    def may_throw(self, node: b.Node) -> bool:
        """Of the node itself, without its parts."""
        return bool(self._throws(node))

    def escapes(self, attempt: b.Try) -> bool:
        """An exception may leave its body or its handlers."""
        inside = (node for part in (attempt.body, *attempt.catches) for node in b.walk(part, into_functions=False))
        return any(self._uncaught(node, attempt) for node in inside)

    def _uncaught(self, node: b.Node, limit: b.Try | None = None) -> Thrown:
        thrown = self._throws(node)
        for attempt in self._attempts_around(node) if thrown else ():
            if limit is None or attempt is limit or limit in self.outline.enclosing(attempt):
                total = [catch.variable.type.name for catch in attempt.catches if catch.filter is None]
                thrown = {name for name in thrown if not any(self.is_a(name, catch) for catch in total)}
        return thrown

    def _is_watched(self, method: Method) -> bool:
        """Some `catch` may be active in some part of it."""
        return bool(self.caught[method]) or any(isinstance(node, b.Catch) for node in self.outline.nodes[method])

    def is_caught(self, node: b.Node) -> bool:
        """Some `catch` may be active when it runs."""
        return bool(self._catches_around(node))

    def _find_callees(self, node: b.Node) -> list[Method]:
        match node:
            case b.Call() | b.New():
                return [] if callee(node).is_iterator else self.hierarchy.peers(callee(node))
            case b.Invoke(target) if target.type.kind == "delegate":
                return self.flow.shapes[target].group.lambdas
            case b.Intrinsic("dispose", [target]) if target.type.symbol is not None:
                method = self.hierarchy.role(target.type.symbol, "dispose")
                return self.hierarchy.peers(method) if method else []
            case b.Await(task) if not (isinstance(task, b.Call) and task.method.is_async):
                return [*self.closures.started, *self._streams]
        return []

    def _runs(self, node: b.Node) -> list[Method]:
        return self._running.get(node, [])

    def _find_runs(self, node: b.Node) -> list[Method]:
        """The functions that evaluating the node itself may run. A query runs where its result is asked for."""
        shapes = self.flow.shapes
        if isinstance(node, b.LibraryCall) and node.type.kind == "delegate":
            return [method for operand in self._code_operands(node) for method in self._query_code(operand)]
        if isinstance(node, b.LibraryCall) and shapes[node].category != "sequence":
            return self._query_code(node)
        if isinstance(node, b.ForEach):
            return self._query_code(node.source)
        if isinstance(node, b.LibraryCall) and node not in self.closures.deferred:
            parent = self.outline.parents.get(node)
            return [] if isinstance(parent, b.LibraryCall | b.ForEach | b.Convert) else self._query_code(node)
        return self._find_callees(node)

    def _query_code(self, node: b.Expr) -> list[Method]:
        shape = self.flow.shapes[node]
        if isinstance(node, b.Lambda):
            given = shape.arguments[-1]
            # `SelectMany` and its like run the sequence that the lambda gives.
            return [node.method, *(self._late if given.category == "sequence" and given.group.lazy else ())]
        if shape.type.kind == "delegate":
            return shape.group.lambdas
        if isinstance(node, b.LibraryCall | b.Convert):
            inner = self._code_operands(node)
            # An enumerator or a lazy sequence that is taken out of a collection has no such operand.
            if inner or isinstance(node, b.Convert):
                return [method for child in inner for method in self._query_code(child)]
        if shape.type.symbol is not None and not isinstance(node, b.LibraryCall):
            return self._late if self.hierarchy.role(shape.type.symbol, "get_enumerator") else []
        lazy = shape.category == "sequence" and shape.group.lazy
        return self._late if lazy or shape.type.name == "IEnumerator" else []

    def _code_operands(self, node: b.Expr) -> list[b.Expr]:
        return [each for each in b.children(node) if isinstance(each, b.Expr) and self._may_hold_code(each)]

    def _may_hold_code(self, operand: b.Expr) -> bool:
        is_enumerated = operand.type.symbol is not None and isinstance(self.outline.parents.get(operand), b.Convert)
        category = self.flow.shapes[operand].category
        return is_enumerated or category in ("sequence", "delegate") or operand.type.name == "IEnumerator"

    def _catches_around(self, node: b.Node) -> Thrown:
        found = set(self.caught[self.outline.homes[node]])
        for attempt in self._attempts_around(node):
            found.update(catch.variable.type.name for catch in attempt.catches)
        return found

    def _attempts_around(self, node: b.Node) -> list[b.Try]:
        path = [node, *self.outline.enclosing(node)]
        return [p for child, p in pairwise(path) if isinstance(p, b.Try) and p.body is child]

    def _is_caught(self, node: b.Node, names: Iterable[str]) -> bool:
        names = list(names)
        catches = self._catches_around(node) if names else set()
        if names and self._is_unlikely(node, names):
            named = any(
                self.is_a(name, catch) for name in names for catch in catches - {"Exception", "SystemException"}
            )
            return named or (bool(catches & {"Exception", "SystemException"}) and self._expects_null)
        return any(self.is_a(name, catch) or self.is_a(catch, name) for name in names for catch in catches)

    def _is_unlikely(self, node: b.Node, names: list[str]) -> bool:
        """A `catch` of everything is seldom meant for it, and would put a `?` on nearly every line."""
        if isinstance(node, b.LibraryCall) and node.entry.unlikely:
            return names == list(node.entry.throws)
        is_refused = names == ["ArgumentNullException"] and not isinstance(node, _RUNNERS)
        return names == ["NullReferenceException"] or (is_refused and self.outline.parents[node] not in self.failing)

    def _spread_catches(self) -> None:
        everywhere = {node.variable.type.name for node in self.outline.everything() if isinstance(node, b.Catch)}
        if not everywhere:
            return
        # What the work of a task throws comes out wherever the task is waited for, which may be anywhere.
        waiting = {"Exception"} if "AggregateException" in everywhere else everywhere
        runs: dict[Method, dict[Method, None]] = defaultdict(dict)
        for node, methods in self._running.items():
            runs[self.outline.homes[node]].update(dict.fromkeys(methods))
            if catches := self._catches_around(node) | (waiting if _is_of_task(node) else set()):
                for method in methods:
                    self.caught[method] |= catches
        pending = [method for method in runs if self.caught[method]]
        for caller in pending:
            for method in runs[caller]:
                if not self.caught[caller] <= self.caught[method]:
                    self.caught[method] |= self.caught[caller]
                    pending.append(method)

    def _failures(self, node: b.Node) -> list[str]:
        """What .NET itself may throw there."""
        match node:
            case b.LibraryCall() if self.traits.entries[node].fallible:
                return list(self.traits.entries[node].throws)
            case b.Binary(_, "/" | "%", right) if node.type.unwrapped.is_integer:
                return [] if fold(right) else ["DivideByZeroException"]
            case b.Binary(_, "/" | "%", right) if node.type.name == "decimal":
                return [] if fold(right) else ["DivideByZeroException"]
            case b.Binary(_, "+" | "-" | "*", _, True) | b.Unary("-", _, True) | b.Convert(_, "numeric", True):
                return ["OverflowException"] if node.type.unwrapped.is_integer else []
            case b.Element():
                return ["IndexOutOfRangeException"]
            case b.Convert(_, "downcast"):
                return ["InvalidCastException"]
            case b.Convert(_, "unwrap") if node.operand not in self.flow.narrowed:
                return ["InvalidOperationException"]
            case b.Intrinsic("enum_parse"):
                return ["ArgumentException", "OverflowException"]
            case b.Expr() if self._may_be_null(node) and self.is_dereferenced(node):
                return [] if is_value_type(node.type.unwrapped) else ["NullReferenceException"]
            case b.Expr() if self._may_be_null(node) and self.refusing_parameter(node):
                return ["ArgumentNullException"]
        return []

    def refusing_parameter(self, argument: b.Expr) -> str | None:
        """The name of the library's parameter that it goes to, if that throws on a null."""
        call = self.outline.parents.get(argument)
        if not isinstance(call, b.LibraryCall) or not call.entry.parameters:
            return None
        entry, first = call.entry, call.entry.parameters[0]
        owner = entry.owner.name
        if call.holes.get(first.name) is not argument or is_value_type(argument.type.unwrapped):
            return None
        reads = owner == "Regex" or entry.name.startswith("Parse") or (owner == "string" and entry.name in _SEARCHES)
        is_key = owner.endswith("Dictionary") and first.name == "key" and argument.type.kind != "parameter"
        return first.name if is_key or (reads and first.type.name == "str") else None

    def _may_be_null(self, node: b.Expr) -> bool:
        return node in self.flow.shapes and self.flow.shapes[node].optional

    def is_dereferenced(self, node: b.Expr) -> bool:
        match self.outline.parents.get(node):
            case b.FieldRef(receiver) | b.Call(receiver) | b.Element(receiver) | b.Invoke(receiver):
                return receiver is node
            case b.LibraryCall(holes):
                return holes.get("this") is node
            case b.Convert(_, "enumerate") as items:
                return isinstance(self.outline.parents.get(items), b.ForEach)
            case b.ForEach():
                return True
        return False

    def _throws(self, node: b.Node) -> Thrown:
        found: Thrown = set(self._failures(node)) if node in self.failing else set()
        if isinstance(node, b.Throw):
            found.add(self._thrown_by(node))
        elif isinstance(node, b.Taught) and node.may_fail:
            found.add("Exception")
        for method in self._runs(node):
            awaited = isinstance(node, b.Await) or isinstance(self.outline.parents.get(node), b.Await)
            if (method not in self.closures.started or awaited) and method not in self._silent:
                found |= self.thrown[method]
        return found

    def _thrown_by(self, throw: b.Throw) -> str:
        if throw.value is not None:
            return _exact(throw.value).type.name
        catch = next((p for p in self.outline.enclosing(throw) if isinstance(p, b.Catch)), None)
        return catch.variable.type.name if catch else "Exception"

    def _spread_throws(self, throwers: Iterable[Method] = ()) -> None:
        sites: dict[Method, list[b.Node]] = defaultdict(list)
        for node, methods in self._running.items():
            for method in methods:
                sites[method].append(node)
        pending = {
            n: None for n in self.outline.everything() if isinstance(n, (b.Throw, b.Taught)) or n in self.failing
        }
        pending |= {site: None for method in throwers for site in sites[method]}
        while pending:
            grown: dict[Method, None] = {}
            for node in pending:
                thrown, method = self._uncaught(node), self.outline.homes[node]
                if not thrown <= self.thrown[method]:
                    self.thrown[method] |= thrown
                    grown[method] = None
            pending = {site: None for method in grown for site in sites[method]}

    def _choose_results(self) -> None:
        for node in self.outline.lambdas.values():
            self.flow.shapes[node].group.fallible = False
        for method in self.outline.nodes:
            peers = self.hierarchy.peers(method)
            wanted = self.choices.pinned(method).get("fallible") or any(map(self.has_errors, peers))
            if self._ported.get(method, wanted and all(map(self._can_fail, peers))):
                self.fallible.add(method)
        for method, node in self.outline.lambdas.items():
            if method in self.fallible and not method.is_async:
                self.flow.shapes[node].group.fallible = True
        for method, node in self.outline.lambdas.items():
            if self.flow.shapes[node].group.fallible and self._can_fail(method) and not method.is_async:
                self.fallible.add(method)

    def has_errors(self, method: Method) -> bool:
        """It throws something that the conventions do not leave to a panic."""
        thrown = self.thrown[method]
        if thrown and self.choices.for_member(method, "errors") == "own":
            return any(name not in BASES for name in thrown)
        return bool(thrown)

    def _can_fail(self, method: Method) -> bool:
        if method.is_iterator or method.role in _INFALLIBLE_ROLES or method.kind == "static_constructor":
            return False
        if not self.closures.started.isdisjoint(self.hierarchy.peers(method)):
            return False  # Its task holds the error.
        if method in self._initializers or self.choices.for_member(method, "errors") == "panic":
            return False
        made = self.outline.lambdas.get(method)
        parent = self.outline.parents.get(made) if made else None
        if isinstance(parent, b.LibraryCall) and not method.is_async:
            name = next(name for name, hole in parent.holes.items() if hole is made)
            return f"${name}(" not in parent.entry.rust
        return True


def _is_of_task(node: b.Node) -> bool:
    return isinstance(node, b.LibraryCall) and not {"Task", "TaskAwaiter"}.isdisjoint(
        (node.entry.owner.name, node.entry.result.name)
    )


def _looks_at_class(node: b.Node) -> bool:
    if isinstance(node, b.Intrinsic) and node.name in ("type_name", "full_type_name"):
        return node.arguments[0].type.name == "Exception"
    return isinstance(node, b.OfType) and node.variable.type.name == "NullReferenceException"


def _exact(value: b.Expr) -> b.Expr:
    return _exact(value.operand) if isinstance(value, b.Convert) and value.kind == "upcast" else value
