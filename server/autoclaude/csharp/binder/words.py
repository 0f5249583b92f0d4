"""Reads a chain of members and calls, as assertion libraries use them, without binding it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from tree_sitter import Node

from autoclaude.csharp.binder import typenames
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import children_of, part
from autoclaude.csharp.types import Type


@dataclass(frozen=True)
class Word:
    name: str
    types: tuple[Type, ...] = ()
    arguments: list[Node] = field(default_factory=list)
    is_called: bool = False


def words_of(cx: Context, node: Node) -> list[Word]:
    match node.type:
        case "identifier":
            return [Word(cx.name(node))]
        case "member_access_expression":
            return [*words_of(cx, node.children[0]), Word(*typenames.split(cx.scope, part(node, "name")))]
        case "invocation_expression":
            *before, last = words_of(cx, part(node, "function"))
            listed = children_of(part(node, "arguments"), "argument")
            return [*before, replace(last, arguments=[each.children[-1] for each in listed], is_called=True)]
    return [Word("")]
