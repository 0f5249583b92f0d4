"""Brings feedback to suggestions: their scores, the reasons for earlier rejections, rivals and improvements."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from autoclaude.memory import values
from autoclaude.memory.store import Memory
from autoclaude.patterns.ranking import NEUTRAL_SCORE, Ranking, are_rivals, rivals_of
from autoclaude.port.drafting import Drafting
from autoclaude.port.reports import Suggestion
from autoclaude.rust.index_tokens import code
from autoclaude.rust.rewrites import Rewrite, rewritten

_ALTERNATIVES = 2
"""Each one takes an analysis."""
_SWAY = 0.1
"""How far apart the best and the worst record put the scores of two translations."""
_STEP = 0.01
_REASONS = 3
_DISCREDITED = 0.3


def subject_of(suggestion: Suggestion) -> str:
    """The id under which feedback on this very Rust is kept."""
    return values.portable_id("suggestion", *code(suggestion.rust))


def with_feedback(
    drafting: Drafting, found: list[Suggestion], suggest: Callable[[Drafting], list[Suggestion]]
) -> list[Suggestion]:
    """`suggest` gives the suggestions that another drafting has for the same C#."""
    if (memory := drafting.ledger.memory) is None:
        return found
    ranking = Ranking(memory)
    found = [_weighed(drafting, ranking, each) for each in found]
    translation = next((each for each in found if each.kind == "translation"), None)
    translation = translation or next((each for each in found if each.kind == "exact"), None)
    if translation is None:
        return _with_reasons(ranking, found)
    extras = [*_rivals(drafting, translation, suggest), *_improved(memory, ranking, translation)]
    shown = {pattern for each in extras for pattern in each.patterns}
    found = [each for each in found if each.kind != "fuzzy" or shown.isdisjoint(each.patterns)]
    for place, extra in enumerate(extras, start=1):
        if all(code(extra.rust) != code(each.rust) for each in found):
            score = max(min(extra.score, translation.score - place * _STEP), 0)
            found.append(replace(extra, kind="translation", score=round(score, 3)))
    return _with_reasons(ranking, sorted(found, key=lambda each: -each.score))


def _weighed(drafting: Drafting, ranking: Ranking, suggestion: Suggestion) -> Suggestion:
    """Lessons speak for a translation that has any, since a person chose them."""
    if suggestion.kind != "translation" or not suggestion.patterns:
        return suggestion
    lessons = drafting.inputs.lessons
    taught = {lesson.id: rivals_of(lesson, lessons) for lesson in lessons if lesson.id in suggestion.patterns}
    scores = [min(ranking.record(each, taught.get(each, ())).score, 1) for each in taught or suggestion.patterns]
    record = sum(scores) / len(scores)
    return replace(suggestion, score=round(suggestion.score * (1 + _SWAY * (record - NEUTRAL_SCORE)), 3))


def _rivals(
    drafting: Drafting, translation: Suggestion, suggest: Callable[[Drafting], list[Suggestion]]
) -> Iterator[Suggestion]:
    lessons = drafting.inputs.lessons
    winners = (lesson for lesson in lessons if lesson.id in translation.patterns)
    contests = ((winner, rival) for winner in winners for rival in lessons if are_rivals(winner, rival))
    for winner, rival in islice(contests, _ALTERNATIVES):
        for other in suggest(drafting.preferring(rival.id)):
            if rival.id in other.patterns:
                explanation = f"With lesson {rival.id} in place of its rival {winner.id}. {other.explanation}"
                yield replace(other, explanation=explanation, prefers=rival.id)


def _improved(memory: Memory, ranking: Ranking, translation: Suggestion) -> Iterator[Suggestion]:
    rust, applied = translation.rust, []
    for improvement in memory.optimizations.all():
        better = rewritten(rust, Rewrite(improvement.before, improvement.after))
        if better != rust and ranking.record(improvement.id).score >= _DISCREDITED:
            rust = better
            applied.append(improvement)
    if applied:
        listed = "; ".join(
            f"`{each.before}` to `{each.after}`" + ("" if each.gain is None else f", a stated gain of {each.gain:g}%")
            for each in applied
        )
        explanation = f"With what was improved by hand elsewhere: {listed}. Check that it suits here."
        patterns = (*translation.patterns, *(each.id for each in applied))
        yield replace(translation, rust=rust, explanation=explanation, patterns=patterns)


def _with_reasons(ranking: Ranking, found: Iterable[Suggestion]) -> list[Suggestion]:
    result = []
    for suggestion in found:
        subjects = (subject_of(suggestion), *suggestion.patterns)
        reasons = tuple(dict.fromkeys(each for subject in subjects for each in ranking.record(subject).reasons))
        told = "".join(f"\nRejected before: {reason}" for reason in reasons[:_REASONS])
        result.append(replace(suggestion, explanation=suggestion.explanation + told, rejections=reasons))
    return result
