"""Reads and extends a `Cargo.toml`, keeping the layout and comments of what is there."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from autoclaude.errors import AutoClaudeError

EDITION = "2024"
_PLAIN_PACKAGE = frozenset({"name", "version", "edition"})
_PLAIN_WORKSPACE = frozenset({"members", "default-members", "resolver"})


class Manifest:
    def __init__(self, text: str, shown_as: str) -> None:
        try:
            self._document = tomlkit.parse(text)
        except TOMLKitError as error:
            raise AutoClaudeError(f"{shown_as} is not valid TOML: {error}. Correct it and try again.") from error
        for key in ("package", "workspace", "dependencies", "lib"):
            if not isinstance(self._document.get(key, {}), Mapping):
                raise AutoClaudeError(f"In {shown_as}, `{key}` must be a table. Correct it and try again.")

    @property
    def text(self) -> str:
        return tomlkit.dumps(self._document)

    @property
    def package(self) -> str | None:
        name = self._document.get("package", {}).get("name")
        return str(name) if name else None

    @property
    def library(self) -> str | None:
        """The name by which Rust code knows the package."""
        name = self._document.get("lib", {}).get("name") or self.package
        return str(name).replace("-", "_") if name else None

    @property
    def library_path(self) -> str | None:
        path = self._document.get("lib", {}).get("path")
        is_inside = isinstance(path, str) and not re.search(r"^[/\\]|:|\.\.", path)
        return str(path) if is_inside else None

    @property
    def dependencies(self) -> dict[str, Mapping[str, Any]]:
        """By name, for any target. A plain version is a table too."""
        targets = _table(self._document, "target").values()
        tables = (_table(holder, "dependencies") for holder in (self._document, *targets))
        return {name: value for table in tables for name, value in _by_name(table).items()}

    @property
    def shared(self) -> dict[str, Mapping[str, Any]]:
        """The dependencies that a workspace's members may inherit."""
        return _by_name(_table(_table(self._document, "workspace"), "dependencies"))

    @property
    def is_plain(self) -> bool:
        """It has no comment, and no key beyond those that declare a package, a workspace and dependencies."""
        tables = {"package": _PLAIN_PACKAGE, "workspace": _PLAIN_WORKSPACE}
        has_more = any(not keys.issuperset(_table(self._document, name)) for name, keys in tables.items())
        return {*tables, "dependencies"}.issuperset(self._document) and not has_more and "#" not in self.text

    def edition(self, workspace: "Manifest | None") -> int:
        edition = _table(self._document, "package").get("edition", "2015" if self.package else EDITION)
        if isinstance(edition, Mapping) and workspace is not None:
            edition = _table(_table(workspace._document, "workspace"), "package").get("edition")
        return int(str(edition)) if str(edition).isdecimal() else int(EDITION)

    def has_dependency(self, name: str) -> bool:
        return name.replace("-", "_") in (known.replace("-", "_") for known in self.dependencies)

    def lists(self, folder: str) -> bool:
        return any(fnmatchcase(folder, member.removeprefix("./").rstrip("/")) for member in self.members)

    def stand_alone(self) -> None:
        """Keeps a workspace further up from claiming it."""
        self._document.setdefault("workspace", {"resolver": "3"})

    @property
    def is_workspace(self) -> bool:
        return "workspace" in self._document

    @property
    def members(self) -> list[str]:
        return [str(member) for member in self._document.get("workspace", {}).get("members", [])]

    def declare_package(self, name: str) -> None:
        if "package" not in self._document:
            self._document["package"] = {"name": name, "version": "0.1.0", "edition": EDITION}

    def add_member(self, folder: str) -> None:
        if self.lists(folder):
            return
        if not self.is_workspace:
            self._document["workspace"] = {} if self.package else {"resolver": "3"}
        workspace: Any = self._document["workspace"]
        if "members" not in workspace:
            workspace["members"] = tomlkit.array().multiline(True)
        workspace["members"].append(folder)
        # With a package at the root, cargo builds only that one unless it is told otherwise.
        if self.package and self.members == [folder]:
            workspace.setdefault("default-members", ["."])
        if "default-members" in workspace:
            workspace["default-members"].append(folder)

    def add_dependency(self, name: str, value: str | Mapping[str, Any]) -> None:
        """A dependency that is already there stays as the user has it."""
        if "dependencies" not in self._document:
            self._document["dependencies"] = tomlkit.table()
        dependencies: Any = self._document["dependencies"]
        if not self.has_dependency(name):
            dependencies[name] = tomlkit.value(spelled(value))


def spelled(value: str | Mapping[str, Any]) -> str:
    """A dependency's value, on one line."""
    if isinstance(value, str):
        return tomlkit.item(value).as_string()
    pairs = ", ".join(f"{key} = {tomlkit.item(item).as_string()}" for key, item in value.items())
    return f"{{ {pairs} }}"


def _table(holder: object, key: str) -> Mapping[str, Any]:
    value = holder.get(key) if isinstance(holder, Mapping) else None
    return value if isinstance(value, Mapping) else {}


def _by_name(table: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    values = tomlkit.item(table).unwrap()
    return {name: value if isinstance(value, dict) else {"version": value} for name, value in values.items()}
