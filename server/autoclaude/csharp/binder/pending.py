"""Expressions that wait for their context to give them a type. None of them leaves the binder."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from autoclaude.csharp.binder.building import at, gap
from autoclaude.csharp.binder.shapes import UNTYPED
from autoclaude.csharp.bound import Expr
from autoclaude.csharp.types import UNKNOWN, Type


@dataclass(eq=False)
class Pending(Expr):
    """Its `type` is the one that it has by itself, or `UNTYPED`."""

    def accepts(self, target: Type) -> bool:
        raise NotImplementedError

    def become(self, target: Type) -> Expr:
        raise NotImplementedError

    def settle(self) -> Expr:
        """What it is where nothing is expected."""
        return gap("expression without a type") if self.type == UNTYPED else self.become(self.type)


@dataclass(eq=False)
class TargetTyped(Pending):
    """`default`, `new(...)`, `out var x` and `_`, which suit any type."""

    make: Callable[[Type], Expr]

    def accepts(self, target: Type) -> bool:
        return True

    def become(self, target: Type) -> Expr:
        return self.make(target)

    def settle(self) -> Expr:
        return self.make(UNKNOWN)


@dataclass(eq=False)
class Function(Pending):
    """What converts to a delegate."""

    def given_parameters(self) -> list[Type] | None:
        """Their types, where it states them."""
        return None

    def takes(self, count: int) -> bool:
        return True

    def result_for(self, parameters: tuple[Type, ...]) -> Type | None:
        raise NotImplementedError


def settled(expr: Expr) -> Expr:
    return at(expr, expr.settle()) if isinstance(expr, Pending) else expr
