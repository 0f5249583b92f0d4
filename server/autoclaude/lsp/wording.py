"""Small phrases that several features share."""

from collections.abc import Sequence

_NAMED = 3
_QUOTED_LENGTH = 70


def short(member: str) -> str:
    """`Account.Total(int)` for `Bank.Account.Total(int)`."""
    name, bracket, rest = member.partition("(")
    return ".".join(name.split(".")[-2:]) + bracket + rest


def some(members: Sequence[str]) -> str:
    named = ", ".join(map(short, members[:_NAMED]))
    return named + (f" and {len(members) - _NAMED:,} more" if len(members) > _NAMED else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def one_line(code: str) -> str:
    line = " ".join(code.split())
    return line if len(line) <= _QUOTED_LENGTH else line[:_QUOTED_LENGTH] + "…"
