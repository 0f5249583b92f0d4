"""Tuples, anonymous objects, arrays and collection expressions."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from tree_sitter import Node

from autoclaude.csharp.binder import branching, calls, conversions, creation, expressions, relations
from autoclaude.csharp.binder.building import as_statements, at, gap, read, sequence, spill, temporary
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import child_of, children_of, operands_of, part
from autoclaude.csharp.binder.meanings import Argument
from autoclaude.csharp.binder.pending import Pending, settled
from autoclaude.csharp.binder.shapes import UNTYPED, array_of, is_sequence, tuple_of
from autoclaude.csharp.bound import (
    Anything,
    Block,
    Collection,
    Convert,
    Expr,
    ForEach,
    NewArray,
    Spread,
    Statement,
    TupleOf,
)
from autoclaude.csharp.types import INT, STRING, UNKNOWN, Type, sequence_of


@dataclass(eq=False)
class TupleLiteral(Pending):
    cx: Context
    items: list[Expr]

    def accepts(self, target: Type) -> bool:
        wanted = target.unwrapped
        return (
            wanted.kind == "tuple"
            and len(wanted.arguments) == len(self.items)
            and all(map(partial(conversions.converts, self.cx), self.items, wanted.arguments))
        )

    def become(self, target: Type) -> Expr:
        items = list(map(partial(conversions.convert, self.cx), self.items, target.unwrapped.arguments))
        return conversions.convert(self.cx, at(self, TupleOf(items, type=target.unwrapped)), target)

    def settle(self) -> Expr:
        items = [settled(each) for each in self.items]
        return TupleOf(items, type=tuple_of((each.type for each in items), self.type.labels))


@dataclass(eq=False)
class CollectionLiteral(Pending):
    cx: Context
    items: list[Expr]
    """A `Spread` has the type of its elements."""

    def accepts(self, target: Type) -> bool:
        element = relations.element_of(self.cx, target) if target != STRING else None
        return element is not None and all(conversions.converts(self.cx, each, element) for each in self.items)

    def become(self, target: Type) -> Expr:
        element = relations.element_of(self.cx, target) or UNKNOWN
        return collect(self.cx, [self._item(each, element) for each in self.items], target)

    def _item(self, item: Expr, element: Type) -> Expr:
        if not isinstance(item, Spread):
            return conversions.convert(self.cx, item, element)
        source = item.source
        if not conversions.converts(self.cx, source, sequence_of(element)):
            source = conversions.select(self.cx, source, lambda each: conversions.convert(self.cx, each, element))
        return at(item, Spread(conversions.convert(self.cx, source, sequence_of(element)), type=element))

    def settle(self) -> Expr:
        return gap(
            "collection expression",
            *(each.source if isinstance(each, Spread) else settled(each) for each in self.items),
        )


def has_literal(cx: Context, type_: Type) -> bool:
    declared = cx.library.declaration(type_)
    return declared is not None and declared.literal is not None and type_.kind == "library"


def collect(cx: Context, items: list[Expr], target: Type) -> Expr:
    """A collection of items that have its element type already."""
    if target.kind == "array" or (has_literal(cx, target) and not is_sequence(target)):
        return Collection(items, type=target)
    array = Collection(items, type=array_of(relations.element_of(cx, target) or UNKNOWN))
    if is_sequence(target) or relations.is_span(cx, target):
        return conversions.convert(cx, array, target)
    if target.kind == "library":
        return creation.construct(cx, target, [Argument(array)] if items else [])
    before: list[Statement] = []
    made = spill(creation.construct(cx, target, []), before, "items")
    for item in items:
        if isinstance(item, Spread):
            each = temporary("item", item.type)
            adding = as_statements(calls.call_member(cx, made(), "Add", [read(each)]))
            before.append(ForEach(item.source, Anything(each), Block(adding)))
        else:
            before += as_statements(calls.call_member(cx, made(), "Add", [item]))
    return sequence(before, made())


def _implied_label(cx: Context, node: Node) -> str | None:
    while node.type == "conditional_access_expression":
        node = node.children[-1]
    if node.type in ("member_access_expression", "member_binding_expression"):
        node = part(node, "name")
    return cx.name(node) if node.type == "identifier" else None


def tuple_expression(cx: Context, node: Node) -> Expr:
    items, labels = [], []
    for argument in node.named_children:
        name = argument.child_by_field_name("name")
        items.append(expressions.operand(cx, argument.children[-1]))
        labels.append(cx.name(name) if name else _implied_label(cx, argument.children[-1]))
    natural = tuple_of((each.type for each in items), labels)
    return TupleLiteral(
        cx, items, type=natural if all(map(relations.has_type, items)) else replace(UNTYPED, labels=natural.labels)
    )


def anonymous_object(cx: Context, node: Node) -> Expr:
    items, labels = [], []
    for child in operands_of(node):
        if child.next_sibling and child.next_sibling.type == "=":
            labels.append(_implied_label(cx, child))
            continue
        items.append(expressions.value(cx, child))
        if len(labels) < len(items):
            labels.append(_implied_label(cx, child))
    return TupleOf(items, type=tuple_of((each.type for each in items), labels, "anonymous"))


def collection_expression(cx: Context, node: Node) -> Expr:
    items = []
    for element in node.named_children:
        inner = element.children[0]
        item = expressions.operand(cx, inner.children[-1])
        if inner.type == "spread_element":
            if isinstance(item, branching.Choice) and item.type == UNTYPED:
                item = conversions.convert(cx, item, _spread_type(cx, item))
            source = settled(item)
            item = at(inner, Spread(source, type=relations.element_of(cx, source.type) or UNKNOWN))
        items.append(item)
    return CollectionLiteral(cx, items, type=UNTYPED)


def _spread_type(cx: Context, choice: branching.Choice) -> Type:
    listed = [item for each in choice.values if isinstance(each, CollectionLiteral) for item in each.items]
    return array_of(relations.best_type(cx, listed) or UNKNOWN)


def array_initializer(cx: Context, node: Node, type_: Type) -> Expr:
    if type_.kind != "array":
        return gap("array initializer", type=type_)
    rank = len(type_.name) - 1
    inner = array_of(type_.arguments[0], rank - 1) if rank > 1 else type_.arguments[0]
    items = [conversions.convert(cx, expressions.initializer(cx, each, inner), inner) for each in operands_of(node)]
    return at(node, Collection(items, type=type_))


def array_creation(cx: Context, node: Node) -> Expr:
    written = part(node, "type")
    type_ = cx.type(written)
    made: Expr
    if listed := child_of(node, "initializer_expression"):
        made = array_initializer(cx, listed, type_)
    else:
        while part(written, "type").type == "array_type" and not part(written, "rank").named_children:
            written = part(written, "type")
        sizes = [expressions.value(cx, each) for each in part(written, "rank").named_children]
        made = NewArray(
            [each if each.type.is_integer else conversions.convert(cx, each, INT) for each in sizes], type=type_
        )
    return _on_stack(at(node, made)) if node.type == "stackalloc_expression" else made


def _on_stack(array: Expr) -> Expr:
    return Convert(array, "view", type=Type("library", "Span", array.type.arguments))


def implicit_array(cx: Context, node: Node) -> Expr:
    def rows(listed: Node) -> list[Any]:
        return [
            rows(each) if each.type == "initializer_expression" else expressions.operand(cx, each)
            for each in operands_of(listed)
        ]

    def flat(items: list[Any]) -> list[Expr]:
        return [leaf for each in items for leaf in (flat(each) if isinstance(each, list) else [each])]

    def build(items: list[Any], rank: int) -> Expr:
        made = [
            build(each, rank - 1) if isinstance(each, list) else conversions.convert(cx, each, element)
            for each in items
        ]
        return Collection(made, type=array_of(element, rank))

    written = rows(node.children[-1])
    element = relations.best_type(cx, flat(written)) or UNKNOWN
    made = at(node, build(written, len(children_of(node, ",")) + 1))
    return _on_stack(made) if node.type == "implicit_stackalloc_expression" else made
