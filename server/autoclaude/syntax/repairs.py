"""Works round the places where tree-sitter's C# grammar disagrees with the compiler.

Each repair overwrites some bytes of the copy that is parsed, so that the tree has the right shape.
The text of a node is always read from the user's source, where it is intact.
"""

import re

from tree_sitter import Node

from autoclaude.syntax.trees import csharp_tree

_NAME = rb"@?[A-Za-z_\x80-\xff][\w\x80-\xff]*+"
_NAME_IN_PARENTHESES = re.compile(
    rb"\(\s*(%b(?:\s*\.\s*%b)*+)\s*(?=\[\s*[^\s,\]]|\)\s*(?:[-+*&^\[]|\.\.))" % (_NAME, _NAME)
)
_NAME_IN_PATTERN = re.compile(rb"\b(?:is|not|or|and)\b(?=[\s<>=]*(%b(?:\s*\.\s*%b)*+))" % (_NAME, _NAME))
# Each ends in the byte to overwrite, after which the word is an ordinary name.
_KEYWORD_AS_NAME = re.compile(
    rb"\b(?:async(?=\s*(?:[^\w\s(@\x80-\xff]|in\b))|await(?=\s*(?:[=;,)\].?:<>/%|]|&&|!=|[-+*]=|(?:\+\+|--)\s*[;)]|in\b))"
    rb"|(?:from|join)\s+_(?=\s+in\b))"
)
_ROUNDS = 8


def repaired_tree(code: bytearray) -> Node:
    """Parses the code, repairing it in place."""
    root = csharp_tree(code)
    if root.has_error and _mask_keywords(code):
        root = csharp_tree(code)
    for _ in range(_ROUNDS):
        if not (_mask_false_casts(code, root) or _mask_pattern_ends(code, root)):
            break
        root = csharp_tree(code)
    return root


def _mask_keywords(code: bytearray) -> bool:
    ends = [match.end() for match in _KEYWORD_AS_NAME.finditer(code)]
    for end in ends:
        code[end - 1] = ord("x")
    return bool(ends)


def _mask_false_casts(code: bytearray, root: Node) -> bool:
    """`(a.Length) - 1` and `(a[i]) - 1` are subtractions. With digits for the name, the grammar agrees.

    The tree then has an `integer_literal` whose source text is a dotted name, just inside the parenthesis.
    """
    masked = False
    for match in _NAME_IN_PARENTHESES.finditer(bytes(code)):
        start, end = match.span(1)
        node = root.named_descendant_for_byte_range(start, end)
        parent = node.parent if node and node.type in ("identifier", "qualified_name") else None
        while parent and parent.type in ("array_type", "qualified_name"):
            parent = parent.parent
        if parent and parent.type == "cast_expression" and parent.start_byte == match.start():
            code[start:end] = b"1" * (end - start)
            masked = True
    return masked


def _mask_pattern_ends(code: bytearray, root: Node) -> bool:
    """The grammar may end the pattern of `x is not A.B || y` at the dot, and run `x is null || y is A or B` into one.

    The tree then has an `identifier` or an `integer_literal` whose source text is a dotted name.
    """
    masked = False
    for match in _NAME_IN_PATTERN.finditer(bytes(code)):
        start, end = match.span(1)
        node = root.named_descendant_for_byte_range(start, end)
        if node and node.type == "member_access_expression" and node.start_byte < start:
            code[start:end] = b"x" * (end - start)
            masked = True
        elif node and node.byte_range == (start, end) and _is_swallowed(node):
            code[start:end] = b"1" * (end - start)
            masked = True
    return masked


def _is_swallowed(name: Node) -> bool:
    """Whether it ends an `is` that was taken, with the `||` or `&&` before it, as an earlier pattern's constant."""
    whole, logical = name.parent, False
    if whole is None or whole.type != "is_expression":
        return False
    while whole.parent and whole.parent.type == "binary_expression":
        whole = whole.parent
        logical |= whole.children[1].type in ("&&", "||")
    return logical and whole.parent is not None and whole.parent.type in ("constant_pattern", "relational_pattern")
