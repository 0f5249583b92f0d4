"""Reads `.csproj` and solution files the way MSBuild evaluates them, without running anything."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from autoclaude.errors import AutoClaudeError
from autoclaude.project import frameworks
from autoclaude.project.content import Content
from autoclaude.project.files import read
from autoclaude.project.paths import escaped, existing, file_above, joined, wildcard
from autoclaude.project.properties import Properties

_SOLUTION_ENTRY = re.compile(r'^\s*Project\("[^"]*"\)\s*=\s*"[^"]*"\s*,\s*"([^"]*)"', re.MULTILINE)
_TEST_PACKAGES = re.compile(
    r"microsoft\.net\.test\.sdk|(xunit|nunit|mstest|tunit)\b|microsoft\.visualstudio\.(qualitytools|testplatform)",
    re.IGNORECASE,
)
_MOST_IMPORTS = 100


@dataclass(frozen=True)
class Declared:
    """What one project file or assembly definition says."""

    name: str
    file: Path
    sources: frozenset[Path]
    defines: frozenset[str]
    references: tuple[Path, ...] = ()
    root_namespace: str = ""
    is_executable: bool = False
    is_test: bool = False
    content: tuple[Content, ...] = ()
    imported: frozenset[Path] = frozenset()


def solution_projects(solution: Path) -> list[Path]:
    if solution.suffix.lower() == ".slnx":
        written = [element.get("Path", "") for element in _xml(solution).iter("Project")]
    else:
        written = _SOLUTION_ENTRY.findall(read(solution))
    paths = [joined(solution.parent, path) for path in written if path.lower().endswith(".csproj")]
    return [existing(path) or path for path in paths]


def read_project(file: Path, sources: Sequence[Path], configuration: str) -> Declared:
    """`sources` are the C# files that the project may choose from."""
    fixed = {"Configuration": configuration}
    project = _Evaluation(file, fixed)
    targets = _split(project.properties["TargetFrameworks"])
    if target := project.properties["TargetFramework"] or frameworks.newest(targets):
        # Conditions anywhere may test the framework, so MSBuild too evaluates again with it fixed.
        fixed |= {"TargetFramework": target, "TargetFrameworkIdentifier": frameworks.framework(target).family}
        project = _Evaluation(file, fixed)
    properties = project.properties
    packages = [name for kind in ("PackageReference", "Reference") for name in project.included(kind)]
    references = (joined(file.parent, path) for path in project.included("ProjectReference"))
    return Declared(
        name=file.stem,
        file=file,
        sources=project.compiled(sources),
        defines=project.defines(),
        references=tuple(existing(path) or path for path in references),
        root_namespace=properties["RootNamespace"] or file.stem,
        is_executable=properties["OutputType"].lower() in ("exe", "winexe"),
        is_test=properties.is_on("IsTestProject", default=any(map(_TEST_PACKAGES.match, [*packages, project.sdk]))),
        content=project.content(),
        imported=frozenset(project.imported),
    )


class _Evaluation:
    """Properties are evaluated first, through every import; items then see their final values."""

    def __init__(self, file: Path, fixed: dict[str, str]) -> None:
        self._folder = file.parent
        self.imported = {file}
        self._item_groups: list[tuple[Path, Element]] = []
        root = _xml(file)
        named = (child.get("Name" if child.tag == "Sdk" else "Sdk") for child in root)
        self.sdk = root.get("Sdk") or next(filter(None, named), "")
        reserved = {"MSBuildProjectName": file.stem, "MSBuildProjectDirectory": escaped(file.parent)}
        self.properties = Properties(file.parent, fixed | reserved | {"MSBuildProjectExtension": file.suffix})
        self.properties["Platform"] = "AnyCPU"
        if self.sdk.startswith(("Microsoft.NET.Sdk.Web", "Microsoft.NET.Sdk.Worker")):
            self.properties["OutputType"] = "Exe"
        self._import(file_above(file.parent, "Directory.Build.props"))
        if self.sdk:
            self.properties["DefineConstants"] += ";TRACE"
        self._evaluate(file, root)
        self._import(file_above(file.parent, "Directory.Build.targets"))

    def defines(self) -> frozenset[str]:
        properties = self.properties
        defines = set(re.split(r"[;,\s]+", properties["DefineConstants"]))
        if self.sdk and not properties.is_on("DisableImplicitConfigurationDefines"):
            defines.add(re.sub(r"\W", "_", properties["Configuration"].upper()))
        if self.sdk and not properties.is_on("DisableImplicitFrameworkDefines"):
            defines |= frameworks.implicit_defines(properties["TargetFramework"])
        return frozenset(defines - {""})

    def included(self, kind: str) -> list[str]:
        return [name for item in self._items(kind) for name in self._list(item, "Include")]

    def compiled(self, sources: Sequence[Path]) -> frozenset[Path]:
        spelled = {path.as_posix(): path for path in sources}
        by_name: dict[str, list[str]] = {}
        for path in spelled:
            by_name.setdefault(path.rpartition("/")[2].lower(), []).append(path)

        def matching(patterns: list[str]) -> set[str]:
            found: set[str] = set()
            for pattern in patterns:
                name = joined(self._folder, pattern).name.lower()
                candidates = spelled if "*" in name or "?" in name else by_name.get(name, [])
                found.update(filter(wildcard(self._folder, pattern).fullmatch, candidates))
            return found

        switches = ("EnableDefaultItems", "EnableDefaultCompileItems")
        chosen: set[str] = set()
        if self.sdk and all(self.properties.is_on(switch, default=True) for switch in switches):
            chosen = matching(["**/*.cs"]) - matching(_split(self.properties["DefaultItemExcludes"]))
        for item in self._items("Compile"):
            chosen |= matching(self._list(item, "Include")) - matching(self._list(item, "Exclude"))
            chosen -= matching(self._list(item, "Remove"))
        return frozenset(spelled[path] for path in chosen)

    def content(self) -> tuple[Content, ...]:
        rules: list[Content] = []
        kinds: list[str] = []
        for item in self._items("None", "Content"):
            named = self._list(item, "Include") + self._list(item, "Update")
            copying = self._metadata(item, "CopyToOutputDirectory").lower()
            if copying in ("always", "preservenewest", "ifdifferent"):
                link = self._metadata(item, "TargetPath") or self._metadata(item, "Link")
                excluded, base = tuple(self._list(item, "Exclude")), self._metadata(item, "LinkBase")
                rules += [Content(self._folder, pattern, excluded, link, base) for pattern in named]
                kinds += [item.tag.lower()] * len(named)
            elif withdrawn := named if copying else self._list(item, "Remove"):
                rules = [
                    replace(rule, excluded=(*rule.excluded, *withdrawn)) if kind == item.tag.lower() else rule
                    for rule, kind in zip(rules, kinds, strict=True)
                ]
        return tuple(rules)

    def _metadata(self, item: Element, name: str) -> str:
        children = (child.text or "" for child in item if child.tag.lower() == name.lower() and self._holds(child))
        return self.properties.expand([item.get(name, ""), *children][-1].strip())

    def _items(self, *kinds: str) -> Iterator[Element]:
        wanted = [kind.lower() for kind in kinds]
        for file, group in self._item_groups:
            self._enter(file)
            if self._holds(group):
                yield from (item for item in group if item.tag.lower() in wanted and self._holds(item))

    def _list(self, item: Element, attribute: str) -> list[str]:
        return _split(self.properties.expand(item.get(attribute, "")))

    def _holds(self, element: Element) -> bool:
        return self.properties.holds(element.get("Condition", ""))

    def _enter(self, file: Path) -> None:
        self.properties["MSBuildThisFileDirectory"] = f"{escaped(file.parent)}/"
        self.properties["MSBuildThisFile"] = file.name

    def _import(self, file: Path | None) -> None:
        if file and file.is_file() and file not in self.imported and len(self.imported) < _MOST_IMPORTS:
            self.imported.add(file)
            self._evaluate(file, _xml(file))

    def _evaluate(self, file: Path, root: Element) -> None:
        pending = list(reversed(root))
        while pending:
            element = pending.pop()
            self._enter(file)
            if element.tag == "ItemGroup":
                self._item_groups.append((file, element))
            elif not self._holds(element):
                continue
            elif element.tag == "PropertyGroup":
                for child in filter(self._holds, element):
                    self.properties[child.tag] = self.properties.expand((child.text or "").strip())
            elif element.tag == "Import":
                self._import(existing(joined(file.parent, self.properties.expand(element.get("Project", "")))))
            elif element.tag == "ImportGroup":
                pending.extend(reversed(element))
            elif element.tag == "Choose":
                pending.extend(reversed(next((list(branch) for branch in element if self._holds(branch)), [])))


def _split(text: str) -> list[str]:
    return [part.strip() for part in text.split(";") if part.strip()]


def _xml(file: Path) -> Element:
    text = read(file).lstrip()
    if "<!DOCTYPE" in text:
        raise AutoClaudeError(f"{file} has a DOCTYPE, which MSBuild does not allow. Remove it.")
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise AutoClaudeError(f"{file} is not valid XML: {error}. Correct it there.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root
