"""Braces and statements that do nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from autoclaude.rust import tree as rs
from autoclaude.rust.precedence import BLOCK_LIKE
from autoclaude.rust.tidy.bindings import bound_names, simple_name
from autoclaude.rust.tidy.flow import diverges
from autoclaude.rust.tidy.shapes import (
    PRIMITIVE_TYPES,
    inherit,
    is_empty,
    is_gap,
    is_inert,
    is_item,
    is_plain_block,
    last_code,
    may_hold_guard,
)
from autoclaude.rust.tidy.unused import free_names
from autoclaude.rust.walk import children, rebuild, walk

N = TypeVar("N", bound=rs.Node)

_TAKE_OPERANDS = (rs.Call, rs.MethodCall, rs.Binary, rs.Assign, rs.Cast, rs.Jump, rs.Tuple, rs.Array, rs.FieldValue)


def drop_unreachable(block: rs.Block) -> rs.Node | None:
    """Comments and items stay. So does all of it if it holds a gap, which has been reported."""
    index = next((index for index, each in enumerate(block.statements) if diverges(each)), None)
    if index is None:
        return None
    rest = [*block.statements[index + 1 :], *filter(None, [block.tail])]
    kept = [each for each in rest if isinstance(each, rs.Comment) or is_item(each)]
    if len(kept) == len(rest) or any(is_gap(node) for each in rest for node in walk(each)):
        return None
    return replace(block, statements=(*block.statements[: index + 1], *kept), tail=None)


def drop_idle(block: rs.Block) -> rs.Node | None:
    statements = tuple(each for each in block.statements if not _is_idle(each))
    tail = None if _is_idle(block.tail) else block.tail
    if len(statements) == len(block.statements) and tail is block.tail:
        return None
    return replace(block, statements=statements, tail=tail)


def end_statement(block: rs.Block) -> rs.Node | None:
    """An assignment is written with its semicolon, even in last place."""
    if isinstance(block.tail, rs.Assign):
        return replace(block, statements=(*block.statements, block.tail), tail=None)
    return None


def _is_idle(node: rs.Node | None) -> bool:
    if isinstance(node, rs.If):
        return node.otherwise is None and is_empty(node.then) and is_inert(node.condition)
    return is_empty(node)


def flatten(block: rs.Block) -> rs.Node | None:
    """Lifts the statements of inner blocks, where their variables may just as well live longer."""
    if not any(map(_is_loose, (*block.statements, block.tail))):
        return None
    statements, tail = list(block.statements), block.tail
    if tail is not None and isinstance(tail, rs.Block) and _is_loose(tail):
        statements += tail.statements
        tail = tail.tail and inherit(tail.tail, tail)
    for index in reversed(range(len(statements))):
        inner = statements[index]
        if isinstance(inner, rs.Block) and _is_loose(inner):
            lifted = [*inner.statements, *filter(None, [inner.tail])]
            if _may_outlive(lifted, [*statements[index + 1 :], *filter(None, [tail])]):
                statements[index : index + 1] = [inherit(lifted[0], inner)] if len(lifted) == 1 else lifted
    if tail is block.tail and all(map(lambda old, new: old is new, block.statements, statements)):
        return None
    return replace(block, statements=tuple(statements), tail=tail)


def _is_loose(node: rs.Node | None) -> bool:
    return is_plain_block(node) and not any(map(is_item, node.statements))


def _may_outlive(statements: Sequence[rs.Node], later: Sequence[rs.Node]) -> bool:
    lets = [(index, each) for index, each in enumerate(statements) if isinstance(each, rs.Let)]
    if not lets or last_code(later) is None:
        return True
    if not all(_leaves_nothing_to_drop(let, statements[index + 1 :]) for index, let in lets):
        return False
    return free_names(later).isdisjoint(name for _, let in lets for name in bound_names(let.pattern))


def _leaves_nothing_to_drop(let: rs.Let, after: Sequence[rs.Node]) -> bool:
    """A value that is still there at the brace may hold a lock or a borrow, or act when it is dropped."""
    if let.type in PRIMITIVE_TYPES or _is_scalar(let.value):
        return True
    if isinstance(let.value, rs.Unary) and may_hold_guard(let.value):
        return False
    name = simple_name(let.pattern)
    return name is not None and any(rs.Name(name) in _given_away(each) for each in after)


def _is_scalar(node: rs.Expr | None) -> bool:
    match node:
        case rs.Cast():
            return node.type in PRIMITIVE_TYPES
        case rs.Lit() | rs.Binary() | rs.Unary("-" | "!") | rs.MethodCall(name="len"):
            return True
    return False


def _given_away(node: rs.Node) -> Iterator[rs.Expr]:
    """The expressions that a statement always passes by value."""
    match node:
        case rs.Call() | rs.MethodCall():
            yield from node.arguments
        case rs.Assign(value=value) | rs.Index(index=value) | rs.For(items=value):
            yield value
    if not isinstance(node, (*BLOCK_LIKE, rs.Closure, rs.Binary, rs.Function)):
        for child in children(node):
            yield from _given_away(child)


def _only_value(node: rs.Node | None) -> rs.Expr | None:
    if is_plain_block(node) and not node.statements and node.tail is not None:
        return inherit(node.tail, node)
    return None


def bare_closure_body(node: rs.Closure) -> rs.Node | None:
    body = _only_value(node.body)
    return None if body is None or node.result else replace(node, body=body)


def bare_initializer(node: rs.Let) -> rs.Node | None:
    value = _only_value(node.value)
    return replace(node, value=value) if value is not None and simple_name(node.pattern) else None


def bare_operands(node: N) -> N:
    """`f({ x + 1 })`. Braces stay where they end a borrow, or make a copy that a method would change."""
    if not isinstance(node, _TAKE_OPERANDS) or rs.Block not in map(type, children(node)):
        return node
    receiver = node.receiver if isinstance(node, rs.MethodCall) else None

    def bare(child: rs.Node) -> rs.Node:
        value = _only_value(child)
        copies = isinstance(value, rs.Name | rs.Field | rs.Index | rs.Unary)
        return child if value is None or may_hold_guard(value) or (copies and child is receiver) else value

    return rebuild(node, bare)
