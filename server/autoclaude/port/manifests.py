"""Edits manifests in memory. A dependency goes into a person's own only with their leave."""

import os
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from autoclaude.port.files import Change, Files, normalised
from autoclaude.port.layout import Crate, Layout
from autoclaude.port.packages import MANIFEST
from autoclaude.port.reports import NewCrate
from autoclaude.rust.cargo import Manifest, spelled
from autoclaude.rust.crates import dependency, package_name

_PATH_ROOT = re.compile(r"(?<![\w:])(\w+)::")


def additions(root: Path, files: Files, wanted: Sequence[NewCrate]) -> list[Change]:
    """Their manifests' paths are taken from `root`."""
    changes = []
    for shown in dict.fromkeys(each.manifest for each in wanted):
        path = root / shown
        before = files.read(path)
        manifest = Manifest(normalised(before or ""), str(path))
        for each in (each for each in wanted if each.manifest == shown):
            manifest.add_dependency(each.name, tomllib.loads(f"value = {each.value}")["value"])
        changes.append(Change(path, before, manifest.text))
    return changes


class ManifestEditor:
    def __init__(self, layout: Layout, read: Callable[[Path], str | None]) -> None:
        self._layout, self._read = layout, read
        self.opened: dict[Path, Manifest] = {}
        self.wanted: dict[NewCrate, None] = {}
        self.warnings: dict[str, None] = {}

    def declare(self, crate: Crate) -> None:
        if crate.is_theirs:
            return
        layout, manifest = self._layout, self._manifest(crate.folder)
        is_new = manifest.package is None
        manifest.declare_package(crate.package)
        workspace = layout.packages.workspace_of(crate.folder) or layout.root
        is_outer = not workspace.is_relative_to(layout.root)
        if is_outer and layout.packages.manifest(workspace).lists(crate.folder.relative_to(workspace).as_posix()):
            return
        if is_outer and not layout.packages.manifest(layout.root).package:
            # A workspace that is not ours to edit would claim the crate, unless the Rust folder is one itself.
            workspace, is_outer = layout.root, False
            self._manifest(workspace).stand_alone()
        if is_outer and is_new:
            manifest.stand_alone()
        elif not is_outer and crate.folder != workspace:
            self._join(workspace, crate, manifest)

    def _join(self, workspace: Path, crate: Crate, manifest: Manifest) -> None:
        packages = self._layout.packages
        others = (other for other in self._layout.by_folder.values() if other.is_theirs)
        if any(others) and not packages.manifest(workspace).text:
            manifest.stand_alone()  # A new workspace around their crates would claim them too.
        else:
            self._manifest(workspace).add_member(crate.folder.relative_to(workspace).as_posix())

    def depend(self, crate: Crate, other: Crate) -> None:
        if other.folder == crate.folder or self._manifest(crate.folder).has_dependency(other.package):
            return
        if any(lower.folder == crate.folder for lower in self._layout.below(other)):
            cause = f"The new Rust in {crate.package} names {other.package}, which depends on it."
            self.warnings[f"{cause} Move the one or the other."] = None
            return
        path = Path(os.path.relpath(other.folder, crate.folder)).as_posix()
        self._add(crate, other.package, {"path": path}, is_free=not crate.is_theirs)

    def require(self, crate: Crate, name: str) -> None:
        package = package_name(name)
        if package and not self._manifest(crate.folder).has_dependency(package):
            self._add(crate, package, dependency(package), is_free=self._is_ours(crate))

    def borrow_from_siblings(self, crate: Crate, texts: Sequence[str]) -> None:
        """A lesson may name a crate that its author added elsewhere in the workspace. It gets the same version."""
        packages = self._layout.packages
        workspace = packages.workspace_of(crate.folder)
        offered = dict(packages.manifest(workspace).shared) if workspace else {}
        for folder in self._layout.by_folder:
            offered |= {name: v for name, v in packages.manifest(folder).dependencies.items() if "path" not in v}
        named = {root for text in texts for root in _PATH_ROOT.findall(text)}
        for name in sorted(name for name in offered if name.replace("-", "_") in named):
            value = {key: item for key, item in offered[name].items() if key != "optional"}
            if "path" not in value and not self._manifest(crate.folder).has_dependency(name):
                self._add(
                    crate, name, value["version"] if set(value) == {"version"} else value, is_free=self._is_ours(crate)
                )

    def _is_ours(self, crate: Crate) -> bool:
        """Its manifest has nothing but dependencies and what a conversion or `cargo new` writes."""
        return not crate.is_theirs and self._layout.packages.manifest(crate.folder).is_plain

    def _add(self, crate: Crate, package: str, value: str | Mapping[str, Any], *, is_free: bool) -> None:
        workspace = self._layout.packages.workspace_of(crate.folder)
        if workspace and package in self._layout.packages.manifest(workspace).shared:
            features = value.get("features") if isinstance(value, Mapping) else None
            value = {"workspace": True} | ({"features": features} if features else {})
        if is_free:
            self._manifest(crate.folder).add_dependency(package, value)
        else:
            self.wanted[NewCrate(str(crate.folder / MANIFEST), package, spelled(value))] = None

    def _manifest(self, folder: Path) -> Manifest:
        path = folder / MANIFEST
        if path not in self.opened:
            self.opened[path] = Manifest(self._read(path) or "", str(path))
        return self.opened[path]
