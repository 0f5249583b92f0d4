"""Where control goes."""

from collections.abc import Iterator

from autoclaude.rust import tree as rs
from autoclaude.rust.walk import children

Loop = rs.While | rs.For


def label_of(node: rs.Node) -> str | None:
    if isinstance(node, rs.Block):
        return node.prefix.removesuffix(":") if node.prefix.startswith("'") else None
    return node.label if isinstance(node, Loop) else None


def jumps_to(target: Loop | rs.Block) -> Iterator[rs.Jump]:
    """Each `break` and `continue` of a loop or a labelled block."""
    label = label_of(target)
    pending = [(child, isinstance(target, Loop)) for child in children(target)]
    while pending:
        node, is_innermost = pending.pop()
        if isinstance(node, rs.Jump) and node.keyword != "return":
            if node.label == label if node.label else is_innermost:
                yield node
        elif isinstance(node, rs.Closure | rs.Function):
            continue
        # A loop's own name and place do not reach the expression that gives its items.
        if isinstance(node, rs.For):
            pending.append((node.items, is_innermost))
        if label is None or label_of(node) != label:
            inner = [node.body] if isinstance(node, rs.For) else children(node)
            pending.extend((child, is_innermost and not isinstance(node, Loop)) for child in inner)


def diverges(node: rs.Node | None) -> bool:
    """Whether the code after it is never reached. A `todo!` does not count: a person will replace it."""
    match node:
        case rs.Jump() | rs.Macro("panic" | "unreachable"):
            return True
        case rs.Block() if not node.prefix or (label_of(node) and not any(jumps_to(node))):
            return any(map(diverges, node.statements)) or diverges(node.tail)
        case rs.If():
            return diverges(node.then) and diverges(node.otherwise)
        case rs.Match():
            return all(diverges(arm.body) for arm in node.arms)
        case rs.While(None):
            return all(jump.keyword != "break" for jump in jumps_to(node))
    return False
