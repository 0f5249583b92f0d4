"""`gaps`."""

from typing import Annotated

import typer

from autoclaude.cli.context import AsJson, resolved, workspace
from autoclaude.cli.output import print_json, progress_bar, say, warn
from autoclaude.wording import counted

_EXAMPLE_LENGTH = 100


def gaps(
    context: typer.Context,
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Files, projects or folders. Default: all the C#.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many to show. JSON has them all.")] = 15,
    as_json: AsJson = False,
) -> None:
    """Show what is missing, by the members that one lesson would complete. Writes nothing.

    Example: autoclaude gaps src/Bank --limit 5
    """
    with progress_bar("Translating") as on_progress:
        found = workspace(context).feedback.gaps([resolved(context, path) for path in paths or ()], on_progress)
    if as_json:
        return print_json(found)
    warn(found.warnings)
    say(f"{counted(found.members, 'member')} to port, {found.members - found.complete:,} with gaps.")
    for gap in found.gaps[:limit]:
        spread = f"{counted(gap.places, 'place')} in {counted(gap.members, 'member')}"
        say(f"\n{gap.construct} would complete {counted(gap.count, 'member')} ({spread})", "bold")
        say(f"  {gap.example.file}:{gap.example.line}: {gap.example.csharp[:_EXAMPLE_LENGTH]}")
        say(f"  {gap.teach or 'No pattern is proposed for this. Fill its todo!() by hand.'}")
    if len(found.gaps) > limit:
        say(f"\n{len(found.gaps) - limit:,} more. Raise --limit to see them.", "dim")
    if any(gap.teach for gap in found.gaps[:limit]):
        say(
            "\nThe Rust in each command is a stand-in. Put yours there, and the C# type of its result in --returns.",
            "dim",
        )
    return None
