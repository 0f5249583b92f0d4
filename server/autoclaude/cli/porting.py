"""`suggest` and `convert`."""

import re
import sys
from collections import Counter
from typing import Annotated

import typer

from autoclaude.cli.checking import print_errors
from autoclaude.cli.context import AsJson, resolved, workspace
from autoclaude.cli.output import (
    ROWS_SHOWN,
    is_styled,
    print_json,
    print_rest,
    print_some,
    print_table,
    progress_bar,
    say,
    warn,
)
from autoclaude.cli.suggesting import print_suggestions, spelled_conflict
from autoclaude.port.reports import Conflict, Conversion, NewCrate
from autoclaude.port.selection import Lines
from autoclaude.translate.contract import is_knock_on
from autoclaude.wording import counted

_LOCATION = re.compile(r"(?P<file>.+?)(?::(?P<first>\d{1,9})(?:-(?P<last>\d{1,9}))?)?", re.DOTALL)


def suggest(
    context: typer.Context,
    location: Annotated[
        str | None, typer.Argument(metavar="FILE[:LINE[-LINE]]", help="A C# file, or some lines of one.")
    ] = None,
    code: Annotated[str | None, typer.Option(metavar="TEXT", help="C# that is in no file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show Rust for some C#, best first. Writes no Rust.

    Example: autoclaude suggest src/Account.cs:12-20
    """
    if (location is None) == (code is None):
        raise typer.BadParameter("Give either a file or --code.")
    if code is not None:
        result = workspace(context).porting.suggest_code(code)
    else:
        file, lines = _location(location or "")
        result = workspace(context).porting.suggest(resolved(context, file), lines)
    print_suggestions(result, as_json)


def print_conflicts(conflicts: list[Conflict]) -> None:
    heading = "Accepted signatures that no longer suit the C# (convert these members and their callers again):"
    print_some(heading, [spelled_conflict(conflict) for conflict in conflicts])


def _location(text: str) -> tuple[str, Lines | None]:
    match = _LOCATION.fullmatch(text)
    if match is None:
        raise typer.BadParameter("Name a C# file.")
    if match["first"] is None:
        return match["file"], None
    lines = Lines(int(match["first"]), int(match["last"] or match["first"]))
    if not 1 <= lines.first <= lines.last:
        raise typer.BadParameter("Lines count from 1, and the first may not come after the last.")
    return match["file"], lines


def convert(
    context: typer.Context,
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Files, projects or folders. Default: all the C#.")
    ] = None,
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="Where the Rust goes. Default: the workspace's Rust folder.")
    ] = None,
    skeleton: Annotated[
        bool, typer.Option("--skeleton", help="Write the types, and signatures whose bodies are todo!().")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Run cargo, and turn each drafted piece that does not compile into a gap.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace these members' Rust even if it was edited.")] = False,
    add_crates: Annotated[
        bool, typer.Option("--add-crates", help="Add the crates that the Rust needs to your own Cargo.toml too.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write a Cargo crate for each module. Rust that a person edited is kept.

    Example: autoclaude convert src/Bank --out rust
    """
    if skeleton and force:
        raise typer.BadParameter("--skeleton never replaces Rust, so it does not go with --force.")
    with progress_bar("Converting") as on_progress:
        result = workspace(context).porting.convert(
            [resolved(context, path) for path in paths or ()],
            out=None if out is None else resolved(context, out),
            skeleton=skeleton,
            force=force,
            check=check,
            add_crates=add_crates,
            on_progress=on_progress,
        )
    if as_json:
        print_json(result)
    else:
        warn(result.warnings)
        _print_conversion(result, skeleton)
        if result.new_crates:
            _offer_crates(context, result.new_crates)
        elif check:
            print_errors(result.errors, "in Rust that this conversion did not draft, and so left alone")
    if result.errors:
        raise typer.Exit(1)


def _offer_crates(context: typer.Context, wanted: list[NewCrate]) -> None:
    say("\nThe new Rust needs crates that your manifests do not have:", "bold")
    for each in wanted:
        say(f"  {each.manifest}: {each.name} = {each.value}")
    if sys.stdin.isatty() and is_styled(sys.stdout) and typer.confirm("Add them?"):
        workspace(context).porting.add_crates(wanted)
    else:
        say("They were not added. Add them yourself, or convert again with --add-crates.")


def _print_conversion(result: Conversion, skeleton: bool) -> None:
    if skeleton:
        say(f"Outlined {counted(result.members, 'member')}.")
    else:
        say(f"Converted {counted(result.members, 'member')}, {result.complete:,} without gaps.")
    say(f"Wrote {counted(len(result.files), 'file')} in {result.out}." if result.files else "No file had to change.")
    if result.stubs:
        say(f"{counted(len(result.stubs), 'signature')} with a todo!() body will stay pending.")
    print_some("Kept as edited by hand (--force replaces them):", result.kept)
    print_some("Edits replaced:", result.overwritten)
    print_some("Notes:", [f"{note.file}:{note.line}: {note.text}" for note in result.notes])
    if result.gaps:
        say(f"\n{counted(len(result.gaps), 'gap')}, each a todo!() that quotes its C#:", "bold")
        first = {gap.construct: f"{gap.file}:{gap.line}" for gap in reversed(result.gaps)}
        causes = [gap for gap in result.gaps if not is_knock_on(gap.construct)]
        counts = Counter(gap.construct for gap in causes or result.gaps)
        rows = [(construct, count, first[construct]) for construct, count in counts.most_common(ROWS_SHOWN)]
        print_table(("Construct", "Count", "First at"), rows)
        print_rest(len(counts))
    print_conflicts(result.conflicts)
