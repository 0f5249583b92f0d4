"""The week's summary. Weeks are ISO weeks, in UTC."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from statistics import fmean

from autoclaude.agents.markdown import escaped, table
from autoclaude.agents.profiles import Profile, Record, judged, profiles, record_of
from autoclaude.errors import AutoClaudeError
from autoclaude.memory import values
from autoclaude.memory.patterns import Pattern
from autoclaude.memory.tasks import Attempt, Tasks
from autoclaude.port.reports import ModuleProgress

_MOST_LISTED = 20


@dataclass(frozen=True)
class Week:
    week: str
    start: str
    end: str
    """Its last day."""
    tasks_added: int
    tasks_attempted: int
    tasks_done: int
    queue: dict[str, int]
    """By status, as it is now."""
    average_difficulty: float | None
    attempts: Record
    agents: list[Profile]
    models: list[Profile]
    lessons: list[dict[str, str]]
    patterns: list[dict[str, str]]
    modules: Sequence[ModuleProgress]

    def markdown(self) -> str:
        sections = {
            "Tasks": self._tasks(),
            "Agents": self._workers(),
            "Cost": self._cost(),
            "Lessons": self._lessons(),
            "Progress": self._progress(),
        }
        parts = [f"# Week {self.week} summary", f"{self.start} to {self.end}, UTC."]
        parts += [part for title, body in sections.items() for part in (f"## {title}", *body)]
        return "\n\n".join(parts) + "\n"

    def _tasks(self) -> Iterator[str]:
        record = self.attempts
        lines = [f"Tasks: {self.tasks_added} added, {self.tasks_attempted} attempted, {self.tasks_done} done"]
        if record.sample_size:
            lines.append(f"Success rate: {success(record)}")
            lines.append(f"Average score: {figure(record.average_score)}")
            lines.append(f"Average difficulty: {figure(self.average_difficulty)}")
        lines.append(f"The queue now: {', '.join(f'{n} {status}' for status, n in self.queue.items()) or 'empty'}")
        yield _bullets(lines)

    def _workers(self) -> Iterator[str]:
        if not self.agents:
            yield "No agent worked this week."
        for title, group in (("Agent", self.agents), ("Model", self.models)):
            if group:
                yield table((title, *COLUMNS), map(cells, group))

    def _cost(self) -> Iterator[str]:
        record = self.attempts
        lines = [f"Tokens: {record.tokens_in:,} in, {record.tokens_out:,} out", f"Cost, as reported: {record.cost:.2f}"]
        if self.tasks_done and record.cost:
            lines.append(f"For each task done: {record.cost / self.tasks_done:.4f}")
        priced = [model for model in self.models if model.average_cost]
        if len(priced) > 1:
            dearest = max(priced, key=lambda model: model.average_cost or 0)
            baseline = (dearest.average_cost or 0) * record.sample_size
            lines.append(f"Had every attempt cost what {escaped(dearest.name)}'s did: {baseline:.2f}")
        yield _bullets(lines)

    def _lessons(self) -> Iterator[str]:
        failures = [
            f"{escaped(each['task'])} ({escaped(each['agent'])}): {escaped(each['lesson'])}" for each in self.lessons
        ]
        patterns = [f"{escaped(each['csharp'])} becomes {escaped(each['rust'])}" for each in self.patterns]
        for title, lines in (("From failures", failures), ("New patterns", patterns)):
            if lines:
                rest = [f"and {len(lines) - _MOST_LISTED} more"] if len(lines) > _MOST_LISTED else []
                yield f"{title}:\n\n{_bullets([*lines[:_MOST_LISTED], *rest])}"
        if not (failures or patterns):
            yield "None this week."

    def _progress(self) -> Iterator[str]:
        rows = [
            (m.name, f"{m.members_ported}/{m.members_total}", m.members_stale, f"{m.tests_passing}/{m.tests_total}")
            for m in self.modules
        ]
        yield (
            table(("Module", "Members ported now", "Stale", "Tests passing"), rows) if rows else "There is no C# here."
        )


COLUMNS = ("Success", "Score", "Seconds", "Cost", "Strong", "Weak")


def cells(profile: Profile) -> tuple[str, ...]:
    averages = figure(profile.average_score), figure(profile.average_seconds), figure(profile.cost)
    return profile.name, success(profile), *averages, ", ".join(profile.strong_skills), ", ".join(profile.weak_skills)


def success(record: Record) -> str:
    return "-" if record.success_rate is None else f"{record.success_rate:.0%} of {record.sample_size}"


def figure(number: float | None) -> str:
    return "-" if number is None else f"{number:.2f}"


def summarise(name: str | None, store: Tasks, patterns: Sequence[Pattern], modules: Sequence[ModuleProgress]) -> Week:
    """Evaluations count in profiles, but are not the week's work."""
    monday = _monday(name, store.clock())
    start, end = f"{monday:%Y-%m-%d}", f"{monday + timedelta(days=6):%Y-%m-%d}"

    def is_within(time: str | None) -> bool:
        return time is not None and start <= time[:10] <= end

    attempts = [each for each in store.attempts() if is_within(each.finished_at) and each.source != "evaluation"]
    tried = {attempt.task: attempt for attempt in judged(attempts)}
    tasks = store.all()
    return Week(
        week=f"{monday:%G-W%V}",
        start=start,
        end=end,
        tasks_added=sum(is_within(task.created_at) for task in tasks),
        tasks_attempted=len(tried),
        tasks_done=len({attempt.task for attempt in attempts if attempt.outcome == "success"}),
        queue=dict(sorted(Counter(task.status for task in tasks).items())),
        average_difficulty=round(fmean(each.difficulty for each in tried.values()), 2) if tried else None,
        attempts=record_of(attempts),
        agents=profiles(attempts, "agent"),
        models=profiles(attempts, "model"),
        lessons=[_lesson(attempt) for attempt in reversed(attempts) if attempt.outcome == "failure"],
        patterns=[{"id": p.id, "csharp": p.csharp, "rust": p.rust} for p in patterns if is_within(p.created_at)],
        modules=modules,
    )


def _lesson(attempt: Attempt) -> dict[str, str]:
    return {"task": attempt.goal, "agent": attempt.agent, "lesson": f"{attempt.problem} {attempt.reflection}".strip()}


def _monday(name: str | None, now: datetime) -> datetime:
    try:
        if name in (None, "last"):
            day = now - timedelta(weeks=name == "last")
        elif numbered := re.fullmatch(r"(\d{4})-?W(\d\d?)", name or "", re.IGNORECASE):
            day = datetime.fromisocalendar(int(numbered[1]), int(numbered[2]), 1).replace(tzinfo=UTC)
        else:
            day = values.moment(name or "")
        # From its Sunday, which the calendar must have too.
        return day + timedelta(days=6 - day.weekday()) - timedelta(days=6)
    except (ValueError, OverflowError):
        raise AutoClaudeError(
            f"{name} is not a week. Write 2026-W07, a day in it such as 2026-02-11, or last."
        ) from None


def _bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)
