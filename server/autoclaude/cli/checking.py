"""`check`."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import typer

from autoclaude.cli.context import AsJson, workspace
from autoclaude.cli.output import print_json, say
from autoclaude.port.reports import CompileError
from autoclaude.wording import counted

_SHOWN = 10


def check(
    context: typer.Context,
    tests: Annotated[bool, typer.Option("--tests", help="Also run the tests, and count those that pass.")] = False,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", min=0.1, help="The time that one test may take.")] = 60,
    as_json: AsJson = False,
) -> None:
    """Run cargo. A member that does not compile counts as drafted until its Rust changes.

    Example: autoclaude check --tests
    """
    checked = workspace(context).checking.check(tests=tests, seconds=timeout)
    if as_json:
        print_json(checked)
    else:
        print_errors(checked.errors)
        failed = [test for test in checked.tests if test.outcome == "failed"]
        for test in failed[:_SHOWN]:
            say(f"\n{test.name} failed" + (f" ({test.member})" if test.member else ""), "bold")
            say(test.message)
        if tests:
            counts = Counter(test.outcome for test in checked.tests)
            say(f"\nTests: {counts['passed']:,} passed, {counts['failed']:,} failed, {counts['ignored']:,} ignored.")
    if not checked.passed:
        raise typer.Exit(1)


def print_errors(errors: Sequence[CompileError], where: str = "") -> None:
    if not errors:
        return say("The Rust compiles.")
    say(f"\n{counted(len(errors), 'error')} {where}".rstrip() + ":", "bold")
    for error in errors[:_SHOWN]:
        say(error.rendered.rstrip() + "".join(f"\n  in the port of {member}" for member in error.members) + "\n")
    return say(f"and {len(errors) - _SHOWN:,} more; --json lists them all.", "dim") if errors[_SHOWN:] else None
