"""Works round the places where tree-sitter's C# grammar disagrees with the compiler.

Each repair overwrites some bytes of the copy that is parsed, so that the tree has the right shape.
The text of a node is always read from the user's source, where it is intact.
"""

import re

from tree_sitter import Node

from autoclaude.syntax.trees import csharp_tree

_NAME = rb"@?[A-Za-z_\x80-\xff][\w\x80-\xff]*"
_NAME_BEFORE_OPERATOR = re.compile(rb"\(\s*(%b(?:\s*\.\s*%b)*)\s*\)\s*(?=[-+*&^\[]|\.\.)" % (_NAME, _NAME))
_ROUNDS = 8


def repaired_tree(code: bytearray) -> Node:
    """Parses the code, repairing it in place."""
    root = csharp_tree(code)
    for _ in range(_ROUNDS):
        if not _mask_false_casts(code, root):
            break
        root = csharp_tree(code)
    return root


def _mask_false_casts(code: bytearray, root: Node) -> bool:
    """`(a.Length) - 1` is a subtraction. With digits for the name, the grammar agrees.

    The tree then has a `parenthesized_expression` around an `integer_literal` whose source text is a dotted name.
    """
    masked = False
    for match in _NAME_BEFORE_OPERATOR.finditer(bytes(code)):
        start, end = match.span(1)
        node = root.named_descendant_for_byte_range(start, end)
        parent = node.parent if node and node.type in ("identifier", "qualified_name") else None
        if parent and parent.type == "cast_expression":
            code[start:end] = b"1" * (end - start)
            masked = True
    return masked
