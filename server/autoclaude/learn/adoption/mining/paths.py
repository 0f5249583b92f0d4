"""Spells out the paths in a port's code, so that what is mined from one file works in another."""

from functools import cache
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.port.ledger import Ledger
from autoclaude.project.conventions import load_conventions
from autoclaude.rust.declarations import Declared, ItemPath, declaration
from autoclaude.rust.modules import Module, ModuleTree


class Paths:
    def __init__(self, ledger: Ledger, files: set[Path]) -> None:
        self.package_of = cache(self._package_of)
        roots = {}
        for name, folder in filter(None, (self.package_of(file.parent) for file in sorted(files))):
            candidates = (folder / "src" / "lib.rs", folder / "src" / "main.rs")
            if root := next(filter(Path.is_file, candidates), None):
                roots[name.replace("-", "_")] = root
        self._crates = roots.keys()
        self.has_several_crates = len(roots) > 1
        self._tree = ModuleTree(roots, lambda path: ledger.rust.file(path) if path.is_file() else None)
        self._modules: dict[Path, Module] = {
            module.file: module for crate in roots for module in self._tree.modules(crate) if not module.inline
        }

    def qualified(self, file: Path, path: ItemPath, *, value: bool = False) -> str | None:
        """As any file of the same crate can write it. None for a name that may be local."""
        module = self._modules.get(file)
        if module is None:
            return "::".join(path) if len(path) > 1 and path[0] not in ("self", "super", "Self") else None
        for end in range(len(path), 0, -1):
            if found := self._tree.resolve(module, path[:end], value=value and end == len(path)):
                if found[0] in self._crates:
                    found = self._tree.path_from(module.path[:1], found, value=value and end == len(path)) or found
                return "::".join(("crate" if found[0] == module.path[0] else found[0], *found[1:], *path[end:]))
        return None

    def declared(self, file: Path, path: ItemPath) -> tuple[Path, Declared] | None:
        """The type that a path names, with its file, if it is in the port's own crates."""
        module = self._modules.get(file)
        found = self._tree.resolve(module, path) if module else None
        entry, home = (self._tree.entry(found), self._tree.module(found[:-1])) if found else (None, None)
        declared = declaration(entry.text) if entry else None
        return (home.file, declared) if home and declared else None

    def _package_of(self, folder: Path) -> tuple[str, Path] | None:
        """The name and the folder of the package that a folder is in."""
        if (folder / "Cargo.toml").is_file():
            try:
                package = load_conventions(folder / "Cargo.toml").get("package")
            except AutoClaudeError:
                return None
            name = package.get("name") if isinstance(package, dict) else None
            return (name, folder) if isinstance(name, str) else None
        return self.package_of(folder.parent) if folder.parent != folder else None
