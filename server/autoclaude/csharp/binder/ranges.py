"""`Index` and `Range` as values."""

from __future__ import annotations

from tree_sitter import Node

from autoclaude.csharp.binder import calls, creation, expressions, lookup
from autoclaude.csharp.binder.building import duplicate, gap, integer, is_pure, reuse, sequence
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.meanings import Argument
from autoclaude.csharp.bound import Expr, Literal, Slice, Statement
from autoclaude.csharp.types import BOOL, INT, Type

INDEX = Type("library", "Index")
RANGE = Type("library", "Range")


def position(cx: Context, value: Expr, from_end: bool) -> Expr:
    return creation.construct(cx, INDEX, [Argument(value), Argument(Literal(from_end, type=BOOL))])


def range_expression(cx: Context, node: Node) -> Expr:
    ends = [
        position(cx, integer(0), from_end) if written.type == ".." else expressions.typed(cx, written, INDEX)
        for written, from_end in ((node.children[0], False), (node.children[-1], True))
    ]
    return creation.construct(cx, RANGE, list(map(Argument, ends)))


def offset_in(cx: Context, source: Expr, index: Expr) -> Expr:
    """The source is read again for its length, so that must have no effect."""
    if not is_pure(source):
        return gap("Index", index, type=INT)
    is_counted = source.type.name == "List" or lookup.visible(cx, source.type, "Count")
    name = "Count" if is_counted else "Length"
    return calls.call_member(cx, index, "GetOffset", [lookup.read_member(cx, duplicate(source), name)])


def slice_of(cx: Context, source: Expr, range_: Expr) -> Expr:
    before: list[Statement] = []
    again = reuse(range_, before, "range")
    low, high = (offset_in(cx, source, lookup.read_member(cx, again(), name)) for name in ("Start", "End"))
    return sequence(before, Slice(source, low, high, type=source.type))
