"""Prints suggestions. It does without typer, so that `suggest --code` can."""

import sys

from autoclaude.cli.output import console, is_styled, plain, print_json, say, warn
from autoclaude.cli.running import opened, reporting_failures, starting_folder
from autoclaude.port.reports import Conflict, Suggestion, Suggestions


def suggest_code(directory: str, code: str, as_json: bool) -> None:
    with reporting_failures(), opened(starting_folder(directory)) as workspace:
        print_suggestions(workspace.porting.suggest_code(code), as_json)


def print_suggestions(result: Suggestions, as_json: bool) -> None:
    if as_json:
        return print_json(result)
    warn(result.warnings)
    if not result.suggestions:
        say("There is no C# to translate there. Choose a member, some statements or an expression.")
    for number, suggestion in enumerate(result.suggestions):
        if number:
            say()
        _print_suggestion(suggestion)
    warn(map(spelled_conflict, result.conflicts))
    return None


def spelled_conflict(conflict: Conflict) -> str:
    return f"{conflict.file}:{conflict.line}: {conflict.member}: {conflict.text}"


def _print_suggestion(suggestion: Suggestion) -> None:
    remarks = [
        f"{suggestion.kind}, score {suggestion.score:.2f}: {suggestion.explanation}",
        *(f"gap at line {gap.line}: {gap.construct}" for gap in suggestion.gaps),
        *(f"note at line {note.line}: {note.text}" for note in suggestion.notes),
        *suggestion.differences,
    ]
    for line in "\n".join(remarks).split("\n"):
        say(f"// {line}", "dim")
    uses = "".join(f"use {path};\n" for path in suggestion.imports)
    rust = f"{uses}\n{suggestion.rust}".strip()
    if is_styled(sys.stdout):
        from rich.syntax import Syntax

        console().print(Syntax(plain(rust), "rust", theme="ansi_dark", word_wrap=True))
    else:
        print(rust)
