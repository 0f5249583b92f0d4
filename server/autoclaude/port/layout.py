"""Decides which crate each module becomes and which Rust file mirrors each C# file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autoclaude.port import names
from autoclaude.port.files import Files, normalised
from autoclaude.rust.cargo import Manifest

MANIFEST = "Cargo.toml"


@dataclass(frozen=True)
class Blueprint:
    """What the layout needs to know of a C# module."""

    name: str
    files: Mapping[str, PurePosixPath]
    """Each file's path in the workspace, and its path inside the module."""
    references: tuple[str, ...] = ()
    entry_files: tuple[str, ...] = ()
    """The files that declare an entry point."""


@dataclass(frozen=True)
class Crate:
    module: str
    package: str
    name: str
    """As Rust code spells it."""
    folder: Path
    root: Path
    """`lib.rs` or `main.rs`, whichever declares the modules."""
    references: tuple[str, ...]

    @property
    def source(self) -> Path:
        return self.folder / "src"

    @property
    def is_library(self) -> bool:
        return self.root.name == "lib.rs"


@dataclass(frozen=True)
class Place:
    crate: Crate
    module: tuple[str, ...]
    file: Path


class Layout:
    """It follows what is already in `root`: the user's packages, their `mod.rs` files and earlier placements."""

    def __init__(self, root: Path, blueprints: Sequence[Blueprint], files: Files, placed: Mapping[str, Path]) -> None:
        self.root = root
        self._files = files
        self.crates = {crate.module: crate for crate in self._crates(blueprints, placed)}
        self.places: dict[str, Place] = {}
        for blueprint in blueprints:
            crate = self.crates[blueprint.name]
            for path, module in _modules(blueprint, crate, placed).items():
                self.places.setdefault(path, Place(crate, module, self.file_of(crate, module)))

    def file_of(self, crate: Crate, module: tuple[str, ...]) -> Path:
        if not module:
            return crate.root
        old_style = crate.source.joinpath(*module, "mod.rs")
        return old_style if self._files.exists(old_style) else crate.source.joinpath(*module).with_suffix(".rs")

    def below(self, crate: Crate) -> list[Crate]:
        """The crate itself, then all that it references, directly or not."""
        found = [crate]
        for known in found:
            found += [self.crates[name] for name in known.references if self.crates[name] not in found]
        return found

    def support_host(self, crate: Crate) -> Crate:
        """The crate whose `dotnet` module this one uses, so that the types in it agree across crates."""
        return next((lower for lower in self.below(crate) if not lower.references), crate)

    def manifest(self, folder: Path) -> Manifest:
        return Manifest(normalised(self._files.read(folder / MANIFEST) or ""), str(folder / MANIFEST))

    def _crates(self, blueprints: Sequence[Blueprint], placed: Mapping[str, Path]) -> Iterator[Crate]:
        top = self.manifest(self.root)
        existing = self._packages(top)
        known = {blueprint.name for blueprint in blueprints}
        referenced = {name for blueprint in blueprints for name in blueprint.references}
        taken: set[str] = set()
        for blueprint in blueprints:
            name = names.unique(names.crate_name(blueprint.name), taken)
            taken.add(name)
            alone = len(blueprints) == 1 and (top.package or not top.is_workspace)
            # A module that was renamed stays in the crate that holds its Rust.
            earlier = [placed[path] for path in blueprint.files if path in placed]
            homes = (home for file in earlier for home in existing.values() if file.is_relative_to(home / "src"))
            folder = next(homes, None) or existing.get(name) or (self.root if alone else self.root / name)
            manifest = self.manifest(folder)
            library, binary = folder / "src" / "lib.rs", folder / "src" / "main.rs"
            is_program = len(blueprint.entry_files) == 1 and blueprint.name not in referenced
            is_binary = not self._files.exists(library) and (is_program or self._files.exists(binary))
            references = tuple(other for other in blueprint.references if other in known and other != blueprint.name)
            package, spelled = manifest.package or name, manifest.library or name
            yield Crate(blueprint.name, package, spelled, folder, binary if is_binary else library, references)

    def _packages(self, top: Manifest) -> dict[str, Path]:
        folders = [self.root]
        for member in top.members:
            path = PurePosixPath(member)
            if path.parts and not path.is_absolute() and ".." not in path.parts:
                folders += sorted(folder for folder in self.root.glob(member) if folder.is_dir())
        packages = ((self.manifest(folder).package, folder) for folder in folders)
        return {package.replace("-", "_").lower(): folder for package, folder in packages if package}


def _modules(blueprint: Blueprint, crate: Crate, placed: Mapping[str, Path]) -> dict[str, tuple[str, ...]]:
    # A file keeps the place that it has, so a new file with a similar name never displaces it.
    earlier = {path: _module_at(placed[path], crate) for path in blueprint.files if path in placed}
    modules = {path: module for path, module in earlier.items() if module is not None}
    if not crate.is_library and len(blueprint.entry_files) == 1 and () not in modules.values():
        modules.setdefault(blueprint.entry_files[0], ())
    taken: dict[tuple[str, ...], set[str]] = {}
    for module in modules.values():
        taken.setdefault(module[:-1], set()).update(module[-1:])
    for path, relative in sorted(blueprint.files.items()):
        if path not in modules:
            parts = [part for part in (*relative.parent.parts, relative.stem) if part not in ("..", "/")]
            *folders, stem = (names.module_name(part, in_src=at == 0) for at, part in enumerate(parts))
            siblings = taken.setdefault(tuple(folders), set())
            modules[path] = (*folders, names.unique(stem, siblings))
            siblings.add(modules[path][-1])
    return modules


def _module_at(file: Path, crate: Crate) -> tuple[str, ...] | None:
    if file == crate.root:
        return ()
    if not file.is_relative_to(crate.source):
        return None
    parts = file.relative_to(crate.source).with_suffix("").parts
    parts = parts[:-1] if parts[-1:] == ("mod",) else parts
    is_module = parts not in ((), ("main",), ("lib",)) and all(re.fullmatch(r"\w+", part) for part in parts)
    return parts if is_module else None
