"""Checks the conventions, so that a slip in one is not silently ignored."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from autoclaude.csharp.facts.choices import Choices
from autoclaude.errors import AutoClaudeError
from autoclaude.port.mappings import is_rust_type
from autoclaude.project.conventions import flatten

ADVICE = ("style", "preferences")
"""Tables with keys of the user's choosing, which agents' briefs quote and the translator does not read."""
_SPELLING = ("out_parameters", "whole_floats", "changed_parameters", "reassignments", "aliases")
_TOP = ("errors", "overflow", "properties", "getters", "field_prefixes", "error_type", "crates", "types", "members")
_GENERAL = (*_TOP, *_SPELLING, *ADVICE)
_PACKAGE = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
_SECTIONS = {
    "types": ("ownership", "polymorphism", "errors", "properties", "getters", "fields", "out_parameters"),
    "members": ("errors", "parameters", "result", "out_parameters"),
}


def check(conventions: Mapping[str, Any]) -> None:
    """Refuses a wrong value."""
    aliases = Choices(conventions).aliases
    for name in ADVICE:
        if not isinstance(conventions.get(name, {}), Mapping):
            raise AutoClaudeError(f"conventions.toml: {name} must be a table. Set a key in it, such as {name}.NAME.")
    crates = conventions.get("crates", {})
    if not isinstance(crates, Mapping) or not all(
        isinstance(name, str) and _PACKAGE.fullmatch(name) for name in crates.values()
    ):
        raise AutoClaudeError(
            'conventions.toml: crates must give a package name for each module, as in crates."My.Module" = "my-crate".'
        )
    if not all(isinstance(rust, str) and is_rust_type(rust) for rust in aliases.values()):
        raise AutoClaudeError('conventions.toml: aliases must give Rust types, as in aliases.Real = "crate::Float".')
    for prefix, table, known in _tables(conventions):
        typed = {key: table[key] for key in ("error_type", "result", "fields", "parameters") if key in table}
        for key, rust in flatten({key: value for key, value in typed.items() if key in known}, prefix):
            if not (isinstance(rust, str) and is_rust_type(rust)):
                raise AutoClaudeError(f"conventions.toml: {key} must be a Rust type, such as `u32`, not {rust!r}.")


def unknown_keys(conventions: Mapping[str, Any]) -> list[str]:
    return [
        f"conventions.toml: {prefix}{key} is not a convention. The keys there are {', '.join(known)}."
        + (" Quote a name that has dots." if prefix and isinstance(table[key], Mapping) else "")
        for prefix, table, known in _tables(conventions)
        for key in table
        if key not in known
    ]


def check_change(before: Mapping[str, Any], after: Mapping[str, Any], key: str) -> None:
    """A fault that was there already does not stand in the way of setting another key."""
    try:
        check(after)
    except AutoClaudeError as error:
        if key in str(error) or str(error) != _fault(before):
            raise
    else:
        known = unknown_keys(before)
        if new := [complaint for complaint in unknown_keys(after) if complaint not in known]:
            raise AutoClaudeError(new[0])


def _fault(conventions: Mapping[str, Any]) -> str | None:
    try:
        check(conventions)
    except AutoClaudeError as error:
        return str(error)
    return None


def _tables(conventions: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any], tuple[str, ...]]]:
    yield "", conventions, _GENERAL
    for section, known in _SECTIONS.items():
        tables = conventions.get(section)
        for name, table in tables.items() if isinstance(tables, Mapping) else ():
            if isinstance(table, Mapping):
                yield f'{section}."{name}".', table, known
