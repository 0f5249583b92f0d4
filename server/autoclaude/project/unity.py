"""Unity's assembly definitions, which stand in for project files."""

import re
from collections.abc import Sequence
from pathlib import Path

from autoclaude.project.files import read, read_json_object
from autoclaude.project.msbuild import Declared

_GUID = re.compile(r"^guid:\s*(\w+)", re.MULTILINE)
_TEST_MARKS = frozenset({"TestAssemblies", "UNITY_INCLUDE_TESTS", "nunit.framework.dll", "UnityEngine.TestRunner"})


def assembly_names(file: Path) -> list[str]:
    """The ways in which another definition may refer to this one."""
    meta = file.with_name(f"{file.name}.meta")
    guids = _GUID.findall(read(meta)) if meta.is_file() else []
    return [str(read_json_object(file).get("name") or file.stem), *(f"GUID:{guid}" for guid in guids)]


def read_assembly(file: Path, sources: Sequence[Path], by_name: dict[str, Path]) -> Declared:
    definition = read_json_object(file)
    lists = {key: [str(entry) for entry in value] for key, value in definition.items() if isinstance(value, list)}
    name = str(definition.get("name") or file.stem)
    inner = {other.parent for other in by_name.values() if file.parent in other.parent.parents}
    return Declared(
        name=name,
        file=file,
        sources=frozenset(path for path in sources if file.parent in path.parents and inner.isdisjoint(path.parents)),
        # The assembly is compiled only when its constraints hold.
        defines=frozenset({"UNITY_5_3_OR_NEWER", *filter(str.isidentifier, lists.get("defineConstraints", []))}),
        references=tuple(by_name[other] for other in lists.get("references", []) if other in by_name),
        root_namespace=str(definition.get("rootNamespace") or name),
        is_test=any(not _TEST_MARKS.isdisjoint(entries) for entries in lists.values()),
    )
