"""C#'s preprocessor: which branches of `#if` count under a set of defined symbols."""

import re
from dataclasses import dataclass

from autoclaude.syntax.limits import MAX_NESTING

_DIRECTIVE = re.compile(r"\s*#\s*(\w*)(.*)", re.DOTALL)
_TOKEN = re.compile(r"\|\||&&|[=!]=|\w+|\S")
_PRECEDENCE = {"||": 1, "&&": 2, "==": 3, "!=": 3}


@dataclass(frozen=True, slots=True)
class LeftOut:
    """The text of a branch that does not count, and the condition under which it would."""

    start: int
    end: int
    condition: str


@dataclass(slots=True)
class _Group:
    """An open `#if`, with the conditions of its branches so far."""

    conditions: list[str]
    taken: bool
    active: bool
    start: int
    condition: str


class Preprocessor:
    """Is fed a file's directive lines in order."""

    def __init__(self, defines: frozenset[str]) -> None:
        self.left_out: list[LeftOut] = []
        self._defines = set(defines)
        self._groups: list[_Group] = []
        self._ignored = 0  # groups opened inside a branch that is left out

    @property
    def active(self) -> bool:
        return not self._groups or self._groups[-1].active

    def feed(self, line: str, start: int, end: int) -> None:
        match = _DIRECTIVE.match(line)
        assert match
        word, argument = match[1], " ".join(match[2].partition("//")[0].split())
        if word == "if" and not self.active:
            self._ignored += 1
        elif self._ignored:
            self._ignored -= word == "endif"
        elif word == "if":
            holds = evaluate(argument, self._defines)
            self._groups.append(_Group([argument], holds, holds, end, argument))
        elif word in ("elif", "else") and self._groups:
            self._next_branch(argument if word == "elif" else None, start, end)
        elif word == "endif" and self._groups:
            self._close(self._groups.pop(), start)
        elif word == "define" and self.active:
            self._defines.add(argument)
        elif word == "undef" and self.active:
            self._defines.discard(argument)

    def finish(self, end: int) -> None:
        """Ends a branch whose `#endif` is missing at the end of the file."""
        if self._groups:
            self._close(self._groups[-1], end)

    def _next_branch(self, condition: str | None, start: int, end: int) -> None:
        group = self._groups[-1]
        self._close(group, start)
        terms = [_negated(earlier) for earlier in group.conditions]
        if condition is not None:
            terms.append(f"({condition})" if "||" in condition else condition)
            group.conditions.append(condition)
        group.active = not group.taken and (condition is None or evaluate(condition, self._defines))
        group.taken |= group.active
        group.start, group.condition = end, " && ".join(terms)

    def _close(self, group: _Group, end: int) -> None:
        if not group.active and group.start < end:
            self.left_out.append(LeftOut(group.start, end, group.condition))


def _negated(condition: str) -> str:
    if re.fullmatch(r"!?\w+", condition):
        return condition[1:] if condition.startswith("!") else f"!{condition}"
    return f"!({condition})"


def evaluate(condition: str, defines: set[str]) -> bool:
    """Whether an `#if` condition holds. One that is malformed does not."""
    tokens = _TOKEN.findall(condition)[::-1]

    def operand(depth: int) -> bool:
        token = tokens.pop()
        if depth > MAX_NESTING:
            raise ValueError(condition)
        if token == "!":
            return not operand(depth + 1)
        if token == "(":
            value = expression(1, depth + 1)
            if tokens.pop() != ")":
                raise ValueError(condition)
            return value
        if not token.isidentifier():
            raise ValueError(condition)
        return token == "true" or token in defines

    def expression(lowest: int, depth: int) -> bool:
        left = operand(depth)
        while tokens and _PRECEDENCE.get(tokens[-1], 0) >= lowest:
            operator = tokens.pop()
            right = expression(_PRECEDENCE[operator] + 1, depth + 1)
            left = {"||": left or right, "&&": left and right, "==": left == right, "!=": left != right}[operator]
        return left

    try:
        return expression(1, 0) and not tokens
    except (IndexError, ValueError):
        return False
