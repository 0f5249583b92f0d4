"""What every command shares: the folder that it runs in, and its workspace."""

from pathlib import Path

import typer

from autoclaude.cli.output import warn, warned
from autoclaude.workspace import Workspace


def folder(context: typer.Context) -> Path:
    start: Path = context.obj
    return start


def resolved(context: typer.Context, path: str) -> Path:
    """Paths count from `-C`. Backslashes separate folders on any system, unless a file really has one."""
    given = folder(context) / Path(path).expanduser()
    return given if "\\" not in path or given.exists() else folder(context) / path.replace("\\", "/")


def workspace(context: typer.Context, *, trial: bool = False) -> Workspace:
    opened = Workspace(folder(context), trial=trial)
    warned.clear()
    context.call_on_close(opened.close)
    context.call_on_close(lambda: warn(opened.keeping.parting_warnings()))
    return opened
