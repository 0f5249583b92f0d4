"""Finds where the members and the items of links have gone, after a move or a rename."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from autoclaude.memory.links import Link, LinkedItem, LinkedMember
from autoclaude.port.codebase import Source
from autoclaude.port.ledger.matching import Declared, Key, pair, simple_name
from autoclaude.port.ledger.roster import Roster
from autoclaude.port.ledger.rust_items import Seen
from autoclaude.rust.declarations import declaration
from autoclaude.rust.index import TYPE_KINDS, Address
from autoclaude.rust.index_tokens import code
from autoclaude.syntax.outline import Member, members
from autoclaude.syntax.parsing import parse
from autoclaude.syntax.scanning import scan

_WORD = re.compile(r"\w+|\S")
_TYPE_KEYWORD = re.compile(r"\b(?:class|struct|interface|enum|record|delegate)\b")
_TRAIT_BLOCK = re.compile(r"(?P<module>.*?)<(?P<type>[^<]*).* as (?P<trait>.*)>")


def csharp_moves(
    lost: Sequence[LinkedMember], unlinked: Iterable[tuple[Source, Member]], roster: Roster
) -> dict[Key, Key]:
    olds = []
    for each in lost:
        key = (each.file, each.name)
        is_type = _is_type(each)
        read = partial(_own_words, each.csharp, is_type=is_type)
        olds.append(_member(key, is_type, read, since=roster.last_seen_since(key)))
    names, news = {each.name for each in lost}, []
    for source, member in unlinked:
        key, is_type = (source.key, member.name), member.kind == "type"
        read_now = partial(_own_words, member.text, is_type=is_type)
        news.append(_member(key, is_type, read_now, since=roster.since(key), is_new=roster.is_new(key, names)))
    return pair(olds, news, roster.former)


def _is_type(member: LinkedMember) -> bool:
    """Only a property or an event has as plain a name."""
    header = re.split(r"[{;]|=>", re.sub(r'"[^"\n]*"|//.*', "", member.csharp), maxsplit=1)[0]
    return not member.name.partition("#")[0].endswith((")", "]")) and bool(_TYPE_KEYWORD.search(header))


def _member(
    key: Key, is_type: bool, read: Callable[[], Sequence[str]], *, since: int, is_new: bool = False
) -> Declared:
    if is_type:
        return Declared(key, "type", key[1], "", read, since, is_new)
    owner = re.split(r"[(\[ ](?<!, )", key[1], maxsplit=1)[0].rpartition(".")[0]
    name = key[1][len(owner) + 1 :]
    return Declared(key, "method" if "(" in name else "property", owner, name, read, since, is_new)


def _words(csharp: str) -> list[str]:
    return _WORD.findall(scan(csharp.encode(errors="replace"), frozenset()).code.decode(errors="replace"))


def _own_words(csharp: str, *, is_type: bool) -> list[str]:
    return _words(own_text(csharp) if is_type else csharp)


def own_text(declaration: str) -> str:
    """Of a type, without its members."""
    parsed = parse(declaration, frozenset())
    edges = [0]
    for member in members(parsed)[1:]:
        if member.start >= edges[-1]:
            edges += [member.start, member.end]
    return "".join(map(parsed.between, edges[::2], [*edges[1::2], len(parsed.source)]))


def with_members_moved(link: Link, moves: Mapping[Key, Key], files: Collection[str]) -> Link:
    """`files` are the C# files that there are. A member that left one of them does not take its Rust file along."""
    places = [moves.get((each.file, each.name), (each.file, each.name)) for each in link.members]
    moved = tuple(replace(each, file=file, name=name) for each, (file, name) in zip(link.members, places, strict=True))
    if moved == link.members:
        return link
    details = dict(link.details)
    origin = details.pop("left", link.members[0].file)
    if origin != moved[0].file and origin in files:
        details["left"] = origin
    return replace(link, members=moved, details=details)


def renamed_pin(pin: Mapping[str, Any], old: str, new: str) -> Mapping[str, Any]:
    """A pin names the member's functions."""
    was, now = (simple_name(name.partition("#")[0]) for name in (old, new))
    if was == now or "functions" not in pin:
        return pin
    return {**pin, "functions": {name.replace(f"{was}/", f"{now}/"): fixed for name, fixed in pin["functions"].items()}}


def item_key(file: str, address: Address) -> Key:
    return file, f"{address.kind} {address.path}"


def key_of(item: LinkedItem) -> Key:
    return item_key(item.file, Address(item.kind, item.path))


def rust_moves(lost: Mapping[Key, str], unlinked: Iterable[tuple[str, Seen]], roster: Roster) -> dict[Key, Key]:
    """`lost` has the text that each item had when it was last seen."""
    olds = [_item(key, text, since=roster.last_seen_since(key)) for key, text in lost.items()]
    names = {name for _, name in lost}
    keyed = ((item_key(file, seen.address), seen) for file, seen in unlinked)
    news = [_item(key, seen.text, since=roster.since(key), is_new=roster.is_new(key, names)) for key, seen in keyed]
    return pair(olds, news, roster.former)


def _item(key: Key, text: str, *, since: int, is_new: bool = False) -> Declared:
    kind, _, path = key[1].partition(" ")
    if kind in TYPE_KINDS and not path.startswith("<"):
        owner, name = path, ""
    elif kind == "impl":
        block = _TRAIT_BLOCK.fullmatch(path)
        owner, name = (block["module"] + block["type"], f"impl {block['trait']}") if block else (path, "impl")
    else:
        owner, _, name = path.rpartition("." if kind == "field" else "::")
        block = _TRAIT_BLOCK.fullmatch(owner)
        owner = block["module"] + block["type"] if block else owner
    return Declared(
        key, kind, owner, name or ("" if owner else kind), partial(_tokens, text), since, is_new, partial(_work, text)
    )


def _work(rust: str) -> tuple[int, list[str]] | None:
    """With its parameters known by their positions."""
    declared, found = declaration(rust), code(rust)
    opener = {"fn": "{", "const": "=", "static": "="}.get(declared.kind) if declared else None
    if declared is None or opener not in found or found[-4:-1] == ["!", "(", ")"]:
        return None
    positions = {slot.name: f"${at}" for at, slot in enumerate(declared.slots)}
    start = found.index(str(opener), found.index(declared.name))
    return len(positions), [positions.get(token, token) for token in found[start + 1 : -1]]


def _tokens(rust: str) -> list[str]:
    """Moving an item often changes its visibility."""
    return re.sub(r"\bpub(\0\(\0(crate|super)\0\))?\0", "", "\0".join(code(rust))).split("\0")


def file_moves(moves: Mapping[Key, Key]) -> dict[str, str]:
    """Where most of what left each file went."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for old, new in moves.items():
        votes[old[0]][new[0]] += 1
    return {file: places.most_common(1)[0][0] for file, places in votes.items()}


def with_items_moved(link: Link, moves: Mapping[Key, Key], files: Mapping[str, str]) -> Link:
    """`files` says where the Rust files that are gone went."""
    items = []
    for item in link.items:
        file, name = moves.get(key_of(item), key_of(item))
        kind, _, path = name.partition(" ")
        items.append(replace(item, file=file, kind=kind, path=path))
    details = dict(link.details)
    if details.get("file") in files and (not items or files[details["file"]] in [item.file for item in items]):
        details["file"] = files[details["file"]]
    if any(old.path != new.path for old, new in zip(link.items, items, strict=True)):
        details.setdefault("drafted_at", [item.path for item in link.items])
    return replace(link, items=tuple(items), details=details)


def at_places_of(version: Link, link: Link) -> Link | None:
    """An earlier version with its items where the link has them, if that is somewhere else."""
    old, new = list(map(key_of, version.items)), list(map(key_of, link.items))
    if old == new or [item.kind for item in version.items] != [item.kind for item in link.items]:
        return None
    home = {version.details["file"]: link.details["file"]} if "file" in version.details.keys() & link.details else {}
    return with_items_moved(version, dict(zip(old, new, strict=True)), home)
