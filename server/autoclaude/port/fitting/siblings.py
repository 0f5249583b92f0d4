"""Sends each member to the Rust file of its linked siblings, where a person split or merged the C# files."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path

from autoclaude.interpreter import Memo
from autoclaude.port.codebase import Source
from autoclaude.port.layout import Layout, Place, Ties, commonest
from autoclaude.port.ledger import Ledger, Standing
from autoclaude.port.placement import MemberKey
from autoclaude.project.files import is_under
from autoclaude.project.stamps import stamps_under
from autoclaude.rust.index import TYPE_KINDS
from autoclaude.syntax.outline import Member, members
from autoclaude.syntax.parsing import Parsed

_RUST_FILES = (".rs", ".toml")


@dataclass
class LayoutCache:
    last: tuple[object, Layout] | None = None
    ties: dict[str, Ties] = field(default_factory=dict)
    """What the last one was told of the files that it asked about."""


_WORD = re.compile(r"\w+")


def layout(
    ledger: Ledger, root: Path, sources: Sequence[Source], packages: Mapping[str, str], cache: LayoutCache
) -> Layout:
    """`packages` are those that the conventions give to modules."""
    codebase = ledger.codebase
    by_key = {source.key: source for source in sources}
    types = {
        name.rpartition(".")[2]: s.main.file
        for (_, name), s in ledger.standings.items()
        if s.main and s.main.entry.kind in TYPE_KINDS
    }

    @functools.cache
    def users() -> dict[str, set[Path]]:
        """The Rust files of the linked members, by each word of their C#."""
        found = defaultdict(set)
        for key, standing in ledger.standings.items():
            if standing.main and key[0] in by_key:
                for word in by_key[key[0]].parsed.derived(_words_by_member).get(key[1], ()):
                    found[word].add(standing.main.file)
        return found

    def ties(path: str) -> Ties:
        source = by_key[path]
        declared = (each.name.partition("<")[0] for each in source.members if each.kind == "type")
        outermost = min(declared, key=len, default="").rpartition(".")[2]
        needed = frozenset(types[word] for word in types.keys() & source.parsed.derived(_words))
        return Ties(needed, frozenset(users().get(outermost, ())))

    told = Memo(ties)

    blueprints = [
        replace(each, package=packages.get(each.name), ties=told.__getitem__) for each in codebase.blueprints()
    ]
    mains = (standing.main for standing in ledger.standings.values() if not standing.is_ours)
    theirs = sorted({main.file for main in mains if main and is_under(main.file, root)})
    homes, files = ledger.homes(root), codebase.files
    unsaved = {path: files.buffer(path) for path in files.open_paths if path.suffix in _RUST_FILES}
    inputs = (root, blueprints, homes, theirs, unsaved, stamps_under(root, _RUST_FILES))
    if cache.last is None or cache.last[0] != inputs or any(told[path] != old for path, old in cache.ties.items()):
        cache.last = inputs, Layout(root, blueprints, files, homes, theirs, ledger.rust.file)
        cache.ties = dict(told)
    found = copy(cache.last[1])
    found.members = _places(ledger, found, sources)
    return found


def _words(parsed: Parsed) -> frozenset[str]:
    return frozenset(_WORD.findall(parsed.source.decode(errors="replace")))


def _words_by_member(parsed: Parsed) -> dict[str, frozenset[str]]:
    """The capitalised words in the code of each member that is not a type."""
    found = ((each.name, re.sub(r"//.*", "", each.text)) for each in members(parsed) if each.kind != "type")
    return {name: frozenset(re.findall(r"\b[A-Z]\w*", text)) for name, text in found}


def _places(ledger: Ledger, layout: Layout, sources: Iterable[Source]) -> dict[MemberKey, Place]:
    """Only those that differ from the place of their C# file."""
    linked = {key: place for key, standing in ledger.standings.items() if (place := _place(ledger, layout, standing))}
    by_type: dict[str, list[tuple[str, Member, Place]]] = defaultdict(list)
    everyone = [(source.key, member) for source in sources for member in source.members] if linked else []
    for path, member in everyone:
        if place := linked.get((path, member.name)):
            by_type[member.type_name].append((path, member, place))
    found = {}
    for path, member in everyone:
        place = linked.get((path, member.name)) or _among(by_type.get(member.type_name, []), path, member)
        if place and place.file != layout.places[path].file:
            found[path, member.name] = place
    return found


def _place(ledger: Ledger, layout: Layout, standing: Standing) -> Place | None:
    """An unedited draft whose C# moved to another file follows it."""
    main = standing.main
    if main is None or ledger.rust.is_nested(main) or (standing.is_untouched and "left" in standing.link.details):
        return None
    return None if standing.is_ours and main.address.kind == "field" else layout.located(main.file)


def _among(siblings: list[tuple[str, Member, Place]], path: str, member: Member) -> Place | None:
    """Between its two neighbours if they agree, and else with most of its kind."""
    near = [(other, place) for file, other, place in siblings if file == path]
    if not near:
        return commonest(place for _, _, place in siblings if place.crate.is_theirs)
    with_code = [(other, place) for other, place in near if other.has_body] if member.has_body else []
    before = [place for other, place in with_code if other.start < member.start][-1:]
    after = [place for other, place in with_code if other.start > member.start][:1]
    declared = [place for other, place in near if other.kind == "type"]
    if declared and (member.kind == "constructor" or not with_code):
        return declared[0]
    if len({*before, *after}) == 1:
        return (before or after)[0]
    return commonest(place for _, place in with_code or near if place in (*before, *after) or not with_code)
