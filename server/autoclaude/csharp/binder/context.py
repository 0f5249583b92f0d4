"""Where in a body the binder is."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from autoclaude.csharp.binder import typenames
from autoclaude.csharp.binder.catalog import LibraryIndex
from autoclaude.csharp.binder.registry import Registry, Scope
from autoclaude.csharp.bound import Expr, Return, Statement, This
from autoclaude.csharp.symbols import Method, TypeSymbol, Variable
from autoclaude.csharp.types import VOID, Type

Binding = Variable | Method | Callable[[], Expr]
"""What a local name means. A query's range variable is read out of a tuple, so it makes its own expression."""


@dataclass(frozen=True)
class Context:
    scope: Scope
    owner: TypeSymbol
    method: Method | None = None
    names: ChainMap[str, Binding] = field(default_factory=ChainMap)
    checked: bool | None = None
    result: Type = VOID
    """What `return` and `yield return` give. `UNTYPED` in a lambda, which collects its `returns` to convert later."""
    returns: list[Return] = field(default_factory=list)
    present: Variable | None = None
    """The receiver of the innermost `?.`."""
    jump: Callable[[Node], list[Statement]] | None = None
    """What a `goto case` stands for."""

    @property
    def registry(self) -> Registry:
        return self.scope.registry

    @property
    def library(self) -> LibraryIndex:
        return self.scope.registry.library

    def text(self, node: Node) -> str:
        return self.scope.parsed.text(node)

    def name(self, node: Node) -> str:
        return self.scope.name(node)

    def type(self, node: Node) -> Type:
        return typenames.resolve(self.scope, node)

    def is_value(self, type_: Type) -> bool:
        return typenames.is_value_type(self.scope, type_)

    def optional(self, type_: Type) -> Type:
        return typenames.optional(self.scope, type_)

    def nested(self) -> Context:
        return replace(self, names=self.names.new_child())

    def declare(self, node: Node, type_: Type) -> Variable:
        variable = Variable(name=self.name(node), type=type_, start=node.start_byte)
        self.names[variable.name] = variable
        return variable

    def enter(self, method: Method, result: Type, scope: Scope | None = None) -> Context:
        """The inside of a method, a lambda or a local function."""
        parameters: dict[str, Binding] = {each.name: each for each in method.parameters}
        if sum(each.name == "_" for each in method.parameters) > 1:
            del parameters["_"]
        names = self.names.new_child(parameters)
        return replace(
            self, scope=scope or self.scope, method=method, names=names, result=result, returns=[], jump=None
        )

    def this(self) -> This:
        return This(type=self.owner.type)
