"""`refresh`, and the options and output that every command which changes a decision shares."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Annotated

import typer

from autoclaude.cli.context import AsJson, workspace
from autoclaude.cli.output import print_json, print_some, say, warn
from autoclaude.errors import AutoClaudeError
from autoclaude.learn.refreshing import Impact
from autoclaude.wording import counted

DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what it would reach and change, and keep nothing.")]
NoRefresh = Annotated[bool, typer.Option("--no-refresh", help="Leave the drafts for a later `refresh` or `convert`.")]


def refresh(context: typer.Context, dry_run: DryRun = False, as_json: AsJson = False) -> None:
    """Bring the drafts that nobody has edited up to date with today's lessons, types, conventions and signatures.

    Example: autoclaude refresh --dry-run
    """
    impact = workspace(context, trial=dry_run).decisions.follow_all()
    if impact.warnings and not impact.refreshed:
        raise AutoClaudeError(impact.warnings[0])
    headline = "" if impact.refreshed else "Every unedited draft is up to date."
    report({}, headline, impact if as_json else replace(impact, places=[]), dry_run=dry_run, as_json=as_json)


def report(result: Mapping[str, object], headline: str, impact: Impact, *, dry_run: bool, as_json: bool) -> None:
    if as_json:
        return print_json({**result, **asdict(impact), "dry_run": dry_run})
    if dry_run:
        say("This is a dry run. Nothing was stored or written.", "bold")
    if headline:
        say(headline)
    return print_impact(impact, dry_run=dry_run)


def print_impact(impact: Impact, *, dry_run: bool = False) -> None:
    warn(impact.warnings)
    members = len({(place.file, place.member) for place in impact.places})
    print_some(
        f"It reaches {counted(len(impact.places), 'place')} in {counted(members, 'member')}:",
        [f"{place.file}:{place.line}: {place.csharp}" for place in impact.places],
    )
    drafts = f"{counted(len(impact.refreshed), 'draft')} in {counted(len(impact.files), 'file')}"
    print_some(f"{'Would refresh' if dry_run else 'Refreshed'} {drafts}:", impact.refreshed)
    print_some("Edited by hand, so left for you to change (`convert --force` replaces them):", impact.edited)
    if impact.retired:
        segments = counted(len(impact.retired), "remembered member")
        say(f"\n{'Would retire' if dry_run else 'Retired'} {segments} that did it another way.")
    conflicts = [f"{each.file}:{each.line}: {each.member}: {each.text}" for each in impact.conflicts]
    print_some("Accepted signatures that no longer suit:", conflicts)
