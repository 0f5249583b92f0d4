"""The task queue, and briefs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from autoclaude.agents import feeding, overview, routing
from autoclaude.agents.brief import Brief
from autoclaude.agents.briefing import Briefing
from autoclaude.agents.defaults import DEFAULT_BUDGET, DEFAULT_LEASE
from autoclaude.agents.feeding import Added, Terms
from autoclaude.agents.habits import Habits, habits_of
from autoclaude.agents.overview import Overview
from autoclaude.agents.queue import Queue, Worker
from autoclaude.agents.work.submitting import Desk, Result, Submission
from autoclaude.errors import AutoClaudeError
from autoclaude.learn import outcomes
from autoclaude.memory.notes import USER, Scope
from autoclaude.memory.tasks import Attempt, Task, Work
from autoclaude.port.drafting import Drafting
from autoclaude.port.ledger import requests, targets
from autoclaude.port.ledger.dependencies import dependencies
from autoclaude.port.placement import MemberKey
from autoclaude.project.conventions import load_conventions
from autoclaude.workspace.fleet import Fleet
from autoclaude.workspace.learning import Learning
from autoclaude.workspace.tracking import Tracking
from autoclaude.workspace.wiring import Wiring

_ANYONE = Scope(USER)


class Tasking:
    """A task is named by its id or the start of it, and members as on the command line, from `folder`."""

    def __init__(self, wiring: Wiring, fleet: Fleet, learning: Learning) -> None:
        self._wiring, self._fleet, self._learning = wiring, fleet, learning

    def feed(
        self, goals: Sequence[str], terms: Terms, limit: int | None = None, *, folder: Path | None = None
    ) -> Added:
        with self._changing() as queue:
            agenda, ledger = Tracking(self._wiring).next(goals, folder=folder), self._wiring.ledger()
            return feeding.feed(queue, ledger, agenda, dependencies(ledger.codebase), terms, limit)

    def add(self, goal: str, members: Sequence[str], terms: Terms, *, folder: Path | None = None) -> Added:
        with self._changing() as queue:
            if not members:
                return feeding.add_goal(queue, goal, terms)
            ledger = self._wiring.ledger()
            keys = list(dict.fromkeys(requests.keys(ledger, members, self._wiring.base(folder))))
            return feeding.add_members(queue, ledger, keys, goal, terms)

    def overview(self) -> Overview:
        """As it is now. It also returns lapsed claims, and brings the session up to date."""
        with self._fleet.queue() as queue:
            return overview.publish(queue, self._wiring.memory())

    def all(self, statuses: Sequence[str] = ()) -> list[Task]:
        with self._fleet.queue() as queue:
            queue.return_lapsed()
            return queue.store.all(*statuses)

    def show(self, task: str) -> tuple[Task, list[Attempt]]:
        with self._fleet.queue() as queue:
            queue.return_lapsed()
            found = queue.find(task)
            return found, queue.store.attempts(found.id, with_work=True)

    def claim(self, worker: Worker, lease: float = DEFAULT_LEASE, task: str | None = None) -> Task | None:
        """None if there is nothing that this worker may do now."""
        with self._changing() as queue:
            rules, ledger, attempts = self._fleet.rules(), self._wiring.ledger(), queue.store.attempts()
            wanted = queue.find(task) if task else None
            ledger.settle()  # It reads the files now, and not while others wait for the queue.

            def choose(ready: list[Task]) -> tuple[Task, Work] | None:
                offered = [routing.asked_for(queue.find(wanted.id), worker, rules)] if wanted else ready
                return next(
                    feeding.still_needed(queue, ledger, routing.in_order_for(worker, offered, attempts, rules)), None
                )

            claim = queue.claim(worker, lease, choose)
            return claim.task if claim else None

    def renew(self, task: str, agent: str, steps: Sequence[str] = ()) -> Task:
        with self._changing() as queue:
            return queue.renew(task, agent, steps).task

    def release(self, task: str, agent: str, reason: str = "") -> Task:
        with self._changing() as queue:
            return queue.release(task, agent, reason)

    def cancel(self, task: str) -> Task:
        with self._changing() as queue:
            return queue.close(task, "cancelled", "")

    def retry(self, task: str, attempts: int) -> Task:
        with self._changing() as queue:
            return queue.retry(task, attempts)

    def adjust(self, task: str, priority: int | None, difficulty: float | None) -> Task:
        with self._changing() as queue:
            return queue.adjust(task, priority, difficulty)

    def submit(self, task: str, agent: str, submission: Submission) -> Result:
        """It runs cargo."""
        with self._changing() as queue:
            project = self._wiring.project()
            result = Desk(project, self._wiring.writable_memory(), queue, self._drafting).submit(
                task, agent, submission
            )
        try:
            return replace(result, learned=self._learn(result.task)) if result.success else result
        except AutoClaudeError as error:
            return replace(result, warnings=[*result.warnings, f"Nothing was learned from it. {error}"])

    def brief(
        self, target: str, budget: int = DEFAULT_BUDGET, reader: Scope = _ANYONE, *, folder: Path | None = None
    ) -> Brief:
        """Of one member, or of a task by its whole id."""
        with self._fleet.queue() as queue:
            task = queue.store.get(target) if target.isalnum() else None
            briefing = Briefing(self._wiring.memory(), reader, task, queue.store.attempts(task.id) if task else ())
        codebase = self._wiring.codebase()
        if task and not task.member:
            return briefing.for_goal(codebase, task.goal, budget)
        if task:
            key = (task.file, task.member)
        else:
            [(source, member), *others] = targets.members(
                codebase, target, self._wiring.base(folder), whole_types=False
            )
            if others:
                raise AutoClaudeError(
                    f"{target} is {len(others) + 1} members, and a brief is for one, such as {member.name}."
                )
            key = (source.key, member.name)
        return briefing.for_member(self._drafting(key), self._wiring.recall(), key, budget)

    def habits(self) -> Habits:
        project = self._wiring.project()
        return habits_of(project.roots.rust, self._wiring.files, load_conventions(project.conventions_file))

    @contextmanager
    def _changing(self) -> Iterator[Queue]:
        self._wiring.writable_memory()
        with self._fleet.queue() as queue:
            yield queue
            with suppress(AutoClaudeError):  # The change is made, and the session catches up at the next.
                overview.publish(queue, self._wiring.memory())

    def _learn(self, task: Task) -> list[str]:
        key = (task.file, task.member)
        standing = self._wiring.ledger().standings.get(key)
        if standing is None:
            return []
        outcomes.record_check(self._wiring.ledger(), [key], ())
        return [] if standing.is_untouched else [lesson.id for lesson in self._learning.learn(standing.file).learned]

    def _drafting(self, key: MemberKey) -> Drafting:
        return self._wiring.drafting(self._wiring.codebase(), [key])
