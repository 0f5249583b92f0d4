"""The port as it was at one moment. Reading it touches neither the files nor the memory, so any thread may."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autoclaude.memory.patterns import Pattern
from autoclaude.memory.types import StoredType
from autoclaude.port.codebase import Source
from autoclaude.port.ledger import Ledger, Seen, Standing, versions
from autoclaude.port.ledger.following import own_text
from autoclaude.port.placement import MemberKey
from autoclaude.port.reports import MemberProgress, Progress
from autoclaude.syntax.outline import Member


@dataclass(frozen=True, eq=False)
class Charted:
    """One member, and what became of it."""

    source: Source
    member: Member
    progress: MemberProgress
    standing: Standing | None

    @property
    def key(self) -> MemberKey:
        return self.source.key, self.member.name

    @property
    def rust(self) -> Seen | None:
        """The item that stands for it."""
        return self.standing.main if self.standing else None

    @property
    def making(self) -> str:
        """How its Rust came about."""
        if not (self.standing and self.standing.is_present and self.standing.items):
            return ""
        origin = self.standing.link.origin
        if not self.standing.is_ours:
            return "Written by hand, and linked by " + ("adoption." if origin == "adopted" else "a person.")
        if origin == "found":
            return "Written by hand, and found under the name that its draft would have."
        made = "Recalled from Rust that was written for the same C#" if origin == "recalled" else "Translated"
        return f"{made}, and not edited since." if self.standing.is_untouched else f"{made}, then edited by hand."

    @property
    def pattern_ids(self) -> Sequence[str]:
        return list(self.standing.link.details.get("patterns", ())) if self.standing else []

    def versions(self) -> tuple[str, str]:
        """Its C# as it was ported, and as it is now."""
        now = self.member.text
        then = self.standing.linked.csharp if self.standing else now
        before = self.source.parsed.source[: self.member.start].rpartition(b"\n")[2]
        indent = " " * len(before) if before.strip() else before.decode()
        old, new = (own_text(text) if self.member.kind == "type" else text for text in (then, now))
        return indent + old, indent + new


@dataclass(frozen=True)
class Knowledge:
    revision: int | None = None
    lessons: Sequence[Pattern] = ()
    types: Sequence[StoredType] = ()
    """Those that a person chose."""


class Atlas:
    def __init__(self, ledger: Ledger, progress: Progress, knowledge: Knowledge) -> None:
        project = ledger.codebase.project
        self.roots, self.is_workspace = project.roots, project.exists
        self.progress, self.knowledge = progress, knowledge
        self.sources = {source.file: source for source in ledger.codebase.all_sources()}
        self._standings = {**ledger.standings, **ledger.doubtful}
        self._by_path = {source.shown: source for source in self.sources.values()}
        self._charted: dict[Path, dict[str, Charted]] = {}

    def holds(self, file: Path) -> bool:
        return any(map(file.is_relative_to, (self.roots.rust, *self.roots.csharp)))

    def has_files_under(self, folder: Path) -> bool:
        return folder in self._folders

    def members(self, file: Path) -> Mapping[str, Charted]:
        """Those of a C# file, by name."""
        if (source := self.sources.get(file)) is None:
            return {}
        if file not in self._charted:
            progress = self._progress_by_path[source.shown]
            self._charted[file] = {
                each.name: Charted(source, each, progress[each.name], self._standings.get((source.key, each.name)))
                for each in source.members
            }
        return self._charted[file]

    def find(self, path: str, name: str) -> Charted | None:
        """By the path and the name that a report gives."""
        source = self._by_path.get(path)
        return self.members(source.file).get(name) if source else None

    def type_named(self, name: str) -> Charted | None:
        """If the workspace declares just one type with this simple name."""
        found = self._types.get(name, [])
        return self.members(found[0][0].file)[found[0][1]] if len({full for _, full in found}) == 1 else None

    def ported_to(self, rust_file: Path) -> list[tuple[Seen, Charted]]:
        """The linked items of a Rust file, each with its member."""
        found = self._by_rust_file.get(rust_file, ())
        return [(seen, member) for seen, file, name in found if (member := self.members(file).get(name))]

    def owner(self, rust_file: Path, line: int) -> Charted | None:
        """The member whose Rust most closely holds a line, counted from 1."""
        around = [(seen, member) for seen, member in self.ported_to(rust_file) if seen.line <= line <= seen.end_line]
        around.sort(key=lambda pair: (pair[0].end_line - pair[0].line, pair[0] is not pair[1].rust))
        return around[0][1] if around else None

    def drafted_with(self, gap: str) -> list[tuple[str, Seen, Charted]]:
        """The items that were once drafted with a gap: each such draft, what the item is now, and its member."""
        return [
            (draft, seen, member)
            for draft, seen, (key, name) in self._drafts_with_gaps
            if gap in draft and (member := self.members(self._files[key]).get(name))
        ]

    @cached_property
    def _drafts_with_gaps(self) -> list[tuple[str, Seen, MemberKey]]:
        return [
            (item.draft, seen, key)
            for key, standing in self._standings.items()
            for link in (standing.link, *versions.earlier(standing.link))
            for item, seen in zip(link.items, standing.seen, strict=False)
            if seen and "todo!" in item.draft and key[0] in self._files
        ]

    @cached_property
    def _folders(self) -> set[Path]:
        homes = {file.parent for file in (*self.sources, *self._by_rust_file)}
        return {folder for home in homes for folder in (home, *home.parents)}

    @cached_property
    def _files(self) -> Mapping[str, Path]:
        return {source.key: file for file, source in self.sources.items()}

    @cached_property
    def _progress_by_path(self) -> Mapping[str, Mapping[str, MemberProgress]]:
        found: dict[str, dict[str, MemberProgress]] = defaultdict(dict)
        for member in self.progress.members:
            found[member.file][member.name] = member
        return found

    @cached_property
    def _types(self) -> Mapping[str, list[tuple[Source, str]]]:
        found = defaultdict(list)
        for source in self.sources.values():
            for member in (each for each in source.members if each.kind == "type"):
                found[member.name.rpartition(".")[2].partition("<")[0]].append((source, member.name))
        return found

    @cached_property
    def _by_rust_file(self) -> Mapping[Path, list[tuple[Seen, Path, str]]]:
        found = defaultdict(list)
        for (key, name), standing in self._standings.items():
            for seen in standing.seen if standing.is_present and key in self._files else ():
                if seen:
                    found[seen.file].append((seen, self._files[key], name))
        return found
