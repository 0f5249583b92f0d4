"""Decides whether a port has a habit."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import TypeVar

_Answer = TypeVar("_Answer", bound=Hashable)
_Voter = TypeVar("_Voter", bound=Hashable)

SEVERAL = 3
"""Some pairs of any port differ on purpose, so fewer than this show nothing."""


def agreed(
    votes: Iterable[tuple[_Answer, _Voter]], *, share: float = 2 / 3, least: int = SEVERAL
) -> tuple[_Answer, list[_Voter]] | None:
    """The answer that several voters give, and most of them, with those voters. A voter may give several answers."""
    voters: dict[_Answer, dict[_Voter, None]] = defaultdict(dict)
    for answer, voter in votes:
        voters[answer][voter] = None
    ranked = sorted(voters.items(), key=lambda each: -len(each[1]))
    if not ranked or (len(ranked) > 1 and len(ranked[0][1]) == len(ranked[1][1])):
        return None
    answer, backers = ranked[0]
    everyone = {voter for own in voters.values() for voter in own}
    return (answer, list(backers)) if len(backers) >= max(least, share * len(everyone)) else None
