"""Episodes and the event log, as records for JSON Lines."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from autoclaude.memory import values
from autoclaude.memory.store import Memory
from autoclaude.memory.tasks import Tasks

_LEVELS = {"failure": "ERROR", "expired": "WARNING"}


def episodes(store: Tasks) -> Iterator[dict[str, Any]]:
    """One for each attempt that has ended."""
    for attempt in store.attempts(with_work=True):
        if attempt.finished_at:
            seconds = attempt.usage.seconds
            yield {
                "id": attempt.id,
                "timestamp": _timestamp(attempt.finished_at),
                "task_id": attempt.task,
                "task": attempt.goal,
                "success": attempt.outcome == "success",
                **{name: getattr(attempt, name) for name in ("outcome", "source", "member", "agent", "model")},
                **{name: getattr(attempt, name) for name in ("skills", "difficulty", "score", "problem", "reflection")},
                "metrics": asdict(attempt.measures),
                "duration_ms": None if seconds is None else round(seconds * 1000),
                **{name: getattr(attempt.usage, name) for name in ("tokens_in", "tokens_out", "cost")},
                **asdict(attempt.work),
            }


def events(store: Tasks, memory: Memory | None) -> list[dict[str, Any]]:
    """What happened in the queue, and to the memory's patterns, in order."""
    found = [
        _event(entry.timestamp, "queue", entry.action, entry.message, task_id=entry.task, agent=entry.agent)
        for entry in store.logged()
    ]
    for subject in memory.events.subjects() if memory else ():
        for event in memory.events.of(subject) if memory else ():
            about = {"subject": subject, "successes": event.successes, "failures": event.failures}
            found.append(_event(event.happened_at, "patterns", event.kind, event.details.get("reason", ""), **about))
    return sorted(found, key=lambda event: event["timestamp"])


def _event(time: str, component: str, action: str, message: str, **about: object) -> dict[str, Any]:
    level = _LEVELS.get(action, "INFO")
    return dict(timestamp=_timestamp(time), level=level, component=component, action=action, message=message, **about)


def _timestamp(stored: str) -> str:
    return f"{values.moment(stored):%Y-%m-%dT%H:%M:%S.%fZ}"
