"""`patterns`: look lessons up, judge them and forget them."""

from dataclasses import asdict
from typing import Annotated

import typer

from autoclaude.cli import learning
from autoclaude.cli.context import AsJson, workspace
from autoclaude.cli.impact import DryRun, NoRefresh, report
from autoclaude.cli.output import print_json, print_some, print_table, say
from autoclaude.learn.browsing import Listed
from autoclaude.learn.concordance import Hit
from autoclaude.learn.outcomes import VERDICTS
from autoclaude.learn.refreshing import Impact
from autoclaude.wording import one_line

patterns = typer.Typer(help="Look up, judge and forget what the memory has learned.", no_args_is_help=True)

_Id = Annotated[str, typer.Argument(metavar="ID", help="An id, its first four characters, or a catalogue entry's id.")]
_CELL_LENGTH = 60


@patterns.command("list")
def list_patterns(
    context: typer.Context,
    catalogue: Annotated[bool, typer.Option("--catalogue", help="Also list every built-in entry.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the lessons and improvements with their records, and the catalogue entries that have one.

    Example: autoclaude patterns list
    """
    found = workspace(context).feedback.patterns(catalogue=catalogue)
    if as_json:
        print_json({"patterns": found})
    elif found:
        print_table(("Id", "Kind", "From", "To", "Uses", "Good", "Bad", "Score", "Elo"), map(_row, found))
    else:
        say("Nothing has been learned yet. `autoclaude gaps` shows what would help most.")


def _row(each: Listed) -> tuple[str | int, ...]:
    kind = f"{each.kind} (personal)" if each.personal else each.kind
    sides = ("" if each.kind == "catalogue" else _cell(each.csharp)), _cell(each.rust)
    counts = each.usage_count, each.success_count, each.failure_count
    return each.id, kind, *sides, *counts, f"{each.score:.2f}", f"{each.elo:.0f}"


def _cell(code: str) -> str:
    return one_line(code, _CELL_LENGTH)


@patterns.command()
def show(context: typer.Context, pattern_id: _Id, as_json: AsJson = False) -> None:
    """Show a pattern with its record, examples, relations and history.

    Example: autoclaude patterns show 1e14f9d6
    """
    shown = workspace(context).feedback.show(pattern_id)
    if as_json:
        return print_json(shown.flat())
    each = shown.pattern
    say(f"{each.kind} {each.id}", "bold")
    _print_pair(each.csharp, each.rust, is_improvement=each.kind == "improvement")
    origin = [each.origin, each.author and f"by {each.author}", each.created_at and f"on {each.created_at[:10]}"]
    limits = ["personal" if each.personal else "", f"only in {each.scope}" if each.scope else ""]
    say(", ".join(filter(None, [" ".join(filter(None, origin)), *limits])))
    say(_record(each))
    print_some("Rejected because:", each.rejections)
    print_some("Rivals:", each.rivals)
    print_some("Relations:", [f"{link.lesson} {link.kind} {link.other}" for link in shown.relations])
    print_some("Examples:", [f"{_cell(example.csharp)}  ->  {_cell(example.rust)}" for example in shown.examples])
    history = [f"{event.at[:16]}  {event.kind}  {event.author}  {event.text}".rstrip() for event in shown.history]
    return print_some("History, the latest first:", history[::-1])


def _record(each: Listed) -> str:
    gain = "" if each.gain is None else f" Stated gain {each.gain:g}%."
    return (
        f"Uses {each.usage_count}, successes {each.success_count}, failures {each.failure_count}. "
        f"Confidence {each.confidence:.2f}, weight {each.weight:.2f}, score {each.score:.2f}, Elo {each.elo:.0f}.{gain}"
    )


def _print_pair(source: str, target: str, *, is_improvement: bool = False) -> None:
    for label, text in zip(("From:", "To:") if is_improvement else ("C#:", "Rust:"), (source, target), strict=True):
        say(f"  {label:6}" + text.replace("\n", "\n        "))


@patterns.command()
def search(
    context: typer.Context,
    query: Annotated[list[str], typer.Argument(metavar="TEXT", help="A name, or some C# or Rust.")],
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="The most results to give.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Show how something was ported before: in lessons, linked members, segments and the catalogue.

    Example: autoclaude patterns search Math.Round
    """
    hits = workspace(context).feedback.search(" ".join(query))
    if as_json:
        return print_json({"results": hits[:limit], "total": len(hits)})
    for hit in hits[:limit]:
        _print_hit(hit)
    if len(hits) > limit:
        say(f"{len(hits) - limit:,} more. Raise --limit to see them.", "dim")
    return None if hits else say("Nothing like that has been ported or taught.")


def _print_hit(hit: Hit) -> None:
    where = f"{hit.member} ({' -> '.join(filter(None, (hit.file, hit.rust_file)))})" if hit.member else hit.id
    say(f"{hit.kind} {where}", "bold")
    is_narrowed = hit.csharp_lines and hit.rust_lines
    sides = ("\n".join(hit.csharp_lines), "\n".join(hit.rust_lines)) if is_narrowed else (hit.csharp, hit.rust)
    _print_pair(*sides, is_improvement=hit.kind == "improvement")
    say()


@patterns.command()
def feedback(
    context: typer.Context,
    pattern_id: _Id,
    verdict: Annotated[str | None, typer.Argument(metavar="VERDICT", help=f"One of {', '.join(VERDICTS)}.")] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. A rejection's is shown the next time.")] = "",
    over: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="The rival that it is chosen over. Default: all of them.")
    ] = None,
    gain: Annotated[float | None, typer.Option(metavar="PERCENT", help="An improvement's measured gain.")] = None,
    no_refresh: NoRefresh = False,
    as_json: AsJson = False,
) -> None:
    """Grade a pattern, report how it fared, or choose it over a rival.

    Example: autoclaude patterns feedback 1e14f9d6 rejected --reason "loses the sign"
    """
    verdict = verdict.lower().replace("-", "_") if verdict else "chosen" if over else None
    if verdict not in VERDICTS and (verdict or gain is None):
        raise typer.BadParameter(f"Give one of {', '.join(VERDICTS)}.", param_hint="VERDICT")
    if over and verdict != "chosen":
        raise typer.BadParameter("It goes only with `chosen`.", param_hint="--over")
    port = workspace(context)
    listed, moved = port.feedback.judge(pattern_id, verdict, reason, over or (), gain)
    impact = port.decisions.follow_lessons(moved, refresh=not no_refresh) if moved else Impact()
    headline = _record(listed) + ("\nAnother of the rivals now applies." if moved else "")
    report(asdict(listed), headline, impact, dry_run=False, as_json=as_json)


@patterns.command()
def forget(
    context: typer.Context,
    pattern_id: _Id,
    dry_run: DryRun = False,
    no_refresh: NoRefresh = False,
    as_json: AsJson = False,
) -> None:
    """Undo a lesson: its unedited drafts are written again, and the segments that it retired return.

    Example: autoclaude patterns forget 1e14f9d6
    """
    port = workspace(context, trial=dry_run)
    listed = port.feedback.forget(pattern_id)
    if listed.kind in ("name", "type") and not no_refresh:
        impact = port.decisions.follow_all([listed.id])
    else:
        impact = port.decisions.follow_lessons([listed.id, *listed.rivals], refresh=not no_refresh)
    headline = f"{'Would forget' if dry_run else 'Forgot'} {listed.kind} {listed.id}: {_cell(listed.csharp)}"
    report({"forgotten": listed.id}, headline, impact, dry_run=dry_run, as_json=as_json)


patterns.command()(learning.confirm)
patterns.command()(learning.verify)
