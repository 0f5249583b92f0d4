"""Extends the `dotnet` module's methods for maps and sets to those that a crate takes from another crate."""

import re
from collections.abc import Mapping

from autoclaude.port.layout import Crate, Layout, commonest
from autoclaude.rust.index import index

_STANDARD = re.compile(r"(?<= for )std::collections::(HashMap|HashSet)(?=<)")


def outside_maps(layout: Layout, crate: Crate) -> dict[str, str]:
    """The path by which it most often imports a `HashMap` or a `HashSet` that is not the one of `std`."""
    modules = [module for module in layout.tree.modules(crate.name) if not module.is_test] if crate.is_theirs else []
    manifest, found = layout.packages.manifest(crate.folder), {}
    for name in ("HashMap", "HashSet"):
        paths = (path for module in modules for path, _ in module.imports.get(name, ()))
        outside = (path for path in paths if layout.tree.root(path[0]) is None and manifest.has_dependency(path[0]))
        if path := commonest(outside):
            found[name] = "::".join(path)
    return found


def with_maps(support: str, paths: Mapping[str, str]) -> str:
    """Each `impl` for a map of `std` gets a twin for the other."""
    blocks = (entry.text for entry in index(support).entries if entry.kind == "impl") if paths else ()
    twins = (
        block.replace(found[0], paths[found[1]])
        for block in blocks
        if (found := _STANDARD.search(block)) and found[1] in paths
    )
    return support + "".join(f"\n{twin.strip()}\n" for twin in twins)
