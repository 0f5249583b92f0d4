"""Variables that are declared apart from their values, or only to be returned."""

from dataclasses import replace

from autoclaude.rust import tree as rs
from autoclaude.rust.tidy.bindings import bound_names, simple_name
from autoclaude.rust.tidy.flow import diverges
from autoclaude.rust.tidy.shapes import inherit, last_code, with_tail
from autoclaude.rust.walk import mentions, walk


def return_directly(block: rs.Block) -> rs.Node | None:
    """`let x = e; x`. A declared type may steer inference or a coercion, so that one stays."""
    index = last_code(block.statements)
    if index is None or not isinstance(block.tail, rs.Name):
        return None
    match block.statements[index]:
        case rs.Let(pattern, rs.Expr() as value, None, None) if simple_name(pattern) == block.tail.text:
            return with_tail(block, index, value)
    return None


def join_late_init(block: rs.Block) -> rs.Node | None:
    """Moves `let x;` down to the statement that first assigns it on every path."""
    statements = list(block.statements)
    for index in reversed(range(len(statements))):
        let = statements[index]
        name = simple_name(let.pattern) if isinstance(let, rs.Let) and let.value is None else None
        if name is None or not isinstance(let, rs.Let):
            continue
        first = next((at for at in range(index + 1, len(statements)) if _involves(statements[at], name)), None)
        value = None if first is None else _assigned(statements[first], name)
        if first is not None and value is not None and not _involves(value, name) and not diverges(value):
            statements[first] = inherit(replace(let, value=value), statements[first])
            del statements[index]
            # A comment on the declaration must not end up on the line before it.
            if isinstance(comment := statements[index], rs.Comment):
                statements[index] = replace(comment, trailing=False)
    return replace(block, statements=tuple(statements)) if len(statements) < len(block.statements) else None


def _involves(node: rs.Node, name: str) -> bool:
    patterns = (each.pattern for each in walk(node) if isinstance(each, rs.Let | rs.Arm | rs.Matches))
    return mentions(node, name) or any(name in bound_names(pattern) for pattern in patterns)


def _assigned(node: rs.Node, name: str) -> rs.Expr | None:
    """The statement as an expression that gives what it would have assigned last."""
    match node:
        case rs.Assign(rs.Name(target), value, "=") if target == name:
            return value
        case rs.Expr() if diverges(node):
            return node
        case rs.Block():
            return _assigned_in(node, name)
        case rs.If(otherwise=rs.Block() as otherwise):
            then, other = _assigned_in(node.then, name), _assigned_in(otherwise, name)
            return then and other and replace(node, then=then, otherwise=other)
        case rs.Match():
            arms = [replace(arm, body=body) for arm in node.arms if (body := _assigned(arm.body, name))]
            return replace(node, arms=tuple(arms)) if len(arms) == len(node.arms) else None
    return None


def _assigned_in(block: rs.Block, name: str) -> rs.Block | None:
    if diverges(block):
        return block
    if block.tail is not None:
        block = replace(block, statements=(*block.statements, block.tail), tail=None)
    index = last_code(block.statements)
    value = None if index is None or block.prefix else _assigned(block.statements[index], name)
    return None if index is None or value is None else with_tail(block, index, value)
