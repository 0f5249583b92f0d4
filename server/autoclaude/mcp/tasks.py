"""Tools for the queue and the profiles."""

from typing import Annotated, Literal

from pydantic import Field

from autoclaude.agents.defaults import DEFAULT_ATTEMPTS, DEFAULT_BUDGET, DEFAULT_LEASE
from autoclaude.agents.feeding import Terms
from autoclaude.agents.queue import Worker
from autoclaude.agents.work.submitting import Submission
from autoclaude.errors import AutoClaudeError
from autoclaude.mcp.porting import Budget
from autoclaude.mcp.session import Agent, Call, Json, Session, as_json
from autoclaude.memory.tasks import Status, Usage

_MOST_LISTED = 50
_TaskId = Annotated[str, Field(description="The id of the task that you claimed.")]
_Steps = Annotated[list[str] | None, Field(description="The steps that you took since you last reported any.")]


class TaskTools:
    def __init__(self, session: Session) -> None:
        self._session = session

    def add_tasks(
        self,
        targets: Annotated[list[str] | None, Field(description="Members, types, files or globs to port.")] = None,
        goal: Annotated[str, Field(description="What to do. Without `targets`, any other work, in words.")] = "",
        limit: Annotated[int | None, Field(ge=1, description="With neither: add no more than this many.")] = None,
        priority: Annotated[int, Field(description="Higher is handed out first.")] = 0,
        difficulty: Annotated[float | None, Field(description="From 0 to 1. Default: read from the C#.")] = None,
        max_attempts: Annotated[int, Field(description="How often a task may fail.")] = DEFAULT_ATTEMPTS,
        constraints: Annotated[list[str] | None, Field(description="Rules to put in each brief.")] = None,
    ) -> Json:
        """Fills the queue. With no `targets` and no `goal`, it queues every member that is left to port, callees
        first, and adds nothing twice. Rust that a person wrote is never queued."""
        terms = Terms(priority, difficulty, max_attempts, constraints or ())
        with self._session.workspace() as workspace:
            named = [self._session.confined(target) for target in targets or ()]
            done = (
                workspace.tasking.add(goal, named, terms) if named or goal else workspace.tasking.feed((), terms, limit)
            )
            listed = [{"id": task.id, "goal": task.goal} for task in done.added[:_MOST_LISTED]]
            return {"count": len(done.added), "added": listed, "left_to_people": done.left_to_people[:_MOST_LISTED]}

    def list_tasks(
        self,
        task_id: Annotated[str | None, Field(description="One task, to see its attempts.")] = None,
        status: Annotated[Status | None, Field(description="Only tasks with this status.")] = None,
        limit: Annotated[int, Field(ge=0, description="How many at most.")] = 20,
    ) -> Json:
        """Lists the tasks in their order, with counts and the active agents. For one task, it gives every attempt,
        with its code, cargo log, steps, score and reflection."""
        with self._session.workspace() as workspace:
            if task_id:
                task, attempts = workspace.tasking.show(task_id)
                return as_json({"task": task, "attempts": attempts})
            now, tasks = workspace.tasking.overview(), workspace.tasking.all([status] if status else [])
            return as_json({"tasks": tasks[:limit], "counts": now.counts, "active_agents": now.active_agents})

    def claim_task(
        self,
        call: Call,
        agent: Agent = None,
        model: Annotated[str | None, Field(description="The model that you run on, for its profile.")] = None,
        task_id: Annotated[str | None, Field(description="Default: the next task that suits you.")] = None,
        lease_seconds: Annotated[float, Field(description="Unless renewed, it returns after this.")] = DEFAULT_LEASE,
        budget: Budget = DEFAULT_BUDGET,
    ) -> Json:
        """Takes a task for you alone, and gives it with its brief. Finish with submit_task. If `task` is null and
        `counts` shows claimed tasks, others are at work on what the rest waits for: try again shortly."""
        session = self._session
        with session.workspace() as workspace:
            worker, tasking = Worker(session.agent(agent, call), model or session.model), workspace.tasking
            task = tasking.claim(worker, lease_seconds, task_id)
            try:
                brief = task and tasking.brief(task.id, budget, session.scope(agent, call)).markdown()
            except AutoClaudeError as error:
                if task:
                    tasking.release(task.id, worker.agent, str(error))
                raise
            # A first brief may take long, and the agent's time starts now.
            task = task and tasking.renew(task.id, worker.agent)
            return as_json({"task": task, "brief": brief, "counts": tasking.overview().counts})

    def update_task(
        self,
        call: Call,
        task_id: _TaskId,
        action: Annotated[Literal["renew", "release"], Field(description="What to do with the claim.")] = "renew",
        steps: _Steps = None,
        reason: Annotated[str, Field(description="Why you release it.")] = "",
        agent: Agent = None,
    ) -> Json:
        """Renews your lease during long work, and records your steps; or hands the task back, which uses up none of
        its attempts."""
        name = self._session.agent(agent, call)
        with self._session.workspace() as workspace:
            task = workspace.tasking.renew(task_id, name, steps or ())
            return as_json({"task": workspace.tasking.release(task_id, name, reason) if action == "release" else task})

    def submit_task(
        self,
        call: Call,
        task_id: _TaskId,
        rust: Annotated[
            str | None,
            Field(description="The member's items, named as in the draft, with `use` lines and any new helpers."),
        ] = None,
        reflection: Annotated[str, Field(description="What a later attempt should know. It becomes a lesson.")] = "",
        steps: _Steps = None,
        seconds: Annotated[float | None, Field(description="Your time. Default: that since the claim.")] = None,
        tokens_in: Annotated[int | None, Field(description="The tokens that you read.")] = None,
        tokens_out: Annotated[int | None, Field(description="The tokens that you wrote.")] = None,
        cost: Annotated[float | None, Field(description="What the attempt cost.")] = None,
        give_up: Annotated[bool, Field(description="End the attempt as a failure, without running cargo.")] = False,
        agent: Agent = None,
    ) -> Json:
        """Ends your attempt. Leave `rust` out to accept the draft as it is. The Rust is built, tested and linted with
        cargo in a copy of the crate, and is written only if it compiles, has no `todo!` and breaks no test. On a
        failure the crate is untouched, `log` says why, and the task returns to the queue: claim it to try again."""
        with self._session.workspace() as workspace:
            submission = Submission(rust, reflection, steps or (), Usage(seconds, tokens_in, tokens_out, cost), give_up)
            return as_json(workspace.tasking.submit(task_id, self._session.agent(agent, call), submission))

    def agent_profiles(
        self,
        name: Annotated[str | None, Field(description="One agent or model.")] = None,
        task_id: Annotated[str | None, Field(description="A task, to be told whom to give it to.")] = None,
    ) -> Json:
        """Who is good at what: success with its sample size, time and cost for each skill, and recurring lints. For a
        task, it recommends an agent from these and the user's routing rules, and says whether to escalate."""
        with self._session.workspace() as workspace:
            fleet = workspace.fleet
            if task_id or name:
                return as_json(fleet.route(task_id) if task_id else fleet.profile(name or ""))
            return as_json({"agents": fleet.profiles("agent"), "models": fleet.profiles("model")})
