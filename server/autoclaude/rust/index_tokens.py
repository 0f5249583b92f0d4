"""Rust text as tokens: enough to compare, indent and search it, even while it does not parse.

Stored digests rest on how this splits a text, so it is apart from `tokens`, which is free to change.
"""

import hashlib
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, cast

from autoclaude.rust.tokens import comment_end

TokenKind = Literal["comment", "string", "char", "word", "mark"]

_TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*|/\*)
      | (?P<string>[bc]?r(?P<hashes>\#*)".*?"(?P=hashes)|[bc]?"(?:\\.|[^"\\])*")
      | (?P<char>b?'(?:\\.[^'\n]*|[^'\\])')
      | (?P<word>(?:r\#|')?\w+)
      | (?P<mark>::|\.\.|\S)""",
    re.VERBOSE | re.DOTALL,
)
_TOKEN_TEXT = re.compile(rf"\s*({re.sub(r'[(][?]P<(?!hashes)[a-z]+>', '(?:', _TOKEN.pattern)})", _TOKEN.flags)
_COMMENT_STARTS = ("//", "/*")


class Token(NamedTuple):
    kind: TokenKind
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def tokens(text: str) -> Iterator[Token]:
    position = 0
    while match := _TOKEN.search(text, position):
        position = comment_end(text, match.end()) if match[0] == "/*" else match.end()
        yield Token(cast(TokenKind, match.lastgroup), text[match.start() : position], match.start())


def _texts(text: str) -> list[str]:
    """Only block comments, which nest, need more than the regular expression."""
    return [token.text for token in tokens(text)] if "/*" in text else [each for each, _ in _TOKEN_TEXT.findall(text)]


def code(text: str) -> list[str]:
    """The tokens that the compiler sees, without the trailing commas that rustfmt adds and removes."""
    return _code_among(_texts(text))


def _code_among(texts: list[str]) -> list[str]:
    found = [each for each in texts if each[:2] not in _COMMENT_STARTS]
    following = [*found[1:], "}"]
    return [token for token, after in zip(found, following, strict=False) if token != "," or after not in ")]}>{"]


@lru_cache(maxsize=1 << 12)
def words(text: str) -> frozenset[str]:
    """The names in the code, with those that format strings capture."""
    found: set[str] = set()
    for token in tokens(text):
        if token.kind == "word":
            found.add(token.text)
        elif token.kind == "string":
            found.update(re.findall(r"\{(\w+)[:}]", token.text))
    return frozenset(found)


@lru_cache(maxsize=1 << 14)
def digest(text: str) -> str:
    """Equal for texts that differ only in layout. Comments count, since a person may have written them."""
    texts = _texts(text)
    comments = [" ".join(each.split()) for each in texts if each[:2] in _COMMENT_STARTS]
    return hashlib.sha256("\0".join([*_code_among(texts), *comments]).encode(errors="replace")).hexdigest()[:16]


def reindent(text: str, old: str, new: str) -> str:
    """Swaps the indentation of every line but the first. Lines inside a string literal are its content, and stay."""
    if old == new:
        return text
    spans_lines = '"' in text and any("\n" in each for each in _texts(text))
    strings = [token for token in tokens(text) if token.kind == "string" and "\n" in token.text] if spans_lines else []

    def swap(line: re.Match[str]) -> str:
        if not line[1] or any(string.start < line.start() < string.end for string in strings):
            return line[0]
        return "\n" + new + line[1].removeprefix(old)

    return re.sub(r"\n([^\n]*)", swap, text)
