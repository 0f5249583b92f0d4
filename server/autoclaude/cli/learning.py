"""`learn` and `teach`, and the `patterns` commands that look after what they store."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from autoclaude.cli.context import AsJson, folder, workspace
from autoclaude.cli.impact import DryRun, NoRefresh, report
from autoclaude.cli.output import print_json, say
from autoclaude.errors import AutoClaudeError
from autoclaude.learn.keeping import Learned
from autoclaude.learn.verifying import Replayed
from autoclaude.wording import counted
from autoclaude.workspace import Workspace
from autoclaude.workspace.learning import Lessons


class PatternType(StrEnum):
    TYPE = "type"
    SYNTAX = "syntax"
    IDIOM = "idiom"
    API = "api"


def learn(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="One Rust file. Default: all of them.")] = None,
    undo: Annotated[str | None, typer.Option(metavar="ID", help="Take a lesson back, for good.")] = None,
    pause: Annotated[bool, typer.Option("--pause", help="Learn nothing from edits until --resume.")] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Learn from the edits that are made from now on.")] = False,
    no_refresh: NoRefresh = False,
    as_json: AsJson = False,
) -> None:
    """Learn from your edits to converted Rust, and refresh the drafts that nobody has edited.

    Example: autoclaude learn
    """
    if sum(map(bool, (file, undo is not None, pause, resume))) > 1:
        raise typer.BadParameter("Give only one of FILE, --undo, --pause and --resume.")
    port = workspace(context)
    if file and not ((file := folder(context) / file).is_file() and file.suffix == ".rs"):
        raise AutoClaudeError(f"{file} is not a Rust file. Name one that `convert` wrote, or leave it out.")
    if pause or resume:
        port.learning.pause(pause)
        lessons, otherwise = Lessons(paused=pause), "Learning is on again."
    else:
        lessons = port.learning.learn(file) if undo is None else port.learning.undo(undo)
        otherwise = "There is no new lesson in the edits."
    if lessons.paused:
        otherwise = "Learning is paused. `autoclaude learn --resume` turns it on again."
    _report(port, lessons, otherwise, refresh=not no_refresh, as_json=as_json)


def teach(
    context: typer.Context,
    csharp: Annotated[str, typer.Option(metavar="TEXT", help="An example, or a pattern with holes: $x, $$$xs.")],
    rust: Annotated[str, typer.Option(metavar="TEXT", help="Its Rust, with the same variables or holes.")],
    kind: Annotated[PatternType, typer.Option("--type", help="What the pattern is about.")] = PatternType.IDIOM,
    returns: Annotated[str, typer.Option(metavar="TYPE", help="The C# type of its result, if that is unknown.")] = "",
    dry_run: DryRun = False,
    no_refresh: NoRefresh = False,
    as_json: AsJson = False,
) -> None:
    """Learn from an example or a pattern, show where it applies, and refresh the drafts that nobody has edited.

    Example: autoclaude teach --csharp 'Log.Info(text)' --rust 'log::info!("{}", text)'
    """
    port = workspace(context, trial=dry_run)
    lessons = port.learning.teach(csharp, rust, kind.value, returns)
    _report(port, lessons, "", refresh=not no_refresh, dry_run=dry_run, as_json=as_json, id=lessons.learned[0].id)


def confirm(
    context: typer.Context,
    lesson_id: Annotated[str, typer.Argument(metavar="ID", help="An id, or its first four characters.")],
    no_refresh: NoRefresh = False,
    as_json: AsJson = False,
) -> None:
    """Let a lesson that was learned from an edit apply in every module, and be shared with the team.

    Example: autoclaude patterns confirm 1e14f9d6
    """
    port = workspace(context)
    lessons = port.learning.confirm(lesson_id)
    _report(port, lessons, "", refresh=not no_refresh, as_json=as_json, id=lessons.learned[0].id)


def verify(context: typer.Context, as_json: AsJson = False) -> None:
    """Replay the examples of every lesson. It fails if one of them now gets other Rust.

    Example: autoclaude patterns verify
    """
    replayed = workspace(context).learning.verify()
    failures = [each for each in replayed if not each.passed]
    if as_json:
        passed = len(replayed) - len(failures)
        print_json({"examples": len(replayed), "passed": passed, "failed": len(failures), "failures": failures})
    else:
        for each in failures:
            say(_changed(each))
        say(f"{len(replayed) - len(failures):,} of {counted(len(replayed), 'example')} passed.", "bold")
        if failures:
            say("Of each two lessons, remove the one that is wrong with `autoclaude patterns forget ID`.")
    if failures:
        raise typer.Exit(1)


def _report(
    port: Workspace,
    lessons: Lessons,
    otherwise: str,
    *,
    refresh: bool,
    as_json: bool,
    dry_run: bool = False,
    **more: str,
) -> None:
    impact = port.decisions.carry_out(port.learning.follow(lessons, refresh=refresh))
    lines = [_described(each, dry_run=dry_run) for each in lessons.learned]
    lines += [
        f"Learned improvement {each.id}: `{each.csharp}` to `{each.rust}`. Suggestions will offer it."
        for each in lessons.improvements
    ]
    lines += [f"The signature of {each} has changed." for each in lessons.signatures]
    lines += [f"Took back lesson {each}." for each in lessons.withdrawn]
    lines += [f"This changes an older example. {_changed(each)}" for each in lessons.changed_examples]
    passed = [f"No rule from `{each.csharp}` in {each.member}: {each.reason}." for each in lessons.passed_over]
    report(
        {**more, **asdict(lessons)},
        "\n".join([*(lines or [otherwise]), *passed]),
        impact,
        dry_run=dry_run,
        as_json=as_json,
    )


def _described(each: Learned, *, dry_run: bool) -> str:
    verbs = {"seen again": "Saw again", "generalised": "Generalised to", "split": "Split off", "confirmed": "Confirmed"}
    verb = "Would learn" if dry_run else verbs.get(each.status, "Learned")
    lines = [f"{verb} {each.kind} {each.id}" + (f", from {each.member}:" if each.member else ":")]
    lines += [
        f"  {label:6}" + text.replace("\n", "\n        ")
        for label, text in (("C#:", each.csharp), ("Rust:", each.rust))
    ]
    facts = [f"Its result is {each.result}."] if each.result else []
    if each.kind != "segment":
        facts.append(f"It helps in {counted(each.helps, 'other place')}.")
    links = {"refines": each.refines, "replaces": each.replaces, "conflicts with": each.conflicts}
    facts += [f"It {kind} {', '.join(others)}." for kind, others in links.items() if others]
    lines += ["  " + " ".join(facts)] if facts else []
    if each.personal:
        where = f"applies only in {each.scope} and " if each.scope else ""
        lines.append(f"  It {where}stays personal until it is seen again, or `autoclaude patterns confirm {each.id}`.")
    if not dry_run:
        lines.append(f"  Undo: autoclaude patterns forget {each.id}")
    return "\n".join(lines)


def _changed(each: Replayed) -> str:
    now = f"{each.actual}  (lesson {each.by})" if each.by else "no lesson matches"
    return f"Lesson {each.lesson}: {each.csharp}\n  was: {each.expected}\n  now: {now}"
