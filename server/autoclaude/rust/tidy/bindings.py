"""The variables that the text of a pattern or a signature binds."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from autoclaude.rust.tokens import Token, code_tokens, partners, text_at

_NOT_VARIABLES = frozenset(("_", "true", "false", "mut", "ref", "self"))
_MODES = ("mut", "ref")


@lru_cache(maxsize=4096)
def bound_names(pattern: str) -> frozenset[str]:
    tokens = code_tokens(pattern)
    return frozenset(tokens[index].text for index, _ in _bindings(tokens))


def simple_name(pattern: str) -> str | None:
    """The variable, if the pattern is `x` or `mut x`."""
    name = pattern.removeprefix("mut ")
    return name if name in bound_names(pattern) else None


def ignore(pattern: str, is_unused: Callable[[str], bool]) -> str:
    """The pattern with `_` for those variables."""
    if not any(map(is_unused, bound_names(pattern))):
        return pattern
    tokens = code_tokens(pattern)
    for index, is_shorthand in reversed(list(_bindings(tokens))):
        name = tokens[index]
        if is_unused(name.text):
            start, end, text = _mode_start(tokens, index), name.end, f"{name.text}: _" if is_shorthand else "_"
            if text_at(tokens, index + 1) == "@":
                end, text = tokens[index + 2].start, text.removesuffix("_")
            pattern = pattern[:start] + text + pattern[end:]
    return "_" if pattern == "&_" else pattern


def rename_parameters(header: str, rename: Callable[[str], str | None]) -> str:
    """`rename` gives a new name for a parameter that is unused, which then needs no `mut` either."""
    tokens = code_tokens(header)
    for index in reversed(list(_parameters(tokens))):
        if name := rename(tokens[index].text):
            header = header[: _mode_start(tokens, index)] + name + header[tokens[index].end :]
    return header


def _mode_start(tokens: Sequence[Token], index: int) -> int:
    while text_at(tokens, index - 1) in _MODES and text_at(tokens, index - 2) != "&":
        index -= 1
    return tokens[index].start


def _is_variable(token: Token) -> bool:
    return token.kind == "name" and token.text not in _NOT_VARIABLES and not token.text[0].isupper()


def _bindings(tokens: Sequence[Token]) -> Iterator[tuple[int, bool]]:
    """The index of each, and whether it is a struct's field as well. A closure's parameter may end in its type."""
    brackets: list[str] = []
    angles = 0
    follows_field = False
    for index, token in enumerate(tokens):
        if token.text in ("(", "[", "{"):
            brackets.append(token.text)
            follows_field = False
        elif token.text in (")", "]", "}"):
            brackets, follows_field = brackets[:-1], True
        elif token.text in ("<", ">"):
            angles += 1 if token.text == "<" else -1
        elif token.text in (":", ","):
            if token.text == ":" and not brackets:
                return
            follows_field = token.text == ":"
        elif _is_variable(token) and not angles and text_at(tokens, index - 1) != "::":
            in_struct = brackets[-1:] == ["{"]
            after = text_at(tokens, index + 1)
            if after not in ("::", "(", "{", "!") and not (in_struct and after == ":"):
                yield index, in_struct and not follows_field


def _parameters(tokens: Sequence[Token]) -> Iterator[int]:
    pairs = partners(tokens)
    index = next((index for index, token in enumerate(tokens) if token.text == "fn"), len(tokens))
    angles = 0
    while index < len(tokens) and (angles or tokens[index].text != "("):
        angles += (tokens[index].text == "<") - (tokens[index].text == ">")
        index += 1
    end = pairs.get(index, index)
    while (index := index + 1) < end:
        if _is_variable(tokens[index]) and text_at(tokens, index + 1) == ":":
            yield index
        index = max(index, pairs.get(index, index))
