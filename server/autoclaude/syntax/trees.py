"""The two tree-sitter parsers, and walks that do not recurse."""

from collections.abc import Iterator
from functools import cache

import tree_sitter_c_sharp
import tree_sitter_rust
from tree_sitter import Language, Node, Parser


@cache
def csharp_language() -> Language:
    return Language(tree_sitter_c_sharp.language())


@cache
def rust_language() -> Language:
    return Language(tree_sitter_rust.language())


def csharp_tree(code: bytes | bytearray) -> Node:
    # A parser is cheap to make, and one that is shared is not safe between threads.
    return Parser(csharp_language()).parse(bytes(code)).root_node


def rust_tree(code: bytes) -> Node:
    return Parser(rust_language()).parse(code).root_node


def descendants(root: Node) -> Iterator[Node]:
    """The node and all below it, in source order."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.children))


def errors(root: Node) -> Iterator[Node]:
    """The outermost nodes that the parser could not read or had to invent, in source order."""
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inner = [] if node.is_error else [child for child in node.children if child.has_error]
        if inner:
            pending.extend(reversed(inner))
        else:
            yield node


def deeper_than(root: Node, limit: int) -> Node | None:
    """A node more than `limit` levels down, if there is one."""
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > limit:
            return node
        pending.extend((child, depth + 1) for child in node.children if depth + child.descendant_count > limit)
    return None
