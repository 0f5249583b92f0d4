"""What can be told of code from its shape alone."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from typing import TypeGuard, TypeVar

from autoclaude.rust import tree as rs
from autoclaude.rust.walk import walk

N = TypeVar("N", bound=rs.Node)

TRUE = rs.Lit("true")
FALSE = rs.Lit("false")
INTEGER_TYPES = frozenset(sign + bits for sign in "iu" for bits in ("8", "16", "32", "64", "128", "size"))
PRIMITIVE_TYPES = INTEGER_TYPES | {"bool", "char", "f32", "f64"}

_GUARDS = frozenset(
    ("borrow", "borrow_mut", "lend_mut", "try_borrow", "try_borrow_mut", "lock", "try_lock", "read", "write")
)
_VARIABLE = re.compile(r"(?:r#)?[^\W\d]\w*")


def inherit(new: N, old: rs.Node) -> N:
    """A replacement comes from the same C# as what it replaces, unless it knows better."""
    return new if new.source is not None or old.source is None else replace(new, source=old.source)


def is_variable(node: rs.Node | None) -> TypeGuard[rs.Name]:
    return isinstance(node, rs.Name) and _VARIABLE.fullmatch(node.text) is not None


def is_inert(node: rs.Expr) -> bool:
    """Whether evaluating it can neither change anything nor fail."""
    match node:
        case rs.Name() | rs.Lit():
            return True
        case rs.Field(operand, name):
            return name != "await" and is_inert(operand)
        case rs.Unary("!" | "*" | "&", operand) | rs.Cast(operand) | rs.MethodCall(operand, "len", ()):
            return is_inert(operand)
    return False


def may_hold_guard(node: rs.Node) -> bool:
    """Whether it borrows a cell or takes a lock, so that it matters when its temporaries are dropped."""
    for each in walk(node):
        if isinstance(each, rs.MethodCall) and each.name in _GUARDS:
            return True
        if isinstance(each, rs.Name) and "::" in each.text and each.text.rpartition("::")[2] in _GUARDS:
            return True
    return False


def is_gap(node: rs.Node) -> bool:
    return isinstance(node, rs.Macro) and node.name == "todo"


def is_item(node: rs.Node) -> bool:
    return isinstance(node, rs.Function | rs.Constant | rs.Group | rs.Verbatim)


def is_plain_block(node: rs.Node | None) -> TypeGuard[rs.Block]:
    return isinstance(node, rs.Block) and not node.prefix


def as_block(node: rs.Expr) -> rs.Block:
    return node if is_plain_block(node) else rs.Block((node,))


def contents(block: rs.Block) -> tuple[rs.Node, ...]:
    """Its statements and its tail, without blank lines."""
    nodes = block.statements if block.tail is None else (*block.statements, block.tail)
    return tuple(node for node in nodes if not (isinstance(node, rs.Comment) and not node.text))


def sole(node: rs.Node | None) -> rs.Node | None:
    """The one thing in a plain block; anything else is itself."""
    if is_plain_block(node) and len(inside := contents(node)) == 1:
        return inside[0]
    return node


def is_empty(node: rs.Node | None) -> bool:
    return node == rs.Tuple() or (is_plain_block(node) and not contents(node))


def last_code(statements: Sequence[rs.Node]) -> int | None:
    """The index of the last statement that runs."""
    for index in reversed(range(len(statements))):
        if not isinstance(statements[index], rs.Comment) and not is_item(statements[index]):
            return index
    return None


def with_tail(block: rs.Block, index: int, tail: rs.Expr | None) -> rs.Block:
    """The block with its last statement replaced by a tail. The comments after that statement go above it."""
    rest = [
        replace(each, trailing=False) if isinstance(each, rs.Comment) else each
        for each in block.statements[index + 1 :]
    ]
    return replace(block, statements=(*block.statements[:index], *rest), tail=tail)


def operands(node: rs.Expr, operator: str) -> list[rs.Expr]:
    """The links of a chain of `&&` or `||`."""
    links = []
    pending = [node]
    while pending:
        link = pending.pop()
        if isinstance(link, rs.Binary) and link.operator == operator:
            pending += [link.right, link.left]
        else:
            links.append(link)
    return links


def chain(links: Iterable[rs.Expr], operator: str) -> rs.Expr:
    return reduce(lambda left, right: rs.Binary(left, operator, right), links)


def binds(condition: rs.Expr) -> bool:
    return any(isinstance(link, rs.Matches) for link in operands(condition, "&&"))
