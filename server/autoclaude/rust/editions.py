"""Rewrites what only the 2024 edition accepts, for a crate of an earlier one."""

from dataclasses import replace
from functools import reduce
from typing import TypeVar

from autoclaude.rust import tree as rs
from autoclaude.rust.walk import rebuild

N = TypeVar("N", bound=rs.Node)


def without_let_chains(node: N) -> N:
    def rewritten(inner: rs.Node) -> rs.Node:
        match inner := rebuild(inner, rewritten):
            case rs.If(condition, then, otherwise) if len(tests := _tests(condition)) > 1:
                return replace(_nested(tests, then, otherwise), source=inner.source)
            case rs.While(rs.Expr() as condition, body) if len(tests := _tests(condition)) > 1:
                leave = rs.Block((rs.Jump("break"),))
                return replace(inner, condition=None, body=rs.Block((_nested(tests, body, leave),)))
        return inner

    return rebuild(node, rewritten)


def _links(condition: rs.Expr) -> list[rs.Expr]:
    if isinstance(condition, rs.Binary) and condition.operator == "&&":
        return [*_links(condition.left), *_links(condition.right)]
    return [condition]


def _tests(condition: rs.Expr) -> list[rs.Expr]:
    """Each `let` by itself, and the plain tests between them together."""
    runs: list[list[rs.Expr]] = []
    for link in _links(condition):
        if runs and not isinstance(link, rs.Matches) and not isinstance(runs[-1][-1], rs.Matches):
            runs[-1].append(link)
        else:
            runs.append([link])
    return [reduce(lambda left, right: rs.Binary(left, "&&", right), run) for run in runs]


def _nested(tests: list[rs.Expr], then: rs.Block, otherwise: rs.Block | None) -> rs.Expr:
    first, *rest = tests
    if (
        otherwise is not None
        and isinstance(first, rs.Matches)
        and len(rest) == 1
        and not isinstance(rest[0], rs.Matches)
    ):
        return rs.Match(first.value, (rs.Arm(first.pattern, rest[0], then), rs.Arm("_", None, otherwise)))
    return rs.If(first, rs.Block((), _nested(rest, then, otherwise)) if rest else then, otherwise)
