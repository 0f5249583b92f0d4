"""Turns an analysed body into a newly bound one that differs from it only in what is inert.

The nodes and variables that the two have in common stay the same objects, so all that is known of them still holds.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields
from typing import Any

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.edits.inert import Inertness, is_scalar, keeps_variables, kept_variables
from autoclaude.csharp.symbols import Method, Variable
from autoclaude.csharp.types import Type

_LAZY_OPERATORS = ("&&", "||")
_PLACE = ("start", "end")
_FUNCTION = ("name", "kind", "parameters", "result", "type_parameters", "static", "is_async", "is_iterator", "role")


class Differs(Exception):
    """The bodies differ in more than what is inert."""


class Graft:
    def __init__(self, top: Method, body: b.Block, fixed: Collection[Variable], is_contested: bool) -> None:
        """Raises `Differs`. Nothing changes until `apply`."""
        assert top.body is not None
        self._start = top.body.start
        self.removed: list[b.Node] = []
        self.added: list[b.Node] = []
        """The inert statements and expressions, each whole."""
        self.replacing: dict[b.Expr, b.Expr] = {}
        """The old expression in whose place each new one goes."""
        self._variables: dict[Variable, Variable] = {parameter: parameter for parameter in top.parameters}
        self._functions: dict[Method, Method] = {}
        self._updates: list[tuple[object, str, object]] = []
        fixed = {*fixed, *kept_variables(top.body), *kept_variables(body)}
        self._inertness = Inertness(top, fixed, self._variables, is_contested)
        self._keep(top.body, body, is_kept=False)
        if len(set(self._variables.values())) < len(self._variables):
            raise Differs

    def apply(self) -> None:
        for target, name, value in self._updates:
            setattr(target, name, value)
        for node in (node for root in self.added for node in b.walk(root) if isinstance(node, b.Local)):
            node.variable = self._variables.get(node.variable, node.variable)

    def _node(self, old: b.Node, new: b.Node, is_kept: bool) -> b.Node:
        """The one that goes in the tree."""
        if not (isinstance(old, b.Expr) and isinstance(new, b.Expr) and old.type == new.type):
            return self._keep(old, new, is_kept)
        if not (self._inertness.holds(old, is_kept) and self._inertness.holds(new, is_kept)):
            return self._keep(old, new, is_kept)
        self.removed.append(old)
        self.added.append(new)
        self.replacing[new] = old
        return new

    def _keep(self, old: b.Node, new: b.Node, is_kept: bool) -> b.Node:
        if type(old) is not type(new):
            raise Differs
        is_kept, parts = is_kept or keeps_variables(old), b.PARTS[type(old)]
        for name in (each.name for each in fields(old)):
            mine, theirs = getattr(old, name), getattr(new, name)
            if name == "target" and isinstance(mine, b.FieldRef):
                self._keep(mine, theirs, is_kept)
            elif name in parts:
                self._updates.append((old, name, self._part(old, mine, theirs, is_kept)))
            elif name == "type" and isinstance(old, b.Local) and old.variable is getattr(new, "variable", None):
                pass  # A parameter may have lost its `?` since the old body was bound.
            elif name in _PLACE or _may_differ(old, name, mine, theirs):
                self._updates.append((old, name, theirs))
            elif not self._is_same(mine, theirs):
                raise Differs
        if isinstance(old, (b.Lambda, b.LocalFunction)) and isinstance(new, (b.Lambda, b.LocalFunction)):
            self._part(old, old.method.body, new.method.body, is_kept)
        return old

    def _part(self, parent: b.Node, old: Any, new: Any, is_kept: bool) -> Any:
        if isinstance(old, b.Node) and isinstance(new, b.Node):
            return self._node(old, new, is_kept)
        if isinstance(parent, b.Block):
            return self._statements(old, new, is_kept)
        if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
            return [self._part(parent, mine, theirs, is_kept) for mine, theirs in zip(old, new, strict=True)]
        if isinstance(old, dict) and isinstance(new, dict) and list(old) == list(new):
            return {name: self._part(parent, old[name], new[name], is_kept) for name in old}
        if (old is None and new is None) or _are_texts(old, new):
            return new
        raise Differs

    def _statements(self, old: list[b.Statement], new: list[b.Statement], is_kept: bool) -> list[b.Node]:
        inert = {each for each in old if self._inertness.holds(each, is_kept)}
        self.removed += inert
        waiting = [each for each in reversed(old) if each not in inert]
        result: list[b.Node] = []
        for statement in new:
            if self._is_written_elsewhere(statement) and waiting and self._is_written_elsewhere(waiting[-1]):
                result.append(waiting.pop())
            elif self._inertness.holds(statement, is_kept):
                self.added.append(statement)
                result.append(statement)
            elif waiting:
                result.append(self._keep(waiting.pop(), statement, is_kept))
            else:
                raise Differs
        if waiting:
            raise Differs
        return result

    def _is_written_elsewhere(self, statement: b.Statement) -> bool:
        """A constructor starts with the fields' initialisers, which were bound from the file as it first was."""
        return statement.start == statement.end == self._start

    def _is_same(self, old: Any, new: Any) -> bool:
        if isinstance(old, Variable) and isinstance(new, Variable):
            return self._pair_variables(old, new)
        if old is new:
            return True
        if isinstance(old, Method) and isinstance(new, Method):
            return self._pair_functions(old, new)
        if isinstance(old, Type) and isinstance(new, Type):
            spelled = (old.labels, old.annotated, old.written, old.passing)
            is_spelled_alike = spelled == (new.labels, new.annotated, new.written, new.passing)
            return old == new and is_spelled_alike and self._are_same(old.arguments, new.arguments)
        if isinstance(old, Mapping) and isinstance(new, Mapping):
            return list(old) == list(new) and self._are_same(old.values(), new.values())
        if isinstance(old, list) and isinstance(new, list):
            return len(old) == len(new) and self._are_same(old, new)
        return type(old) is type(new) and bool(old == new)

    def _are_same(self, old: Iterable[Any], new: Iterable[Any]) -> bool:
        return all(map(self._is_same, old, new))

    def _pair_variables(self, old: Variable, new: Variable) -> bool:
        if new in self._variables:
            return self._variables[new] is old
        self._variables[new] = old
        self._take_over(old, new, "name", "start", "constant")
        values = [fold(each.constant) if each.constant else None for each in (old, new)]
        return self._are_same(
            [old.kind, old.modifier, old.type, values[0]], [new.kind, new.modifier, new.type, values[1]]
        )

    def _pair_functions(self, old: Method, new: Method) -> bool:
        if new in self._functions:
            return self._functions[new] is old
        self._functions[new] = old
        self._take_over(old, new, *_PLACE, "comments")
        return old.parent is not None and all(self._is_same(getattr(old, n), getattr(new, n)) for n in _FUNCTION)

    def _take_over(self, old: object, new: object, *names: str) -> None:
        self._updates += [(old, name, getattr(new, name)) for name in names]


def _may_differ(node: b.Node, name: str, old: Any, new: Any) -> bool:
    if isinstance(node, b.Literal):
        return name == "spelling" or _are_texts(old, new)
    if isinstance(node, b.Binary) and name == "operator":
        return is_scalar(node.left) and is_scalar(node.right) and {old, new}.isdisjoint(_LAZY_OPERATORS)
    return False


def _are_texts(old: object, new: object) -> bool:
    """The empty string may stand in for null."""
    return isinstance(old, str) and isinstance(new, str) and bool(old) == bool(new)
