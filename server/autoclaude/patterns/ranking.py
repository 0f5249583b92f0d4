"""Turns what happened to lessons into their order. `docs/feedback.md` gives the formula.

Nothing here is stored. It all derives from events and the clock, so merged memories agree, and no job has to run.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, cached_property, lru_cache

from autoclaude.catalogue.lessons import Lesson
from autoclaude.errors import AutoClaudeError
from autoclaude.memory.events import Event, Tally
from autoclaude.memory.patterns import Pattern
from autoclaude.memory.store import Memory
from autoclaude.patterns.pattern import Hole, Part, parse_pattern

GRADES: Mapping[str, float] = {
    "very_helpful": 0.20,
    "helpful": 0.10,
    "neutral": 0.0,
    "unhelpful": -0.05,
    "harmful": -0.15,
}
CHOSEN = "chosen"
NEUTRAL_SCORE = 0.5

_LOWEST_WEIGHT, _HIGHEST_WEIGHT = 0.1, 2.0
_FIRST_RATING, _RATING_STEP = 1500.0, 32
_GRACE_DAYS = _HALF_LIFE_DAYS = 30


@dataclass(frozen=True)
class Record:
    """How a lesson or a catalogue entry has fared."""

    uses: int
    successes: int
    failures: int
    confidence: float
    weight: float
    """After decay."""
    score: float
    elo: float
    reasons: tuple[str, ...]
    """Why people turned it down, the latest first."""


class Ranking:
    """One request's view."""

    def __init__(self, memory: Memory, now: datetime | None = None) -> None:
        self._memory = memory
        self._now = now or datetime.now(UTC)
        self._events = cache(memory.events.of)

    def record(self, subject: str, rivals: Iterable[str] = ()) -> Record:
        """Teaching a rival is a correction, so credit from before then does not count against it. Blame still does."""
        events = self._events(subject)
        lessons = (event for rival in rivals for event in self._events(rival) if event.confidence is not None)
        contested = max((event.happened_at for event in lessons), default="")
        tally = _tally(events)
        decay = 0.5 ** (self._idle_days(events, tally) / _HALF_LIFE_DAYS)
        weight = _weight(events, decay)
        since = [event for event in events if event.happened_at >= contested or event.confidence is not None]
        score = min(tally.confidence * weight, _tally(since).confidence * _weight(since, decay))
        reasons = (str(event.details["reason"]) for event in reversed(events) if _is_objection(event))
        return Record(
            tally.uses,
            tally.successes,
            tally.failures,
            round(tally.confidence, 4),
            round(weight, 4),
            round(score, 2),
            round(_ratings(self._choices, contested).get(subject, _FIRST_RATING), 1),
            tuple(dict.fromkeys(reasons)),
        )

    @cached_property
    def _choices(self) -> list[Event]:
        return self._memory.events.of_kind(CHOSEN)

    def _idle_days(self, events: Sequence[Event], tally: Tally) -> int:
        """Being used keeps a lesson fresh, unless it fails more often than not. Then only a success does."""
        is_failing = tally.failures > tally.successes
        signs = [e for e in events if e.successes or e.confidence is not None or (e.uses and not is_failing)]
        with suppress(ValueError, IndexError):
            last = datetime.fromisoformat((signs or events[:1])[-1].happened_at).replace(tzinfo=UTC)
            return max((self._now - last).days - (0 if is_failing else _GRACE_DAYS), 0)
        return 0


def ranked(memory: Memory, lessons: Sequence[Pattern], now: datetime | None = None) -> list[Pattern]:
    """Reorders lessons, given the latest first, so that the best of those that may match the same code is first.

    The matcher puts specificity before this order. Only equals change places, so most feedback changes no input of
    the translator.
    """
    ranking, result = Ranking(memory, now), list(lessons)
    equals: dict[Hashable, list[int]] = defaultdict(list)
    for position, lesson in enumerate(lessons):
        with suppress(AutoClaudeError):
            pattern = parse_pattern(lesson.csharp)
            equals[pattern.key, pattern.specificity].append(position)
    for positions in (positions for positions in equals.values() if len(positions) > 1):
        group = [lessons[position] for position in positions]
        records = {lesson: ranking.record(lesson, rivals) for lesson, rivals in rivalries(group).items()}
        group.sort(key=lambda lesson: (records[lesson.id].score, records[lesson.id].elo), reverse=True)
        for position, lesson in zip(positions, group, strict=True):
            result[position] = lesson
    return result


def rivalries(lessons: Iterable[Pattern]) -> dict[str, list[str]]:
    """Each lesson's rivals among these."""
    contests: dict[Hashable, list[str]] = defaultdict(list)
    for lesson in lessons:
        contests[_outline(lesson.csharp)].append(lesson.id)
    return {one: [other for other in ids if other != one] for ids in contests.values() for one in ids}


def rivals_of(lesson: Lesson | Pattern, others: Iterable[Lesson | Pattern]) -> list[str]:
    return [other.id for other in others if are_rivals(lesson, other)]


def are_rivals(one: Lesson | Pattern, other: Lesson | Pattern) -> bool:
    """Whether they are two lessons for the same C#, whatever their holes are called."""
    return one.id != other.id and _outline(one.csharp) == _outline(other.csharp)


@lru_cache(maxsize=8192)
def _outline(csharp: str) -> Hashable:
    numbers: dict[str, int] = {}

    def outline(part: Part) -> Hashable:
        if isinstance(part, Hole):
            return numbers.setdefault(part.name, len(numbers)), part.many, part.type
        form = part.form
        return form.kind, form.label, form.type_arguments, part.argument_names, tuple(map(outline, form.parts))

    try:
        return outline(parse_pattern(csharp).root)
    except AutoClaudeError:
        return csharp


def _tally(events: Sequence[Event]) -> Tally:
    stated = [event.confidence for event in events if event.confidence is not None]
    return Tally(
        sum(event.uses for event in events),
        sum(event.successes for event in events),
        sum(event.failures for event in events),
        sum(stated) / len(stated) if stated else NEUTRAL_SCORE,
    )


def _weight(events: Iterable[Event], decay: float) -> float:
    weight = 1.0
    for event in events:
        weight = min(max(weight + GRADES.get(event.kind, 0), _LOWEST_WEIGHT), _HIGHEST_WEIGHT)
    return max(weight * decay, _LOWEST_WEIGHT)


def _ratings(choices: Iterable[Event], since: str) -> dict[str, float]:
    ratings: dict[str, float] = defaultdict(lambda: _FIRST_RATING)
    for choice in (choice for choice in choices if choice.happened_at >= since):
        losers = choice.details.get("over")
        for loser in map(str, losers if isinstance(losers, list) else ()):
            surprise = 1 - 1 / (1 + 10 ** ((ratings[loser] - ratings[choice.subject]) / 400))
            ratings[choice.subject] += _RATING_STEP * surprise
            ratings[loser] -= _RATING_STEP * surprise
    return ratings


def _is_objection(event: Event) -> bool:
    return bool(event.details.get("reason")) and (event.failures > 0 or GRADES.get(event.kind, 0) < 0)
