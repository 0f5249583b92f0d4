"""Divides a workspace's C# files into modules, as its solutions and projects declare them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from autoclaude.errors import AutoClaudeError
from autoclaude.project import frameworks, unity
from autoclaude.project.content import Content
from autoclaude.project.msbuild import Declared, read_project, solution_projects
from autoclaude.project.settings import Settings
from autoclaude.project.sources import is_generated, walk

_T = TypeVar("_T")


@dataclass(frozen=True)
class Module:
    """A project, or the folder of some loose files. Paths are absolute."""

    name: str
    """Unique in the workspace, even ignoring case."""
    folder: Path
    files: tuple[Path, ...]
    """Each file of the workspace belongs to one module. A linked file may lie outside `folder`."""
    defines: frozenset[str]
    project_file: Path | None = None
    references: tuple[str, ...] = ()
    """The names of the modules that it refers to directly."""
    shared_files: tuple[Path, ...] = ()
    """Files that it compiles too, but that belong to another module."""
    root_namespace: str = ""
    is_executable: bool = False
    """As its project file says. Loose files say so only by having an entry point."""
    is_test: bool = False
    content: tuple[Content, ...] = ()


@dataclass(frozen=True)
class Modules:
    all: tuple[Module, ...]
    """Sorted by name."""
    warnings: tuple[str, ...] = ()
    imported: tuple[Path, ...] = ()
    """The project files and all that they import."""

    def owner(self, file: Path) -> Module | None:
        return self._owners.get(file)

    @cached_property
    def _owners(self) -> dict[Path, Module]:
        return {file: module for module in self.all for file in module.files}


def loose_module(folder: Path, files: Iterable[Path], settings: Settings) -> Module:
    """Files with no project count as code for the latest .NET, without DEBUG or TRACE."""
    defines = frameworks.implicit_defines(frameworks.LATEST) | set(settings.defines)
    return Module(folder.name or "root", folder, tuple(sorted(files)), defines)


def find_modules(roots: Sequence[Path], settings: Settings) -> Modules:
    """The modules under some absolute folders. A project file that cannot be read is a warning, not a failure."""
    return _Discovery(roots, settings).run()


class _Discovery:
    def __init__(self, roots: Sequence[Path], settings: Settings) -> None:
        self._roots = roots
        self._settings = settings
        self._files = sorted({file for root in roots for file in walk(root)})
        self._sources = [file for file in self._with_suffix(".cs") if not is_generated(file)]
        self._warnings = [f"{root} is not a folder. Correct the C# root." for root in roots if not root.is_dir()]

    def run(self) -> Modules:
        projects = self._in_solutions([self._project(file) for file in self._with_suffix(".csproj")])
        declared = projects + self._assemblies()
        owners: dict[Path, Declared] = {}
        for project in sorted(declared, key=lambda project: -len(project.file.parts)):
            for file in project.sources:
                holder = owners.setdefault(file, project)
                if project.file.parent in file.parents and holder.file.parent not in file.parents:
                    owners[file] = project
        modules = [self._module(project, owners) for project in declared] + self._loose(owners.keys())
        modules = _named_uniquely(modules)
        names = {module.project_file: module.name for module in modules}
        for index, project in enumerate(declared):
            references = dict.fromkeys(names[file] for file in project.references if file in names)
            modules[index] = replace(modules[index], references=tuple(references))
        imported = tuple(sorted({file for project in declared for file in project.imported}))
        return Modules(
            tuple(sorted(modules, key=lambda each: each.name)), tuple(dict.fromkeys(self._warnings)), imported
        )

    def _with_suffix(self, *suffixes: str) -> list[Path]:
        return [file for file in self._files if file.suffix.lower() in suffixes]

    def _attempt(self, read: Callable[[], _T]) -> _T | None:
        try:
            return read()
        except AutoClaudeError as error:
            self._warnings.append(str(error))
            return None

    def _project(self, file: Path) -> Declared:
        if project := self._attempt(partial(read_project, file, self._sources, self._settings.configuration)):
            return project
        return Declared(file.stem, file, frozenset(s for s in self._sources if file.parent in s.parents), frozenset())

    def _in_solutions(self, projects: list[Declared]) -> list[Declared]:
        """Leaves out a project that lies under a solution, but that none lists, even through a reference."""
        by_file = {project.file: project for project in projects}
        listed = {
            solution: self._attempt(partial(solution_projects, solution)) or []
            for solution in self._with_suffix(".sln", ".slnx")
        }
        governed = {solution.parent for solution, files in listed.items() if not by_file.keys().isdisjoint(files)}
        pending = [(solution, file) for solution, files in listed.items() for file in files]
        pending += [(file, file) for file in by_file if governed.isdisjoint(file.parents)]
        wanted = set()
        while pending:
            referrer, file = pending.pop()
            if file not in by_file:
                if file.suffix.lower() == ".csproj":
                    self._warnings.append(f"{referrer} refers to {file}, which is missing or outside the C# roots.")
            elif file not in wanted:
                wanted.add(file)
                pending += [(file, reference) for reference in by_file[file].references]
        for file in sorted(by_file.keys() - wanted):
            self._warnings.append(f"{file} is left out, because no solution lists it. Add it to one to port it.")
        return [project for project in projects if project.file in wanted]

    def _assemblies(self) -> list[Declared]:
        folders = {file.parent for file in self._with_suffix(".csproj")}
        names = {
            file: self._attempt(partial(unity.assembly_names, file))
            for file in self._with_suffix(".asmdef")
            if file.parent not in folders
        }
        by_name = {name: file for file, aliases in names.items() for name in aliases or ()}
        return [unity.read_assembly(file, self._sources, by_name) for file, aliases in names.items() if aliases]

    def _module(self, project: Declared, owners: dict[Path, Declared]) -> Module:
        files = sorted(project.sources)
        return Module(
            name=project.name,
            folder=project.file.parent,
            files=tuple(file for file in files if owners[file] is project),
            defines=project.defines | set(self._settings.defines),
            project_file=project.file,
            shared_files=tuple(file for file in files if owners[file] is not project),
            root_namespace=project.root_namespace,
            is_executable=project.is_executable,
            is_test=project.is_test,
            content=project.content,
        )

    def _loose(self, owned: Iterable[Path]) -> list[Module]:
        """A file in a project's folder that the project does not compile is left out on purpose, not loose."""
        folders = {file.parent for file in self._with_suffix(".csproj")}
        remaining = {file for file in set(self._sources).difference(owned) if folders.isdisjoint(file.parents)}
        modules = []
        for root in sorted(self._roots, key=lambda root: -len(root.parts)):
            if files := {file for file in remaining if root in file.parents}:
                remaining -= files
                modules.append(loose_module(root, files, self._settings))
        return modules


def _named_uniquely(modules: list[Module]) -> list[Module]:
    """Namesakes get their folder's name in front, or failing that a number behind."""
    counts = Counter(module.name.lower() for module in modules)
    taken = {name for name, count in counts.items() if count == 1}
    named = []
    for module in modules:
        name = module.name
        if counts[name.lower()] > 1:
            parent = next((part for part in reversed(module.folder.parts[1:]) if part.lower() != name.lower()), "root")
            base = f"{parent}.{name}" if module.project_file else f"{name}.loose"
            others = [other for other in modules if other.name.lower() == name.lower() and other.project_file]
            base = name if others == [module] else base
            candidates = (base if number == 1 else f"{base}{number}" for number in range(1, len(modules) + 2))
            name = next(candidate for candidate in candidates if candidate.lower() not in taken)
            taken.add(name.lower())
        named.append(replace(module, name=name))
    return named
