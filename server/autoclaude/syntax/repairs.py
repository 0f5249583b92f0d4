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
        if not _mask_false_casts(code, root):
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
