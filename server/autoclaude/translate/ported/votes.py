"""Decides what several of a person's items agree on."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypeVar

_Subject = TypeVar("_Subject")
_Answer = TypeVar("_Answer")
_SEVERAL = 3
_SHARE = 2 / 3


def agreed(votes: Iterable[tuple[_Subject, _Answer]]) -> dict[_Subject, _Answer]:
    counts: dict[_Subject, Counter[_Answer]] = defaultdict(Counter)
    for subject, answer in votes:
        counts[subject][answer] += 1
    return {
        subject: answer
        for subject, answers in counts.items()
        for answer, count in answers.most_common(1)
        if count >= max(_SEVERAL, _SHARE * answers.total())
    }
