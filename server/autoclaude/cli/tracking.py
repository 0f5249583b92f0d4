"""`next`, `mark`, `link` and `unlink`."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated

import typer

from autoclaude.cli.context import AsJson, folder, workspace
from autoclaude.cli.output import print_json, print_table, say, warn
from autoclaude.cli.status import print_members
from autoclaude.port.ledger.order import Step
from autoclaude.port.ledger.targets import is_rust
from autoclaude.port.reports import MemberProgress
from autoclaude.wording import counted

_STEPS_SHOWN = 30
_MEMBERS_SHOWN = 10

Ends = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="CSHARP... [RUST]...",
        help="C# as a name or FILE.cs:LINE. Rust as Type::item, FILE.rs::PATH, FILE.rs:LINE or FILE.rs.",
    ),
]
RustEnds = Annotated[
    list[str] | None,
    typer.Option("--rust", metavar="ITEM", help="Rust whose name could pass for C#, such as Account.balance."),
]


class Mark(StrEnum):
    PORTED = "ported"
    SKIPPED = "skipped"
    PENDING = "pending"


def next_(
    context: typer.Context,
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TARGET]...", help="Only these members, types or files, and what they need."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=f"At most N steps. Default: {_STEPS_SHOWN}; all with --json.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show what to port next: leaves first, and cycles together.

    Example: autoclaude next Bank.Account --limit 5
    """
    limit = limit or (None if as_json else _STEPS_SHOWN)
    agenda = workspace(context).tracking.next(targets or (), limit, folder=folder(context))
    if as_json:
        return print_json(agenda)
    warn(agenda.warnings)
    if not agenda.next:
        return say("Nothing is left to port.")
    rows = [row for number, step in enumerate(agenda.next, 1) for row in _rows(number, step)]
    print_table(("Step", "Member", "State", "C#", "When"), rows)
    rest = agenda.remaining - len(rows)
    return say(f"and {counted(rest, 'more member')}; --limit shows more.", "dim") if rest else None


def _rows(number: int, step: Step) -> list[tuple[str, ...]]:
    when = f"after {counted(len(step.waits_for), 'member')} above" if step.waits_for else "now"
    when += f", as a cycle of {len(step.members)}" if step.members[1:] else ""
    return [
        (str(number), member.name, member.state, f"{member.file}:{member.line}", "" if at else when)
        for at, member in enumerate(step.members)
    ]


def mark(
    context: typer.Context,
    state: Annotated[Mark, typer.Argument(metavar="ported|skipped|pending", help="The state to set.")],
    targets: Annotated[
        list[str],
        typer.Argument(metavar="TARGET...", help="A member (by name or FILE:LINE), a type, a file or a glob."),
    ],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. `status --members` shows it.")] = "",
    as_json: AsJson = False,
) -> None:
    """Set the state of members. Marking a stale one ported says that its Rust is up to date.

    Example: autoclaude mark skipped "src/Legacy/**" --reason "Windows only"
    """
    members = workspace(context).tracking.mark(state.value, targets, reason, folder=folder(context))
    bare = sum(not member.rust_file for member in members) if state is Mark.PORTED else 0
    if bare and not as_json:
        warn([f"No Rust is linked to {counted(bare, 'member')}, so only the C# is watched. See `autoclaude link`."])
    _report("Marked", members, as_json)


def link(
    context: typer.Context,
    ends: Ends = None,
    rust: RustEnds = None,
    add: Annotated[bool, typer.Option("--add", help="Keep the Rust that the members are linked to already.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say which Rust ports some C#. With no Rust, confirm a doubtful link.

    Example: autoclaude link Bank.Account.Fee rust/src/account.rs::Account::charge
    """
    csharp, items = _sides(ends or [], rust or [])
    if not items and len(csharp) > 1:
        items = [csharp.pop()]
    _report("Linked", workspace(context).tracking.link(csharp, items, add=add, folder=folder(context)), as_json)


def unlink(context: typer.Context, ends: Ends = None, rust: RustEnds = None, as_json: AsJson = False) -> None:
    """End the links of some C#, of some Rust, or only those between the two. No file changes.

    Example: autoclaude unlink src/Account.cs:12
    """
    csharp, items = _sides(ends or [], rust or [])
    _report("Unlinked", workspace(context).tracking.unlink(csharp, items, folder=folder(context)), as_json)


def _sides(ends: list[str], rust: list[str]) -> tuple[list[str], list[str]]:
    if not ends and not rust:
        raise typer.BadParameter("Name the C# and the Rust.")
    return [end for end in ends if not is_rust(end)], [*filter(is_rust, ends), *rust]


def _report(verb: str, members: Sequence[MemberProgress], as_json: bool) -> None:
    if as_json:
        return print_json({"members": members})
    states = ", ".join(f"{count:,} {state}" for state, count in Counter(member.state for member in members).items())
    say(f"{verb} {counted(len(members), 'member')}: {states}." if members else "Done. No member of today's C# changed.")
    return print_members(members) if 0 < len(members) <= _MEMBERS_SHOWN else None
