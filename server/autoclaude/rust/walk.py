"""Going through a Rust tree, and copying it with changes."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields
from functools import lru_cache
from operator import is_not
from typing import Any, TypeVar

from autoclaude.interpreter import altered
from autoclaude.rust import tree
from autoclaude.rust.formats import captured_names
from autoclaude.rust.tokens import code_tokens, text_at
from autoclaude.rust.tree import Lit, Macro, Name, Node, Verbatim

N = TypeVar("N", bound=Node)

_KINDS = [kind for kind in vars(tree).values() if isinstance(kind, type) and issubclass(kind, Node)]
_NAMES_A_NODE = re.compile(rf"\b({'|'.join(kind.__name__ for kind in _KINDS)})\b")
_FIELD_NAMES: Mapping[type, tuple[str, ...]] = {
    kind: tuple(field.name for field in fields(kind) if _NAMES_A_NODE.search(str(field.type))) for kind in _KINDS
}
"""Those that may hold nodes."""


def children(node: Node) -> list[Node]:
    """In the order in which they are written."""
    found = []
    for name in _FIELD_NAMES[type(node)]:
        value = getattr(node, name)
        if isinstance(value, Node):
            found.append(value)
        elif value and isinstance(value, tuple):
            found += [item for item in value if isinstance(item, Node)]
    return found


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, parents first."""
    stack = [node]
    while stack:
        current = stack.pop()
        yield current
        stack += children(current)[::-1]


def rebuild(node: N, change: Callable[[Any], Node]) -> N:
    """The node with `change` applied to each direct child. It is the same object if no child changed."""
    changes: dict[str, Any] = {}
    for name in _FIELD_NAMES[type(node)]:
        old = getattr(node, name)
        if isinstance(old, Node):
            if (new := change(old)) is not old:
                changes[name] = new
        elif isinstance(old, tuple) and old and isinstance(old[0], Node):
            items = [change(item) for item in old]
            if any(map(is_not, items, old)):
                changes[name] = tuple(items)
    return altered(node, **changes) if changes else node


def mentions(node: Node, name: str) -> bool:
    """Whether the variable is named anywhere, as a `Name` or inside a format string. Shadowing is not considered."""
    return any(name in names_at(each) for each in walk(node))


def names_at(node: Node) -> frozenset[str]:
    """The variables that the node itself names, without those of its children."""
    if isinstance(node, (Name, Verbatim)):
        return _names_in(node.text)
    if isinstance(node, Macro):
        literals = [each.text for each in node.arguments if isinstance(each, Lit) and "{" in each.text]
        return frozenset().union(*map(_names_in, literals))
    return frozenset()


@lru_cache(maxsize=4096)
def _names_in(text: str) -> frozenset[str]:
    """A `Name` may hold any tokens: the guard of a `matches!`, or the arguments of an unknown macro."""
    tokens = code_tokens(text)
    names = {text}
    for index, token in enumerate(tokens):
        if token.kind == "string":
            captured = captured_names(token.text)
            names |= captured | {f"r#{name}" for name in captured}
        elif token.kind == "name" and text_at(tokens, index - 1) not in (".", "::"):
            starts_path = text_at(tokens, index + 1) == "::" and text_at(tokens, index + 2) != "<"
            if not starts_path:
                names.add(token.text)
    return frozenset(names)
