"""The result type of a lesson that calls a function of the person's own crate."""

import re
from dataclasses import replace
from pathlib import Path

from autoclaude.learn.coercions import last_name, peeled
from autoclaude.learn.findings import Finding
from autoclaude.patterns.templates import csharp_type
from autoclaude.rust import tree as rs
from autoclaude.rust.declarations import declaration
from autoclaude.rust.index import index
from autoclaude.rust.templates import parse_template


def with_result_from(folder: Path, finding: Finding) -> Finding:
    """The function's signature outranks what the place of the example wanted, but only if it is the only such."""
    call, layers = peeled(parse_template(finding.rust))
    if not (isinstance(call, rs.Call) and isinstance(call.function, rs.Name)) or any(
        isinstance(each, rs.Cast) for each in layers
    ):
        return finding
    *modules, name = call.function.text.partition("::<")[0].split("::")
    results = {result for file in _files(folder, modules) for result in _results_in(file, last_name(name))}
    if len(results) != 1 or not (result := csharp_type(results.pop())):
        return finding
    return replace(finding, signature={**finding.signature, "result": result.removesuffix("?") if layers else result})


def _files(folder: Path, modules: list[str]) -> list[Path]:
    """Those that may hold the module, going by its name."""
    module = next((each for each in reversed(modules) if each.islower()), "")
    names = ("lib.rs", "main.rs") if module == "crate" else (f"{module}.rs", f"{module}/mod.rs")
    if not module.isidentifier():
        return []
    return [file for name in names for file in folder.rglob(name) if "target" not in file.relative_to(folder).parts]


def _results_in(file: Path, name: str) -> list[str]:
    text = file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""
    if not re.search(rf"\bfn\s+{re.escape(name)}\b", text):
        return []
    entries = (each.entry for each in index(text).walk() if (each.entry.kind, each.entry.name) == ("fn", name))
    return [found.type.text for entry in entries if (found := declaration(entry.text))]
