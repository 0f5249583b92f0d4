"""The two tree-sitter parsers, and walks that do not recurse."""

import time
from collections.abc import Iterator
from functools import cache

import tree_sitter_c_sharp
import tree_sitter_rust
from tree_sitter import Language, Node, Parser

from autoclaude.syntax import limits

_ALWAYS_QUICK = 1024
_CHUNK = 16384


@cache
def csharp_language() -> Language:
    return Language(tree_sitter_c_sharp.language())


@cache
def rust_language() -> Language:
    return Language(tree_sitter_rust.language())


def csharp_tree(code: bytes | bytearray) -> Node:
    return _tree(csharp_language(), bytes(code))


def rust_tree(code: bytes) -> Node:
    return _tree(rust_language(), code)


def _tree(language: Language, code: bytes) -> Node:
    # A parser is cheap to make, and one that is shared is not safe between threads.
    parser = Parser(language)
    if len(code) < _ALWAYS_QUICK:
        return parser.parse(code).root_node
    seconds = limits.parsing_seconds(len(code))
    deadline = time.thread_time() + seconds
    try:
        tree = parser.parse(
            lambda offset, _: code[offset : offset + _CHUNK],
            progress_callback=lambda *_: time.thread_time() > deadline,
        )
    except ValueError:
        raise limits.too_tangled(seconds) from None
    return tree.root_node


def child_of_kind(node: Node, kind: str) -> Node | None:
    return next((child for child in node.children if child.type == kind), None)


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
