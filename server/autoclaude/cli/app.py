"""The `autoclaude` command: its options, `init` and `serve`, and how it ends."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from autoclaude.cli import serve_in
from autoclaude.cli.commands import OnDemand
from autoclaude.cli.context import folder
from autoclaude.cli.output import AsJson, complain, print_json, say
from autoclaude.errors import AutoClaudeError
from autoclaude.resources import version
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
        say(f"autoclaude {version()}")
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
    context.obj = Path(directory).expanduser().absolute()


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
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe has a legacy code page, and Rust is UTF-8.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        app(prog_name="autoclaude")
    except AutoClaudeError as error:
        _fail(str(error))
    except UnicodeEncodeError as error:
        _fail(f"{error.object!a} cannot be spelled in this system's encoding, {error.encoding}. Set PYTHONUTF8=1.")
    except OSError as error:
        _fail(f"{error.filename or 'A file'} cannot be used: {error.strerror}. Check the path and its permissions.")


def _fail(message: str) -> None:
    if "--json" in sys.argv[1:]:
        print_json({"error": message})
    complain("error", "bold red", message)
    sys.exit(1)
