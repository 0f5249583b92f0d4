"""A jump to where control would go anyway becomes the tail, or nothing."""

from collections.abc import Callable
from dataclasses import replace

from autoclaude.rust import tree as rs
from autoclaude.rust.precedence import is_valueless
from autoclaude.rust.tidy.flow import Loop, label_of
from autoclaude.rust.tidy.shapes import inherit, last_code, with_tail

IsExit = Callable[[rs.Jump], bool]


def in_function(node: rs.Function) -> rs.Node | None:
    body = node.body and _block(node.body, _is_return)
    return None if body is node.body else replace(node, body=body)


def in_closure(node: rs.Closure) -> rs.Node | None:
    body = _branch(node.body, _is_return)
    return None if body is node.body else replace(node, body=body)


def in_loop(node: Loop) -> rs.Node | None:
    body = _block(node.body, lambda jump: jump.keyword == "continue" and jump.label in (None, node.label))
    return None if body is node.body else replace(node, body=body)


def in_prefixed_block(node: rs.Block) -> rs.Node | None:
    if label := label_of(node):
        block = _block(node, lambda jump: jump.keyword == "break" and jump.label == label)
    else:
        block = _block(node, _is_return) if node.prefix.startswith("async") else node
    return None if block is node else block


def _is_return(jump: rs.Jump) -> bool:
    return jump.keyword == "return"


def _block(block: rs.Block, is_exit: IsExit) -> rs.Block:
    if block.tail is not None:
        tail = _final(block.tail, is_exit)
        return block if tail is block.tail else replace(block, tail=tail)
    index = last_code(block.statements)
    last = None if index is None else block.statements[index]
    # A statement that discards a value has branches of that value's type, which a jump suits and `()` does not.
    if index is None or not isinstance(last, rs.Expr) or not is_valueless(last):
        return block
    result = _final(last, is_exit)
    if result is last:
        return block
    if result is not None and not isinstance(last, rs.Jump) and is_valueless(result):
        return replace(block, statements=(*block.statements[:index], result, *block.statements[index + 1 :]))
    return with_tail(block, index, result)


def _branch(node: rs.Expr, is_exit: IsExit) -> rs.Expr:
    return _final(node, is_exit) or rs.Block()


def _final(node: rs.Expr, is_exit: IsExit) -> rs.Expr | None:
    """The same object if nothing changes."""
    match node:
        case rs.Jump() if is_exit(node):
            return node.value and inherit(node.value, node)
        case rs.Block() if not node.prefix:
            return _block(node, is_exit)
        case rs.Block() if label := label_of(node):
            return _block(node, lambda jump: jump.label != label and is_exit(jump))
        case rs.If():
            then = _block(node.then, is_exit)
            otherwise = node.otherwise and _block(node.otherwise, is_exit)
            if then is not node.then or otherwise is not node.otherwise:
                return replace(node, then=then, otherwise=otherwise)
        case rs.Match():
            bodies = [_branch(arm.body, is_exit) for arm in node.arms]
            if any(body is not arm.body for body, arm in zip(bodies, node.arms, strict=True)):
                arms = tuple(replace(arm, body=body) for body, arm in zip(bodies, node.arms, strict=True))
                return replace(node, arms=arms)
    return node
