"""Finds what each piece of code reads from its surroundings, and gives `_` to the bindings that nothing reads."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from autoclaude.interpreter import altered
from autoclaude.rust import tree as rs
from autoclaude.rust.tidy.bindings import bound_names, ignore, rename_parameters, simple_name
from autoclaude.rust.tidy.shapes import is_gap, may_hold_guard
from autoclaude.rust.tokens import code_tokens
from autoclaude.rust.walk import names_at, rebuild

N = TypeVar("N", bound=rs.Node)

# Among the names in use, where a person has yet to write code that may use any variable in scope.
_ANY = "*"
_SCOPES = frozenset((rs.Block, rs.If, rs.While, rs.For, rs.Arm, rs.Closure, rs.Function))


def mark_unused(node: N) -> N:
    return _visit(node, set())


def mark_unused_inside(block: rs.Block) -> rs.Block:
    """The block's own variables stay as they are."""
    return _block(block, {_ANY})


def free_names(nodes: Iterable[rs.Node]) -> set[str]:
    """What these statements use without declaring it."""
    used: set[str] = set()
    _block(rs.Block(tuple(nodes)), used)
    return used


def _is_unused(used: set[str]) -> Callable[[str], bool]:
    # A name in a script without case might be a constant's.
    return lambda name: name not in used and _ANY not in used and name[0].islower()


def _underscored(name: str, used: set[str]) -> str | None:
    new = "_" + name.removeprefix("r#")
    return new if _is_unused(used)(name) and new not in used else None


def _bind(pattern: str, used: set[str]) -> str:
    """Leaves the scope of a pattern, going backwards. `used` loses its variables."""
    marked = ignore(pattern, _is_unused(used))
    used -= bound_names(pattern)
    return marked


def _with(node: N, **fields: object) -> N:
    """The same object if nothing differs, which is how the caller knows that the work is done."""
    if all(_is_same(getattr(node, name), value) for name, value in fields.items()):
        return node
    return altered(node, **fields)


def _is_same(old: object, new: object) -> bool:
    if isinstance(old, tuple) and isinstance(new, tuple):
        return all(map(_is_same, old, new))
    return old == new if isinstance(old, str) else old is new


def _visit(node: N, used: set[str]) -> N:
    """Adds the node's free names to `used`."""
    inner: set[str] = set()
    result = _scope(node, inner) if type(node) in _SCOPES else None
    if result is None:
        used |= names_at(node)
        if is_gap(node):
            used.add(_ANY)
        return rebuild(node, lambda child: _visit(child, used))
    used |= inner
    assert isinstance(result, type(node))
    return result


def _scope(node: rs.Node, used: set[str]) -> rs.Node | None:
    """For a node that binds variables. Its parts are visited last to first, so uses are met before their bindings."""
    match node:
        case rs.Block():
            return _block(node, used)
        case rs.If():
            then = _block(node.then, used)
            condition = _condition(node.condition, used)
            return _with(
                node, then=then, condition=condition, otherwise=node.otherwise and _visit(node.otherwise, used)
            )
        case rs.While():
            body = _block(node.body, used)
            return _with(node, body=body, condition=node.condition and _condition(node.condition, used))
        case rs.For():
            body = _block(node.body, used)
            return _with(node, body=body, pattern=_bind(node.pattern, used), items=_visit(node.items, used))
        case rs.Arm():
            value = _visit(node.body, used)
            guard = node.guard and _condition(node.guard, used)
            return _with(node, body=value, guard=guard, pattern=_bind(node.pattern, used))
        case rs.Closure():
            value = _visit(node.body, used)
            return _with(node, body=value, parameters=tuple(_bind(each, used) for each in node.parameters))
        case rs.Function(header, rs.Block() as body):
            own: set[str] = set()
            body = _block(body, own)
            own |= {token.text for token in code_tokens(header) if token.text.startswith("_")}
            return _with(node, body=body, header=rename_parameters(header, lambda name: _underscored(name, own)))
    return None


def _condition(node: rs.Expr, used: set[str]) -> rs.Expr:
    match node:
        case rs.Matches():
            return _with(node, pattern=_bind(node.pattern, used), value=_visit(node.value, used))
        case rs.Binary(operator="&&"):
            return _with(node, right=_condition(node.right, used), left=_condition(node.left, used))
    return _visit(node, used)


def _block(block: rs.Block, used: set[str]) -> rs.Block:
    tail = block.tail and _visit(block.tail, used)
    statements = [
        _let(each, used) if isinstance(each, rs.Let) else _visit(each, used) for each in block.statements[::-1]
    ]
    return _with(block, statements=tuple(statements[::-1]), tail=tail)


def _let(node: rs.Let, used: set[str]) -> rs.Let:
    # `let _ = guard` would drop it at once.
    if name := simple_name(node.pattern):
        pattern = _underscored(name, used) or node.pattern
        used.discard(name)
    else:
        pattern = _bind(node.pattern, used)
        if pattern != node.pattern and node.value is not None and may_hold_guard(node.value):
            pattern = node.pattern
    return rebuild(_with(node, pattern=pattern), lambda child: _visit(child, used))
