"""`adopt` and `review`."""

import json
from enum import StrEnum
from typing import Annotated

import typer
from rich import box
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from autoclaude.cli.context import AsJson, folder, resolved, workspace
from autoclaude.cli.output import console, plain, print_json, print_table, progress_bar, say, warn
from autoclaude.learn.adoption.reports import Adoption, OneSided, Review, ReviewedPair, ReviewMark
from autoclaude.wording import counted

_ROWS_SHOWN = 10
_SIDE_BY_SIDE_WIDTH = 160


class Mark(StrEnum):
    reviewed = "reviewed"
    tested = "tested"
    different = "different"
    none = "none"


_MARKS: dict[Mark, ReviewMark] = {Mark.reviewed: "reviewed", Mark.tested: "tested", Mark.different: "different"}


def adopt(
    context: typer.Context,
    rust: Annotated[str, typer.Argument(metavar="RUST_DIR", help="The folder of the Rust port.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and write nothing at all.")] = False,
    at: Annotated[str | None, typer.Option(metavar="REV", help="The git revision of the C# that was ported.")] = None,
    as_json: AsJson = False,
) -> None:
    """Link a port that is under way to its C#, and learn from it. Writes no Rust.

    Example: autoclaude adopt ../shop-rs --at v2.1 --dry-run
    """
    with progress_bar("Adopting") as on_progress:
        result = workspace(context).adopting.adopt(
            resolved(context, rust), dry_run=dry_run, at=at, on_progress=on_progress
        )
    if as_json:
        return print_json(result)
    warn(result.warnings)
    return _print_adoption(result)


def _print_adoption(result: Adoption) -> None:
    rows = ((m.name, m.members_total, m.members_linked, m.members_doubtful, m.members_stale) for m in result.modules)
    print_table(("Module", "Members", "Linked", "Doubtful", "Stale"), rows)
    linked = f"{result.members_linked:,} of {counted(result.members_total, 'member')}"
    say(f"\nCoverage: {linked} ({result.coverage:.0%}) linked to {result.rust}.")
    sections = {
        "Stale, as their C# has changed since it was ported": [
            f"{k.file}:{k.line}: {k.member}" for k in result.links if k.state == "stale"
        ],
        "Doubtful, until you confirm them": [
            f"{k.member} ~ {k.rust_item or k.rust_file} ({k.score:.2f})" for k in result.links if k.doubtful
        ],
        "Conventions found": [f"{key} = {json.dumps(value)}" for key, value in result.conventions.items()],
    }
    for heading, findings in (("Types", result.types), ("Names", result.names), ("Patterns", result.patterns)):
        sections[heading] = [f"{each.csharp} -> {each.rust} ({len(each.examples)} pairs)" for each in findings]
    for heading, lines in sections.items():
        if lines:
            shown = lines if heading.startswith("Conventions") else lines[:_ROWS_SHOWN]
            say(f"\n{heading}:", "bold")
            say(
                "\n".join(f"  {line}" for line in shown)
                + (f"\n  and {len(lines) - len(shown):,} more" if shown != lines else "")
            )
    say(f"\n{counted(result.segments, 'member')} can be recalled as segments.")
    if result.dry_run:
        say("This was a dry run: nothing was written.")
    else:
        say("Linked is not the same as right: `autoclaude review` shows the most suspicious pairs first.")


def review(
    context: typer.Context,
    targets: Annotated[
        list[str] | None, typer.Argument(metavar="[TARGET]...", help="Members, types, files or globs. Default: all.")
    ] = None,
    doubtful: Annotated[bool, typer.Option("--doubtful", help="Only the links that wait for confirmation.")] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Show this many. Default: 10, or all in JSON.")
    ] = None,
    confirm: Annotated[bool, typer.Option("--confirm", help="Accept the targets' doubtful links.")] = False,
    reject: Annotated[bool, typer.Option("--reject", help="Remove the targets' doubtful links for good.")] = False,
    mark: Annotated[Mark | None, typer.Option(help="Record what you found. `different` means on purpose.")] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. Needed for `--mark different`.")] = "",
    as_json: AsJson = False,
) -> None:
    """Show linked pairs side by side, the most suspicious first, or record a decision about some.

    Example: autoclaude review src/Account.cs:12 --mark different --reason "rounds to the cent"
    """
    decisions = confirm + reject + (mark is not None)
    if decisions > 1 or (reason and not mark):
        raise typer.BadParameter("Give one of --confirm, --reject and --mark, and --reason only with --mark.")
    if decisions and not targets:
        raise typer.BadParameter("Say which members: FILE:LINE, a name, a type, a file or a glob.")
    if mark == Mark.different and not reason.strip():
        raise typer.BadParameter("A difference on purpose needs its reason. Add --reason TEXT.")
    adopting, base = workspace(context).adopting, folder(context)
    if not decisions:
        return _show(adopting.review(targets or (), doubtful=doubtful, folder=base), limit, as_json)
    if mark:
        done, members = "marked", adopting.mark(targets or (), _MARKS.get(mark), reason, folder=base)
    else:
        done, members = (
            "confirmed" if confirm else "rejected",
            adopting.decide(targets or (), confirm=confirm, folder=base),
        )
    return print_json({done: members}) if as_json else say(f"{done.capitalize()} {counted(len(members), 'link')}.")


def _show(result: Review, limit: int | None, as_json: bool) -> None:
    if as_json:
        return print_json({"pairs": result.pairs[:limit], "total": len(result.pairs), "warnings": result.warnings})
    warn(result.warnings)
    shown = result.pairs[: limit or _ROWS_SHOWN]
    for pair in shown:
        _print_pair(pair)
    if not shown:
        return say("There is no such link to review. `autoclaude adopt RUST_DIR` links a port to its C#.")
    waiting, marked = sum(pair.doubtful for pair in result.pairs), sum(bool(pair.mark) for pair in result.pairs)
    say(f"{len(shown):,} of {counted(len(result.pairs), 'pair')} shown. Doubtful: {waiting:,}. Marked: {marked:,}.")
    return say("To decide: autoclaude review FILE:LINE --confirm | --reject | --mark reviewed|tested|different")


def _print_pair(pair: ReviewedPair) -> None:
    facts = [f"suspicion {pair.suspicion:.2f}", f"score {pair.score:.2f}", "doubtful" if pair.doubtful else pair.state]
    facts += [f"by {', '.join(pair.evidence)}"] if pair.doubtful and pair.evidence else []
    facts += [f"marked {pair.mark}" + (f": {pair.reason}" if pair.reason else "")] if pair.mark else []
    facts += [f"changed since it was marked {pair.lapsed}"] if pair.lapsed else []
    say(f"{pair.member} ~ {pair.rust_item or pair.rust_file}", "bold")
    say("; ".join(facts))
    output = console()
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        width=output.width if output.is_terminal else _SIDE_BY_SIDE_WIDTH,
    )
    for place in (f"{pair.file}:{pair.line}", f"{pair.rust_file}:{pair.rust_line}"):
        table.add_column(Text(plain(place)), ratio=1, overflow="fold")
    sides = ((pair.csharp, "csharp"), (pair.rust, "rust"))
    table.add_row(*(Syntax(plain(code), language, theme="ansi_dark", word_wrap=True) for code, language in sides))
    table.expand = True
    output.print(table)
    _print_one_sided("C#", pair.only_csharp)
    _print_one_sided("Rust", pair.only_rust)
    say()


def _print_one_sided(language: str, found: OneSided) -> None:
    for kind, own in vars(found).items():
        if own:
            say(f"Only in the {language}, {kind}: {', '.join(own)}", "yellow")
