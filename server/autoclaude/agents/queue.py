"""The life of a task: queued, claimed under a lease, and then finished, or returned for another attempt."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import timedelta

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import values
from autoclaude.memory.tasks import Attempt, Outcome, Status, Task, Tasks, Usage, Work

OPEN: tuple[Status, ...] = ("queued", "claimed")
LONGEST_TEXT = 20_000
_LONGEST_LEASE = 7 * 86_400
_LONGEST_NAME = 200
_LARGEST_NUMBER = 1_000_000
_LEAST_LAPSES = 3


@dataclass(frozen=True)
class Worker:
    agent: str
    model: str = ""

    def __post_init__(self) -> None:
        for what, name in (("The agent's name", self.agent), ("The model's name", self.model or self.agent)):
            if not values.check_text(what, name, longest=_LONGEST_NAME).isprintable():
                raise AutoClaudeError(f"{what} must be printable text on one line.")


@dataclass(frozen=True)
class Claim:
    task: Task
    attempt: Attempt


class Queue:
    """Every change is one transaction of the arbiter, so a task has one holder at a time."""

    def __init__(self, store: Tasks) -> None:
        self.store = store

    def add(self, tasks: Iterable[Task]) -> list[Task]:
        """Gives those that were new. A member has one open task at most."""
        added = []
        with self.store.transaction():
            known = self.store.all()
            ids = {task.id for task in known if task.status != "superseded"}
            busy = {(task.file, task.member) for task in known if task.status in OPEN and task.member}
            position = max((task.position for task in known), default=0)
            for task in map(_checked, tasks):
                if task.id not in ids and (task.file, task.member) not in busy:
                    position += 1
                    added.append(replace(task, position=position, created_at=self._now()))
                    self.store.save(added[-1])
                    self.store.log("added", task.id, message=task.goal)
        return added

    def find(self, name: str) -> Task:
        """By its id, or the start of it."""
        found = self.store.starting_with(name) if name.isalnum() else []
        if len(found) != 1:
            problem = "Several tasks begin with" if found else "There is no task"
            raise AutoClaudeError(f"{problem} {name}. List the tasks to see their ids.")
        return found[0]

    def return_lapsed(self) -> None:
        """A lapse uses up no attempt, but a task that outlives one agent after another does not return for ever."""
        with self.store.transaction():
            now = self._now()
            for task in self.store.all("claimed"):
                if (task.lease_until or "") <= now:
                    lapsed = replace(task, lapses=task.lapses + 1)
                    is_hopeless = lapsed.lapses >= max(task.max_attempts, _LEAST_LAPSES)
                    attempt = replace(self._claim(task).attempt, problem="The lease ran out.")
                    self._end(Claim(lapsed, attempt), "expired", "failed" if is_hopeless else "queued")

    def claim(
        self, worker: Worker, lease: float, choose: Callable[[list[Task]], tuple[Task, Work] | None]
    ) -> Claim | None:
        """`choose` sees the tasks that wait for no other, in their order."""
        if not 0 < lease <= _LONGEST_LEASE:
            raise AutoClaudeError(f"The lease must be above 0 seconds and at most 7 days, but is {lease:g}.")
        with self.store.transaction():
            self.return_lapsed()
            while True:
                tasks = self.store.all(*OPEN)
                unfinished = {task.id for task in tasks}
                if chosen := choose([t for t in tasks if t.status == "queued" and unfinished.isdisjoint(t.after)]):
                    return self._start(*chosen, worker, lease)
                # Choosing may have closed tasks for which others waited.
                if len(self.store.all(*OPEN)) == len(tasks):
                    return None

    def held(self, name: str, agent: str, attempt: str | None = None) -> Claim:
        """A lease that has run out still holds until someone notices."""
        task = self.find(name)
        if task.status == "claimed" and task.agent == agent and attempt in (None, task.attempt):
            return self._claim(task)
        state = f"claimed by {task.agent}" if task.status == "claimed" else task.status
        remedy = "Claim it, and send your work again." if task.status == "queued" else "Claim another task."
        raise AutoClaudeError(f"{agent} holds no claim on task {task.id}, which is {state}. {remedy}")

    def renew(self, name: str, agent: str, steps: Sequence[str] = (), attempt: str | None = None) -> Claim:
        with self.store.transaction():
            claim = self.held(name, agent, attempt)
            task = replace(claim.task, lease_until=self._now(claim.task.lease_seconds))
            self.store.save(task)
            if steps:
                taken = [*claim.attempt.work.steps, *(checked_text("A step", step) for step in steps)]
                self.store.save_attempt(replace(claim.attempt, work=replace(claim.attempt.work, steps=taken)))
            return self._claim(task)

    @contextmanager
    def kept_alive(self, claim: Claim) -> Iterator[None]:
        """Renews the lease for as long as this process works on the claim."""
        over = threading.Event()

        def beat() -> None:
            while not over.wait(claim.task.lease_seconds / 3):
                with suppress(AutoClaudeError):  # Finishing reports a claim or a connection that was lost.
                    self.renew(claim.task.id, claim.attempt.agent, attempt=claim.attempt.id)

        heart = threading.Thread(target=beat, daemon=True)
        heart.start()
        try:
            yield
        finally:
            over.set()
            heart.join()

    def finish(self, attempt: Attempt, *, success: bool) -> Claim:
        with self.store.transaction():
            task = self.held(attempt.task, attempt.agent, attempt.id).task
            task = replace(task, attempts=task.attempts + 1)
            if success:
                return self._end(Claim(task, attempt), "success", "done")
            task = replace(task, failed_by=[*task.failed_by, [attempt.agent, attempt.model]])
            status: Status = "queued" if task.attempts < task.max_attempts else "failed"
            return self._end(Claim(task, attempt), "failure", status)

    def release(self, name: str, agent: str, reason: str = "") -> Task:
        """Hands a task back, which uses up no attempt."""
        with self.store.transaction():
            claim = self.held(name, agent)
            attempt = replace(claim.attempt, reflection=checked_text("The reason", reason))
            return self._end(Claim(claim.task, attempt), "released", "queued").task

    def close(self, name: str, status: Status, reason: str) -> Task:
        with self.store.transaction():
            task = self.find(name)
            if task.status == "claimed":
                task = self.release(task.id, task.agent or "")
            if task.status != "queued":
                raise AutoClaudeError(f"Task {task.id} is {task.status} already.")
            return self._change(replace(task, status=status), status, reason)

    def retry(self, name: str, attempts: int) -> Task:
        with self.store.transaction():
            task = self.find(name)
            for other in self.store.all(*OPEN):
                if other.id == task.id or (task.member and (other.file, other.member) == (task.file, task.member)):
                    raise AutoClaudeError(f"Task {other.id}, for {other.goal}, is still {other.status}.")
            again = replace(task, status="queued", agent=None, lapses=0, max_attempts=task.attempts + attempts)
            return self._change(_checked(again), "retried", f"{attempts} more attempts")

    def adjust(self, name: str, priority: int | None, difficulty: float | None) -> Task:
        with self.store.transaction():
            task = self.find(name)
            task = replace(task, priority=task.priority if priority is None else priority)
            task = replace(task, difficulty=task.difficulty if difficulty is None else difficulty)
            return self._change(_checked(task), "adjusted", f"priority {task.priority}, difficulty {task.difficulty}")

    def _start(self, task: Task, work: Work, worker: Worker, lease: float) -> Claim:
        about = {name: getattr(task, name) for name in ("source", "goal", "member", "skills", "difficulty")}
        attempt = Attempt(values.unique_id(), task.id, worker.agent, worker.model, self._now(), work=work, **about)
        task = replace(task, status="claimed", agent=worker.agent, attempt=attempt.id)
        task = replace(task, lease_seconds=lease, lease_until=self._now(lease))
        self.store.save_attempt(attempt)
        return Claim(self._change(task, "claimed", f"for {lease:g} s"), attempt)

    def _end(self, claim: Claim, outcome: Outcome, status: Status) -> Claim:
        attempt = replace(claim.attempt, outcome=outcome, finished_at=self._now())
        agent = attempt.agent if status == "done" else None
        task = replace(claim.task, status=status, agent=agent, attempt=None, lease_until=None)
        self.store.save_attempt(attempt)
        self.store.save(task)
        self.store.log(outcome, task.id, attempt.agent, attempt.problem)
        return Claim(task, attempt)

    def _change(self, task: Task, action: str, message: str) -> Task:
        self.store.save(task)
        self.store.log(action, task.id, task.agent or "", message)
        return task

    def _claim(self, task: Task) -> Claim:
        return Claim(task, self.store.attempt(task.attempt or ""))

    def _now(self, later: float = 0) -> str:
        return values.spelled(self.store.clock() + timedelta(seconds=later))


def checked_text(what: str, text: str) -> str:
    return values.check_text(what, text, longest=LONGEST_TEXT) if text.strip() else ""


def checked_usage(usage: Usage) -> Usage:
    for name, amount in vars(usage).items():
        if amount is not None and (isinstance(amount, bool) or not isinstance(amount, int | float)):
            raise AutoClaudeError(f"{name} must be a number, but is {amount!r}.")
        if amount is not None and not (0 <= amount < 2**53 and math.isfinite(amount)):
            raise AutoClaudeError(f"{name} must be 0 or more, and finite, but is {amount}.")
    return usage


def _checked(task: Task) -> Task:
    if "\0" in values.check_text("The goal", task.goal, longest=LONGEST_TEXT):
        raise AutoClaudeError("The goal holds a NUL character. Leave it out.")
    values.check_fraction("The difficulty", task.difficulty)
    if abs(task.priority) > _LARGEST_NUMBER:
        raise AutoClaudeError(f"The priority must be within {_LARGEST_NUMBER:,} of 0, but is {task.priority}.")
    if not 1 <= task.max_attempts <= _LARGEST_NUMBER:
        raise AutoClaudeError(f"The limit on attempts must be from 1 to {_LARGEST_NUMBER:,}.")
    return task
