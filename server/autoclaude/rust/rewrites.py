"""Rust-to-Rust rewrites with holes: drawn from an edit, and applied to other Rust."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from string import ascii_lowercase

from tree_sitter import Node

from autoclaude.rust.index_tokens import code, tokens
from autoclaude.syntax.trees import descendants, rust_tree

_HOLE = "__hole_"
_CALLS = ("call_expression", "macro_invocation")
_TIGHT = (*_CALLS, "identifier", "self", "field_expression", "index_expression", "parenthesized_expression")
_OPERANDS_OF = ("field", "index", "unary", "reference", "binary", "type_cast", "try", "range")
_LARGEST = 60  # tokens


@dataclass(frozen=True)
class Rewrite:
    before: str
    after: str


def rewrites_between(old: str, new: str) -> list[Rewrite]:
    """Those that replace a call by other code over the same values. A changed literal or operator is not one."""
    before, after = rust_tree(old.encode()), rust_tree(new.encode())
    if before.has_error or after.has_error:
        return []
    return list(dict.fromkeys(filter(None, (_generalised(*pair) for pair in _differences(before, after)))))


def rewritten(rust: str, rewrite: Rewrite) -> str:
    """`rust` may be items, statements or an expression. The outermost matches are replaced."""
    pattern, template = _expression(rewrite.before), _expression(rewrite.after)
    if pattern is None or template is None:
        return rust
    opening = b"fn f() {\n"
    source = opening + rust.encode() + b"\n}"
    edits, pending = [], [rust_tree(source)]
    while pending:
        node = pending.pop()
        holes: dict[str, Node] = {}
        if _matches(pattern, node, holes):
            edits.append((node, _fitted(_filled(template, holes), holes.get(_text(template), template), node)))
        else:
            pending += node.children
    return _spliced(source, 0, edits)[len(opening) : -2]


def _differences(old: Node, new: Node) -> Iterator[tuple[Node, Node]]:
    """The smallest expressions that differ. A callee belongs to its call."""
    if _code(old) == _code(new):
        return
    olds, news = _parts(old), _parts(new)
    if old.type == new.type == "block":
        steps = SequenceMatcher(None, list(map(_code, olds)), list(map(_code, news)), autojunk=False).get_opcodes()
        for _, old_start, old_end, new_start, new_end in steps:
            if old_end - old_start == new_end - new_start:
                for pair in zip(olds[old_start:old_end], news[new_start:new_end], strict=True):
                    yield from _differences(*pair)
    elif olds and _head(old) == _head(new):
        for pair in zip(olds, news, strict=True):
            yield from _differences(*pair)
    elif _is_value(old) and _is_value(new):
        yield old, new


def _head(node: Node) -> tuple[object, ...]:
    """What a node is, apart from its parts."""
    if node.type == "call_expression":
        callee, arguments = _parts(node)
        name = callee.child_by_field_name("field") or callee
        return node.type, _code(name), len(_parts(arguments))
    marks = tuple(child.type for child in node.children if not child.is_named and child.type != ",")
    return node.type, marks, len(_parts(node))


def _generalised(old: Node, new: Node) -> Rewrite | None:
    in_new = {_code(node) for node in descendants(new) if _is_value(node)}
    names: dict[tuple[str, ...], str] = {}
    for node in _outermost(old, in_new - {_code(old)}):
        if len(names) < len(ascii_lowercase):
            names.setdefault(_code(_bare(node)), f"${ascii_lowercase[len(names)]}")
    sides = [[(node, names[_code(_bare(node))]) for node in _outermost(side, set(names))] for side in (old, new)]
    before, after = (
        " ".join(_spliced(side.text or b"", side.start_byte, holes).split()).replace(" .", ".")
        for side, holes in zip((old, new), sides, strict=True)
    )
    pattern, template = _expression(before), _expression(after)
    if pattern is None or template is None or len(code(before)) + len(code(after)) > _LARGEST:
        return None
    # A gap that is filled is a lesson, and a variable that only one side has makes it a change of logic.
    is_closed = not any(_is_variable(node) for side in (pattern, template) for node in descendants(side))
    has_call = any(node.type in _CALLS for node in descendants(pattern))
    is_plain = all(token.text != "todo" and token.kind != "comment" for token in tokens(f"{before} {after}"))
    return Rewrite(before, after) if is_closed and has_call and is_plain else None


def _outermost(node: Node, wanted: set[tuple[str, ...]]) -> Iterator[Node]:
    if _is_value(node) and _code(_bare(node)) in wanted:
        yield node
    else:
        for child in _parts(node):
            yield from _outermost(child, wanted)


def _matches(pattern: Node, node: Node, holes: dict[str, Node]) -> bool:
    if _is_hole(pattern):
        return _is_value(node) and _code(holes.setdefault(_text(pattern), _bare(node))) == _code(_bare(node))
    if pattern.type != node.type:
        return False
    wanted, found = (_significant(each) for each in (pattern, node))
    if not wanted or pattern.type.endswith("_literal"):
        return _text(pattern) == _text(node)
    return len(wanted) == len(found) and all(_matches(*pair, holes) for pair in zip(wanted, found, strict=True))


def _filled(template: Node, holes: Mapping[str, Node]) -> str:
    places = [(node, holes[_text(node)]) for node in descendants(template) if _text(node) in holes and _is_hole(node)]
    edits = [(place, _fitted(_text(value), value, place)) for place, value in places]
    return _spliced(template.text or b"", template.start_byte, edits)


def _fitted(text: str, value: Node, place: Node) -> str:
    """With parentheses, if an operator would otherwise take a part of it."""
    is_operand = place.parent is not None and place.parent.type.removesuffix("_expression") in _OPERANDS_OF
    is_prefixed = value.type == "unary_expression" and place.parent and place.parent.type == "binary_expression"
    is_tight = value.type in _TIGHT or value.type.endswith("_literal") or is_prefixed
    is_like_before = value.type == place.type and _head(value) == _head(place)
    return f"({text})" if is_operand and not (is_tight or is_like_before) else text


def _spliced(source: bytes, start: int, edits: Sequence[tuple[Node, str]]) -> str:
    for node, text in sorted(edits, key=lambda edit: -edit[0].start_byte):
        source = source[: node.start_byte - start] + text.encode() + source[node.end_byte - start :]
    return source.decode()


@lru_cache(maxsize=1024)
def _expression(text: str) -> Node | None:
    root = rust_tree(f"const _: () = {re.sub(r'[$](?=[a-z])', _HOLE, text)};".encode())
    return None if root.has_error or root.child_count != 1 else root.children[0].child_by_field_name("value")


def _is_value(node: Node) -> bool:
    parent = node.parent
    if parent is None or node in (parent.child_by_field_name(name) for name in ("function", "macro", "pattern")):
        return False
    if node.type in ("identifier", "self"):
        return (
            not parent.type.endswith(("_identifier", "_pattern", "_parameters", "_item")) or parent.type == "const_item"
        )
    return node.type.endswith(("_expression", "_literal")) or node.type in ("macro_invocation", "scoped_identifier")


def _bare(node: Node) -> Node:
    while node.type == "parenthesized_expression" and _parts(node):
        node = _parts(node)[0]
    return node


def _is_hole(node: Node) -> bool:
    return node.type == "identifier" and _text(node).startswith(_HOLE)


def _is_variable(node: Node) -> bool:
    """One from outside: a closure's own parameters do not count."""
    if node.type not in ("identifier", "self") or not _is_value(node) or not _text(node)[0].islower():
        return False
    around = node.parent
    while around is not None:
        if around.type == "closure_expression" and _text(node) in _code(
            around.child_by_field_name("parameters") or node
        ):
            return False
        around = around.parent
    return True


def _significant(node: Node) -> list[Node]:
    return [child for child in node.children if child.type not in (",", "line_comment", "block_comment")]


def _parts(node: Node) -> list[Node]:
    return [child for child in _significant(node) if child.is_named]


def _text(node: Node) -> str:
    return (node.text or b"").decode()


def _code(node: Node) -> tuple[str, ...]:
    return tuple(code(_text(node)))
