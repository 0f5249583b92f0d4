"""`types` and `conventions`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from autoclaude.cli.context import AsJson, workspace
from autoclaude.cli.impact import DryRun, NoRefresh, report
from autoclaude.cli.output import print_json, print_table, say

types = typer.Typer(help="Choose the Rust type for a C# type.", no_args_is_help=True)
conventions = typer.Typer(help="Read and change the port's choices in conventions.toml.", no_args_is_help=True)

_CSharpType = Annotated[str, typer.Argument(metavar="CSHARP", help="A C# type, such as decimal or Queue<T>.")]
_Key = Annotated[str, typer.Argument(metavar="KEY", help="A dotted key, as in TOML.")]


@types.command("list")
def list_types(context: typer.Context, as_json: AsJson = False) -> None:
    """List the type mappings: yours, and the defaults.

    Example: autoclaude types list
    """
    mappings = workspace(context).teaching.types()
    if as_json:
        return print_json({"types": mappings})
    rows = [(mapping.csharp, mapping.rust, ", ".join(mapping.imports), mapping.origin) for mapping in mappings]
    return print_table(("C#", "Rust", "Imports", "Origin"), rows)


@types.command("set")
def set_type(
    context: typer.Context,
    csharp: _CSharpType,
    rust: Annotated[str, typer.Argument(metavar="RUST", help="The Rust type.")],
    imports: Annotated[
        list[str] | None, typer.Option("--import", metavar="PATH", help="A path to `use`. May be repeated.")
    ] = None,
    dry_run: DryRun = False,
    no_refresh: NoRefresh = False,
    as_json: AsJson = False,
) -> None:
    """Map a C# type to a Rust type, and refresh the drafts that nobody has edited.

    Example: autoclaude types set decimal Decimal --import rust_decimal::Decimal
    """
    port = workspace(context, trial=dry_run)
    mapping, impact = port.decisions.change_type(
        csharp, lambda: port.teaching.set_type(csharp, rust, imports or []), refresh=not no_refresh
    )
    headline = f"{mapping.csharp} {'would be' if dry_run else 'is now'} {mapping.rust}."
    report(asdict(mapping), headline, impact, dry_run=dry_run, as_json=as_json)


@types.command("forget")
def forget_type(
    context: typer.Context,
    csharp: _CSharpType,
    dry_run: DryRun = False,
    no_refresh: NoRefresh = False,
    as_json: AsJson = False,
) -> None:
    """Remove one of your mappings, so that the default applies again.

    Example: autoclaude types forget decimal
    """
    port = workspace(context, trial=dry_run)
    _, impact = port.decisions.change_type(csharp, lambda: port.teaching.forget_type(csharp), refresh=not no_refresh)
    headline = f"{'Would forget' if dry_run else 'Forgot'} the mapping of {csharp}."
    report({"forgotten": csharp}, headline, impact, dry_run=dry_run, as_json=as_json)


@conventions.command("list")
def list_conventions(context: typer.Context, as_json: AsJson = False) -> None:
    """List the conventions that are set, and those that the Rust shows.

    Example: autoclaude conventions list
    """
    opened = workspace(context)
    found, observed = opened.teaching.conventions(), opened.tasking.habits()
    lines = [*observed.lines()]
    if as_json:
        return print_json({"conventions": found} | ({"observed": observed} if lines else {}))
    if found:
        print_table(("Key", "Value"), [(key, _spelled(value)) for key, value in found.items()])
    else:
        say("No convention is set, so the defaults apply.")
    if lines:
        say("\nAs agents are told, from the Rust and from what is set", "bold")
        say("\n".join(f"  {line}" for line in lines))
    return None


@conventions.command("set", context_settings={"ignore_unknown_options": True})
def set_convention(
    context: typer.Context,
    key: _Key,
    value: Annotated[str, typer.Argument(metavar="VALUE", help="A TOML value, or plain text.")],
    dry_run: DryRun = False,
    no_refresh: NoRefresh = False,
    as_json: AsJson = False,
) -> None:
    """Set a convention, and refresh the drafts that nobody has edited. The file's comments and layout are kept.

    Example: autoclaude conventions set overflow wrap
    """
    port = workspace(context, trial=dry_run)
    stored, impact = port.decisions.change_convention(
        key, lambda: port.teaching.set_convention(key, value), refresh=not no_refresh
    )
    report({"key": key, "value": stored}, f"{key} = {_spelled(stored)}", impact, dry_run=dry_run, as_json=as_json)


@conventions.command("unset")
def unset_convention(
    context: typer.Context, key: _Key, dry_run: DryRun = False, no_refresh: NoRefresh = False, as_json: AsJson = False
) -> None:
    """Remove a convention, so that the default applies again.

    Example: autoclaude conventions unset overflow
    """
    port = workspace(context, trial=dry_run)
    _, impact = port.decisions.change_convention(
        key, lambda: port.teaching.unset_convention(key), refresh=not no_refresh
    )
    headline = f"{key} {'would no longer be' if dry_run else 'is no longer'} set."
    report({"unset": key}, headline, impact, dry_run=dry_run, as_json=as_json)


def _spelled(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
