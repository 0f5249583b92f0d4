"""`status`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import typer
from rich.console import RenderableType
from rich.text import Text

from autoclaude.cli.context import AsJson, resolved, workspace
from autoclaude.cli.output import (
    complain,
    print_json,
    print_some,
    print_table,
    progress_bar,
    say,
    warn,
)
from autoclaude.cli.porting import print_conflicts
from autoclaude.port.ledger.gates import GATES, failures
from autoclaude.port.reports import MemberProgress, ModuleProgress, Progress
from autoclaude.wording import counted

_BAR_WIDTH = 16
_DIFFS_SHOWN = 10
_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}


def status(
    context: typer.Context,
    members: Annotated[bool, typer.Option("--members", help="Also list every member with its state.")] = False,
    html: Annotated[
        str | None, typer.Option(metavar="FILE", help="Also write a page with a map and the progress over time.")
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(metavar="STATE", help=f"Exit with 1 if anything is {', '.join(GATES)}. May be repeated."),
    ] = None,
    conflicts: Annotated[
        bool, typer.Option("--conflicts", help="Check the accepted signatures even in a large workspace.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show how much is ported, from the files as they are now.

    Example: autoclaude status --html progress.html --fail-on stale
    """
    gates = [gate.strip() for given in fail_on or () for gate in given.split(",")]
    if unknown := [gate for gate in gates if gate not in GATES]:
        raise typer.BadParameter(f"--fail-on takes {', '.join(GATES)}, not {unknown[0]!r}.")
    opened = workspace(context)
    with progress_bar("Reading") as on_progress:
        progress = opened.porting.status(on_progress, analyse=True if conflicts else None)
    if html is not None:
        opened.tracking.write_page(progress, resolved(context, html))
    failed = failures(progress, gates)
    if as_json:
        print_json(progress if members else progress.summary())
    else:
        _print_progress(progress, in_full=members)
        if html is not None:
            say(f"\nWrote {html}.")
    if failed:
        complain("failed", "bold red", " ".join(failed))
        raise typer.Exit(1)


def _print_progress(progress: Progress, *, in_full: bool) -> None:
    warn(progress.warnings)
    if not progress.modules:
        say("There is no C# here. `autoclaude init --csharp DIR` says where it is.")
    else:
        modules = [*progress.modules, *([_total(progress.modules)] if progress.modules[1:] else [])]
        headers = ("Module", "Progress", "Ported", "Drafted", "Stale", "Skipped", "Files", "Tests")
        print_table(headers, map(_module_row, modules))
    if in_full and progress.members:
        say()
        print_members(progress.members)
    _print_stale(progress.stale, None if in_full else _DIFFS_SHOWN)
    print_some(
        "Orphans, whose C# was removed (delete the Rust, or `autoclaude unlink` the member):",
        [f"{each.name}, in {each.rust_file}:{each.rust_line} {each.rust_item}" for each in progress.orphans],
    )
    if doubtful := sum(member.is_doubtful for member in progress.members):
        say(f"\nWaiting for `autoclaude link` or `unlink`: {counted(doubtful, 'member')} with a doubtful link.")
    print_conflicts(progress.conflicts)


def _print_stale(stale: Sequence[MemberProgress], limit: int | None) -> None:
    if stale:
        say(
            "\nStale (`autoclaude convert` refreshes drafts; update other Rust, then `autoclaude mark ported`):", "bold"
        )
    for member in stale[:limit]:
        say(f"  {member.name}  {member.file}:{member.line}" + (f" -> {_rust(member)}" if member.rust_file else ""))
        for line in (member.diff or "").split("\n")[1:]:
            say(f"    {'...' if line[0] == '@' else line}", _DIFF_STYLES.get(line[0], ""))
    if limit and stale[limit:]:
        say(f"  and {len(stale) - limit:,} more; --members shows them all.", "dim")


def print_members(members: Sequence[MemberProgress]) -> None:
    print_table(("Member", "State", "C#", "Rust"), map(_member_row, members))


def _rust(member: MemberProgress) -> str:
    place = f"{member.rust_file}:{member.rust_line}" if member.rust_line else member.rust_file
    return " ".join(filter(None, (place, ", ".join(item.path for item in member.rust_items))))


def _member_row(member: MemberProgress) -> tuple[str, str, str, str]:
    remarks = (
        member.rust_tests and f"run by {', '.join(member.rust_tests)}",
        member.is_doubtful and "doubtful link",
        member.error and f"does not compile: {member.error}",
        member.reason,
    )
    rust = " ".join(filter(None, (_rust(member), *(f"({remark})" for remark in remarks if remark))))
    return member.name, member.state, f"{member.file}:{member.line}", rust


def _total(modules: Sequence[ModuleProgress]) -> ModuleProgress:
    counts = [name for name, value in vars(modules[0]).items() if isinstance(value, int)]
    sums: dict[str, Any] = {name: sum(getattr(module, name) for module in modules) for name in counts}
    return replace(modules[0], name="Total", **sums)


def _module_row(module: ModuleProgress) -> tuple[RenderableType | int, ...]:
    wanted = module.members_total - module.members_skipped
    filled = _BAR_WIDTH * module.members_ported // wanted if wanted else 0
    return (
        module.name,
        Text.assemble(("#" * filled, "green"), ("." * (_BAR_WIDTH - filled), "dim")),
        f"{module.members_ported}/{wanted}" + (f" ({module.members_ported * 100 // wanted}%)" if wanted else ""),
        module.members_drafted,
        module.members_stale,
        module.members_skipped,
        f"{module.files_converted}/{module.files_total}",
        f"{module.tests_passing}/{module.tests_total}" if module.tests_total else "-",
    )
