"""Who is good at what. Profiles are sums over attempts, so they live wherever the queue does."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from autoclaude.memory.tasks import Attempt

Kind = Literal["agent", "model"]
_LEAST_SAMPLE = 3
_STRONG, _WEAK = 0.8, 0.5
_RECURRING = 2


@dataclass(frozen=True)
class Record:
    """Of the attempts that ended in success or failure. A mean is None where nobody reported the figure."""

    sample_size: int
    successes: int
    success_rate: float | None
    average_score: float | None
    average_seconds: float | None
    average_cost: float | None
    cost: float
    tokens_in: int
    tokens_out: int
    last_used: str | None


@dataclass(frozen=True)
class Profile(Record):
    name: str
    kind: Kind
    lapses: int
    skills: dict[str, Record]
    strong_skills: list[str]
    weak_skills: list[str]
    recurring_lints: dict[str, int]
    """In how many attempts each came up, the commonest first."""
    recurring_errors: dict[str, int]


def judged(attempts: Iterable[Attempt]) -> list[Attempt]:
    return [attempt for attempt in attempts if attempt.outcome in ("success", "failure")]


def record_of(attempts: Iterable[Attempt]) -> Record:
    counted = judged(attempts)
    successes = [attempt.outcome == "success" for attempt in counted]
    return Record(
        sample_size=len(counted),
        successes=sum(successes),
        success_rate=_mean(successes),
        average_score=_mean(attempt.score for attempt in counted),
        average_seconds=_mean(attempt.usage.seconds for attempt in counted),
        average_cost=_mean(attempt.usage.cost for attempt in counted),
        cost=round(sum(attempt.usage.cost or 0 for attempt in counted), 6),
        tokens_in=sum(attempt.usage.tokens_in or 0 for attempt in counted),
        tokens_out=sum(attempt.usage.tokens_out or 0 for attempt in counted),
        last_used=max((attempt.finished_at or "" for attempt in counted), default=None),
    )


def profiles(attempts: Sequence[Attempt], kind: Kind) -> list[Profile]:
    by_name = defaultdict(list)
    for attempt in attempts:
        if name := attempt.agent if kind == "agent" else attempt.model:
            by_name[name].append(attempt)
    return [profile_of(name, kind, by_name[name]) for name in sorted(by_name)]


def profile_of(name: str, kind: Kind, attempts: Sequence[Attempt]) -> Profile:
    shown = sorted({skill for attempt in judged(attempts) for skill in attempt.skills})
    skills = {skill: record_of(attempt for attempt in attempts if skill in attempt.skills) for skill in shown}
    rates = {
        skill: each.successes / each.sample_size for skill, each in skills.items() if each.sample_size >= _LEAST_SAMPLE
    }
    return Profile(
        **vars(record_of(attempts)),
        name=name,
        kind=kind,
        lapses=sum(attempt.outcome == "expired" for attempt in attempts),
        skills=skills,
        strong_skills=[skill for skill, rate in rates.items() if rate >= _STRONG],
        weak_skills=[skill for skill, rate in rates.items() if rate < _WEAK],
        recurring_lints=_recurring(attempt.measures.lints or () for attempt in attempts),
        recurring_errors=_recurring(attempt.measures.errors for attempt in attempts),
    )


def _mean(figures: Iterable[float | None]) -> float | None:
    known = [figure for figure in figures if figure is not None]
    return round(fmean(known), 6) if known else None


def _recurring(by_attempt: Iterable[Sequence[str]]) -> dict[str, int]:
    counts = Counter(name for names in by_attempt for name in sorted(set(names)))
    return {name: count for name, count in counts.most_common() if count >= _RECURRING}
