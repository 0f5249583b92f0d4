"""Prints results for people and for programs. Text from the user's code is never read as markup."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

ROWS_SHOWN = 10
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# A pipe has no width, and a wrapped path or name could not be searched for.
_PIPE_WIDTH = 10_000

warned: set[str] = set()
"""What this command has warned of already."""


def is_styled(stream: TextIO) -> bool:
    """Whether rich would colour it. Plain lines do without rich, which is slow to import."""
    may_be = stream.isatty() or "FORCE_COLOR" in os.environ or "TTY_COMPATIBLE" in os.environ
    return may_be and console(stderr=stream is sys.stderr).is_terminal


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    result = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not result.is_terminal:
        result.width = _PIPE_WIDTH
    return result


def plain(text: str) -> str:
    """Without the characters that would steer a terminal."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def say(text: str = "", style: str = "") -> None:
    _print_line(sys.stdout, plain(text), style)


def complain(label: str, style: str, message: str) -> None:
    _print_line(sys.stderr, f"{label}: ", style, plain(message))


def _print_line(stream: TextIO, styled: str, style: str, rest: str = "") -> None:
    if is_styled(stream):
        from rich.text import Text

        console(stderr=stream is sys.stderr).print(Text.assemble((styled, style), rest), soft_wrap=True)
    else:
        print((styled + rest).expandtabs(), file=stream, flush=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        if warning not in warned:
            warned.add(warning)
            complain("warning", "bold yellow", warning)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=lambda other: asdict(other) if _is_record(other) else str(other)))


def _is_record(value: object) -> bool:
    return hasattr(value, "__dataclass_fields__")


def print_table(headers: Sequence[str], rows: Iterable[Sequence["RenderableType | int"]]) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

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


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Takes the steps done and their total. It shows only on a terminal, and leaves nothing behind."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    errors = console(stderr=True)
    columns = (TextColumn(label), BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
