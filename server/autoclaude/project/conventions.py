"""The port's choices, in `conventions.toml`. The translator gives the keys their meaning."""

import tomllib
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from autoclaude.errors import AutoClaudeError
from autoclaude.project.files import read, write_atomically


def load_conventions(path: Path) -> dict[str, Any]:
    """Empty if there is no file."""
    try:
        return tomllib.loads(read(path)) if path.exists() else {}
    except (ValueError, RecursionError) as error:
        raise AutoClaudeError(f"{path}: {error}. Correct the TOML there.") from None


def flatten(conventions: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value under the dotted key that `set_convention` takes."""
    for name, value in conventions.items():
        key = prefix + tomlkit.key(name).as_string()
        if isinstance(value, Mapping):
            yield from flatten(value, f"{key}.")
        else:
            yield key, value


def parse_value(text: str) -> Any:
    """A value typed on a command line: TOML if it is TOML, such as `true` or `["a"]`, and otherwise a string."""
    try:
        parsed = tomllib.loads(f"value = {text}")
    except (ValueError, RecursionError):
        return text
    # Versions and dates are text here, and `#` starts no comment.
    is_plain = isinstance(parsed["value"], str | int | list | dict) and len(parsed) == 1
    return parsed["value"] if is_plain and ("#" not in text or text.endswith(('"', "'", "]", "}"))) else text


def set_convention(path: Path, key: str, value: Any, check: Callable[[dict[str, Any]], None] | None = None) -> None:
    """`key` is dotted as in TOML: `types."Bank.Account".ownership`. Comments and layout are kept.

    `check` sees the conventions as they would be, and may refuse them.
    """
    *tables, name = _parts(key)
    document = _document(path)
    table: MutableMapping[str, Any] = document
    for index, part in enumerate(tables):
        if part not in table:
            nested: Any = value
            for inner in reversed([*tables[index + 1 :], name]):
                nested = {inner: nested}
            table[part] = nested
            break
        table = table[part]
        if not isinstance(table, MutableMapping):
            raise AutoClaudeError(f'Cannot set {key}: "{part}" holds a value, not a table. Unset it first.')
    else:
        if isinstance(table.get(name), Mapping) and not isinstance(value, Mapping):
            raise AutoClaudeError(
                f"Cannot set {key}: it is a table of conventions. Set one of them, or unset it first."
            )
        table[name] = value
    if check:
        check(document.unwrap())
    _save(path, document)


def unset_convention(path: Path, key: str) -> bool:
    """Whether the key was set. A table that this leaves empty goes too."""
    document = _document(path)
    if not _remove(document, _parts(key)):
        return False
    _save(path, document)
    return True


def _remove(table: Any, parts: list[str]) -> bool:
    name, *rest = parts
    if not isinstance(table, MutableMapping) or name not in table or (rest and not _remove(table[name], rest)):
        return False
    if name in table and not (rest and table[name]):
        del table[name]
    return True


def _parts(key: str) -> list[str]:
    try:
        nested: Any = tomllib.loads(f"{key} = 0") if key.isprintable() else {}
    except (ValueError, RecursionError):
        nested = {}
    parts = []
    while isinstance(nested, dict) and nested:
        [(part, nested)] = nested.items()
        parts.append(part)
    if not parts or nested != 0:
        raise AutoClaudeError(f"{key!r} is not a key. Join names with dots, and quote any that has other punctuation.")
    return parts


def _document(path: Path) -> tomlkit.TOMLDocument:
    load_conventions(path)
    try:
        return tomlkit.parse(read(path) if path.exists() else "")
    except TOMLKitError as error:
        raise AutoClaudeError(f"{path}: {error}. Correct the TOML there.") from None


def _save(path: Path, document: tomlkit.TOMLDocument) -> None:
    text = tomlkit.dumps(document)
    had_crlf = path.exists() and b"\r\n" in path.read_bytes()
    write_atomically(path, text.replace("\n", "\r\n") if had_crlf else text)
