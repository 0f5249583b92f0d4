"""The Rust items that a link can name, as they are now."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.port.codebase import Codebase
from autoclaude.port.files import normalised
from autoclaude.rust.index import Address, Entry, RustFile, index
from autoclaude.rust.index_tokens import tokens

WHOLE_FILE = Address("file", "")
_NOT_ITEMS = ("comment", "header", "use", "other")


@dataclass(frozen=True, eq=False)
class Seen:
    """A Rust item. What is asked of it is worked out once for each version of its file."""

    entry: Entry
    file: Path
    address: Address
    line: int
    """Where it starts, with its attributes and comments, counted from 1."""
    drafted_as: str | None = None
    """Of a struct: the digest that it has without the fields that its properties put in it."""

    @cached_property
    def digest(self) -> str:
        return self.drafted_as or self.entry.digest

    @cached_property
    def text(self) -> str:
        """Without the items in it, if it is an `impl`, a trait or a module."""
        return self.entry.head if self.entry.is_scope else self.entry.text

    @cached_property
    def end_line(self) -> int:
        return self.line + self.entry.text.count("\n")

    @cached_property
    def is_stub(self) -> bool:
        return self.entry.is_stub

    @cached_property
    def has_gap(self) -> bool:
        return self.entry.has_gap

    @property
    def is_item(self) -> bool:
        return self.address.kind not in _NOT_ITEMS


@dataclass
class _Indexed:
    version: object
    file: RustFile
    items: dict[Address, list[Seen]] = field(default_factory=lambda: defaultdict(list))


RustCache = dict[Path, _Indexed]


class RustItems:
    """One request's view."""

    def __init__(self, codebase: Codebase, cache: RustCache) -> None:
        self._codebase = codebase
        self._cache = cache
        self._checked: set[Path] = set()
        self._paths: dict[str, Path | None] = {}
        self._by_key: dict[str, Mapping[Address, Sequence[Seen]]] = {}
        self._listed: list[Path] | None = None

    def files(self) -> list[Path]:
        """Those under the Rust root."""
        if self._listed is None:
            root = self._codebase.project.roots.rust
            unsaved = (p for p in self._codebase.files.open_paths if p.suffix == ".rs" and p.is_relative_to(root))
            self._listed = sorted({*(path for path in sources_under(root) if path.suffix == ".rs"), *unsaved})
        return self._listed

    def path(self, key: str) -> Path | None:
        """None for a key that names no Rust file in the workspace's roots."""
        if key not in self._paths:
            try:
                self._paths[key] = self._codebase.project.roots.path(key) if key.endswith(".rs") else None
            except AutoClaudeError:
                self._paths[key] = None
        return self._paths[key]

    def file(self, path: Path) -> RustFile:
        return self._indexed(path).file

    def find(self, path: Path, address: Address) -> Sequence[Seen]:
        return self._indexed(path).items.get(address, ())

    def of_file(self, key: str) -> Mapping[Address, Sequence[Seen]]:
        """By address. Every request looks for every linked item, and paths are slow to hash."""
        if key not in self._by_key:
            self._by_key[key] = self._indexed(path).items if (path := self.path(key)) else {}
        return self._by_key[key]

    def items(self, path: Path) -> list[Seen]:
        """With fields and variants, but without the file itself."""
        found = (seen for same in self._indexed(path).items.values() for seen in same)
        return sorted((seen for seen in found if seen.is_item and seen.address != WHOLE_FILE), key=lambda s: s.line)

    def is_nested(self, item: Seen) -> bool:
        """Whether it is in a `mod` block, such as a file's tests."""
        return "::" in item.address.path and bool(
            self.find(item.file, Address("mod", item.address.path.partition("::")[0]))
        )

    def around(self, path: Path, line: int) -> list[Seen]:
        """The items that hold a line, the innermost first."""
        holders = [seen for seen in self.items(path) if seen.line <= line <= seen.end_line]
        return sorted(holders, key=lambda seen: len(seen.entry.text))

    def _indexed(self, path: Path) -> _Indexed:
        if path not in self._checked:
            self._checked.add(path)
            version = self._codebase.files.version(path)
            if path not in self._cache or self._cache[path].version != version:
                text = normalised(self._codebase.files.read(path) or "")
                indexed = _Indexed(version, index(text))
                if version is not None:
                    indexed.items[WHOLE_FILE].append(Seen(Entry("file", "", text), path, WHOLE_FILE, 1))
                for seen in _walk(path, indexed.file.root, "", 1):
                    indexed.items[seen.address].append(seen)
                self._cache[path] = indexed
        return self._cache[path]


def sources_under(root: Path) -> Iterator[Path]:
    """Rust files and manifests, without hidden folders and cargo's output."""
    for folder, folders, names in os.walk(root):
        is_output = {"target"} if "Cargo.toml" in names else set()
        folders[:] = [name for name in folders if name[0] != "." and name not in {"node_modules", *is_output}]
        if "CACHEDIR.TAG" in names:
            folders.clear()
            continue
        paths = (Path(folder, name) for name in names if name.endswith(".rs") or name == "Cargo.toml")
        yield from (path for path in paths if path.is_file() and not path.is_symlink())


def _walk(path: Path, parent: Entry, prefix: str, line: int) -> Iterator[Seen]:
    line += parent.head.count("\n")
    for entry in parent.children or ():
        line += entry.lead.count("\n")
        name = prefix + entry.name
        yield Seen(entry, path, Address(entry.kind, name), line)
        if entry.children:
            yield from _walk(path, entry, name + ("." if entry.kind == "struct" else "::"), line)
        elif entry.kind == "enum":
            for start, variant in _variants(entry.text):
                at = line + entry.text.count("\n", 0, start)
                yield Seen(variant, path, Address("variant", f"{name}::{variant.name}"), at)
        line += entry.text.count("\n")


def _variants(enum: str) -> Iterator[tuple[int, Entry]]:
    depth, start, end, name, in_body = 0, None, 0, "", False
    for token in (token for token in tokens(enum) if token.kind != "comment"):
        if in_body and depth == 1 and token.text in (",", "}"):
            if start is not None and name:
                yield start, Entry("variant", name, enum[start:end])
            start, name = None, ""
        elif in_body:
            start, end = token.start if start is None else start, token.end
            name = name or (token.text if token.kind == "word" and depth == 1 else "")
        in_body = in_body or (token.text == "{" and depth == 0)
        depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
