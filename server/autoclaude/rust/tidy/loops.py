"""Labels that nothing needs, and `loop`s that are a `while`."""

from dataclasses import replace

from autoclaude.rust import tree as rs
from autoclaude.rust.tidy.conditions import negate
from autoclaude.rust.tidy.flow import Loop, jumps_to, label_of
from autoclaude.rust.tidy.shapes import TRUE, binds, contents, sole
from autoclaude.rust.walk import rebuild, walk

# What these give has no destructor, so it does no harm by living through the body of a `while let`.
_HARMLESS = frozenset(
    ("as_deref", "as_mut", "as_ref", "back", "first", "front", "get", "iter", "last", "len", "next", "peek", "pop")
)


def unused_block_label(block: rs.Block) -> rs.Node | None:
    return replace(block, prefix="") if label_of(block) and not any(jumps_to(block)) else None


def needless_label(loop: Loop) -> rs.Node | None:
    if loop.label is None:
        return None
    body = rebuild(loop.body, lambda child: _unlabelled(child, loop.label))
    result = loop if body is loop.body else replace(loop, body=body)
    if not any(jump.label for jump in jumps_to(result)):
        return replace(result, label=None)
    # While an inner loop needs the label, using it throughout reads better.
    return None


def _unlabelled(node: rs.Node, label: str | None) -> rs.Node:
    if isinstance(node, Loop | rs.Closure | rs.Function) or label_of(node):
        return node
    if isinstance(node, rs.Jump) and node.label == label:
        node = replace(node, label=None)
    return rebuild(node, lambda child: _unlabelled(child, label))


def find_condition(loop: rs.While) -> rs.Node | None:
    if loop.condition == TRUE:
        return replace(loop, condition=None)
    statements = contents(loop.body)
    if loop.condition is not None or not statements:
        return None

    def leaves(block: rs.Block | None) -> bool:
        return sole(block) in (rs.Jump("break"), rs.Jump("break", None, loop.label))

    first = statements[0]
    rest = _without(loop.body, first)
    condition: rs.Expr
    match first:
        case rs.If(test, then, None) if leaves(then) and not binds(test):
            condition = negate(test)
            if isinstance(condition, rs.Unary) and isinstance(condition.operand, rs.Binary):
                return None
        case rs.If(condition, then, otherwise) if leaves(otherwise) and len(statements) == 1:
            rest = then
        case rs.Let(pattern, rs.Expr() as value, None, otherwise) if leaves(otherwise) and _is_harmless(value):
            condition = rs.Matches(pattern, value, source=first.source)
        case _:
            return None
    if any(isinstance(each, rs.Jump) and each.keyword != "return" for each in walk(condition)):
        return None
    return replace(loop, condition=condition, body=rest)


def _without(block: rs.Block, node: rs.Node) -> rs.Block:
    statements = tuple(each for each in block.statements if each is not node)
    return replace(block, statements=statements, tail=None if block.tail is node else block.tail)


def _is_harmless(value: rs.Expr) -> bool:
    """`let … else` drops its temporaries before the next statement, and `while let` after the last."""
    inner = (each for each in walk(value) if each is not value and isinstance(each, rs.Call | rs.MethodCall))
    return all(isinstance(each, rs.MethodCall) and each.name in _HARMLESS for each in inner)
