"""Who is working, and what waits: as the session shows it."""

from dataclasses import dataclass, replace
from typing import Any

from autoclaude.agents.queue import OPEN, Queue
from autoclaude.memory.sessions import Session
from autoclaude.memory.store import Memory
from autoclaude.memory.tasks import Task

_SHOWN = ("id", "goal", "file", "member", "status", "priority", "difficulty", "attempts", "agent")
_MOST_SHOWN = 50


@dataclass(frozen=True)
class Overview:
    counts: dict[str, int]
    """Of tasks, by status."""
    active_agents: list[dict[str, Any]]
    current_task: dict[str, Any] | None
    """The first of those that are claimed."""
    task_queue: list[dict[str, Any]]
    """The first of those that wait."""

    def summary(self) -> str:
        counts = ", ".join(f"{number:,} {status}" for status, number in sorted(self.counts.items()))
        return f"Tasks: {counts}." if counts else "The queue is empty. `autoclaude tasks feed` fills it."


def publish(queue: Queue, memory: Memory | None) -> Overview:
    """Brings the session up to date, but starts none for a porter who has no tasks."""
    with queue.store.transaction():
        queue.return_lapsed()
        tasks = queue.store.all(*OPEN)
        claimed = [task for task in tasks if task.status == "claimed"]
        now = Overview(
            queue.store.counts(),
            [{"agent": t.agent, "task": t.id, "goal": t.goal, "lease_until": t.lease_until} for t in claimed],
            _shown(claimed[0]) if claimed else None,
            [_shown(task) for task in tasks if task.status == "queued"][:_MOST_SHOWN],
        )
        if memory and now.counts:
            with memory.transaction():
                last = memory.sessions.latest() or Session()
                lists: dict[str, Any] = {"active_agents": tuple(now.active_agents), "task_queue": tuple(now.task_queue)}
                if (session := replace(last, current_task=now.current_task, **lists)) != last:
                    memory.sessions.save(session)
    return now


def _shown(task: Task) -> dict[str, Any]:
    return {name: getattr(task, name) for name in _SHOWN}
