"""`ref` locals that always point at one place. They are bound away: each use becomes the place itself."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from autoclaude.csharp.binder import expressions, flow, lookup
from autoclaude.csharp.binder.building import Again, duplicate, gap, integer, read, spill, temporary
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import FUNCTIONS, child_of, part, unparenthesized
from autoclaude.csharp.bound import (
    Assign,
    Binary,
    Current,
    Declare,
    Element,
    Evaluate,
    Expr,
    FieldRef,
    FromEnd,
    Local,
    Loop,
    Statement,
    This,
    TupleItem,
    walk,
)
from autoclaude.csharp.types import BOOL, INT, VOID
from autoclaude.syntax.trees import descendants

_SCOPES = ("block", "switch_body", "for_statement", "compilation_unit")


def declare(cx: Context, name: Node, given: Node) -> list[Statement] | None:
    """What fixes the place of `name = ref place`, or None if no one place can stand for the name."""
    if given.type != "ref_expression":
        return None
    scope = next(each for each in _ancestors(name) if each.type in _SCOPES)
    if _is_repointed(cx, cx.name(name), scope):
        return None
    before: list[Statement] = []
    place = _Fixing(cx, scope, given.end_byte, before).place(expressions.value(cx, given.children[-1]))
    if place is None:
        return None
    cx.names[cx.name(name)] = lambda: _unplaced(place())
    return before


def changes_items(loop: Node) -> bool:
    """Whether it is `foreach (ref …)`. With `ref readonly`, a copy of each item does as well."""
    written = loop.child_by_field_name("type")
    return written is not None and written.type == "ref_type" and not child_of(written, "readonly")


def foreach(cx: Context, node: Node, source: Expr) -> list[Statement]:
    """A loop over the indexes of a span."""
    name, body = cx.name(part(node, "left")), part(node, "body")
    before: list[Statement] = []
    is_fixed = cx.library.is_view(source.type) and not _is_repointed(cx, name, body)
    items = _Fixing(cx, body, body.start_byte, before).holder(source) if is_fixed else None
    if items is None:
        return [Evaluate(gap("ref", source, type=VOID))]
    index = temporary("index", INT)
    cx.names[name] = lambda: _unplaced(Element(items(), [read(index)], type=source.type.arguments[0]))
    condition = Binary(read(index), "<", lookup.read_member(cx, items(), "Length"), type=BOOL)
    step = Assign(read(index), Binary(Current(type=INT), "+", integer(1), type=INT), compound=True, type=INT)
    return [*before, Loop([Declare(index, integer(0))], condition, flow.block(cx, body), [Evaluate(step)])]


class _Fixing:
    """Makes a place mean the same from an offset to the end of a scope. Its temporaries go to `before`."""

    def __init__(self, cx: Context, scope: Node, start: int, before: list[Statement]) -> None:
        self._cx, self._scope, self._start, self._before = cx, scope, start, before

    def place(self, expr: Expr) -> Again | None:
        match expr:
            case Local() | This() | FieldRef(receiver=None):
                return lambda: duplicate(expr)
            case FieldRef(receiver=Expr() as receiver):
                owner = self.place(receiver) if self._cx.is_value(receiver.type) else self.holder(receiver)
                return owner and (lambda: replace(expr, receiver=owner()))
            case TupleItem():
                whole = self.place(expr.source)
                return whole and (lambda: replace(expr, source=whole()))
            case Element():
                items = self.holder(expr.source)
                indexes = [self._index(index) for index in expr.indexes]
                return items and (lambda: replace(expr, source=items(), indexes=[index() for index in indexes]))
        return None

    def holder(self, expr: Expr) -> Again | None:
        """The array, span or object that a place is in."""
        if self._is_steady(expr):
            return lambda: duplicate(expr)
        return None if isinstance(expr, Local) else spill(expr, self._before, "holder")

    def _index(self, index: Expr) -> Again:
        if isinstance(index, FromEnd):
            offset = self._index(index.value)
            return lambda: replace(index, value=offset())
        return (lambda: duplicate(index)) if self._is_steady(index) else spill(index, self._before, "index")

    def _is_steady(self, expr: Expr) -> bool:
        match expr:
            case This():
                return True
            case Local(variable) if variable.modifier not in ("ref", "out"):
                return variable.kind == "temporary" or not self._is_written(variable.name)
            case FieldRef(receiver, field) if field.readonly:
                in_constructor = self._cx.method is not None and self._cx.method.kind.endswith("constructor")
                return not in_constructor and (receiver is None or self._is_steady(receiver))
        return False

    def _is_written(self, name: str) -> bool:
        """In the scope, under another name, or by a function that may be called from the scope."""
        outer = [self._scope, *_ancestors(self._scope)]
        body = next((each for each in outer if each.parent and each.parent.type == "declaration_list"), outer[-1])
        for write in _writes(self._cx, name, body):
            if write.type == "ref_expression" or self._start <= write.start_byte < self._scope.end_byte:
                return True
            if any(each.type in FUNCTIONS and each not in outer for each in _ancestors(write)):
                return True
        return False


def _writes(cx: Context, name: str, root: Node) -> Iterator[Node]:
    for node in descendants(root):
        match node.type:
            case "assignment_expression":
                target = part(node, "left")
            case "prefix_unary_expression" | "postfix_unary_expression" if child_of(node, "++", "--"):
                target = node.children[node.type == "prefix_unary_expression"]
            case "argument" | "ref_expression" if child_of(node, "ref", "out"):
                target = node.children[-1]
            case _:
                continue
        if name in _names_in(cx, target):
            yield node


def _names_in(cx: Context, target: Node) -> list[str]:
    target = unparenthesized(target)
    if target.type == "tuple_expression":
        return [name for item in target.named_children for name in _names_in(cx, item.children[-1])]
    return [cx.name(target)]


def _is_repointed(cx: Context, name: str, scope: Node) -> bool:
    assignments = (each for each in _writes(cx, name, scope) if each.type == "assignment_expression")
    return any(part(each, "right").type == "ref_expression" for each in assignments)


def _ancestors(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        node = node.parent
        yield node


def _unplaced(place: Expr) -> Expr:
    """It is written at the declaration, so it takes the position of the use."""
    for node in walk(place):
        node.start = node.end = 0
    return place
