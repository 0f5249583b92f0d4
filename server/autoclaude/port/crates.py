"""Edits crates in memory: their files, `mod` lines, manifests and `dotnet` module."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.port import dependencies, imports, pieces
from autoclaude.port.files import Change, Files, normalised
from autoclaude.port.layout import MANIFEST, Crate, Layout, Place
from autoclaude.rust.cargo import Manifest
from autoclaude.rust.crates import dependency, package_name
from autoclaude.rust.index import Address, RustFile, index
from autoclaude.rust.index_tokens import words
from autoclaude.rust.support import support_module

MAIN = Address("fn", "main")
_SUPPORT = "dotnet"
# A port is unfinished for months, and its parts are written before their callers.
_NEW_ROOT = "#![allow(dead_code)]\n"


class CrateEditor:
    def __init__(self, layout: Layout, files: Files) -> None:
        self._layout = layout
        self._files = files
        self._before: dict[Path, str | None] = {}
        self._sources: dict[Path, RustFile] = {}
        self._manifests: dict[Path, Manifest] = {}
        self._written: dict[Crate, list[str]] = defaultdict(list)
        self.crates: list[Crate] = []
        """Those that were opened."""

    def file(self, place: Place) -> RustFile:
        """Opens a file, and makes sure that its crate exists and declares it."""
        if place.file not in self._sources or place.crate not in self.crates:
            self._open_crate(place.crate)
            for depth, name in enumerate(place.module):
                parent = self._source(self._layout.file_of(place.crate, place.module[:depth]))
                imports.add_module(parent, name, public=place.crate.is_library or depth > 0)
        return self._source(place.file)

    def provide(self, place: Place, texts: Iterable[str], uses: Iterable[str], crates: Iterable[str]) -> None:
        """Adds what some Rust that was written to a place depends on."""
        own = "::".join(("crate", *place.module))
        uses = list(uses)
        imports.add_uses(self.file(place), (path for path in uses if own not in (path, path.rpartition("::")[0])))
        self._written[place.crate] += [*texts, *(f"use {path};" for path in uses)]
        self._add_dependencies(place.crate, {*crates, *(path.partition("::")[0] for path in uses)})

    def remove_if_unused(self, place: Place, path: str) -> None:
        file = self.file(place)
        if not any(imports.bound_name(path) in words(entry.text) for entry in file.entries if entry.kind != "use"):
            imports.remove_use(file, path)

    def call_from_main(self, entry: Place) -> None:
        """Gives a crate whose entry point lies in a module the `main.rs` that cargo looks for."""
        main = self._source(entry.crate.source / "main.rs")
        path = [entry.crate.name] if entry.crate.is_library else []
        if not main.find(MAIN):
            call = "::".join([*path, *entry.module, "main"])
            pieces.insert(main, pieces.Piece(MAIN, f"fn main() {{\n    {call}();\n}}"))

    def changes(self) -> list[Change]:
        self._add_support()
        self._add_indirect_references()
        self._add_siblings_dependencies()
        texts = {path: file.text or "\n" for path, file in self._sources.items()}
        texts |= {path: manifest.text for path, manifest in self._manifests.items()}
        changes = [Change(path, self._before[path], text) for path, text in sorted(texts.items())]
        return [change for change in changes if change.before is None or normalised(change.before) != change.after]

    def _read(self, path: Path) -> str | None:
        if not path.resolve().is_relative_to(self._layout.root.resolve()):
            raise AutoClaudeError(f"{path} is a link that leads out of {self._layout.root}. Replace it with a copy.")
        before = self._before[path] = self._files.read(path)
        return None if before is None else normalised(before)

    def _source(self, path: Path, new: str = "") -> RustFile:
        if path not in self._sources:
            text = self._read(path)
            file = index(new if text is None else text if text.strip() else "")
            if not file.sound:
                raise AutoClaudeError(
                    f"{path} has a syntax error that hides where its items end, so nothing was written. "
                    "Correct it and try again."
                )
            self._sources[path] = file
        return self._sources[path]

    def _manifest(self, folder: Path) -> Manifest:
        path = folder / MANIFEST
        if path not in self._manifests:
            self._manifests[path] = Manifest(self._read(path) or "", str(path))
        return self._manifests[path]

    def _open_crate(self, crate: Crate) -> None:
        if crate in self.crates:
            return
        self.crates.append(crate)
        self._manifest(crate.folder).declare_package(crate.package)
        self._source(crate.root, _NEW_ROOT)
        if crate.folder != self._layout.root:
            self._manifest(self._layout.root).add_member(crate.folder.relative_to(self._layout.root).as_posix())
        for name in crate.references:
            self._depend(crate, self._layout.crates[name])

    def _depend(self, crate: Crate, other: Crate) -> None:
        self._open_crate(other)
        path = Path(os.path.relpath(other.folder, crate.folder)).as_posix()
        self._manifest(crate.folder).add_dependency(other.package, {"path": path})

    def _add_indirect_references(self) -> None:
        """A C# project sees what its references reference. A crate has to name it."""
        for crate, texts in self._written.items():
            for lower in self._layout.below(crate)[1:]:
                if any(f"{lower.name}::" in text for text in texts):
                    self._depend(crate, lower)

    def _add_siblings_dependencies(self) -> None:
        """A lesson may name a crate that its author added to another of the port's crates. It gets the same version."""
        manifests = [
            normalised(self._files.read(each.folder / MANIFEST) or "") for each in self._layout.crates.values()
        ]
        for crate, texts in self._written.items():
            for name, value in sorted(dependencies.named_in(texts, manifests).items()):
                self._manifest(crate.folder).add_dependency(name, value)

    def _add_support(self) -> None:
        hosts = {}
        for crate, texts in self._written.items():
            if any(_SUPPORT in text and _SUPPORT in words(text) for text in texts):
                host = hosts[crate] = self._layout.support_host(crate)
                if host != crate:
                    self._depend(crate, host)
                    imports.add_uses(self._source(crate.root), [f"{host.name}::{_SUPPORT}"])
        # A method of one of the module's types is called without naming the module.
        older = [self._layout.support_host(crate) for crate in self._written]
        older = [host for host in older if self._files.exists(self._layout.file_of(host, (_SUPPORT,)))]
        for host in dict.fromkeys([*hosts.values(), *older]):
            support = support_module(self._users_of_support(host))
            if not support.text.strip():
                continue
            imports.add_module(self._source(host.root), _SUPPORT, public=host.is_library)
            _add_missing(self._source(self._layout.file_of(host, (_SUPPORT,)), support.text), index(support.text))
            self._add_dependencies(host, support.crates)

    def _users_of_support(self, host: Crate) -> Iterator[str]:
        """Older Rust counts too: a trait that it uses may need an `impl` for a type that is new."""
        for crate in self._layout.crates.values():
            if self._layout.support_host(crate) == host:
                edited = (path for path in self._sources if path.is_relative_to(crate.source))
                for path in {*crate.source.rglob("*.rs"), *edited} - {self._layout.file_of(host, (_SUPPORT,))}:
                    yield self._sources[path].text if path in self._sources else self._files.read(path) or ""

    def _add_dependencies(self, crate: Crate, names: Iterable[str]) -> None:
        """A crate that only a lesson names has no known version. cargo asks the user for it."""
        own = {other.name for other in self._layout.crates.values()}
        for package in sorted(filter(None, map(package_name, set(names) - own))):
            self._manifest(crate.folder).add_dependency(package, dependency(package))


def _add_missing(file: RustFile, wanted: RustFile) -> None:
    found = [piece for piece in pieces.cut(wanted) if piece.address.kind not in ("use", "header", "comment")]
    missing = [at for at, piece in enumerate(found) if not file.find(piece.address)]
    for at in missing:
        pieces.insert(file, found[at], found[:at], found[at + 1 :])
    if missing:
        imports.add_uses(file, imports.imported(wanted))
