"""Small phrases that several features share."""

from collections.abc import Sequence

from autoclaude.wording import one_line

_NAMED = 3
_QUOTED_LENGTH = 70


def short(member: str) -> str:
    """`Account.Total(int)` for `Bank.Account.Total(int)`."""
    name, bracket, rest = member.partition("(")
    return ".".join(name.split(".")[-2:]) + bracket + rest


def some(members: Sequence[str]) -> str:
    named = ", ".join(map(short, members[:_NAMED]))
    return named + (f" and {len(members) - _NAMED:,} more" if len(members) > _NAMED else "")


def quoted(code: str) -> str:
    return one_line(code, _QUOTED_LENGTH)
