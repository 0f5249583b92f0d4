"""A small Rust lexer, for the work on text that must stay out of strings and comments."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

Kind = Literal["comment", "string", "char", "lifetime", "hole", "name", "number", "mark"]

INDENT = "    "
OPENERS = ("(", "[", "{")
CLOSERS = (")", "]", "}")

# Letters, `_`, all beyond ASCII, and then digits too. A class that listed those would take 25 ms to compile.
_WORD = r"[^\x00-@\[-^`{-\x7f][^\x00-/:-@\[-^`{-\x7f]*"
_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<comment>//[^\n]*|/\*)
    | (?P<string>[bc]?r(?P<fence>\#*)".*?"(?P=fence)|[bc]?"(?:[^"\\]|\\.)*+")
    | (?P<char>b?'(?:[^'\\]|\\u\{{\w*\}}|\\x\w\w|\\.)')
    | (?P<lifetime>'{_WORD})
    | (?P<hole>(?:\$\$\$|\$){_WORD})
    | (?P<name>(?:r\#)?{_WORD})
    | (?P<number>\d\w*)
    | (?P<mark>::|\.\.=?|=>|->|\S)
    )""",
    re.VERBOSE | re.DOTALL,
)
_LANDMARK = re.compile(
    r"""(?:[^/"'r()\[\]{}]++|r(?!["\#]))*+(?:
      (?P<bracket>[()\[\]{}])
    | (?P<string>(?:(?<!\w)|(?<=\b[bc]))r(?P<fence>\#*)".*?"(?P=fence)|"(?:[^"\\]|\\.)*+")
    | (?P<comment>/\*)
    | //[^\n]* | '(?:[^'\\]|\\u\{\w*\}|\\x\w\w|\\.)' | .
    )""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_EDGE = re.compile(r"/\*|\*/")


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int


@lru_cache(maxsize=512)
def tokenize(text: str) -> tuple[Token, ...]:
    """Any text lexes. Operators are single marks, except `::`, `..`, `..=`, `=>` and `->`."""
    tokens = []
    position = 0
    while found := _TOKEN.match(text, position):
        kind = found.lastgroup or ""
        start, position = found.span(kind)
        if kind == "comment" and text[start + 1] == "*":
            position = comment_end(text, position)
        # A named tuple's own constructor is written in Python, and would take a third of the time.
        tokens.append(tuple.__new__(Token, (kind, text[start:position], start, position)))
    return tuple(tokens)


@lru_cache(maxsize=512)
def landmarks(text: str) -> tuple[Token, ...]:
    """Only the brackets and the strings, which are found several times faster than all the tokens."""
    tokens = []
    position = 0
    while found := _LANDMARK.match(text, position):
        kind, position = found.lastgroup, found.end()
        if kind == "comment":
            position = comment_end(text, position)
        elif kind:
            tokens.append(
                tuple.__new__(Token, ("string" if kind == "string" else "mark", found[kind], *found.span(kind)))
            )
    return tuple(tokens)


def last_block(text: str) -> tuple[int, int] | None:
    """The inside of the last pair of brackets."""
    tokens = landmarks(text)
    opener = partners(tokens).get(len(tokens) - 1)
    return None if opener is None else (tokens[opener].end, tokens[-1].start)


def code_tokens(text: str) -> list[Token]:
    return [token for token in tokenize(text) if token.kind != "comment"]


def comment_end(text: str, position: int) -> int:
    """Of a block comment whose `/*` ends at the position."""
    depth = 1
    for edge in _COMMENT_EDGE.finditer(text, position):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    return len(text)


def text_at(tokens: Sequence[Token], index: int) -> str:
    """Empty outside the list, so that neighbours can be looked at freely."""
    return tokens[index].text if 0 <= index < len(tokens) else ""


def partners(tokens: Sequence[Token]) -> dict[int, int]:
    """For the index of each bracket, that of the one which closes or opens it."""
    pairs = {}
    opened = []
    for index, token in enumerate(tokens):
        if token.text in OPENERS:
            opened.append(index)
        elif token.text in CLOSERS and opened:
            pairs[index] = opened.pop()
            pairs[pairs[index]] = index
    return pairs


def indent(text: str, levels: int = 1) -> str:
    return _change_lines(text, lambda line: INDENT * levels + line if line else line)


def dedent(text: str) -> str:
    return _change_lines(text, lambda line: line.removeprefix(INDENT))


def _change_lines(text: str, change: Callable[[str], str]) -> str:
    """Lines that continue a string literal are a part of its value, and stay as they are."""
    strings = (
        [token for token in landmarks(text) if token.kind == "string" and "\n" in token.text] if '"' in text else []
    )
    if not strings:
        return "\n".join(map(change, text.split("\n")))
    lines = []
    offset = 0
    for line in text.split("\n"):
        lines.append(line if any(each.start < offset < each.end for each in strings) else change(line))
        offset += len(line) + 1
    return "\n".join(lines)
