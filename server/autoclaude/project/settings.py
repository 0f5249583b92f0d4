"""`.autoclaude/memory.json`, checked."""

import difflib
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from autoclaude.errors import AutoClaudeError
from autoclaude.project.files import read_json_object


@dataclass(frozen=True)
class Outside:
    """A root outside the workspace. The shared file only names it; each user says where it is."""

    name: str
    id: str


@dataclass(frozen=True)
class Settings:
    """Intervals are milliseconds."""

    enabled: bool = True
    database: str = "memory.db"
    autoprune: bool = True
    prune_days: float = 30
    max_memory_mb: float = 500
    sync_interval: float = 60_000
    backup_enabled: bool = True
    backup_interval: float = 86_400_000
    rust: str | Outside = "rust"
    csharp: tuple[str | Outside, ...] = (".",)
    configuration: str = "Debug"
    defines: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


class _Key(NamedTuple):
    field: str
    expected: str
    accepts: Callable[[Any], bool]


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and value.isprintable() and bool(value.strip())


def _is_name(value: Any) -> bool:
    """One with a stray space or full stop would match nothing, and silently choose other `#if` branches."""
    return isinstance(value, str) and re.fullmatch(r"\w+([ .-]\w+)*", value) is not None


def _is_root(value: Any) -> bool:
    if isinstance(value, dict):
        return _is_text(value.get("name")) and "/" not in value["name"] and _is_text(value.get("id"))
    return _is_text(value)


def _flag(field: str) -> _Key:
    return _Key(field, "true or false", lambda value: isinstance(value, bool))


def _amount(field: str, unit: str) -> _Key:
    return _Key(
        field, f"a number of {unit} above 0", lambda value: type(value) in (int, float) and 0 < value < math.inf
    )


_KEYS = {
    "memory": {
        "enabled": _flag("enabled"),
        "database": _Key("database", "a file name", _is_text),
        "autoprune": _flag("autoprune"),
        "pruneDays": _amount("prune_days", "days"),
        "maxMemoryMB": _amount("max_memory_mb", "megabytes"),
        "syncInterval": _amount("sync_interval", "milliseconds"),
        "backupEnabled": _flag("backup_enabled"),
        "backupInterval": _amount("backup_interval", "milliseconds"),
    },
    "roots": {
        "rust": _Key("rust", "a folder", _is_root),
        "csharp": _Key("csharp", "a list of folders", lambda value: type(value) is list and all(map(_is_root, value))),
    },
    "build": {
        "configuration": _Key("configuration", 'a name such as "Release"', _is_name),
        "defines": _Key(
            "defines", "a list of symbols", lambda value: type(value) is list and all(map(_is_name, value))
        ),
    },
}


def default_document() -> dict[str, Any]:
    return {"memory": {name: getattr(Settings, key.field) for name, key in _KEYS["memory"].items()}}


def load_settings(path: Path) -> Settings:
    """A missing file or key means the default."""
    document = read_json_object(path) if path.exists() else {}
    fields: dict[str, Any] = {}
    for section, keys in _KEYS.items():
        values = document.get(section, {})
        if not isinstance(values, dict):
            raise _invalid(path, section, "an object, in braces", values)
        for name in keys.keys() & values.keys():
            if not keys[name].accepts(values[name]):
                raise _invalid(path, f"{section}.{name}", keys[name].expected, values[name])
            fields[keys[name].field] = _frozen(values[name])
    warnings = tuple(f"{path}: {_unknown(key)}" for key in _unknown_keys(document))
    return Settings(**fields, warnings=warnings)


def _frozen(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_frozen, value))
    return Outside(value["name"], value["id"]) if isinstance(value, dict) else value


def _invalid(path: Path, key: str, expected: str, value: object) -> AutoClaudeError:
    return AutoClaudeError(
        f'{path}: "{key}" must be {expected}, but is {json.dumps(value)[:60]}. Correct it, or remove it.'
    )


def _unknown_keys(document: Mapping[str, Any]) -> Iterator[str]:
    for section, values in document.items():
        if section in _KEYS:
            yield from (f"{section}.{name}" for name in values if name not in _KEYS[section])
        elif section != "$schema":
            yield section


def _unknown(key: str) -> str:
    known = {name.lower(): f"{section}.{name}" for section, keys in _KEYS.items() for name in keys}
    known |= {section: section for section in _KEYS}
    nearest = difflib.get_close_matches(key.rpartition(".")[2].lower(), known, n=1, cutoff=0)
    return f'the unknown key "{key}" is ignored. The nearest known key is "{known[nearest[0]]}".'
