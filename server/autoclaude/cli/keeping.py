"""`db`, `export`, `import` and `sync`."""

import json
import math
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated

import typer

from autoclaude.cli.context import AsJson, resolved, workspace
from autoclaude.cli.output import print_json, print_table, say, warn
from autoclaude.keeping.reports import Counts, Left
from autoclaude.wording import counted

db = typer.Typer(help="Check, back up, restore and prune the memory.", no_args_is_help=True)

_DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")]


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    SQL = "sql"


@db.command()
def check(context: typer.Context, as_json: AsJson = False) -> None:
    """Read every page of the memory, and list its backups. A damaged file is set aside.

    Example: autoclaude db check
    """
    health = workspace(context).keeping.check()
    warn(health.warnings)
    if as_json:
        return print_json(health)
    if health.size:
        say(f"{health.database} is ok: {_megabytes(health.size)}, with {_listed(health.records)}.")
    else:
        say(f"{health.database} does not exist yet. The first write makes it.")
    for file in health.damaged:
        say(f"Set aside earlier as damaged: {file}")
    if not health.backups:
        return say("There is no backup yet.")
    return print_table(("Backup", "Made (UTC)", "Reason"), [(b.file, b.made_at, b.reason) for b in health.backups])


@db.command()
def backup(
    context: typer.Context,
    file: Annotated[str | None, typer.Argument(metavar="[FILE]", help="Default: in .autoclaude/backups/.")] = None,
    as_json: AsJson = False,
) -> None:
    """Make a verified copy of the memory, while it is in use.

    Example: autoclaude db backup
    """
    made = workspace(context).keeping.back_up(resolved(context, file) if file else None)
    print_json({"backup": made}) if as_json else say(f"Backed up to {made}")


@db.command()
def restore(
    context: typer.Context,
    file: Annotated[str | None, typer.Argument(metavar="[FILE]", help="Default: the last good backup.")] = None,
    as_json: AsJson = False,
) -> None:
    """Replace the memory with a backup, while it is in use. What it held is backed up first.

    Example: autoclaude db restore
    """
    done = workspace(context).keeping.restore(resolved(context, file) if file else None)
    if as_json:
        return print_json(done)
    say(f"Restored {done.restored}, with {_listed(done.records)}.")
    return _mention_backup(done.backup)


@db.command()
def prune(
    context: typer.Context,
    days: Annotated[float | None, typer.Option(metavar="N", min=0, help="Default: memory.pruneDays.")] = None,
    dry_run: _DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Remove old, unimportant notes and archive old history. Links and lessons always stay.

    Example: autoclaude db prune --days 60 --dry-run
    """
    if days is not None and not math.isfinite(days):
        raise typer.BadParameter("give a number of days, such as 30.", param_hint="--days")
    done = workspace(context).keeping.prune(days, dry_run=dry_run)
    warn(done.warnings)
    if as_json:
        return print_json(done)
    remove, archive, trim = ("Would remove", "archive", "Would trim") if dry_run else ("Removed", "archived", "Trimmed")
    removed = f"{counted(done.notes, 'note')} and {counted(done.sessions, 'session')}"
    say(f"{remove} {removed}, and {archive} {counted(done.archived, 'conversion')}, leaving {_megabytes(done.size)}.")
    if done.trimmed:
        say(f"{trim} the details of {counted(done.trimmed, 'archived conversion')}, for the size limit.")
    return _mention_backup(done.backup)


def export(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="FILE", help="The file to write.")],
    form: Annotated[ExportFormat | None, typer.Option("--format", help="Default: sql for a .sql file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write the whole memory as JSON Lines, or as SQL.

    Example: autoclaude export memory.jsonl
    """
    done = workspace(context).keeping.export(resolved(context, file), form.value if form else None)
    if as_json:
        return print_json(done)
    say(f"Exported to {done.file}: {_listed(done.records)}.")
    return _say_left(done.left)


def take(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="FILE", help="Its kind is told from its contents.")],
    dry_run: _DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Merge in an export, a backup, or a file of AutoClaude's or claude-flow's. The file is only read.

    Example: autoclaude import .swarm/memory.db
    """
    done = workspace(context).keeping.take(resolved(context, file), dry_run=dry_run)
    if as_json:
        return print_json(done)
    say(f"{'Would take' if dry_run else 'Took'}: {_listed(done.taken)}.")
    if done.unchanged:
        say(f"Already here: {_listed(done.unchanged)}.")
    _say_left(done.left)
    return _mention_backup(done.backup)


def sync(context: typer.Context, as_json: AsJson = False) -> None:
    """Write what you taught and ported to .autoclaude/team/, for git, and take in what the team did.

    Example: autoclaude sync
    """
    done = workspace(context).keeping.sync()
    if as_json:
        return print_json(done)
    say(f"Gave: {_listed(done.given)}.\nTook: {_listed(done.taken)}.")
    for label, counts in (("Deleted by the team", done.deleted), ("Not on this branch, so removed", done.absent)):
        if counts:
            say(f"{label}: {_listed(counts)}.")
    for rival in done.rivals:
        say(f"Rival {rival.what} for {rival.about}. The first applies until someone sets it again:", "yellow")
        for version in rival.versions:
            value = "deleted" if version.value is None else json.dumps(version.value, ensure_ascii=False)
            say(f"  {value}, by {version.author} ({version.place})")
    if done.files:
        say("Commit .autoclaude/ to share it.")
    return _mention_backup(done.backup)


def _listed(counts: Counts) -> str:
    return ", ".join(f"{noun} {count:,}" for noun, count in counts.items() if count) or "nothing"


def _say_left(left: Sequence[Left]) -> None:
    for each in left:
        say(f"Left: {each.what} {each.count:,} ({each.reason.removesuffix('.')}).")


def _mention_backup(file: str | None) -> None:
    if file:
        say(f"The memory as it was is in {file}")


def _megabytes(size: int) -> str:
    return f"{size / 2**20:,.1f} MB"
