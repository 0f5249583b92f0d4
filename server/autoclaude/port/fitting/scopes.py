"""Fits a draft's imports to the names that its module already has."""

from dataclasses import replace

from autoclaude.port.fitting.styles import prelude_of, std_of
from autoclaude.port.imports import bound_name
from autoclaude.port.layout import Layout, Place
from autoclaude.rust.declarations import ItemPath
from autoclaude.rust.index import index
from autoclaude.rust.modules import Module, is_within
from autoclaude.rust.tokens import code_tokens, text_at
from autoclaude.translate.contract import Item, MemberDraft

_STANDARD = ("std", "core", "alloc")
# A crate that has its own, from `hashbrown` say, means them to be used.
_INTERCHANGEABLE = ("HashMap", "HashSet")


def fitted(layout: Layout, draft: MemberDraft) -> MemberDraft:
    """What a prelude supplies is not imported again, and a name that means something else there is written in full."""
    place = layout.place(draft.path, draft.member.name)
    if not place.crate.is_theirs and std_of(layout, place.crate) == "always":
        return draft
    known, prelude = layout.tree.module(place.path), prelude_of(layout, place.crate)
    glob = "::".join((*prelude, "*")) if prelude and known is None else None
    module = known or _new_module(place, glob)
    uses, items = set(), draft.items
    for path in sorted(_exported(layout, place, each) for each in draft.uses):
        name = bound_name(path)
        meant = layout.tree.resolve(module, tuple(path.partition(" as ")[0].split("::")))
        there = layout.tree.resolve(module, (name,)) if name not in ("_", place.crate.name) else None
        if there is None or meant is None:
            uses.add(path)
        elif _is_same(there, meant) or name in _INTERCHANGEABLE:
            uses.update([glob] if glob else [path] if name in module.imports else [])
        elif any(_starts(item.text, name) or _starts(item.container, name) for item in items):
            items = tuple(_qualified(item, name, path) for item in items)
        else:
            uses.add(f"{path} as _")
    return replace(draft, uses=frozenset(uses), items=items)


def _exported(layout: Layout, place: Place, path: str) -> str:
    """A new item in a private module is named through the parent that exports all of that module."""
    first, *parents, leaf = path.split("::") if "::" in path else (path, path)
    home = (place.crate.name if first == "crate" else first, *parents)
    tree = layout.tree
    while len(home) > 1 and tree.module(home) and not is_within(place.path, tree.scope(home)):
        parent = tree.module(home[:-1])
        globs = parent.imports.get("*", ()) if parent else ()
        if not any(parent and tree.resolve(parent, p) == home and is_within(place.path, s) for p, s in globs):
            return path
        home = home[:-1]
    return path if len(home) == len(parents) + 1 else "::".join((first, *home[1:], leaf))


def _new_module(place: Place, glob: str | None) -> Module:
    return Module(place.path, place.file, place.file.parent, index(f"use {glob};" if glob else "").entries)


def _is_same(first: ItemPath, second: ItemPath) -> bool:
    return first == second or (first[0] in _STANDARD and second[0] in _STANDARD and first[1:] == second[1:])


def _starts(text: str, name: str) -> list[int]:
    """Where it is the first segment of a path. A module's name may also be that of a variable."""
    tokens = code_tokens(text)
    return [
        token.start
        for at, token in enumerate(tokens)
        if token.text == name and text_at(tokens, at - 1) not in ("::", ".", "struct", "enum", "trait")
        if name[0].isupper() or text_at(tokens, at + 1) == "::"
    ]


def _qualified(item: Item, name: str, path: str) -> Item:
    prefix, starts = path.removesuffix(name), _starts(item.text, name)

    def written(text: str) -> str:
        for start in reversed(_starts(text, name)):
            text = text[:start] + prefix + text[start:]
        return text

    def moved(offset: int) -> int:
        return offset + len(prefix) * sum(start < offset for start in starts)

    origins = tuple(replace(o, rust_start=moved(o.rust_start), rust_end=moved(o.rust_end)) for o in item.origins)
    stub = item.stub and written(item.stub)
    return replace(item, text=written(item.text), container=written(item.container), stub=stub, origins=origins)
