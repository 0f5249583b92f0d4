"""Small readers of tree-sitter's nodes."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

FUNCTIONS = frozenset({"lambda_expression", "anonymous_method_expression", "local_function_statement"})


def part(node: Node, name: str) -> Node:
    """A field that the grammar always fills."""
    found = node.child_by_field_name(name)
    if found is None:
        raise LookupError(f"{node.type} has no {name}")
    return found


def child_of(node: Node, *kinds: str) -> Node | None:
    return next((child for child in node.children if child.type in kinds), None)


def children_of(node: Node | None, *kinds: str) -> list[Node]:
    return [child for child in node.children if child.type in kinds] if node else []


def operands_of(node: Node) -> list[Node]:
    """The named children, and `this` and `base`, which the grammar leaves unnamed."""
    return [child for child in node.children if child.is_named or child.type in ("this", "base")]


def after(node: Node, token: str) -> Node | None:
    """The child that follows a token."""
    found = child_of(node, token)
    return found.next_sibling if found else None


def unparenthesized(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = node.children[1]
    return node


def own_nodes(body: Node) -> Iterator[Node]:
    """All that is in a body but not in the functions nested in it."""
    waiting = [body]
    while waiting:
        node = waiting.pop()
        yield node
        waiting.extend(child for child in node.named_children if child.type not in FUNCTIONS)


def own_statements(body: Node, kind: str) -> Iterator[Node]:
    """Those of a kind, without looking into expressions or nested functions."""
    waiting = [body]
    while waiting:
        node = waiting.pop()
        if node.type == kind:
            yield node
        elif node.type not in FUNCTIONS and node.type.endswith(("statement", "block", "_clause", "_body", "_section")):
            waiting.extend(node.named_children)
