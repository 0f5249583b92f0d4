"""`teach`, `types` and `conventions`."""

import json
from enum import StrEnum
from typing import Annotated

import typer

from autoclaude.cli.context import workspace
from autoclaude.cli.output import AsJson, print_json, print_table, say

types = typer.Typer(help="Choose the Rust type for a C# type.", no_args_is_help=True)
conventions = typer.Typer(help="Read and change the port's choices in conventions.toml.", no_args_is_help=True)

_CSharpType = Annotated[str, typer.Argument(metavar="CSHARP", help="A C# type, such as decimal or Queue<T>.")]
_Key = Annotated[str, typer.Argument(metavar="KEY", help="A dotted key, as in TOML.")]


class PatternType(StrEnum):
    TYPE = "type"
    SYNTAX = "syntax"
    IDIOM = "idiom"
    API = "api"


def teach(
    context: typer.Context,
    csharp: Annotated[str, typer.Option(metavar="TEXT", help="The C#. $x is one node, and $$$xs any number.")],
    rust: Annotated[str, typer.Option(metavar="TEXT", help="The Rust, with the same holes.")],
    kind: Annotated[PatternType, typer.Option("--type", help="What the pattern is about.")] = PatternType.IDIOM,
    as_json: AsJson = False,
) -> None:
    """Store a pattern. It applies from the next suggestion on.

    Example: autoclaude teach --csharp 'Log.Info($x)' --rust 'log::info!("{}", $x)'
    """
    pattern = workspace(context).teaching.teach(csharp, rust, kind.value)
    print_json({"id": pattern}) if as_json else say(f"Learned pattern {pattern}.")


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
    as_json: AsJson = False,
) -> None:
    """Map a C# type to a Rust type. It applies from the next suggestion on.

    Example: autoclaude types set decimal Decimal --import rust_decimal::Decimal
    """
    mapping = workspace(context).teaching.set_type(csharp, rust, imports or [])
    print_json(mapping) if as_json else say(f"{mapping.csharp} is now {mapping.rust}.")


@types.command("forget")
def forget_type(context: typer.Context, csharp: _CSharpType, as_json: AsJson = False) -> None:
    """Remove one of your mappings, so that the default applies again.

    Example: autoclaude types forget decimal
    """
    workspace(context).teaching.forget_type(csharp)
    print_json({"forgotten": csharp}) if as_json else say(f"Forgot the mapping of {csharp}.")


@conventions.command("list")
def list_conventions(context: typer.Context, as_json: AsJson = False) -> None:
    """List the conventions that are set.

    Example: autoclaude conventions list
    """
    found = workspace(context).teaching.conventions()
    if as_json:
        print_json({"conventions": found})
    elif found:
        print_table(("Key", "Value"), [(key, _spelled(value)) for key, value in found.items()])
    else:
        say("No convention is set, so the defaults apply.")


@conventions.command("set", context_settings={"ignore_unknown_options": True})
def set_convention(
    context: typer.Context,
    key: _Key,
    value: Annotated[str, typer.Argument(metavar="VALUE", help="A TOML value, or plain text.")],
    as_json: AsJson = False,
) -> None:
    """Set a convention. The file's comments and layout are kept.

    Example: autoclaude conventions set overflow wrap
    """
    stored = workspace(context).teaching.set_convention(key, value)
    print_json({"key": key, "value": stored}) if as_json else say(f"{key} = {_spelled(stored)}")


@conventions.command("unset")
def unset_convention(context: typer.Context, key: _Key, as_json: AsJson = False) -> None:
    """Remove a convention, so that the default applies again.

    Example: autoclaude conventions unset overflow
    """
    workspace(context).teaching.unset_convention(key)
    print_json({"unset": key}) if as_json else say(f"{key} is no longer set.")


def _spelled(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
