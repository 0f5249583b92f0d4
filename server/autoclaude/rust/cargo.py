"""Reads and extends a `Cargo.toml`, keeping the layout and comments of what is there."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from autoclaude.errors import AutoClaudeError

EDITION = "2024"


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
    def is_workspace(self) -> bool:
        return "workspace" in self._document

    @property
    def members(self) -> list[str]:
        return [str(member) for member in self._document.get("workspace", {}).get("members", [])]

    def declare_package(self, name: str) -> None:
        if "package" not in self._document:
            self._document["package"] = {"name": name, "version": "0.1.0", "edition": EDITION}

    def add_member(self, folder: str) -> None:
        if any(fnmatchcase(folder, member.removeprefix("./").rstrip("/")) for member in self.members):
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
        if name.replace("-", "_") in (key.replace("-", "_") for key in dependencies):
            return
        if isinstance(value, str):
            dependencies[name] = value
        else:
            pairs = ", ".join(f"{key} = {tomlkit.item(item).as_string()}" for key, item in value.items())
            dependencies[name] = tomlkit.value(f"{{ {pairs} }}")
