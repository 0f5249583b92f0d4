"""The workspace's C# as it is now: its modules, and their files parsed on demand."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath

from autoclaude.errors import AutoClaudeError
from autoclaude.interpreter import Memo
from autoclaude.port.files import Files
from autoclaude.port.layout import Blueprint
from autoclaude.port.outlines import Outlines, roles
from autoclaude.project.files import real
from autoclaude.project.layout import Project
from autoclaude.project.modules import Module, Modules, find_modules, loose_module
from autoclaude.project.stamps import ModuleCache
from autoclaude.syntax.decoding import read_text
from autoclaude.syntax.limits import RefusedSource
from autoclaude.syntax.outline import Member, members
from autoclaude.syntax.parsing import Parsed, parse


@dataclass(frozen=True, eq=False)
class Source:
    key: str
    """The portable path under which the memory and the translator know it."""
    file: Path
    shown: str
    """Its path in output."""
    parsed: Parsed
    members: tuple[Member, ...]

    @property
    def has_entry_point(self) -> bool:
        return roles(self.parsed).has_entry_point


ParseCache = dict[Path, tuple[object, Source]]


class Codebase:
    """One request's view. The cache outlives it, and holds each file with the version that was parsed."""

    def __init__(
        self,
        project: Project,
        files: Files,
        cache: ParseCache,
        modules: Modules | None = None,
        known: ModuleCache | None = None,
    ) -> None:
        self.project = project
        self.files = files
        self._cache = cache
        self._found = modules
        self._known = known or ModuleCache()
        self._seen: dict[Path, tuple[Modules, Source]] = {}
        self._refused: dict[Path, str] = {}
        self._outlines: Outlines | None = None
        self.portable_keys = Memo(self._portable_key)

    @property
    def found(self) -> Modules:
        if self._found is None:
            self._found = self._known.modules(self.project.roots.csharp, self.project.settings)
        return self._found

    @property
    def modules(self) -> tuple[Module, ...]:
        return self.found.all

    @property
    def warnings(self) -> list[str]:
        return [*self.project.settings.warnings, *self.found.warnings, *self._refused.values()]

    def key(self, file: Path) -> str:
        return self.portable_keys[file] or self.project.roots.display(file)

    def _portable_key(self, file: Path) -> str | None:
        """Following the links in a path takes a call to the system for each folder, so each folder's key is kept."""
        is_plain = file.suffix in (".cs", ".rs") and file.is_absolute() and not os.path.islink(file)  # noqa: PTH114
        folder = self.portable_keys[file.parent] if is_plain else None
        return self.project.roots.key(file) if folder in (None, ".") else f"{folder}/{file.name}"

    def has_file(self, key: str) -> bool:
        try:
            return self.files.exists(self.project.roots.path(key))
        except AutoClaudeError:
            return False

    def source(self, file: Path) -> Source:
        """As it was when this request first asked."""
        if not ((seen := self._seen.get(file)) and seen[0] is self.found):
            seen = self._seen[file] = self.found, self._current(file)
        return seen[1]

    def unread(self) -> list[Path]:
        return [file for module in self.modules for file in module.files if file not in self._cache]

    def outline(self, files: Sequence[Path], outlines: Outlines | None) -> None:
        """Reads files as far as their members. With `outlines`, their trees are made only when they are needed."""
        self._outlines = outlines
        try:
            self.readable(files)
        finally:
            self._outlines = None
        if outlines:
            outlines.save_after(files)

    def outline_all(self, on_progress: Callable[[int, int], None] | None = None) -> None:
        files = [file for module in self.modules for file in module.files]
        outlines = Outlines.for_files(self.project.root, self.unread())
        for done, file in enumerate(files, 1):
            self.outline([file], outlines)
            if on_progress:
                on_progress(done, len(files))

    def _current(self, file: Path) -> Source:
        shown = self.project.roots.display(file)
        module = self.found.owner(file) or loose_module(file.parent, [file], self.project.settings)
        version = (self.files.version(file), module.defines, shown)
        if (known := self._cache.get(file)) and known[0] == version:
            return known[1]
        try:
            text = self.files.buffer(file)
            if text is None and self._outlines:
                parsed = self._outlines.without_tree(read_text(file), module.defines)
            else:
                parsed = parse(read_text(file) if text is None else text, module.defines)
        except RefusedSource as error:
            raise AutoClaudeError(f"{shown}: {error}") from None
        except OSError as error:
            raise AutoClaudeError(f"Cannot read {shown}: {error.strerror}. Check the path.") from None
        source = Source(self.key(file), file, shown, parsed, members(parsed))
        self._cache[file] = version, source
        return source

    def readable(self, files: Sequence[Path]) -> list[Source]:
        """A file that cannot be read becomes a warning, and costs nothing else."""
        sources = []
        for file in files:
            try:
                sources.append(self.source(file))
            except AutoClaudeError as error:
                self._refused[file] = str(error)
        return sources

    def all_sources(self) -> list[Source]:
        return [source for module in self.modules for source in self.readable(module.files)]

    def select(self, paths: Sequence[Path], *, for_good: bool) -> list[Source]:
        """The sources at or under some paths, or all of them. A named file joins a module if it is in none.

        `for_good` says that the result will be remembered, so the files must lie in the workspace's roots.
        """
        paths = [real(path) for path in paths]
        for path in paths:
            self._check(path, for_good)
        outside = [path for path in paths if not any(map(path.is_relative_to, self.project.roots.csharp))]
        if outside:
            roots = [] if outside == paths else list(self.project.roots.csharp)
            roots += [path if path.is_dir() else _project_folder(path) for path in outside]
            self._found = find_modules(list(dict.fromkeys(roots)), self.project.settings)
        named = [path for path in paths if _is_csharp(path)]
        for file in named:
            self.adopt(file)
        sources = [self.source(file) for file in named]
        for path in paths:
            if path not in named:
                sources += self.readable(list(self._under(path)))
        if not paths:
            sources = self.all_sources()
        if not sources:
            where = ", ".join(map(str, paths or self.project.roots.csharp))
            raise AutoClaudeError(
                next(iter(self._refused.values()), None)
                or f"There is no C# to convert in {where}. Name a .cs file, or a folder that holds some."
            )
        if not (for_good or self.project.exists):
            self._leave_out_rivals(sources)
        return list({source.file: source for source in sources}.values())

    def adopt(self, file: Path) -> None:
        """Takes in a file that no module lists: it is generated, excluded, or not saved yet."""
        if self.found.owner(file):
            return
        around = [module for module in self.modules if file.is_relative_to(module.folder)]
        if home := max(around, key=lambda module: len(module.folder.parts), default=None):
            self._replace(home, (*home.files, file))
        else:
            module = loose_module(file.parent, [file], self.project.settings)
            while any(other.name.lower() == module.name.lower() for other in self.modules):
                module = replace(module, name=f"{module.name}.loose")
            self._found = Modules((*self.modules, module), self.found.warnings)

    def blueprints(self) -> list[Blueprint]:
        blueprints = []
        for module in self.modules:
            sources = self.readable(module.files)
            files = {source.key: _inside(module.folder, source.file) for source in sources}
            entries = tuple(source.key for source in sources if source.has_entry_point)
            blueprints.append(Blueprint(module.name, files, module.references, entries))
        return blueprints

    def _check(self, path: Path, for_good: bool) -> None:
        shown = self.project.roots.display(path)
        if not (path.exists() or self.files.buffer(path) is not None):
            raise AutoClaudeError(f"{shown} does not exist. Check the path.")
        if not (path.is_dir() or _is_csharp(path) or path.suffix.lower() in (".csproj", ".sln", ".slnx")):
            raise AutoClaudeError(f"{shown} is not C#. Name a .cs file, a project, a solution or a folder.")
        if for_good and not any(map(path.is_relative_to, self.project.roots.csharp)):
            raise AutoClaudeError(
                f"{shown} is outside the workspace's C# roots. Add its folder with `autoclaude init --csharp DIR`."
            )

    def _under(self, path: Path) -> Iterator[Path]:
        folder = path.parent if path.suffix.lower() in (".sln", ".slnx") and path.is_file() else path
        for module in self.modules:
            whole = folder in (module.project_file, module.folder)
            yield from (file for file in module.files if whole or file.is_relative_to(folder))

    def _leave_out_rivals(self, chosen: list[Source]) -> None:
        """A folder of loose files often holds several programs. Those that were not named must not get in the way."""
        files = {source.file for source in chosen}
        taken = {member.name for source in chosen for member in source.members if member.kind != "type"}
        has_entry_point = any(source.has_entry_point for source in chosen)

        def is_rival(source: Source) -> bool:
            clashes = any(member.name in taken for member in source.members)
            return source.file not in files and (clashes or (has_entry_point and source.has_entry_point))

        for module in self.modules:
            if module.project_file is None and not files.issuperset(module.files):
                self._replace(module, tuple(s.file for s in self.readable(module.files) if not is_rival(s)))
        wanted = {module.name for module in self.modules if not files.isdisjoint(module.files)}
        if all(module.project_file is None for module in self.modules if module.name in wanted):
            self._found = Modules(tuple(module for module in self.modules if module.name in wanted))

    def _replace(self, module: Module, files: tuple[Path, ...]) -> None:
        modules = tuple(replace(other, files=files) if other is module else other for other in self.modules)
        self._found = Modules(modules, self.found.warnings)


def keys_of(sources: Sequence[Source]) -> list[tuple[str, str]]:
    return [(source.key, member.name) for source in sources for member in source.members]


def _is_csharp(path: Path) -> bool:
    return path.suffix.lower() == ".cs" and not path.is_dir()


def _project_folder(file: Path) -> Path:
    return next((folder for folder in file.parents if any(folder.glob("*.csproj"))), file.parent)


@lru_cache(maxsize=1 << 16)
def _inside(folder: Path, file: Path) -> PurePosixPath:
    parts = file.relative_to(folder).parts if file.is_relative_to(folder) else (file.name,)
    return PurePosixPath(*parts)
