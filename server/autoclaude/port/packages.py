"""The Cargo packages that are already in the Rust folder."""

from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from autoclaude.port.files import Files, normalised
from autoclaude.rust.cargo import Manifest

MANIFEST = "Cargo.toml"


def plain(package: str) -> str:
    return package.replace("-", "_").lower()


class Packages:
    """The root's, its workspace's members, those that hold `linked` files, and what these depend on by path."""

    def __init__(self, root: Path, files: Files, linked: Iterable[Path]) -> None:
        self._root, self._files = root, files
        self._manifests: dict[Path, Manifest] = {}
        folders = [root, *self._members(root)]
        for parent in dict.fromkeys(file.parent for file in linked):
            around = (folder for folder in (parent, *parent.parents) if folder.is_relative_to(root))
            folders += [folder for folder in around if self.manifest(folder).package][:1]
        self.folders: dict[str, Path] = {}
        """By the plain name of each package."""
        for folder in folders:
            package = self.manifest(folder).package
            if package and plain(package) not in self.folders:
                self.folders[plain(package)] = folder
                folders += self.depended_on(folder)

    def manifest(self, folder: Path) -> Manifest:
        if folder not in self._manifests:
            path = folder / MANIFEST
            self._manifests[folder] = Manifest(normalised(self._files.read(path) or ""), str(path))
        return self._manifests[folder]

    def holding(self, file: Path) -> Path | None:
        return max(filter(file.is_relative_to, self.folders.values()), key=lambda f: len(f.parts), default=None)

    def workspace_of(self, folder: Path) -> Path | None:
        """The nearest, as cargo finds it. It may lie above the Rust folder."""
        return next((each for each in (folder, *folder.parents) if self.manifest(each).is_workspace), None)

    def edition(self, folder: Path) -> int:
        workspace = self.workspace_of(folder)
        return self.manifest(folder).edition(self.manifest(workspace) if workspace else None)

    def depended_on(self, folder: Path) -> list[Path]:
        """The folders of the packages under the root that it names directly."""
        found = []
        for name, value in self.manifest(folder).dependencies.items():
            base = self.workspace_of(folder) if value.get("workspace") else folder
            path = (self.manifest(base).shared.get(name, {}) if base and value.get("workspace") else value).get("path")
            found += [(base / str(path)).resolve()] if base and path else []
        return [each for each in found if each.is_relative_to(self._root)]

    def _members(self, workspace: Path) -> Iterator[Path]:
        for member in self.manifest(workspace).members:
            path = PurePosixPath(member)
            if path.parts and not path.is_absolute() and ".." not in path.parts:
                yield from sorted(folder for folder in workspace.glob(member) if folder.is_dir())
