"""What every command shares: `--json`, the folder that it runs in, and its workspace."""

from pathlib import Path
from typing import Annotated

import typer

from autoclaude.cli.running import opened
from autoclaude.workspace import Workspace

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def folder(context: typer.Context) -> Path:
    start: Path = context.obj
    return start


def resolved(context: typer.Context, path: str) -> Path:
    """Paths count from `-C`. Backslashes separate folders on any system, unless a file really has one."""
    given = folder(context) / Path(path).expanduser()
    return given if "\\" not in path or given.exists() else folder(context) / path.replace("\\", "/")


def workspace(context: typer.Context, *, trial: bool = False) -> Workspace:
    return context.with_resource(opened(folder(context), trial=trial))
