"""What the user has decided: the workspace's conventions, and the pins of accepted members."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from autoclaude.csharp.facts.fixed import Fixed
from autoclaude.csharp.symbols import Declaration, Field, Method, TypeSymbol
from autoclaude.errors import AutoClaudeError

_ERRORS = ("result", "panic", "own")
_PROPERTIES = ("fields", "methods")
_GETTERS = ("plain", "get")
_OUTS = ("references", "results")
_GENERAL: Mapping[str, tuple[str, ...]] = {
    "errors": _ERRORS,
    "overflow": ("plain", "wrap"),
    "properties": _PROPERTIES,
    "getters": _GETTERS,
    "out_parameters": _OUTS,
    "whole_floats": ("1.0", "1."),
    "changed_parameters": ("mut", "let"),
    "reassignments": ("mut", "let"),
}
_PER_TYPE: Mapping[str, tuple[str, ...]] = {
    "ownership": ("value", "shared"),
    "polymorphism": ("trait", "enum"),
    "errors": _ERRORS,
    "properties": _PROPERTIES,
    "getters": _GETTERS,
    "out_parameters": _OUTS,
}


@dataclass
class Choices:
    conventions: Mapping[str, Any] = field(default_factory=dict)
    pins: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    numbers: Mapping[str, str] = field(default_factory=dict)
    """The C# numbers that are mapped to other Rust numbers."""
    fixed: Fixed = field(default_factory=Fixed)

    def __post_init__(self) -> None:
        _check("", self.conventions, _GENERAL)
        prefixes = self.conventions.get("field_prefixes", [])
        if not isinstance(prefixes, list) or not all(isinstance(prefix, str) and prefix for prefix in prefixes):
            raise AutoClaudeError('conventions.toml: field_prefixes must be a list of strings, such as ["m_"].')
        for section, allowed in (("types", _PER_TYPE), ("members", {"errors": _ERRORS, "out_parameters": _OUTS})):
            for name, table in _table(section, self.conventions.get(section, {})).items():
                _check(f'{section}."{name}".', _table(f'{section}."{name}"', table), allowed)

    def take(self, pins: Mapping[str, Mapping[str, Any]], fixed: Fixed) -> None:
        """In place, since every analysis holds on to these choices."""
        self.pins = pins
        vars(self.fixed).update(vars(fixed))

    @property
    def error_type(self) -> str | None:
        """The Rust type that functions fail with, if it is not the `dotnet` module's."""
        return _text(self.conventions.get("error_type"))

    @property
    def field_prefixes(self) -> list[str]:
        return list(self.conventions.get("field_prefixes", ()))

    @property
    def aliases(self) -> Mapping[str, Any]:
        """The Rust type for each `using` alias of a number."""
        return _table("aliases", self.conventions.get("aliases", {}))

    def for_type(self, symbol: TypeSymbol, key: str) -> Any:
        types = self.conventions.get("types", {})
        table = types.get(symbol.full_name) or types.get(symbol.name) or {}
        return table.get(key, self.conventions.get(key) if key in _GENERAL else None)

    def for_member(self, method: Method, key: str) -> Any:
        while method.parent is not None:
            method = method.parent
        members = self.conventions.get("members", {})
        name = method.member.name if method.member else ""
        spellings = (name, name.partition("(")[0], f"{method.owner.name}.{method.name}")
        table: Mapping[str, Any] = next((members[spelling] for spelling in spellings if spelling in members), {})
        return table.get(key, self.for_type(method.owner, key) if key in _PER_TYPE else None)

    def parameter_type(self, method: Method, name: str) -> str | None:
        """The Rust type that one parameter was given."""
        return _text((self.for_member(method, "parameters") or {}).get(name)) if method.parent is None else None

    def result_type(self, method: Method) -> str | None:
        return _text(self.for_member(method, "result")) if method.parent is None else None

    def field_type(self, stored: Field) -> str | None:
        return _text((self.for_type(stored.owner, "fields") or {}).get(stored.name))

    def pin(self, declaration: Declaration) -> Mapping[str, Any]:
        return self.pins.get(declaration.member.name, {}) if declaration.member else {}

    def pinned(self, method: Method) -> Mapping[str, Any]:
        """What was fixed of one function. A property's pin has an entry for each accessor."""
        found: Mapping[str, Any] = self.pin(method).get("functions", {}).get(pin_key(method), {})
        return found if method.parent is None else {}

    def pinned_shared(self) -> set[str]:
        return {name for pin in self.pins.values() for name in pin.get("shared", ())}


def pin_key(method: Method) -> str:
    """One member may have several functions: accessors, or what a record or a test implies."""
    return f"{method.kind} {method.name}/{len(method.parameters)}"


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _table(name: str, value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise AutoClaudeError(f"conventions.toml: {name} must be a table.")
    return value


def _check(prefix: str, table: Mapping[str, Any], allowed: Mapping[str, tuple[str, ...]]) -> None:
    for key, values in allowed.items():
        if key in table and table[key] not in values:
            raise AutoClaudeError(f"conventions.toml: {prefix}{key} must be {' or '.join(values)}, not {table[key]!r}.")
    for key in ("fields", "parameters"):
        _table(prefix + key, table.get(key, {}))
