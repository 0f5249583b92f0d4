"""The `autoclaude` command: its options, `init` and `serve`."""

from typing import Annotated

import typer

from autoclaude.cli import serve_in
from autoclaude.cli.commands import OnDemand
from autoclaude.cli.context import AsJson, folder
from autoclaude.cli.output import print_json, say
from autoclaude.cli.running import reporting_failures, starting_folder
from autoclaude.resources import VERSION
from autoclaude.workspace import Workspace

app = typer.Typer(
    name="autoclaude",
    cls=OnDemand,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"autoclaude {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    directory: Annotated[str, typer.Option("-C", metavar="DIR", help="Run as if started in this folder.")] = ".",
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A translation memory for porting C# to Rust."""
    context.obj = starting_folder(directory)


@app.command()
def init(
    context: typer.Context,
    rust: Annotated[str | None, typer.Option(metavar="DIR", help="Where the Rust goes. Default: rust.")] = None,
    csharp: Annotated[
        list[str] | None, typer.Option(metavar="DIR", help="A folder of C#. May be repeated. Default: this folder.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make this folder a workspace, or add roots to it.

    Example: autoclaude init --rust . --csharp ../neo-vm
    """
    roots = Workspace.initialise(folder(context), rust, csharp or [])
    rust_root, csharp_roots = roots.display(roots.rust), [roots.display(root) for root in roots.csharp]
    if as_json:
        print_json({"workspace": str(roots.workspace), "rust": rust_root, "csharp": csharp_roots})
    else:
        say(f"{roots.workspace} is a workspace.\nC#:   {', '.join(csharp_roots)}\nRust: {rust_root}")


@app.command()
def serve(
    context: typer.Context,
    _: Annotated[bool, typer.Option("--stdio", help="Has no effect. Some editors always pass it.")] = False,
) -> None:
    """Run the language server on standard input and output.

    Example: autoclaude serve
    """
    serve_in(folder(context))


def main() -> None:
    with reporting_failures():
        app(prog_name="autoclaude")
