"""The formula that orders lessons."""

from datetime import UTC, datetime, timedelta

import pytest

from autoclaude.learn.outcomes import record_verdict
from autoclaude.memory.events import Event
from autoclaude.memory.store import Memory
from autoclaude.patterns.ranking import Ranking, ranked


@pytest.fixture
def memory():
    with Memory() as opened:
        yield opened


def teach(memory, rust, csharp="Log.Info($x)"):
    return memory.patterns.record(csharp, rust).id


def judge(memory, lesson, *verdicts):
    for verdict in verdicts:
        record_verdict(memory, lesson, verdict)


def in_days(days):
    return datetime.now(UTC) + timedelta(days=days, minutes=1)


def best(memory, days=0):
    return ranked(memory, memory.patterns.applying(), in_days(days))[0].id


def test_confidence_is_the_beta_mean_of_the_outcomes(memory):
    lesson = teach(memory, "a($x)")
    judge(memory, lesson, "accepted", "accepted", "compiled", "edited", "undone", "failed", "rejected", "helpful")
    stored = memory.patterns.get(lesson)
    assert (stored.success_count, stored.failure_count) == (3, 4)
    assert stored.confidence == pytest.approx(4 / 9)
    assert Ranking(memory).record(lesson).confidence == pytest.approx(4 / 9, abs=1e-4)


@pytest.mark.parametrize(
    ("grades", "weight"),
    [
        (["very_helpful", "helpful", "neutral"], 1.3),
        (["unhelpful", "harmful"], 0.8),
        (["very_helpful"] * 9 + ["unhelpful"], 1.95),
        (["harmful"] * 9 + ["helpful"], 0.2),
    ],
)
def test_grades_move_a_bounded_weight(memory, grades, weight):
    lesson = teach(memory, "a($x)")
    judge(memory, lesson, *grades)
    assert Ranking(memory).record(lesson).weight == weight


def test_the_score_decides_then_elo_then_the_latest(memory):
    old, new = teach(memory, "a($x)"), teach(memory, "b($y)", "Log.Info($y)")
    assert best(memory) == new
    judge(memory, old, "chosen")
    assert [Ranking(memory).record(each).elo for each in (old, new)] == [1516, 1484]
    assert best(memory) == old
    judge(memory, new, "helpful")
    assert best(memory) == new


def test_a_correction_beats_earlier_credit_and_earlier_blame_stays(memory):
    liked, disliked = teach(memory, "a($x)"), teach(memory, "b($x)")
    judge(memory, liked, "accepted", "accepted", "very_helpful", "chosen")
    judge(memory, disliked, "rejected", "rejected")
    correction = teach(memory, "c($x)")
    assert best(memory) == correction
    judge(memory, correction, "edited")
    assert [each.id for each in ranked(memory, memory.patterns.applying())] == [liked, correction, disliked]


def test_decay_follows_the_clock_and_not_how_often_it_is_asked(memory):
    unused, failing = teach(memory, "a($x)"), teach(memory, "b($x)", "Log.Warn($x)")
    judge(memory, failing, "failed")

    def weights(days):
        return [Ranking(memory, in_days(days)).record(each).weight for each in (unused, failing)]

    assert [weights(days) for days in (0, 30, 60, 60, 900)] == [[1, 1], [1, 0.5], [0.5, 0.25], [0.5, 0.25], [0.1, 0.1]]


def test_a_rival_that_is_in_use_outlasts_one_that_is_not(memory):
    used, idle = teach(memory, "a($x)"), teach(memory, "b($x)")
    memory.events.add(Event(used, "applied", happened_at=f"{in_days(50):%Y-%m-%d %H:%M:%S}"))
    assert (best(memory), best(memory, days=60)) == (idle, used)
