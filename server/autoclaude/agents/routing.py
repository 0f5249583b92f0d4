"""Whom to give a task to, and when to escalate, from the profiles and the user's rules."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from autoclaude.agents.profiles import Profile, profile_of, profiles
from autoclaude.agents.queue import Worker
from autoclaude.agents.rules import Rules
from autoclaude.errors import AutoClaudeError
from autoclaude.memory.tasks import Attempt, Task

_PRIOR_WEIGHT = 2


@dataclass(frozen=True)
class Candidate:
    name: str
    model: str
    expected_success: float
    sample_size: int
    """The attempts at the skill that the expectation rests on."""
    skill: str | None
    """Of the task's skills, this candidate's weakest."""
    average_cost: float | None
    preferred: bool
    refused: str | None


@dataclass(frozen=True)
class Route:
    task: str
    recommended: str | None
    reason: str
    escalate: bool
    escalate_because: list[str]
    candidates: list[Candidate]
    """The best first."""


def in_order_for(worker: Worker, tasks: Sequence[Task], attempts: Sequence[Attempt], rules: Rules) -> list[Task]:
    """Those that the worker may have. Within a priority, what suits it comes first, and its weak skills last."""
    weak = set(_profile(worker, attempts).weak_skills)
    allowed = (task for task in tasks if not rules.refusal(task, worker))
    return sorted(allowed, key=lambda t: (-t.priority, -rules.preference(t, worker), not weak.isdisjoint(t.skills)))


def asked_for(task: Task, worker: Worker, rules: Rules) -> Task:
    """A task that is claimed by name need not wait for others, but the rules hold."""
    if task.status != "queued":
        holder = f" by {task.agent}" if task.agent else ""
        raise AutoClaudeError(f"Task {task.id} is {task.status}{holder}. Claim another.")
    if refusal := rules.refusal(task, worker):
        raise AutoClaudeError(f"{worker.agent} may not have task {task.id}: {refusal}. Claim another.")
    return task


def route(task: Task, attempts: Sequence[Attempt], rules: Rules) -> Route:
    """The cheapest who is good enough, or else the likeliest to succeed. The rules outrank the record."""
    workers = _workers(attempts, rules)
    candidates = {worker: _candidate(task, worker, attempts, rules) for worker in workers}

    def rank(worker: Worker) -> tuple[float, ...]:
        each = candidates[worker]
        has_failed = sum(worker.agent in who for who in task.failed_by) >= rules.escalate_after
        is_good = each.expected_success >= rules.good_enough
        cost = math.inf if each.average_cost is None or not is_good else each.average_cost
        return bool(each.refused), has_failed, not each.preferred, not is_good, cost, -each.expected_success

    ranked = [candidates[worker] for worker in sorted(workers, key=rank)]
    best = next((each for each in ranked if not each.refused), None)
    because = _reasons_to_escalate(task, ranked, rules)
    return Route(task.id, best.name if best else None, _reason(best, ranked, rules), bool(because), because, ranked)


def _workers(attempts: Sequence[Attempt], rules: Rules) -> list[Worker]:
    """Every agent, with its latest model, and any other model or name that the rules or an evaluation bring in."""
    agents = {attempt.agent: attempt.model for attempt in attempts if attempt.agent}
    others = [*rules.names(), *(profile.name for profile in profiles(attempts, "model"))]
    unseen = [name for name in dict.fromkeys(others) if name.strip() and name not in {*agents, *agents.values()}]
    return [*(Worker(*pair) for pair in agents.items()), *(Worker(name, name) for name in unseen)]


def _profile(worker: Worker, attempts: Sequence[Attempt]) -> Profile:
    """What a model did under another agent's name, or in an evaluation, speaks for this agent too."""
    own = [each for each in attempts if (each.model == worker.model if worker.model else each.agent == worker.agent)]
    return profile_of(worker.agent, "agent", own)


def _candidate(task: Task, worker: Worker, attempts: Sequence[Attempt], rules: Rules) -> Candidate:
    profile = _profile(worker, attempts)
    overall = _shrunk(profile.successes, profile.sample_size, 0.5)
    tried = {skill: record for skill, record in profile.skills.items() if skill in task.skills}
    chances = {skill: _shrunk(record.successes, record.sample_size, overall) for skill, record in tried.items()}
    skill = min(chances, key=chances.__getitem__, default=None)
    return Candidate(
        name=worker.agent,
        model=worker.model,
        expected_success=round(chances[skill] if skill else overall, 3),
        sample_size=(tried[skill] if skill else profile).sample_size,
        skill=skill,
        average_cost=profile.average_cost,
        preferred=rules.preference(task, worker) > 0,
        refused=rules.refusal(task, worker),
    )


def _shrunk(successes: int, sample_size: int, prior: float) -> float:
    """A small sample moves the expectation only a little."""
    return (successes + _PRIOR_WEIGHT * prior) / (sample_size + _PRIOR_WEIGHT)


def _reason(best: Candidate | None, ranked: Sequence[Candidate], rules: Rules) -> str:
    if best is None:
        return "The rules allow nobody who is known." if ranked else "No agent has a record yet, so any may try."
    about = f" at {best.skill}" if best.skill else ""
    record = f"{best.expected_success:.0%} expected success, from a sample of {best.sample_size}{about}"
    if best.preferred:
        return f"A rule prefers it: {record}."
    is_cheapest = best.expected_success >= rules.good_enough and best.average_cost is not None
    return f"{'The cheapest who is good enough' if is_cheapest else 'The likeliest to succeed'}: {record}."


def _reasons_to_escalate(task: Task, ranked: Sequence[Candidate], rules: Rules) -> list[str]:
    reasons = []
    if task.status == "failed":
        reasons.append("It has used up its attempts, and needs a person.")
    elif task.status != "done" and len(task.failed_by) >= rules.escalate_after:
        rung = rules.rung_needed(task)
        whom = f"{rules.ladder[rung]} or above" if rung >= 0 else "a stronger agent"
        reasons.append(f"Failures so far: {len(task.failed_by)}. It should go to {whom}.")
    allowed = [each for each in ranked if not each.refused]
    if allowed and all(each.sample_size > _PRIOR_WEIGHT and each.expected_success < 0.5 for each in allowed):
        reasons.append("Everyone who may take it fails at such tasks more often than not.")
    return reasons
