"""The names that a piece of Rust mentions, read from its tokens so that macro arguments count too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from autoclaude.rust.crates import package_name

_TOKEN = re.compile(
    r"""\s*(
      //[^\n]* | /\*.*?\*/
    | [bc]?r(\#*)".*?"\2 | [bc]?"(?:\\.|[^"\\])*" | b?'(?:\\.[^']*|[^'\\])' | '\w+
    | \$?(?:r\#)?\w+(?:!(?!=))? | :: | \.\.=? | -> | => | \S
    )""",
    re.VERBOSE | re.DOTALL,
)
_CAPTURED_CONSTANT = re.compile(r"\{([A-Z][A-Z0-9_]+)[:}]")


@dataclass(frozen=True)
class Mentions:
    free: frozenset[str]
    """Names looked up in the enclosing module. A macro's name ends with `!`."""
    members: frozenset[str]
    """Names after `::` or `fn`, and the methods called."""
    crates: frozenset[str]
    """Known crates at the root of a path, by package name."""


def tokens(text: str) -> list[str]:
    return [word for word, _ in _TOKEN.findall(text) if word[:2] not in ("//", "/*")]


def mentions(words: list[str]) -> Mentions:
    free, members, crates, variables, called = set(), set(), set(), set(), set()
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        if word.endswith('"'):
            free.update(_CAPTURED_CONSTANT.findall(word))
        elif not word.removesuffix("!").isidentifier():
            continue
        elif before in (".", "::", "fn"):
            if before != "." or after in ("(", "::"):
                members.add(word)
        elif after == "::" and (package := package_name(word)):
            crates.add(package)
        else:
            free.add(word)
            if after in ("(", "::"):
                called.add(word)
            elif word.islower() and (before in ("let", "mut", "for") or after == ":"):
                variables.add(word)
    return Mentions(frozenset(free - (variables - called)), frozenset(members), frozenset(crates))


def names_under(module: str, words: list[str]) -> Iterator[str]:
    """Each `x` of `module::x` and `module::{x, ...}`, and `*` for a glob."""
    for index, word in enumerate(words):
        if word != module or words[index + 1 : index + 2] != ["::"]:
            continue
        depth = 0
        for position in range(index + 2, len(words)):
            depth += (words[position] == "{") - (words[position] == "}")
            if words[position - 1] != "as":
                yield words[position].removesuffix("!")
            if depth <= 0:
                break
