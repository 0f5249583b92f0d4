"""`check`."""

from collections.abc import Sequence

from autoclaude.cli.output import counted, say
from autoclaude.port.reports import CompileError

_SHOWN = 10


def print_errors(errors: Sequence[CompileError], where: str = "") -> None:
    if not errors:
        return say("The Rust compiles.")
    say(f"\n{counted(len(errors), 'error')} {where}".rstrip() + ":", "bold")
    for error in errors[:_SHOWN]:
        say(error.rendered.rstrip() + "".join(f"\n  in the port of {member}" for member in error.members) + "\n")
    return say(f"and {len(errors) - _SHOWN:,} more; --json lists them all.", "dim") if errors[_SHOWN:] else None
