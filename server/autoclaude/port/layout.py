"""Decides which crate each module becomes and which Rust file mirrors each C# file."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PurePosixPath
from typing import TypeVar

from autoclaude.port import names
from autoclaude.port.files import Files, normalised
from autoclaude.port.packages import Packages, plain
from autoclaude.rust.index import RustFile, index
from autoclaude.rust.modules import Module, ModuleTree

T = TypeVar("T")


@dataclass(frozen=True)
class Ties:
    """The Rust files that a C# file's own Rust must be able to name, or be named from."""

    needed: frozenset[Path] = frozenset()
    users: frozenset[Path] = frozenset()


@dataclass(frozen=True)
class Blueprint:
    """What the layout needs to know of a C# module."""

    name: str
    files: Mapping[str, PurePosixPath]
    """Each file's path in the workspace, and its path inside the module."""
    references: tuple[str, ...] = ()
    entry_files: tuple[str, ...] = ()
    """The files that declare an entry point."""
    package: str | None = None
    """The one that the conventions give it."""
    ties: Callable[[str], Ties] = field(default=lambda path: Ties(), compare=False)
    """Gives those of one of its files."""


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
    is_theirs: bool = False
    """It holds linked Rust that was never a draft, and so has a shape of its own."""

    @property
    def source(self) -> Path:
        return self.root.parent

    @property
    def is_library(self) -> bool:
        return self.root.name != "main.rs"


@dataclass(frozen=True)
class Place:
    crate: Crate
    module: tuple[str, ...]
    file: Path

    @property
    def path(self) -> tuple[str, ...]:
        return (self.crate.name, *self.module)


class Layout:
    """It follows what is already in `root`: the user's packages, their module trees and earlier placements."""

    def __init__(
        self,
        root: Path,
        blueprints: Sequence[Blueprint],
        files: Files,
        placed: Mapping[str, Path],
        theirs: Collection[Path] = (),
        read: Callable[[Path], RustFile] | None = None,
    ) -> None:
        """`placed` is the Rust file of each C# file that has one, and `theirs` the files with Rust linked by hand."""
        self.root = root
        self._files = files
        self.packages = Packages(root, files, [*placed.values(), *theirs])
        self._theirs = {self.packages.holding(file) for file in theirs}
        self.crates = {crate.module: crate for crate in self._crates(blueprints, placed)}
        self.by_folder = {folder: self._crate(folder, name) for name, folder in self.packages.folders.items()}
        """Every crate, also those that are no module's own."""
        self.by_folder |= {crate.folder: crate for crate in reversed(self.crates.values())}
        indexed = read or (lambda path: index(normalised(files.read(path) or "")))
        self.tree = ModuleTree(
            {crate.name: crate.root for crate in self.by_folder.values()},
            lambda path: indexed(path) if path.is_relative_to(root) and files.exists(path) else None,
        )
        self.declared = cache(self._declared)
        self.located = cache(self._located)
        self._parents: set[tuple[str, ...]] = set()
        self._taken: dict[tuple[str, ...], set[str]] = {}
        homes = {path: place for path, file in placed.items() if (place := self.located(file))}
        modules: dict[str, tuple[Crate, tuple[str, ...]]] = {}
        for blueprint in blueprints:
            modules = dict(self._modules(blueprint, homes)) | modules
        self._parents = {
            (crate.name, *module[:end]) for crate, module in modules.values() for end in range(len(module))
        }
        self.places = {
            path: Place(crate, module, self.file_of(crate, module)) for path, (crate, module) in modules.items()
        }
        self.members: dict[tuple[str, str], Place] = {}
        """The places of those that do not go where the rest of their C# file does."""

    def place(self, path: str, member: str) -> Place:
        return self.members.get((path, member)) or self.places[path]

    def _located(self, file: Path) -> Place | None:
        """None if the file is no part of a crate's own modules, as with an integration test."""
        crates = (crate for crate in self.by_folder.values() if file.is_relative_to(crate.folder))
        crate = max(crates, key=lambda crate: len(crate.folder.parts), default=None)
        if crate is None:
            return None
        known = self.declared(crate).get(file)
        module = known.path[1:] if known else _module_at(file, crate)
        return None if module is None else Place(crate, module, file)

    def file_of(self, crate: Crate, module: tuple[str, ...]) -> Path:
        if not module:
            return crate.root
        if (known := self._known(crate, module)) and not known.inline:
            return known.file
        parent = self._known(crate, module[:-1])
        folder = parent.folder / module[-1] if parent else crate.source.joinpath(*module)
        has_children = (crate.name, *module) in self._parents and not self._files.exists(folder.with_suffix(".rs"))
        is_old_style = self._files.exists(folder / "mod.rs") or (has_children and self._prefers_mod_rs(crate))
        return folder / "mod.rs" if is_old_style else folder.with_suffix(".rs")

    def below(self, crate: Crate) -> list[Crate]:
        """The crate itself, then all that it references, directly or not."""
        found = [crate]
        for known in found:
            lower = [self.crates[name] for name in known.references]
            named = self.packages.depended_on(known.folder) if known.is_theirs else []
            lower += [self.by_folder[folder] for folder in named if folder in self.by_folder]
            found += [each for each in dict.fromkeys(lower) if each not in found]
        return found

    def support_host(self, crate: Crate) -> Crate:
        """The crate whose `dotnet` module this one uses, so that the types in it agree across crates."""
        below = self.below(crate)
        if any(lower.is_theirs for lower in below):
            # It must not be put in a crate of theirs that has no need of it.
            direct = self.packages.depended_on(crate.folder) if crate.is_theirs else [each.folder for each in below]
            near = (each for each in below if each is crate or each.folder in direct)
            return next((each for each in near if self._files.exists(self.file_of(each, ("dotnet",)))), crate)
        related = set(below)
        while joined := [c for c in self.crates.values() if c not in related and related & set(self.below(c))]:
            related.update(lower for each in joined for lower in self.below(each))
        lowest = [each for each in self.crates.values() if each in related and not each.references]
        if any(each.is_theirs for each in related) or not lowest:
            return next((lower for lower in below if not lower.references), crate)
        # Crates that meet in a higher one share a module, even if one of them must depend on another for it.
        return max(lowest, key=lambda each: self._files.exists(self.file_of(each, ("dotnet",))))

    def _declared(self, crate: Crate) -> dict[Path, Module]:
        return {module.file: module for module in self.tree.modules(crate.name) if not module.inline}

    def _known(self, crate: Crate, module: tuple[str, ...]) -> Module | None:
        return self.tree.module((crate.name, *module))

    def _prefers_mod_rs(self, crate: Crate) -> bool:
        parents = [file for file, module in self.declared(crate).items() if file != crate.root and module.has_files]
        return sum(file.name == "mod.rs" for file in parents) * 2 > len(parents)

    def _crate(self, folder: Path, name: str, is_program: bool = False) -> Crate:
        manifest = self.packages.manifest(folder)
        library, binary = folder / (manifest.library_path or "src/lib.rs"), folder / "src" / "main.rs"
        is_binary = not self._files.exists(library) and (is_program or self._files.exists(binary))
        package, spelled = manifest.package or name, manifest.library or name.replace("-", "_")
        return Crate("", package, spelled, folder, binary if is_binary else library, (), folder in self._theirs)

    def _crates(self, blueprints: Sequence[Blueprint], placed: Mapping[str, Path]) -> Iterator[Crate]:
        top, existing = self.packages.manifest(self.root), self.packages.folders
        referenced = {name for blueprint in blueprints for name in blueprint.references}
        taken: set[str] = set()
        chosen: dict[str, Crate] = {}
        for blueprint in blueprints:
            name = blueprint.package or names.unique(names.crate_name(blueprint.name), taken)
            taken.add(name)
            alone = len(blueprints) == 1 and (top.package or not (top.is_workspace or existing))
            # A module that was renamed stays in the crate that holds its Rust.
            earlier = (placed[path] for path in blueprint.files if path in placed and not blueprint.package)
            homes = ((file, self.packages.holding(file)) for file in earlier)
            home = commonest(home for file, home in homes if home and not file.is_relative_to(home / "tests"))
            is_rooted = alone and not (blueprint.package and top.package)
            folder = home or existing.get(plain(name)) or (self.root if is_rooted else self._beside(name))
            is_program = len(blueprint.entry_files) == 1 and blueprint.name not in referenced
            chosen[blueprint.name] = replace(self._crate(folder, name, is_program), module=blueprint.name)
        for blueprint in blueprints:
            crate = chosen[blueprint.name]
            others = (name for name in blueprint.references if name in chosen and chosen[name].folder != crate.folder)
            yield crate if crate.is_theirs else replace(crate, references=tuple(others))

    def _beside(self, name: str) -> Path:
        """A new crate goes in the folder that holds the workspace's others, such as `crates/`."""
        others = (folder.parent for folder in self.packages.folders.values() if folder != self.root)
        return (commonest(others) or self.root) / name

    def _modules(
        self, blueprint: Blueprint, homes: Mapping[str, Place]
    ) -> Iterator[tuple[str, tuple[Crate, tuple[str, ...]]]]:
        crate = self.crates[blueprint.name]

        def own(other: Crate) -> Crate:
            return crate if other.folder == crate.folder else other

        # A file keeps the place that it has, so a new file with a similar name never displaces it.
        earlier = {path: homes[path] for path in blueprint.files if path in homes}
        modules = {path: (own(place.crate), place.module) for path, place in earlier.items()}
        if not crate.is_library and len(blueprint.entry_files) == 1 and (crate, ()) not in modules.values():
            modules.setdefault(blueprint.entry_files[0], (crate, ()))
        for home, module in modules.values():
            self._taken.setdefault((home.name, *module[:-1]), set()).update(module[-1:])
        neighbours: dict[PurePosixPath, list[tuple[Crate, tuple[str, ...]]]] = {}
        for path, place in earlier.items():
            if place.crate.is_theirs:
                parent = place.module if place.file.name == "mod.rs" else place.module[:-1]
                neighbours.setdefault(blueprint.files[path].parent, []).append((own(place.crate), parent))
        spread = list(dict.fromkeys(home for found in neighbours.values() for home, _ in found))
        for path, relative in sorted(blueprint.files.items()):
            if path not in modules:
                near, home, start = _nearest(neighbours, relative, crate if blueprint.package else None, crate)
                if spread and spread != [home]:
                    # Only a user that could not name it overrules the convention.
                    ties = Ties(users=blueprint.ties(path).users) if blueprint.package else blueprint.ties(path)
                    if (able := self._best_placed([home, *spread], ties)) != home:
                        near, home, start = _nearest(neighbours, relative, able, able)
                parts = [p for p in (*relative.parent.relative_to(near).parts, relative.stem) if p not in ("..", "/")]
                modules[path] = home, self._new_module(home, start, parts)
        yield from modules.items()

    def _best_placed(self, crates: Sequence[Crate], ties: Ties) -> Crate:
        """The first of those that most of the using crates can name, and that can name most of the needed files."""
        needed = [self.packages.holding(file) for file in ties.needed]
        users = [self.by_folder[home] for home in set(map(self.packages.holding, ties.users)) if home in self.by_folder]

        def fit(crate: Crate) -> tuple[int, int]:
            reached = sum(any(lower.folder == crate.folder for lower in self.below(user)) for user in users)
            return reached, sum(needed.count(lower.folder) for lower in self.below(crate))

        return max(crates, key=fit)

    def _new_module(self, crate: Crate, module: tuple[str, ...], parts: Sequence[str]) -> tuple[str, ...]:
        for at, part in enumerate(parts, 1):
            parent = self._known(crate, module)
            inline = {name for name, child in parent.children.items() if child.inline} if parent else set()
            taken = self._taken.setdefault((crate.name, *module), set()) if at == len(parts) else set()
            module += (names.unique(names.module_name(part, in_src=not module), taken | inline),)
            taken.add(module[-1])
        return module


def _nearest(
    neighbours: Mapping[PurePosixPath, Sequence[tuple[Crate, tuple[str, ...]]]],
    file: PurePosixPath,
    only: Crate | None,
    otherwise: Crate,
) -> tuple[PurePosixPath, Crate, tuple[str, ...]]:
    """The nearest C# folder that has ported files, in `only` that crate, with the crate and module of most of them."""
    for folder in file.parents:
        if found := commonest(each for each in neighbours.get(folder, ()) if only in (None, each[0])):
            return folder, *found
    return PurePosixPath(), otherwise, ()


def commonest(values: Iterable[T]) -> T | None:
    """The first of them, in a tie."""
    return next((value for value, _ in Counter(values).most_common(1)), None)


def _module_at(file: Path, crate: Crate) -> tuple[str, ...] | None:
    if file == crate.root:
        return ()
    if not file.is_relative_to(crate.source):
        return None
    parts = file.relative_to(crate.source).with_suffix("").parts
    parts = parts[:-1] if parts[-1:] == ("mod",) else parts
    is_module = parts not in ((), ("main",), ("lib",)) and all(re.fullmatch(r"\w+", part) for part in parts)
    return parts if is_module and parts[0] != "bin" else None
