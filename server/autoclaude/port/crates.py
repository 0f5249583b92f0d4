"""Edits crates in memory: their files, `mod` lines, manifests and `dotnet` module."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.port import imports, pieces
from autoclaude.port.files import Change, Files, normalised
from autoclaude.port.fitting.maps import outside_maps, with_maps
from autoclaude.port.layout import Crate, Layout, Place
from autoclaude.port.manifests import ManifestEditor
from autoclaude.rust import no_std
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
        self.manifests = ManifestEditor(layout, self._read)
        self._written: dict[Crate, list[str]] = defaultdict(list)
        self.crates: list[Crate] = []
        """Those that were opened."""

    def file(self, place: Place) -> RustFile:
        """Opens a file, and makes sure that its crate exists and declares it."""
        if place.file not in self._sources or place.crate not in self.crates:
            self._open_crate(place.crate)
            for depth, name in enumerate(place.module):
                if self._layout.tree.module(place.path[: depth + 2]):
                    continue
                parent = self._source(self._layout.file_of(place.crate, place.module[:depth]))
                imports.add_module(parent, name, public=place.crate.is_library or depth > 0)
        return self._source(place.file)

    def provide(self, place: Place, texts: Iterable[str], uses: Iterable[str], crates: Iterable[str]) -> None:
        """Adds what some Rust that was written to a place depends on."""
        own = "::".join(("crate", *place.module))
        uses = list(uses)
        imports.add_uses(self.file(place), (path for path in uses if own not in (path, path.rpartition("::")[0])))
        self.require(place.crate, texts, uses, crates)

    def require(self, crate: Crate, texts: Iterable[str], uses: Collection[str], crates: Iterable[str]) -> None:
        """The part of that which lies outside the file."""
        self._written[crate] += [*texts, *(f"use {path};" for path in uses)]
        self._add_dependencies(crate, {*crates, *(path.partition("::")[0] for path in uses)})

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
        self._add_alloc()
        for crate, written in self._written.items():
            self.manifests.borrow_from_siblings(crate, written)
        texts = {path: file.text or "\n" for path, file in self._sources.items()}
        texts |= {path: manifest.text for path, manifest in self.manifests.opened.items()}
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

    def _open_crate(self, crate: Crate) -> None:
        if crate in self.crates:
            return
        self.crates.append(crate)
        self.manifests.declare(crate)
        self._source(crate.root, _NEW_ROOT)
        for name in crate.references:
            self._depend(crate, self._layout.crates[name])

    def _depend(self, crate: Crate, other: Crate) -> None:
        self._open_crate(other)
        self.manifests.depend(crate, other)

    def _add_indirect_references(self) -> None:
        """A C# project sees what its references reference. A crate has to name it."""
        for crate, texts in self._written.items():
            lower = self._layout.below(crate)
            for other in (each for each in self._layout.by_folder.values() if each.is_theirs or each in lower):
                if _has_path(texts, other.name):
                    self._depend(crate, other)

    def _add_alloc(self) -> None:
        for crate, texts in self._written.items():
            if _has_path(texts, "alloc"):
                imports.add_extern_crate(self._source(crate.root), "alloc")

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
            text = self._fitted(host, with_maps(support.text, outside_maps(self._layout, host)))
            _add_missing(self._source(self._layout.file_of(host, (_SUPPORT,)), text), index(text))
            self._add_dependencies(host, support.crates)

    def _fitted(self, host: Crate, support: str) -> str:
        if no_std.std_of(self._source(host.root).entries) == "always":
            return support
        file = index(no_std.respelled(support, hashbrown=False))
        imports.add_uses(file, no_std.prelude_imports(support))
        self._written[host].append(file.text)
        return file.text

    def _users_of_support(self, host: Crate) -> Iterator[str]:
        """Older Rust counts too: a trait that it uses may need an `impl` for a type that is new."""
        for crate in self._layout.by_folder.values():
            if self._layout.support_host(crate).folder == host.folder:
                edited = (path for path in self._sources if path.is_relative_to(crate.source))
                for path in {*crate.source.rglob("*.rs"), *edited} - {self._layout.file_of(host, (_SUPPORT,))}:
                    yield self._sources[path].text if path in self._sources else self._files.read(path) or ""

    def _add_dependencies(self, crate: Crate, names: Iterable[str]) -> None:
        for name in sorted(set(names) - {other.name for other in self._layout.by_folder.values()}):
            self.manifests.require(crate, name)


def _has_path(texts: Iterable[str], root: str) -> bool:
    start = f"{root}::"
    return any(start in text and re.search(rf"(?<![\w:]){start}", text) for text in texts)


def _add_missing(file: RustFile, wanted: RustFile) -> None:
    found = [piece for piece in pieces.cut(wanted) if piece.address.kind not in ("use", "header", "comment")]
    missing = [at for at, piece in enumerate(found) if not file.find(piece.address)]
    for at in missing:
        pieces.insert(file, found[at], found[:at], found[at + 1 :])
    if missing:
        imports.add_uses(file, imports.imported(wanted))
