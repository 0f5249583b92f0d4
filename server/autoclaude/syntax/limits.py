"""How large and how deep a source file may be. Past these, it is refused before any slow work."""

from autoclaude.errors import AutoClaudeError

MAX_BYTES = 8 * 1024 * 1024
MAX_NESTING = 200
"""Brackets of any kind, one inside another."""
MAX_DEPTH = 2000
"""Levels of the syntax tree. A chain of operators, calls or `else if` deepens it without any nesting."""


class RefusedSource(AutoClaudeError):
    """Input that is not source text, or is past a limit. The message does not name the file; the caller knows it."""


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise RefusedSource(
            f"the file is too large: {size:,} bytes, and the limit is {MAX_BYTES // 1024 // 1024} MiB. "
            "Split it, or leave it out of the project."
        )


def parsing_seconds(size: int) -> float:
    """The processor time that the parser may take. Real code needs under a tenth of it; some nonsense needs hours."""
    return 3 + 4 * size / 2**20


def too_tangled(seconds: float) -> RefusedSource:
    return RefusedSource(
        f"the text is too ambiguous to parse: the limit for its size is {seconds:.0f} seconds. "
        "Check that it is source code, or leave it out of the project."
    )


def too_nested(line: int) -> RefusedSource:
    return RefusedSource(
        f"the code is nested too deeply at line {line}: the limit is {MAX_NESTING} brackets. "
        "Move the inner part into a variable or a method."
    )


def too_deep(line: int) -> RefusedSource:
    return RefusedSource(
        f"the code is nested too deeply at line {line}: the limit is {MAX_DEPTH} levels of syntax. "
        "Break up the chain of operators, calls or branches."
    )
