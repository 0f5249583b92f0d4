"""Reads a Rust item into a tree in which layout, comments and equivalent spellings no longer show."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, TypeVar

from autoclaude.errors import AutoClaudeError
from autoclaude.rust import tree as rs
from autoclaude.rust.alignment import realign
from autoclaude.rust.formats import FORMAT_POSITION, Slot, captured_names, split_format
from autoclaude.rust.printer import print_node
from autoclaude.rust.templates import parse_template
from autoclaude.rust.tokens import code_tokens, partners
from autoclaude.rust.variables import transformed

N = TypeVar("N", bound=rs.Node)


@dataclass(frozen=True)
class Item:
    header: str
    """All before the body of a function, or before the value of a constant."""
    body: rs.Expr


def read_item(text: str, source_map: Sequence[Sequence[Any]] = ()) -> Item | None:
    """None if it has no code, or does not parse. Each node that the source map knows gets its `source`."""
    start, end = _code_of(text)
    try:
        tree = transformed(parse_template(text[start:end]), _with_macro_arguments)
    except AutoClaudeError:
        return None
    if source_map:
        # The outermost entry for a range comes first, and the innermost says most.
        sources = {(each[0] - start, each[1] - start): rs.Source(*each[2:6]) for each in source_map}
        tree = _located(tree, text[start:end], sources)
    return Item(text[:start], normalised(tree))


def read_code(text: str) -> rs.Expr:
    """An expression or some statements. It raises `AutoClaudeError` if they do not parse."""
    return normalised(transformed(parse_template(text), _with_macro_arguments))


def _code_of(text: str) -> tuple[int, int]:
    tokens = code_tokens(text)
    words = [token.text for token in tokens]
    keyword = next((word for word in words if word in ("fn", "=", "{")), "")
    if keyword == "fn" and words[-1] == "}" and (opener := partners(tokens).get(len(tokens) - 1)) is not None:
        return tokens[opener].start, tokens[-1].end
    if words[-1:] == [";"] and "=" in words and not {"const", "static"}.isdisjoint(words):
        return tokens[words.index("=")].end, tokens[-1].start
    return 0, 0


def _with_macro_arguments(node: rs.Node) -> rs.Node:
    """The arguments of a macro that the reader does not know are usually expressions too."""
    if isinstance(node, rs.Macro) and node.name != "matches" and len(node.arguments) == 1:
        [only] = node.arguments
        if isinstance(only, rs.Name) and not only.text.isidentifier():
            with suppress(AutoClaudeError):
                if isinstance(call := parse_template(f"f({only.text}\n)"), rs.Call):
                    arguments = tuple(transformed(each, _with_macro_arguments) for each in call.arguments)
                    return replace(node, arguments=arguments)
    return node


def _located(tree: rs.Expr, text: str, sources: dict[tuple[int, int], rs.Source]) -> rs.Expr:
    """A tree has no offsets. Printing it with a number on each node, and aligning that with the text, gives them."""
    numbers = count()
    numbered = transformed(tree, lambda node: replace(node, source=rs.Source(next(numbers), 0)))
    spans = {source.start: (start, end) for start, end, source in realign(print_node(numbered), text).origins}

    def with_source(node: rs.Node) -> rs.Node:
        span = spans.get(node.source.start) if node.source else None
        return replace(node, source=sources.get(span) if span else None)

    return transformed(numbered, with_source)


def normalised(node: N) -> N:
    return transformed(node, _normal)


def _normal(node: rs.Node) -> rs.Node:
    match node:
        case rs.Block(statements):
            return replace(node, statements=tuple(each for each in statements if not isinstance(each, rs.Comment)))
        case rs.Closure(body=rs.Block((), rs.Expr() as value, ""), result=None):
            return replace(node, body=value)
        case rs.Arm(body=rs.Block((), rs.Expr() as value, "")):
            return replace(node, body=value)
        case rs.Macro() if (at := format_position(node)) is not None:
            return replace(node, arguments=(*node.arguments[:at], *positional(node.arguments[at:])))
    return node


def format_position(macro: rs.Macro) -> int | None:
    """Where its format string is, if it has one."""
    strings = (at for at, each in enumerate(macro.arguments) if isinstance(each, rs.Lit) and each.text[0] == '"')
    first = FORMAT_POSITION.get(macro.name, 0)
    return None if macro.name in ("todo", "matches") else next((at for at in strings if at >= first), None)


def positional(arguments: Sequence[rs.Expr]) -> tuple[rs.Expr, ...]:
    """`"{x}"` becomes `"{}", x`, so that the variable is a node."""
    literal, *waiting = arguments
    if not isinstance(literal, rs.Lit):
        return tuple(arguments)
    parts = split_format(literal.text)
    slots = [part for part in parts if isinstance(part, Slot)]
    if sum(not slot.argument for slot in slots) != len(waiting) or any(slot.argument.isdigit() for slot in slots):
        return tuple(arguments)
    values = [rs.Name(slot.argument) if slot.argument else waiting.pop(0) for slot in slots]
    # A variable that gives a width or a precision becomes a named argument.
    counts = dict.fromkeys(name for slot in slots for name in sorted(captured_names(str(Slot("", slot.spec)))))
    named = [rs.Assign(rs.Name(name), rs.Name(name)) for name in counts]
    text = "".join(str(Slot("", part.spec)) if isinstance(part, Slot) else part for part in parts)
    return replace(literal, text=text), *values, *named


def parameters(header: str) -> list[tuple[str, str]]:
    """Each parameter of a function, with its type. `self` has its `&` or `&mut` as that."""
    tokens = code_tokens(header)
    words = [token.text for token in tokens]
    depth, opener = 0, None
    for at in range(words.index("fn") if "fn" in words else len(words), len(words)):
        depth += (words[at] == "<") - (words[at] == ">")
        if words[at] == "(" and depth == 0:
            opener = at
            break
    closer = partners(tokens).get(opener) if opener is not None else None
    if opener is None or closer is None:
        return []
    found = []
    for written in split_list(header[tokens[opener].end : tokens[closer].start]):
        name, colon, rust = written.partition(":")
        found.append((name.strip(), rust.strip()) if colon else ("self", written.removesuffix("self").strip()))
    return found


def split_list(text: str) -> list[str]:
    """At the commas outside all brackets, `<` and `>` included."""
    depth, edges = 0, [-1]
    for token in code_tokens(text):
        depth += (token.text in ("(", "[", "{", "<")) - (token.text in (")", "]", "}", ">"))
        if token.text == "," and depth == 0:
            edges.append(token.start)
    pieces = (text[start + 1 : end].strip() for start, end in zip(edges, [*edges[1:], len(text)], strict=True))
    return [piece for piece in pieces if piece]
