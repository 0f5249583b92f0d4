"""Writes docs/library.md, the list of the library members that the catalogue has."""

from collections import defaultdict
from pathlib import Path

from autoclaude.catalogue.loader import load
from autoclaude.catalogue.model import Entry

PAGE = Path(__file__).resolve().parent.parent / "docs" / "library.md"
_HEAD = """# Library members

The .NET members that are translated, in {count:,} overloads. `python scripts/list_library.py` generates this page
from the [catalogue](catalogue.md). Whatever can be enumerated also has the members of `IEnumerable`.

| Type | Members |
|---|---|
"""
_OWNERS = {"[]": "T[]", "[,]": "T[,]"}


def _spelled(entry: Entry) -> str:
    names = {"indexer": "this[]", "operator": f"operator {entry.name}", "implicit": "casts", "explicit": "casts"}
    return names.get(entry.kind, entry.name).replace("|", "\\|")


def page() -> str:
    catalogue = load()
    members: dict[str, set[str]] = defaultdict(set)
    for entry in catalogue.entries:
        members[_OWNERS.get(entry.owner.name, entry.owner.name)].add(_spelled(entry))
    aliases: dict[str, set[str]] = defaultdict(set)
    for declared in catalogue.types.values():
        if declared.same_as is not None and declared.same_as.name != declared.name:
            aliases[declared.same_as.name].add(declared.name)
    rows = (
        f"| {_listed([owner, *sorted(aliases[owner])])} | {_listed(sorted(members[owner], key=_alphabetical))} |\n"
        for owner in sorted(members, key=_alphabetical)
    )
    return _HEAD.format(count=len(catalogue.entries)) + "".join(rows)


def _alphabetical(name: str) -> tuple[str, str]:
    return name.lower(), name


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    PAGE.write_bytes(page().encode())
