"""The port's choices, in `conventions.toml`. The translator gives the keys their meaning."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, MutableMapping, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from autoclaude.errors import AutoClaudeError
from autoclaude.project.files import read, write_atomically

_CONFLICT = re.compile(r"^(<{7}|={7}|>{7})", re.MULTILINE)


def load_conventions(path: Path, text: str | None = None) -> dict[str, Any]:
    """Empty if there is no file. A text stands in for the file's."""
    if text is None:
        text = read(path) if path.exists() else ""
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        if marker := _CONFLICT.search(text):
            number = text.count("\n", 0, marker.start()) + 1
            raise AutoClaudeError(
                f"{path}, line {number}: this is a conflict marker from git. Keep the conventions that you want."
            ) from None
        remedy = "If a merge set it twice, delete one line." if "overwrite" in str(error) else "Correct the TOML there."
        raise AutoClaudeError(f"{path}: {error}. {remedy}") from None


def settings_by_line(lines: Sequence[str]) -> dict[int, tuple[str, Any]]:
    """The key and value of each line, above the first table, that is one whole convention."""
    found = {}
    for number, line in enumerate(takewhile(lambda line: not line.lstrip().startswith("["), lines)):
        with suppress(ValueError, RecursionError):
            [found[number]] = flatten(tomllib.loads(line))
    return found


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
    if not isinstance(value, Mapping):
        document = _with_own_line(document, [*tables, name])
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


def _with_own_line(document: tomlkit.TOMLDocument, parts: list[str]) -> tomlkit.TOMLDocument:
    """A new convention gets a line that means the same wherever a merge puts it, unless it belongs under a heading."""
    lines = tomlkit.dumps(document).removesuffix("\n").split("\n") if document.body else []
    key, settings = ".".join(tomlkit.key(part).as_string() for part in parts), settings_by_line(lines)
    place = max((number + 1 for number, (other, _) in settings.items() if other < key), default=None)
    if place is None:
        place = next((number for number, line in enumerate(lines) if not line.lstrip().startswith("#")), len(lines))
    text = "".join(f"{line}\n" for line in (*lines[:place], f"{key} = 0", *lines[place:]))
    with suppress(ValueError, TOMLKitError):
        before, after = dict(flatten(document.unwrap())), dict(flatten(tomllib.loads(text)))
        if key not in before and after == before | {key: 0}:
            return tomlkit.parse(text)
    return document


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


def with_line_ends_of(path: Path, text: str) -> str:
    had_crlf = path.exists() and b"\r\n" in path.read_bytes()
    return text.replace("\n", "\r\n") if had_crlf else text


def _save(path: Path, document: tomlkit.TOMLDocument) -> None:
    write_atomically(path, with_line_ends_of(path, tomlkit.dumps(document)))
