"""Chooses the smallest piece of a Rust file to give up for an error. If that did not help, it chooses a larger one."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from tree_sitter import Node

Range = tuple[int, int]

_TRIVIA = ("attribute_item", "line_comment", "block_comment")
_ITEM_LISTS = ("source_file", "declaration_list")
# Where the surroundings say what type an expression has, so that `todo!()` can stand for it.
_TYPED_BY_PARENT = ("arguments", "expression_statement", "return_expression", "block")
_TYPED_BY_FIELD = {
    "let_declaration": "value",
    "assignment_expression": "right",
    "field_initializer": "value",
    "match_arm": "value",
    "closure_expression": "body",
    "if_expression": "condition",
    "while_expression": "condition",
    "function_item": "body",
}
_NO_EXPRESSIONS = ("let_condition", "let_chain", "expression_statement", "let_declaration", "label", "use_declaration")
_STATED_TYPES = {
    "field_declaration": "type",
    "parameter": "type",
    "function_item": "return_type",
    "function_signature_item": "return_type",
}


@dataclass(frozen=True)
class Cut:
    kind: Literal["expression", "statements", "type", "name", "item", "default"]
    """A `name` is one of a `derive` or `use` list, or a bound. A `default` gives a trait's method a body."""
    node: Node
    start: int
    end: int

    @property
    def range(self) -> Range:
        return self.start, self.end


def ancestors(node: Node | None) -> Iterator[Node]:
    """The node itself comes first."""
    while node is not None:
        yield node
        node = node.parent


def body_around(node: Node) -> Node | None:
    """Of the outermost function."""
    return next(reversed([each for each in ancestors(node) if _is_field(each, "function_item", "body")]), None)


def choose(nodes: Sequence[Node], made: Collection[Range]) -> Cut | None:
    """`nodes` are the places that the error names, the primary one first. `made` are the cuts so far."""
    return next((cut for cut in _candidates(nodes) if cut.range not in made), None)


def default_body(node: Node) -> Cut | None:
    """For a method that an `impl` lacks, since removing the `impl` would break whatever uses it."""
    method = next((each for each in ancestors(node) if each.type == "function_signature_item"), None)
    return Cut("default", method, method.end_byte - 1, method.end_byte) if method else None


def trait_member(node: Node) -> Cut | None:
    """For one that keeps its trait from being a `dyn`, which is cheaper to lose than every use of the trait."""
    members = (each for each in ancestors(node) if each.parent and _is_field(each.parent, "trait_item", "body"))
    return next(map(_item, members), None)


def every_body(holder: Node) -> Iterator[Cut]:
    for node in holder.named_children:
        if body := node.child_by_field_name("body"):
            yield from [_of("expression", body)] if node.type == "function_item" else every_body(body)


def every_item(holder: Node) -> Iterator[Cut]:
    """Each comes before those inside it. The modules stay, since other files hang on them."""
    for node in holder.named_children:
        if node.type not in (*_TRIVIA, "mod_item", "inner_attribute_item"):
            yield _item(node)
        if (body := node.child_by_field_name("body")) and body.type in _ITEM_LISTS:
            yield from every_item(body)


def _candidates(nodes: Sequence[Node]) -> Iterator[Cut]:
    primary = nodes[0]
    yield from _listed_name(primary)
    yield from _supertrait(primary)
    if not _is_constant(primary):
        yield from _code(primary)
    if body_around(primary) is None:
        for node in nodes:
            yield from (_of("type", each) for each in ancestors(node) if _is_stated_type(each))
    for node in ancestors(primary):
        if node.parent and node.parent.type in _ITEM_LISTS and (item := _attributed(node)).type != "mod_item":
            yield _item(item)


def _code(node: Node) -> Iterator[Cut]:
    for each in ancestors(node):
        if each.type == "let_declaration" and (block := each.parent):
            value = each.child_by_field_name("value")
            if value and not _is_gap(value):
                yield _of("expression", value)
            # Nothing says what type the variable has, so whatever follows cannot be checked either.
            yield Cut("statements", each, each.start_byte, block.named_children[-1].end_byte)
        elif _can_be_gap(each) and not _is_gap(each):
            yield _of("expression", each)


def _listed_name(node: Node) -> Iterator[Cut]:
    in_derive = node.type == "identifier" and any(each.type == "attribute_item" for each in ancestors(node))
    listed = (each for each in ancestors(node) if each.parent and each.parent.type == "use_list")
    if name := node if in_derive else next(listed, None):
        following = name.next_sibling
        yield Cut("name", name, name.start_byte, (following if following and following.type == "," else name).end_byte)


def _supertrait(node: Node) -> Iterator[Cut]:
    """`trait Shape: {}` is valid Rust."""
    for bound in (each for each in ancestors(node) if each.parent and _is_field(each.parent, "trait_item", "bounds")):
        yield Cut("name", bound, bound.start_byte, (bound.next_sibling or bound).end_byte)


def _can_be_gap(node: Node) -> bool:
    parent = node.parent
    if parent is None or not node.is_named or node.type in (*_TRIVIA, *_NO_EXPRESSIONS) or node.type.endswith("_item"):
        return False
    if parent.type == "expression_statement" and parent.parent and parent.parent.type in _ITEM_LISTS:
        return False
    return parent.type in _TYPED_BY_PARENT or _is_field(node, parent.type, _TYPED_BY_FIELD.get(parent.type, ""))


def _is_constant(node: Node) -> bool:
    """The compiler would evaluate a `todo!()` there."""
    kinds = ("const_item", "static_item", "closure_expression", "function_item")
    return next((each.type for each in ancestors(node) if each.type in kinds), "") in kinds[:2]


def _is_gap(node: Node) -> bool:
    return node.type == "macro_invocation" and node.children[0].text == b"todo"


def _is_stated_type(node: Node) -> bool:
    parent = node.parent
    if parent is None:
        return False
    is_positional = parent.type == "ordered_field_declaration_list" and node.type != "visibility_modifier"
    return (is_positional and node.is_named) or _is_field(node, parent.type, _STATED_TYPES.get(parent.type, ""))


def _is_field(node: Node, parent_type: str, field: str) -> bool:
    parent = node.parent
    return bool(field and parent and parent.type == parent_type and parent.child_by_field_name(field) == node)


def _attributed(node: Node) -> Node:
    while node.type in _TRIVIA and node.next_named_sibling:
        node = node.next_named_sibling
    return node


def _item(node: Node) -> Cut:
    first = node
    while (before := first.prev_named_sibling) and (
        before.type == "attribute_item" or before.child_by_field_name("outer")
    ):
        first = before
    return Cut("item", first, first.start_byte, node.end_byte)


def _of(kind: Literal["expression", "type"], node: Node) -> Cut:
    return Cut(kind, node, node.start_byte, node.end_byte)
