"""The module trees of the user's crates: what each name means where, and by which path an item can be reached."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path

from autoclaude.rust.declarations import ItemPath
from autoclaude.rust.index import Entry, RustFile
from autoclaude.rust.index_tokens import code, tokens

Scope = ItemPath
"""The module inside which something is visible. The empty path is everywhere."""
_VALUES = ("fn", "const", "static")
_TYPES = ("struct", "enum", "trait", "type", "mod")
_KEYWORDS = (*_VALUES, *_TYPES, "union", "use")
_PATH = re.compile(r'#\[\s*path\s*=\s*"([^"]+)"')
_INCLUDE = re.compile(r'^\s*include!\(\s*"(\w+\.rs)"', re.MULTILINE)
_FOR_TESTS = re.compile(r"#\[\s*cfg\s*\(\s*test\s*\)")
_STANDARD = ("std", "core", "alloc")
_DEEPEST = 32


@dataclass(eq=False)
class Module:
    path: ItemPath
    """It starts with the crate's name."""
    file: Path
    folder: Path
    """Where the files of its children are."""
    entries: list[Entry]
    inline: tuple[str, ...] = ()
    """The `mod` blocks around it in its file."""
    is_test: bool = False
    children: dict[str, "Module"] = field(default_factory=dict)
    included: list["Module"] = field(default_factory=list)
    """The files of its `include!` lines, each of which is a part of this same module."""
    includer: "Module | None" = None

    @property
    def _all_entries(self) -> list[Entry]:
        whole = self.includer or self
        return [entry for part in (whole, *whole.included) for entry in part.entries]

    @cached_property
    def items(self) -> dict[tuple[str, bool], tuple[Entry, Scope]]:
        """By name, and whether that names a value."""
        declared = (entry for entry in reversed(self._all_entries) if entry.kind in (*_VALUES, *_TYPES))
        return {(e.name, e.kind in _VALUES): (e, scope_of(_visibility(e), self.path)) for e in declared}

    @cached_property
    def imports(self) -> dict[str, list[tuple[ItemPath, Scope]]]:
        """By the name that each binds. The modules of globs are under `*`."""
        found: dict[str, list[tuple[ItemPath, Scope]]] = {}
        for entry in (entry for entry in self._all_entries if entry.kind == "use"):
            scope = scope_of(_visibility(entry), self.path)
            for imported in use_paths(entry):
                path, _, alias = imported.removeprefix("::").partition(" as ")
                *parents, leaf = path.split("::")
                found.setdefault(alias or leaf, []).append((tuple(parents if leaf == "*" else [*parents, leaf]), scope))
        return found

    @property
    def has_files(self) -> bool:
        return any(child.file != self.file for child in self.children.values())

    def walk(self) -> Iterator["Module"]:
        yield self
        yield from self.included
        for child in self.children.values():
            yield from child.walk()


class ModuleTree:
    """Reads each crate when it is first asked about. Items that macros declare are unknown to it."""

    def __init__(self, roots: Mapping[str, Path], read: Callable[[Path], RustFile | None]) -> None:
        self._roots, self._read = roots, read
        self.root = cache(self._load_root)
        self._resolving: set[tuple[Module, ItemPath, bool]] = set()
        self._resolved: dict[tuple[Module, ItemPath, bool], ItemPath | None] = {}

    def module(self, path: ItemPath) -> Module | None:
        module = self.root(path[0]) if path else None
        for name in path[1:]:
            module = module.children.get(name) if module else None
        return module

    def modules(self, crate: str) -> list[Module]:
        root = self.root(crate)
        return list(root.walk()) if root else []

    def entry(self, definition: ItemPath, *, value: bool = False) -> Entry | None:
        module = self.module(definition[:-1])
        found = module.items.get((definition[-1], value)) if module else None
        return found[0] if found else None

    def resolve(self, module: Module, path: ItemPath, *, value: bool = False) -> ItemPath | None:
        """Where the item is defined that a path names in a module. A path into an outside crate names itself."""
        key = (module, path, value)
        if key in self._resolved or key in self._resolving or not path:
            return self._resolved.get(key)
        self._resolving.add(key)
        found = self._resolve(module, path, value)
        self._resolving.discard(key)
        # A failure inside a cycle of imports may be owed to the cycle.
        if found or not self._resolving:
            self._resolved[key] = found
        return found

    def scope(self, definition: ItemPath, *, value: bool = False) -> Scope:
        """Where the path of its definition can be used."""
        scopes: list[Scope] = [()]
        for end in range(1, len(definition)):
            module = self.module(definition[:end])
            found = module.items.get((definition[end], value and end == len(definition) - 1)) if module else None
            scopes += [found[1]] if found else []
        return max(scopes, key=len)

    def path_from(self, viewer: ItemPath, definition: ItemPath, *, value: bool = False) -> ItemPath | None:
        """The path of its definition if the viewer may use that, else the shortest that re-exports it."""
        if is_within(viewer, self.scope(definition, value=value)):
            return definition
        for module in sorted(self.modules(definition[0]), key=lambda module: len(module.path)):
            is_open = not module.is_test and is_within(viewer, self.scope(module.path))
            if is_open and self._lookup(module, definition[-1], value, (viewer,), set()) == definition:
                return (*module.path, definition[-1])
        return None

    def _resolve(self, module: Module, path: ItemPath, value: bool) -> ItemPath | None:
        first, *rest = path
        found: ItemPath | None = {"crate": module.path[:1], "self": module.path, "super": module.path[:-1]}.get(first)
        if found is None and first in self._roots and rest and (first, False) not in module.items:
            found = (first,)
        found = found or self._lookup(module, first, value and not rest, (module.path,), set())
        if found is None:
            return path if rest or first in self._roots else None
        for at, name in enumerate(rest, 1):
            inside = self.module(found)
            if name == "super":
                found = found[:-1]
            elif inside is None:
                found = (*found, name)
            elif name in _STANDARD and len(found) == 1:
                found = (name,)  # As `extern crate` binds it.
            elif (found := self._lookup(inside, name, value and at == len(rest), (module.path,), set())) is None:
                return None
        return found

    def _lookup(
        self, module: Module, name: str, value: bool, viewers: tuple[ItemPath, ...], seen: set[ItemPath]
    ) -> ItemPath | None:
        """What a module has under a name that all the viewers may see. A glob passes on only what its module sees."""

        def visible(key: str) -> list[ItemPath]:
            return [path for path, scope in module.imports.get(key, ()) if all(is_within(v, scope) for v in viewers)]

        if own := module.items.get((name, value)):
            return (*module.path, name) if all(is_within(viewer, own[1]) for viewer in viewers) else None
        seen.add(module.path)
        for path in visible(name):
            if found := self.resolve(module, path, value=value):
                return found
            if path[0] != name and not self.resolve(module, path, value=not value):
                return (*module.path, name)  # A macro declared it.
        for path in visible("*"):
            source = self.module(self.resolve(module, path) or ())
            is_new = source is not None and source.path not in seen
            if source and is_new and (found := self._lookup(source, name, value, (*viewers, module.path), seen)):
                return found
        return None

    def _load_root(self, crate: str) -> Module | None:
        path = self._roots.get(crate)
        file = self._read(path) if path else None
        return self._loaded(Module((crate,), path, path.parent, file.entries), {path}) if path and file else None

    def _loaded(self, module: Module, files: set[Path]) -> Module:
        for entry in module.entries if len(module.path) < _DEEPEST else ():
            if (
                entry.kind == "mod"
                and entry.name not in module.children
                and (child := self._child(module, entry, files))
            ):
                module.children[entry.name] = self._loaded(child, files)
            elif entry.kind not in _KEYWORDS and (named := _INCLUDE.search(entry.head)):
                path = module.file.parent / named[1]
                if path not in files and (file := self._read(path)):
                    files.add(path)
                    part = Module(module.path, path, module.folder, file.entries, (), module.is_test, includer=module)
                    module.included.append(part)
        return module

    def _child(self, parent: Module, entry: Entry, files: set[Path]) -> Module | None:
        path, folder = (*parent.path, entry.name), parent.folder / entry.name.removeprefix("r#")
        is_test = parent.is_test or _FOR_TESTS.search(entry.head) is not None
        if entry.children is not None:
            return Module(path, parent.file, folder, entry.children, (*parent.inline, entry.name), is_test)
        candidates = [folder.with_name(f"{folder.name}.rs"), folder / "mod.rs"]
        if named := _PATH.search(entry.head):
            candidates = [((parent.folder if parent.inline else parent.file.parent) / named[1]).resolve()]
            folder = candidates[0].parent
        for candidate in candidates:
            if candidate not in files and (file := self._read(candidate)):
                files.add(candidate)
                return Module(path, candidate, folder, file.entries, (), is_test)
        return None


def is_within(module: ItemPath, scope: Scope) -> bool:
    return module[: len(scope)] == scope


def scope_of(visibility: str, module: ItemPath) -> Scope:
    """`visibility` has no spaces."""
    if visibility.startswith("pub(incrate"):
        return (module[0], *visibility.rstrip(")").split("::")[1:])
    return {"pub": (), "pub(crate)": module[:1], "pub(super)": module[:-1] or module}.get(visibility, module)


def use_paths(entry: Entry) -> tuple[str, ...]:
    """Every path that a `use` imports, with its `as` where it has one."""
    return _paths_in(entry.head)


@lru_cache(maxsize=1 << 12)
def _paths_in(line: str) -> tuple[str, ...]:
    found = code(line)
    paths, prefixes, path = [], [""], ""
    for token in found[found.index("use") + 1 :]:
        if token == "{":
            prefixes.append(prefixes[-1] + path)
            path = ""
        elif token in (",", "}", ";"):
            if path:
                paths.append(re.sub(r"::self\b", "", prefixes[-1] + path))
            path = ""
            if token == "}" and len(prefixes) > 1:
                prefixes.pop()
        else:
            path += " as " if token == "as" else token
    return tuple(paths)


def _visibility(entry: Entry) -> str:
    words, depth = "", 0
    for token in tokens(entry.head):
        depth += {"[": 1, "]": -1}.get(token.text, 0)
        if depth == 0 and token.text in _KEYWORDS:
            break
        words += token.text if depth == 0 and token.kind != "comment" else ""
    found = re.search(r"pub(\([^)]*\))?", words)
    return found[0] if found else ""
