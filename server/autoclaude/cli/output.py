"""Prints results for people and for programs. Text from the user's code is never read as markup."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated

import typer
from rich import box
from rich.console import Console, RenderableType
from rich.text import Text

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]

ROWS_SHOWN = 10
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# A pipe has no width, and a wrapped path or name could not be searched for.
_PIPE_WIDTH = 10_000

warned: set[str] = set()
"""What this command has warned of already."""


def console(*, stderr: bool = False) -> Console:
    result = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not result.is_terminal:
        result.width = _PIPE_WIDTH
    return result


def plain(text: str) -> str:
    """Without the characters that would steer a terminal."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def say(text: str = "", style: str = "") -> None:
    console().print(Text(plain(text), style), soft_wrap=True)


def complain(label: str, style: str, message: str) -> None:
    console(stderr=True).print(Text.assemble((f"{label}: ", style), plain(message)), soft_wrap=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        if warning not in warned:
            warned.add(warning)
            complain("warning", "bold yellow", warning)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=lambda other: asdict(other) if _is_record(other) else str(other)))


def _is_record(value: object) -> bool:
    return hasattr(value, "__dataclass_fields__")


def print_table(headers: Sequence[str], rows: Iterable[Sequence[RenderableType | int]]) -> None:
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in rows:
        table.add_row(*(Text(plain(str(cell))) if isinstance(cell, str | int) else cell for cell in row))
    console().print(table)


def print_some(heading: str, lines: Sequence[str]) -> None:
    if lines:
        say(f"\n{heading}", "bold")
        for line in lines[:ROWS_SHOWN]:
            say(f"  {line}")
        print_rest(len(lines))


def print_rest(total: int) -> None:
    if total > ROWS_SHOWN:
        say(f"  and {total - ROWS_SHOWN:,} more; --json lists them all.", "dim")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Takes the steps done and their total. It shows only on a terminal, and leaves nothing behind."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    errors = console(stderr=True)
    columns = (TextColumn(label), BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
