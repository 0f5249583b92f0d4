"""Whether the two sides of a lesson fit each other."""

from collections.abc import Iterator
from dataclasses import fields
from functools import lru_cache

from autoclaude.patterns.pattern import Pattern, parse_pattern, refusal
from autoclaude.rust import tree as rs
from autoclaude.rust.templates import parse_template
from autoclaude.rust.tokens import code_tokens
from autoclaude.rust.walk import children, walk

_LISTS = (rs.Call, rs.MethodCall, rs.Macro, rs.Array, rs.Tuple)


@lru_cache(maxsize=8192)
def checked_pattern(csharp: str, rust: str) -> Pattern:
    pattern = parse_pattern(csharp)
    template = parse_template(rust)
    for node in walk(template):
        for written in _holes_in_text(node):
            if not (known := pattern.holes.get(written[1:])) or not known.is_type:
                raise refusal(
                    f"its Rust has `{written}` in a type, a name or a pattern, and that is no type argument of its C#. "
                    "Write that part out."
                )
        if isinstance(node, rs.Hole):
            _check_hole(node, pattern)
    listed = {id(item) for node in walk(template) if isinstance(node, _LISTS) for item in _items(node)}
    for node in walk(template):
        if isinstance(node, rs.Hole) and node.many and id(node) not in listed:
            raise refusal(f"its Rust has `$$${node.name}` outside any list. Put it among arguments, or in `[…]`.")
    return pattern


def _check_hole(hole: rs.Hole, pattern: Pattern) -> None:
    written = ("$$$" if hole.many else "$") + hole.name
    known = pattern.holes.get(hole.name)
    if known is None:
        offered = ", ".join(f"`{'$$$' if each.many else '$'}{each.name}`" for each in pattern.holes.values())
        remedy = f"Use one of {offered}." if offered else "Put the hole in the C# too."
        raise refusal(f"its Rust has `{written}`, which its C# lacks. {remedy}")
    if known.is_type:
        raise refusal(f"its Rust has `{written}` as a value, and its C# as a type.")
    if known.many != hole.many:
        raise refusal(f"its Rust has `{written}`, which its C# writes as `{'$$$' if known.many else '$'}{hole.name}`.")


def _items(node: rs.Node) -> list[rs.Node]:
    return children(node)[1:] if isinstance(node, rs.Call | rs.MethodCall) else children(node)


def _holes_in_text(node: rs.Node) -> Iterator[str]:
    for field in fields(node):
        value = getattr(node, field.name)
        for text in value if isinstance(value, tuple) else (value,):
            if isinstance(text, str):
                yield from (token.text for token in code_tokens(text) if token.kind == "hole")
