"""Adds `use` and `mod` lines to a Rust file, where and as rustfmt would have them."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

from autoclaude.rust.index import Entry, RustFile
from autoclaude.rust.index_tokens import code, digest
from autoclaude.rust.modules import use_paths

_WIDTH = 100
_FIRST = {"self": 0, "super": 1, "crate": 2}
_PLAIN_USE = re.compile(r"use ((?:[\w#]+::)+)(\{[\w#\s,]*\}|[\w#]+(?: as \w+)?);")


def imported(file: RustFile) -> list[str]:
    """Every path that the file's own `use` lines import, with its `as` where it has one."""
    return [path for entry in file.entries if entry.kind == "use" for path in use_paths(entry)]


def bound_name(path: str) -> str:
    return path.rpartition("::")[2].rpartition(" as ")[2]


def add_uses(file: RustFile, paths: Iterable[str]) -> None:
    """A name that the file already has, from wherever, is left as it is."""
    present = set(imported(file))
    if not (paths := set(paths) - present):
        return
    names = {bound_name(path) for path in present} - {"_", "*"}
    names |= {entry.name for entry in file.entries if entry.kind not in ("impl", "fn")}
    for path in sorted(paths):
        parent, _, leaf = path.rpartition("::")
        if path.removesuffix(" as _") in present or bound_name(path) in names:
            continue
        if parent and f"{parent}::*" in present and " as " not in path:
            continue
        names |= {bound_name(path)} - {"_", "*"}
        leaves = [leaf]
        groups = _groups(file, "use")
        group = groups[0] if len(groups) == 1 else max(groups, key=lambda group: _kinship(group, path), default=[])
        if leaf != "*" and (sibling := _plain_use(group, parent)):
            leaves += _leaves(sibling, parent)
            sibling.head = _use_line(parent, leaves)
            if len(group) > 1:
                _remove(file, sibling)
                _insert_sorted(file, [entry for entry in group if entry is not sibling], sibling, _use_order)
        else:
            line = _use_line(parent, leaves)
            _insert_sorted(file, group, Entry("use", digest(line), line), _use_order)


def remove_use(file: RustFile, path: str) -> None:
    """Only from a line such as `add_uses` writes."""
    parent = path.rpartition("::")[0]
    for group in _groups(file, "use"):
        for entry in group:
            if _plain_use([entry], parent) and path in use_paths(entry):
                _remove(file, entry)
                if leaves := _leaves(entry, parent, without=path):
                    entry.head = _use_line(parent, leaves)
                    _insert_sorted(file, [other for other in group if other is not entry], entry, _use_order)
                return


def add_extern_crate(file: RustFile, name: str) -> None:
    if not any(code(entry.head)[-4:] == ["extern", "crate", name, ";"] for entry in file.entries):
        line = f"extern crate {name};"
        _insert_sorted(file, [], Entry("other", digest(line), line), _use_order)


def add_module(file: RustFile, name: str, *, public: bool) -> None:
    if not any(entry.kind == "mod" and entry.name.removeprefix("r#") == name for entry in file.entries):
        entry = Entry("mod", name, f"pub mod {name};" if public else f"mod {name};")
        groups = _groups(file, "mod")
        _insert_sorted(file, groups[0] if groups else [], entry, lambda entry: entry.name.removeprefix("r#"))


def _leaves(entry: Entry, parent: str, without: str = "") -> list[str]:
    return [
        path.removeprefix(f"{parent}::") if path != parent else "self" for path in use_paths(entry) if path != without
    ]


def _plain_use(group: Sequence[Entry], parent: str) -> Entry | None:
    """A line that imports from `parent` and can be rewritten without losing anything."""
    matches = ((entry, _PLAIN_USE.fullmatch(entry.head)) for entry in group)
    return next((entry for entry, match in matches if match and match[1] == f"{parent}::"), None)


def _kinship(group: Sequence[Entry], path: str) -> tuple[bool, bool, bool]:
    """People keep the standard library, other crates and their own crate in separate groups."""

    def family(root: str) -> str:
        return "own" if root in _FIRST else "std" if root in ("std", "core", "alloc") else "other"

    roots = {known.partition("::")[0] for entry in group for known in use_paths(entry)}
    root = path.partition("::")[0]
    return _plain_use(group, path.rpartition("::")[0]) is not None, root in roots, family(root) in map(family, roots)


def _use_line(parent: str, leaves: list[str]) -> str:
    if leaves == ["self"]:
        return f"use {parent};"
    if len(leaves) == 1:
        return f"use {parent}::{leaves[0]};" if parent else f"use {leaves[0]};"
    leaves = sorted(leaves, key=_segment_order)
    line = f"use {parent}::{{{', '.join(leaves)}}};"
    if len(line) <= _WIDTH - 2:  # rustfmt keeps two columns spare here.
        return line
    rows = ["   "]
    for leaf in leaves:
        # The comma that ends a list on a single row may overhang by one column.
        limit = _WIDTH if leaf is leaves[-1] and len(rows) == 1 else _WIDTH - 1
        if rows[-1].strip() and len(rows[-1]) + len(leaf) + 2 > limit:
            rows.append("   ")
        rows[-1] += f" {leaf},"
    return "\n".join([f"use {parent}::{{", *rows, "};"])


def _segment_order(segment: str) -> tuple[Any, ...]:
    """The version sort of the 2024 style: `_` first, numbers by value, all else by code point."""
    name = segment.partition(" as ")[0].removeprefix("r#")
    if name in _FIRST:
        return (_FIRST[name],)
    chunks = re.findall(r"_|\d+|[^_\d]+", name)
    return 3, [(0, 0) if chunk == "_" else (1, int(chunk)) if chunk.isdigit() else (2, chunk) for chunk in chunks]


def _use_order(entry: Entry) -> list[tuple[Any, ...]]:
    return _line_order(entry.head)


@lru_cache(maxsize=1 << 12)
def _line_order(line: str) -> list[tuple[Any, ...]]:
    found = code(line)
    order: list[tuple[Any, ...]] = []
    for token in found[found.index("use") + 1 :]:
        if token in ("as", ";"):
            break
        if token not in ("::", ",", "}"):
            order.append((4,) if token == "*" else (5,) if token == "{" else _segment_order(token))
    return order


def _groups(file: RustFile, kind: str) -> list[list[Entry]]:
    """Runs of such lines with no blank line between them: rustfmt sorts each by itself."""
    groups: list[list[Entry]] = []
    for wanted, run in groupby(file.entries, lambda entry: entry.kind == kind and entry.children is None):
        for at, entry in enumerate(run if wanted else ()):
            if at == 0 or entry.lead.count("\n") > 1:
                groups.append([])
            groups[-1].append(entry)
    return groups


def _remove(file: RustFile, entry: Entry) -> None:
    at = file.entries.index(entry)
    del file.entries[at]
    if at < len(file.entries) and (at == 0 or entry.lead.count("\n") > file.entries[at].lead.count("\n")):
        file.entries[at].lead = entry.lead
    file.changed()


def _insert_sorted(file: RustFile, group: Sequence[Entry], entry: Entry, order: Callable[[Entry], Any]) -> None:
    entries = file.entries
    if later := next((other for other in group if order(other) > order(entry)), None):
        at, entry.lead, later.lead = entries.index(later), later.lead, "\n"
    elif group:
        at, entry.lead = entries.index(group[-1]) + 1, "\n"
    else:
        above = ("header", "comment", "mod") if entry.kind == "use" else ("header", "comment")
        others = (at for at, other in enumerate(entries) if other.kind not in above or other.children is not None)
        at = next(others, len(entries))
        entry.lead = "\n\n" if at else ""
        if at < len(entries):
            entries[at].lead = "\n\n"
    entries.insert(at, entry)
    file.root.tail = file.root.tail or "\n"
    file.added(entry, file.root)
