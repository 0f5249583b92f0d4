"""MSBuild's `$(Property)` expansion and `Condition` expressions, as far as project files commonly use them."""

import re
from collections.abc import Callable
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.project import frameworks
from autoclaude.project.paths import escaped, existing, file_above, joined

_LONGEST_VALUE = 100_000
_MOST_NESTING = 8
_INNERMOST = re.compile(r"\$\(((?:[^()$]|\([^()$]*\))*)\)")
_CALL = re.compile(r"(?:\[MSBuild\]::|([\w-]+)\.)(\w+)\((.*)\)", re.IGNORECASE | re.DOTALL)
_TOKEN = re.compile(r"'[^']*'|[=!<>]=|[()!<>]|[^\s()'=!<>]+")
_VERSION = re.compile(r"v?\d{1,9}(\.\d{1,9})*")

_FUNCTIONS: dict[str, Callable[..., object]] = {
    "startswith": str.startswith,
    "endswith": str.endswith,
    "contains": str.__contains__,
    "equals": str.__eq__,
    "replace": lambda text, old, new: text.replace(old, new, 100),
    "trim": str.strip,
    "trimstart": str.lstrip,
    "trimend": str.rstrip,
    "tolower": str.lower,
    "tolowerinvariant": str.lower,
    "toupper": str.upper,
    "toupperinvariant": str.upper,
    "istargetframeworkcompatible": frameworks.is_compatible,
    "gettargetframeworkidentifier": lambda moniker: frameworks.framework(moniker).family,
}


class Properties:
    """Names ignore case, and one that is unset is empty. The environment is never read."""

    def __init__(self, folder: Path, fixed: dict[str, str]) -> None:
        self._folder = folder
        self._fixed = {name.lower(): value for name, value in fixed.items()}
        self._values: dict[str, str] = {}

    def __getitem__(self, name: str) -> str:
        return self._fixed.get(name.lower(), self._values.get(name.lower(), ""))

    def __setitem__(self, name: str, value: str) -> None:
        self._values[name.lower()] = value

    def is_on(self, name: str, *, default: bool = False) -> bool:
        return self[name].lower() in ("true", "enable") if self[name] else default

    def expand(self, text: str) -> str:
        room = _LONGEST_VALUE

        def value(match: re.Match[str]) -> str:
            nonlocal room
            found = self._value(match[1].strip())
            room -= len(found)
            if room < 0:
                raise AutoClaudeError(
                    f"A property of the project in {self._folder} expands to over {_LONGEST_VALUE:,} characters. "
                    "Check for properties that repeat each other."
                )
            # Parentheses in a value, as in "Program Files (x86)", must not end an enclosing call.
            return _escaped(found)

        for _ in range(_MOST_NESTING):
            text, count = _INNERMOST.subn(value, text)
            if not count:
                break
        return _unescaped(text)

    def _value(self, expression: str) -> str:
        call = _CALL.fullmatch(expression)
        if call is None:
            return self[expression]
        arguments = [_unescaped(part.strip().strip("'\"`")) for part in call[3].split(",") if call[3].strip()]
        this_folder = joined(self._folder, self["MSBuildThisFileDirectory"])
        match call[2].lower(), arguments:
            case "getpathoffileabove", [name, *start]:
                return escaped(file_above(joined(this_folder, "".join(start)), name) or "")
            case "getdirectorynameoffileabove", [folder, name]:
                found = file_above(joined(this_folder, folder), name)
                return escaped(found.parent) if found else ""
            case function, _:
                try:
                    return str(_FUNCTIONS[function](*([self[call[1]]] if call[1] else []), *arguments))
                except (KeyError, TypeError):
                    return ""

    def holds(self, condition: str) -> bool:
        """A condition that cannot be read does not hold."""
        if not condition.strip():
            return True
        tokens = _TOKEN.findall(self._with_values_quoted(condition))[::-1]
        try:
            return self._any(tokens) and not tokens
        except (IndexError, ValueError, RecursionError):
            return False

    def _with_values_quoted(self, condition: str) -> str:
        """Expands each outermost `$(...)`, in quotes if it is not in quotes already."""
        text, depth, start, quoted = "", 0, 0, False
        for index, character in enumerate(condition):
            if depth:
                depth += (character == "(") - (character == ")")
                if not depth:
                    value = self.expand(condition[start : index + 1]).replace("'", "%27")
                    text += value if quoted else f"'{value}'"
            elif character == "(" and text.endswith("$"):
                text, depth, start = text[:-1], 1, index - 1
            else:
                quoted ^= character == "'"
                text += character
        return text

    def _any(self, tokens: list[str]) -> bool:
        value = self._all(tokens)
        while _take(tokens, "or"):
            value |= self._all(tokens)
        return value

    def _all(self, tokens: list[str]) -> bool:
        value = self._term(tokens)
        while _take(tokens, "and"):
            value &= self._term(tokens)
        return value

    def _term(self, tokens: list[str]) -> bool:
        if _take(tokens, "!"):
            return not self._term(tokens)
        if _take(tokens, "("):
            value = self._any(tokens)
            return _take(tokens, ")") and value
        if _take(tokens, "exists") and _take(tokens, "("):
            path = tokens.pop().strip("'")
            return _take(tokens, ")") and bool(path) and existing(joined(self._folder, path)) is not None
        left = tokens.pop().strip("'").lower()
        if not tokens or tokens[-1] not in ("==", "!=", "<", ">", "<=", ">="):
            return left in ("true", "on", "yes")
        operator, right = tokens.pop(), tokens.pop().strip("'").lower()
        if operator in ("==", "!="):
            return (left == right) == (operator == "==")
        first, second = _version(left), _version(right)
        return ("=" in operator) if first == second else (first < second) == ("<" in operator)


def _take(tokens: list[str], word: str) -> bool:
    return bool(tokens and tokens[-1].lower() == word and tokens.pop())


def _version(text: str) -> tuple[int, ...]:
    if not _VERSION.fullmatch(text):
        raise ValueError(text)
    return (*map(int, text.removeprefix("v").split(".")), 0, 0, 0)[:4]


def _escaped(value: str) -> str:
    return value.replace("(", "%28").replace(")", "%29").replace("$", "%24").replace(",", "%2C")


def _unescaped(text: str) -> str:
    return text.replace("%28", "(").replace("%29", ")").replace("%24", "$").replace("%2C", ",")
