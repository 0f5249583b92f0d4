"""`tasks` and `brief`. What they need is imported as they run, so that a porter without agents never pays for it."""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from autoclaude.agents.defaults import DEFAULT_ATTEMPTS, DEFAULT_BUDGET, DEFAULT_LEASE
from autoclaude.cli.context import AsJson, folder, resolved, workspace
from autoclaude.cli.durations import seconds
from autoclaude.cli.output import print_json, print_some, print_table, say, warn
from autoclaude.memory.notes import USER, Scope
from autoclaude.memory.tasks import Attempt, Task, Usage
from autoclaude.project.files import read
from autoclaude.syntax.decoding import decode
from autoclaude.wording import counted

if TYPE_CHECKING:
    from autoclaude.agents.feeding import Added
    from autoclaude.agents.work.submitting import Result

tasks = typer.Typer(help="Queue work for coding agents, and judge what they submit.", no_args_is_help=True)

TaskId = Annotated[str, typer.Argument(metavar="ID", help="A task's id, or the start of it.")]
_Agent = Annotated[str, typer.Option(metavar="NAME", help="The agent. Each that runs at once needs its own name.")]
_Priority = Annotated[int, typer.Option(metavar="N", help="Higher is handed out first.")]
_Difficulty = Annotated[float | None, typer.Option(metavar="N", help="From 0 to 1. Default: read from the C#.")]
_Attempts = Annotated[int, typer.Option(metavar="N", help="How often it may fail.")]
_Constraints = Annotated[
    list[str] | None, typer.Option("--constraint", metavar="TEXT", help="A rule for the brief. May be repeated.")
]
_Overwrite = Annotated[bool, typer.Option("--overwrite", help="Let the agent replace Rust that a person wrote.")]
_Steps = Annotated[list[str] | None, typer.Option("--step", metavar="TEXT", help="A step taken. May be repeated.")]
_Reflection = Annotated[str, typer.Option(metavar="TEXT", help="What a later attempt should know.")]
_Seconds = Annotated[float | None, typer.Option("--seconds", metavar="N", help="Default: the time since the claim.")]
_TokensIn = Annotated[int | None, typer.Option(metavar="N", help="The tokens that the model read.")]
_TokensOut = Annotated[int | None, typer.Option(metavar="N", help="The tokens that the model wrote.")]
_Cost = Annotated[float | None, typer.Option(metavar="N", help="What the attempt cost.")]


class Status(StrEnum):
    QUEUED = "queued"
    CLAIMED = "claimed"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
    SUPERSEDED = "superseded"


def brief(
    context: typer.Context,
    target: Annotated[str, typer.Argument(metavar="TARGET", help="A member's name, FILE:LINE, or a task's whole id.")],
    budget: Annotated[int, typer.Option(metavar="N", help="The most characters to print.")] = DEFAULT_BUDGET,
    agent: Annotated[str, typer.Option(metavar="NAME", help="Include this agent's private notes.")] = USER,
    as_json: AsJson = False,
) -> None:
    """Print all that an agent needs to port one member.

    Example: autoclaude brief Pricing.LineTotal --budget 6000
    """
    found = workspace(context).tasking.brief(target, budget, Scope(agent), folder=folder(context))
    print_json(found) if as_json else say(found.markdown().rstrip())


@tasks.command()
def feed(
    context: typer.Context,
    goals: Annotated[
        list[str] | None, typer.Argument(metavar="[TARGET]...", help="Only these members, and what they need.")
    ] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Add no more than this many.")] = None,
    priority: _Priority = 0,
    max_attempts: _Attempts = DEFAULT_ATTEMPTS,
    constraints: _Constraints = None,
    overwrite: _Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Queue what `next` lists, a task for each member. Running it again adds only what is new.

    Example: autoclaude tasks feed --limit 50
    """
    from autoclaude.agents.feeding import Terms

    terms = Terms(priority, None, max_attempts, constraints or (), overwrite)
    _print_added(workspace(context).tasking.feed(goals or (), terms, limit, folder=folder(context)), as_json)


@tasks.command()
def add(
    context: typer.Context,
    targets: Annotated[
        list[str] | None, typer.Argument(metavar="[TARGET]...", help="Members, types, files or globs to port.")
    ] = None,
    goal: Annotated[str, typer.Option(metavar="TEXT", help="What to do. Without a TARGET, any work at all.")] = "",
    priority: _Priority = 0,
    difficulty: _Difficulty = None,
    max_attempts: _Attempts = DEFAULT_ATTEMPTS,
    constraints: _Constraints = None,
    overwrite: _Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Queue members by hand, or a goal in words.

    Example: autoclaude tasks add Pricing.cs --priority 5 --constraint 'No allocation'
    """
    from autoclaude.agents.feeding import Terms

    if not (targets or goal):
        raise typer.BadParameter("Name what to port, or describe other work with --goal.")
    terms = Terms(priority, difficulty, max_attempts, constraints or (), overwrite)
    _print_added(workspace(context).tasking.add(goal, targets or (), terms, folder=folder(context)), as_json)


@tasks.command("list")
def list_tasks(
    context: typer.Context,
    statuses: Annotated[list[Status] | None, typer.Option("--status", help="Only these. May be repeated.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the tasks in their order, and who is working on which.

    Example: autoclaude tasks list --status failed
    """
    tasking = workspace(context).tasking
    now, found = tasking.overview(), tasking.all([status.value for status in statuses or ()])
    if as_json:
        return print_json({"tasks": found, "counts": now.counts, "active_agents": now.active_agents})
    rows = [
        (t.id, t.status, t.agent or "", t.priority, f"{t.difficulty:.2f}", f"{t.attempts}/{t.max_attempts}", t.goal)
        for t in found
    ]
    if rows:
        print_table(("Id", "Status", "Agent", "Priority", "Difficulty", "Attempts", "Goal"), rows)
    return say(now.summary())


@tasks.command()
def show(context: typer.Context, task: TaskId, as_json: AsJson = False) -> None:
    """Show a task, with each attempt's code, cargo log, steps and reflection.

    Example: autoclaude tasks show 3f9c
    """
    found, attempts = workspace(context).tasking.show(task)
    if as_json:
        return print_json({"task": found, "attempts": attempts})
    say(f"{found.id}  {found.goal}", "bold")
    say(f"{found.status}, priority {found.priority}, difficulty {found.difficulty:.2f}  {', '.join(found.skills)}")
    print_some("Constraints", found.constraints)
    print_some("After", found.after)
    for attempt in attempts:
        _print_attempt(attempt)
    return None


@tasks.command()
def claim(
    context: typer.Context,
    agent: _Agent,
    task: Annotated[str | None, typer.Argument(metavar="[ID]", help="Default: the next that suits the agent.")] = None,
    model: Annotated[str, typer.Option(metavar="NAME", help="The model that the agent runs on.")] = "",
    lease: Annotated[
        float, typer.Option(metavar="TIME", parser=seconds, help="How long until the task returns: seconds, or 30m.")
    ] = DEFAULT_LEASE,
    as_json: AsJson = False,
) -> None:
    """Take a task. Nobody else gets it until it is submitted or released, or the lease runs out.

    Example: autoclaude tasks claim --agent porter-1 --model small
    """
    from autoclaude.agents.queue import Worker

    tasking = workspace(context).tasking
    found, now = tasking.claim(Worker(agent, model), lease, task), tasking.overview()
    if found is None and not as_json:
        return say(f"There is nothing for {agent} to do now. {now.summary()}")
    return print_json({"task": found, "counts": now.counts}) if as_json or not found else _print_task(found, False)


@tasks.command()
def renew(context: typer.Context, task: TaskId, agent: _Agent, steps: _Steps = None, as_json: AsJson = False) -> None:
    """Start a claim's lease afresh, and record the steps taken so far.

    Example: autoclaude tasks renew 3f9c --agent porter-1 --step 'Read the callers'
    """
    _print_task(workspace(context).tasking.renew(task, agent, steps or ()), as_json)


@tasks.command()
def submit(
    context: typer.Context,
    task: TaskId,
    agent: _Agent,
    rust: Annotated[str | None, typer.Option(metavar="TEXT", help="The member's Rust. Default: the draft.")] = None,
    file: Annotated[str | None, typer.Option(metavar="PATH", help="Read the Rust here, or - for the input.")] = None,
    reflection: _Reflection = "",
    steps: _Steps = None,
    time: _Seconds = None,
    tokens_in: _TokensIn = None,
    tokens_out: _TokensOut = None,
    cost: _Cost = None,
    give_up: Annotated[bool, typer.Option("--give-up", help="End the attempt as a failure, unjudged.")] = False,
    as_json: AsJson = False,
) -> None:
    """Build and test an agent's Rust with cargo, and put it in the crate if it passes. A failure exits with 1.

    Example: autoclaude tasks submit 3f9c --agent porter-1 --file answer.rs --cost 0.02
    """
    from autoclaude.agents.work.submitting import Submission

    if file is not None:
        if rust is not None:
            raise typer.BadParameter("Give --rust or --file, and not both.")
        rust = decode(sys.stdin.buffer.read()) if file == "-" else read(resolved(context, file))
    submission = Submission(rust, reflection, steps or (), Usage(time, tokens_in, tokens_out, cost), give_up)
    result = workspace(context).tasking.submit(task, agent, submission)
    print_json(result) if as_json else _print_result(result)
    if not (result.success or give_up):
        raise typer.Exit(1)


@tasks.command()
def release(
    context: typer.Context,
    task: TaskId,
    agent: _Agent,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why.")] = "",
    as_json: AsJson = False,
) -> None:
    """Hand a task back. It uses up no attempt.

    Example: autoclaude tasks release 3f9c --agent porter-1
    """
    _print_task(workspace(context).tasking.release(task, agent, reason), as_json)


@tasks.command()
def update(
    context: typer.Context,
    task: TaskId,
    priority: Annotated[int | None, typer.Option(metavar="N", help="Higher is handed out first.")] = None,
    difficulty: Annotated[float | None, typer.Option(metavar="N", help="From 0 to 1.")] = None,
    as_json: AsJson = False,
) -> None:
    """Change a task's priority or difficulty.

    Example: autoclaude tasks update 3f9c --priority 10
    """
    _print_task(workspace(context).tasking.adjust(task, priority, difficulty), as_json)


@tasks.command()
def cancel(context: typer.Context, task: TaskId, as_json: AsJson = False) -> None:
    """Take a task out of the queue, even if it is claimed.

    Example: autoclaude tasks cancel 3f9c
    """
    _print_task(workspace(context).tasking.cancel(task), as_json)


@tasks.command()
def retry(
    context: typer.Context,
    task: TaskId,
    attempts: Annotated[int, typer.Option(metavar="N", min=1, help="How many more.")] = DEFAULT_ATTEMPTS,
    as_json: AsJson = False,
) -> None:
    """Put a closed task back in the queue.

    Example: autoclaude tasks retry 3f9c --attempts 1
    """
    _print_task(workspace(context).tasking.retry(task, attempts), as_json)


def _print_added(added: "Added", as_json: bool) -> None:
    if as_json:
        return print_json(added)
    print_some(f"Queued {counted(len(added.added), 'task')}", [f"{task.id}  {task.goal}" for task in added.added])
    if not added.added:
        say("There is nothing new to queue.")
    return print_some("Left alone, since a person wrote their Rust (see --overwrite)", added.left_to_people)


def _print_task(task: Task, as_json: bool) -> None:
    lease = f" by {task.agent} until {task.lease_until[:19]} UTC" if task.lease_until else ""
    print_json({"task": task}) if as_json else say(f"{task.id}  {task.goal}: {task.status}{lease}")


def _print_result(result: "Result") -> None:
    warn(result.warnings)
    task, score = result.task, "" if result.score is None else f", score {result.score:.2f}"
    say(f"{'Accepted' if result.success else 'Failed'}{score}. {result.problem}".strip(), "bold")
    if result.log:
        say(result.log.rstrip())
    print_some("Wrote", result.files)
    print_some("Learned", result.learned)
    say(f"\nTask {task.id} is {task.status}, after {task.attempts} of {counted(task.max_attempts, 'attempt')}.")


def _print_attempt(attempt: Attempt) -> None:
    who = f"{attempt.agent} on {attempt.model}" if attempt.model else attempt.agent
    say(f"\n{attempt.started_at[:19]}  {who}: {attempt.outcome}", "bold")
    figures = {"score": attempt.score, **vars(attempt.measures), **vars(attempt.usage)}
    known = ", ".join(f"{name} {value}" for name, value in figures.items() if value not in (None, [], ()))
    steps = (f"Step: {step}" for step in attempt.work.steps)
    reflection = attempt.reflection and f"Reflection: {attempt.reflection}"
    for text in filter(None, (known, attempt.problem, *steps, reflection, attempt.work.code, attempt.work.log)):
        say(text.rstrip())
