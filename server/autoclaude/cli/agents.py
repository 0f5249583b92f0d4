"""`agents`, `report` and `mcp`."""

import getpass
import json
import sys
from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

import typer

from autoclaude.cli.context import AsJson, folder, resolved, workspace
from autoclaude.cli.output import print_json, print_some, print_table, say
from autoclaude.cli.tasks import TaskId
from autoclaude.project.files import check_output, write_atomically
from autoclaude.wording import counted

agents = typer.Typer(help="See who is good at what, and route and evaluate agents.", no_args_is_help=True)
rules = typer.Typer(help="Read and change the routing rules in routing.toml.", no_args_is_help=True)
agents.add_typer(rules, name="rules")

_Key = Annotated[str, typer.Argument(metavar="KEY", help="A dotted key, such as ladder or rules.NAME.only.")]
_Out = Annotated[str | None, typer.Argument(metavar="[FILE]", help="Where to write it. Default: standard output.")]


class Journal(StrEnum):
    EPISODES = "episodes"
    EVENTS = "events"


@agents.command("list")
def list_agents(context: typer.Context, as_json: AsJson = False) -> None:
    """List the profiles of agents and of models, and who is at work.

    Example: autoclaude agents list
    """
    from autoclaude.agents.weekly import COLUMNS, cells

    opened = workspace(context)
    active = opened.tasking.overview().active_agents
    groups = {"agents": opened.fleet.profiles("agent"), "models": opened.fleet.profiles("model")}
    if as_json:
        return print_json({**groups, "active_agents": active, "queue": opened.fleet.place()})
    for group in filter(None, groups.values()):
        print_table((group[0].kind.title(), *COLUMNS), map(cells, group))
        say()
    say(f"{'' if any(groups.values()) else 'No agent has a record yet. '}The queue is in {opened.fleet.place()}.")
    return print_some("At work", [f"{each['agent']}: {each['goal']}" for each in active])


@agents.command()
def show(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="An agent or a model.")],
    model: Annotated[bool, typer.Option("--model", help="The model, where an agent has its name too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show one profile, skill by skill.

    Example: autoclaude agents show porter-1
    """
    from autoclaude.agents.weekly import figure, success

    profile = workspace(context).fleet.profile(name, model=model)
    if as_json:
        return print_json(profile)
    marks = dict.fromkeys(profile.strong_skills, "strong") | dict.fromkeys(profile.weak_skills, "weak")
    rows = [
        (skill, success(r), *map(figure, (r.average_score, r.average_seconds, r.cost)), marks.get(skill, ""))
        for skill, r in {"(all)": profile, **profile.skills}.items()
    ]
    print_table(("Skill", "Success", "Score", "Seconds", "Cost", ""), rows)
    recurring = profile.recurring_lints | profile.recurring_errors
    return print_some("Recurring", [f"{lint}, in {counted(count, 'attempt')}" for lint, count in recurring.items()])


@agents.command()
def route(context: typer.Context, task: TaskId, as_json: AsJson = False) -> None:
    """Say whom to give a task to, and whether to escalate it.

    Example: autoclaude agents route 3f9c
    """
    found = workspace(context).fleet.route(task)
    if as_json:
        return print_json(found)
    say(f"Give it to {found.recommended}. {found.reason}" if found.recommended else found.reason, "bold")
    if found.candidates:
        rows = [
            (c.name, c.model, f"{c.expected_success:.0%}", c.sample_size, c.skill or "", c.refused or "")
            for c in found.candidates
        ]
        print_table(("Name", "Model", "Expected", "Sample", "At", "Refused because"), rows)
    return print_some("Escalate", found.escalate_because)


@rules.command("list")
def list_rules(context: typer.Context, as_json: AsJson = False) -> None:
    """List the routing rules.

    Example: autoclaude agents rules list
    """
    found = workspace(context).fleet.rule_settings()
    if as_json:
        return print_json({"rules": found})
    lines = [f"{key} = {json.dumps(value, default=str)}" for key, value in found.items()]
    return say("\n".join(lines) or "No rule is set, so any agent may take any task.")


@rules.command("set")
def set_rule(
    context: typer.Context,
    key: _Key,
    value: Annotated[str, typer.Argument(metavar="VALUE", help="A TOML value, or names with commas between.")],
    as_json: AsJson = False,
) -> None:
    """Set a part of the routing rules.

    Example: autoclaude agents rules set ladder small,large
    """
    stored = workspace(context).fleet.set_rule(key, value)
    print_json({"key": key, "value": stored}) if as_json else say(f"{key} = {json.dumps(stored)}")


@rules.command("unset")
def unset_rule(context: typer.Context, key: _Key, as_json: AsJson = False) -> None:
    """Remove a routing rule, or a part of one.

    Example: autoclaude agents rules unset rules.crypto
    """
    workspace(context).fleet.unset_rule(key)
    print_json({"unset": key}) if as_json else say(f"{key} is no longer set.")


@agents.command()
def export(
    context: typer.Context,
    what: Annotated[Journal, typer.Argument(metavar="WHAT", help="episodes, one for each attempt, or events.")],
    file: _Out = None,
    as_json: AsJson = False,
) -> None:
    """Export the episodes or the event log as JSON Lines.

    Example: autoclaude agents export episodes episodes.jsonl
    """
    fleet = workspace(context).fleet
    records = fleet.episodes() if what is Journal.EPISODES else fleet.events()
    _deliver(
        context, file, ".jsonl .ndjson", "".join(f"{json.dumps(each)}\n" for each in records), {what: records}, as_json
    )


@agents.command()
def suite(
    context: typer.Context,
    file: _Out = None,
    min_tasks: Annotated[int, typer.Option(metavar="N", min=1, help="How often a kind of task was solved.")] = 3,
    min_success: Annotated[float, typer.Option(metavar="N", help="Its least success rate, from 0 to 1.")] = 0.8,
    as_json: AsJson = False,
) -> None:
    """Export the kinds of task that were solved again and again as a YAML evaluation suite.

    Example: autoclaude agents suite suite.yaml
    """
    found, text = workspace(context).fleet.suite(min_tasks, min_success)
    _deliver(context, file, ".yaml .yml", text, found, as_json)


@agents.command()
def score(
    context: typer.Context,
    suite: Annotated[str, typer.Argument(metavar="SUITE", help="A file from `agents suite`.")],
    answers: Annotated[str, typer.Argument(metavar="ANSWERS", help="YAML, JSON or JSON Lines: the Rust for each id.")],
    model: Annotated[str, typer.Option(metavar="NAME", help="The model that answered.")],
    as_json: AsJson = False,
) -> None:
    """Score a model's answers to a suite into its profile.

    Example: autoclaude agents score suite.yaml answers.yaml --model small
    """
    results = workspace(context).fleet.score(resolved(context, suite), resolved(context, answers), model)
    passed = sum(each.success for each in results)
    if as_json:
        return print_json({"model": model, "passed": passed, "total": len(results), "results": results})
    print_table(("Task", "Score", "Problem"), [(each.id, f"{each.score:.2f}", each.problem) for each in results])
    return say(f"{model} passed {passed} of {len(results)}.")


@agents.command()
def connect(context: typer.Context, as_json: AsJson = False) -> None:
    """Keep this workspace's queue on a PostgreSQL server. The URL is read from the input, and kept in your settings.

    Example: autoclaude agents connect < url.txt
    """
    url = getpass.getpass("PostgreSQL URL: ") if sys.stdin.isatty() else sys.stdin.readline()
    _print_place(workspace(context).fleet.connect(url.strip().removeprefix("\ufeff")), as_json)


@agents.command()
def disconnect(context: typer.Context, as_json: AsJson = False) -> None:
    """Forget the PostgreSQL URL. The server's tasks stay there.

    Example: autoclaude agents disconnect
    """
    _print_place(workspace(context).fleet.disconnect(), as_json)


def report(
    context: typer.Context,
    file: _Out = None,
    week: Annotated[
        str | None, typer.Option("--week", metavar="WEEK", help="2026-W07, a day in it, or last. Default: this week.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write the week's summary in Markdown: tasks, success, agents, cost, lessons and progress.

    Example: autoclaude report --week last
    """
    summary = workspace(context).fleet.report(week)
    _deliver(context, file, ".md", summary.markdown(), asdict(summary) | {"markdown": summary.markdown()}, as_json)


def mcp(
    context: typer.Context,
    agent: Annotated[
        str | None, typer.Option(metavar="NAME", help="The agent, for calls that name none. Default: the client.")
    ] = None,
    model: Annotated[str, typer.Option(metavar="NAME", help="Its model, for claims that name none.")] = "",
) -> None:
    """Run the MCP server on standard input and output.

    Example: autoclaude mcp --agent porter-1
    """
    from autoclaude.mcp.server import serve

    serve(folder(context), agent, model)


def _print_place(place: str, as_json: bool) -> None:
    print_json({"queue": place}) if as_json else say(f"The queue is in {place}.")


def _deliver(
    context: typer.Context, file: str | None, kinds: str, text: str, value: dict[str, object], as_json: bool
) -> None:
    path = resolved(context, file) if file and file != "-" else None
    if path:
        check_output(path, *kinds.split())
        write_atomically(path, text)
    if as_json:
        print_json(value | ({"file": file} if path else {}))
    elif path or text:
        say(f"Wrote {file}." if path else text.rstrip("\n"))
