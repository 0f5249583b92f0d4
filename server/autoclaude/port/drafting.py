"""Gives the translator the workspace's C#, lessons, types, pins and conventions."""

import copy
import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from autoclaude.catalogue.lessons import TypeMapping
from autoclaude.errors import AutoClaudeError
from autoclaude.patterns.ranking import are_rivals, ranked
from autoclaude.port import choices
from autoclaude.port.codebase import Codebase
from autoclaude.port.fitting import reading, scopes, siblings
from autoclaude.port.ledger import Ledger
from autoclaude.port.lessons import lessons_of
from autoclaude.port.placement import MemberKey
from autoclaude.port.reports import Suggestion
from autoclaude.port.segments import remember_edits, rust_of, with_recalled
from autoclaude.project.conventions import load_conventions
from autoclaude.resources import VERSION
from autoclaude.rust.index_tokens import code
from autoclaude.translate.contract import Gap, Inputs, MemberDraft, Note, Unit
from autoclaude.translate.translator import Translator

_Remark = TypeVar("_Remark", Gap, Note)


@dataclass
class DraftingCache:
    """Kept from one request to the next, since binding and analysis are the slow part."""

    last: Translator | None = None
    layouts: siblings.LayoutCache = field(default_factory=siblings.LayoutCache)

    def translator(self, inputs: Inputs) -> Translator:
        last, self.last = self.last, None
        self.last = (last and last.after(inputs)) or Translator(inputs)
        return self.last


class Drafting:
    """One request's translator, for Rust that goes under `root`."""

    def __init__(
        self,
        codebase: Codebase,
        ledger: Ledger,
        cache: DraftingCache,
        root: Path,
        asked: Collection[MemberKey],
        *,
        force: bool = False,
        afresh: bool = False,
    ) -> None:
        """`afresh` releases the asked members' pins even if no input has changed, which costs a new analysis."""
        remember_edits(codebase, ledger)
        self.codebase = codebase
        self.ledger = ledger
        conventions = load_conventions(codebase.project.conventions_file)
        choices.check(conventions)
        self.sources = {source.key: source for source in codebase.all_sources()}
        self.layout = siblings.layout(
            ledger, root, list(self.sources.values()), conventions.get("crates", {}), cache.layouts
        )
        self.recalled: set[MemberKey] = set()
        self._force = force
        self._drafts: dict[str, list[MemberDraft]] = {}
        memory = ledger.memory
        places = self.layout.places
        crates = {place.crate for place in places.values()}
        below = {crate: frozenset(lower.name for lower in self.layout.below(crate)[1:]) for crate in crates}
        unpinned = Inputs(
            units=[
                Unit(key, source.parsed, places[key].crate.name, places[key].module, below[places[key].crate])
                for key, source in self.sources.items()
            ],
            lessons=lessons_of(ranked(memory, memory.patterns.applying()), codebase) if memory else [],
            mappings=[TypeMapping(t.csharp, t.rust, t.imports) for t in memory.types.overrides()] if memory else [],
            names=memory.patterns.names() if memory else {},
            conventions=conventions,
            ported=reading.ported(ledger, self.layout, list(self.sources.values()), conventions, asked, force=force),
        )
        self.digest = _digest(unpinned)
        """Of all that the drafts depend on, apart from the pins."""
        self.inputs = replace(unpinned, pins=ledger.pins(asked, None if afresh else self.digest, force=force))
        self.translator = cache.translator(self.inputs)

    def preferring(self, lesson_id: str, *, everywhere: bool = False) -> "Drafting":
        """The same request, as if one lesson had no rivals, or no module either. It costs an analysis of its own."""
        chosen = [lesson for lesson in self.inputs.lessons if lesson.id == lesson_id]
        lessons = [lesson for lesson in self.inputs.lessons if not any(are_rivals(lesson, each) for each in chosen)]
        lessons = [replace(each, files=None) if everywhere and each.id == lesson_id else each for each in lessons]
        other = copy.copy(self)
        other.inputs = replace(self.inputs, lessons=lessons)
        other.digest = _digest(other.inputs)
        other.translator = Translator(other.inputs)
        other.recalled, other._drafts = set(), {}
        return other

    def choosing(self, members: Collection[MemberKey], chosen: Suggestion) -> "Drafting | None":
        """The same request with a suggestion's Rust for its one function. None if the drafts are that Rust anyway."""
        drafts = [each for path, name in members for each in self.drafts(path) if each.member.name == name]
        draft = drafts[0]
        if code("\n".join(map(rust_of, drafts))) == code(chosen.rust):
            return None
        if [item.kind for each in drafts for item in each.items] != ["fn"] or len(drafts) > 1:
            if set(chosen.patterns).difference(*(each.patterns for each in drafts)):
                raise AutoClaudeError("Such Rust can take the place of only one function. Select one, or copy it.")
            return None
        items = (replace(draft.items[0], text=chosen.rust, origins=()),)
        instead = replace(draft, items=items, uses=draft.uses.union(chosen.imports))
        other = copy.copy(self)
        other._drafts = {**self._drafts, draft.path: [instead if d is draft else d for d in self.drafts(draft.path)]}
        return other

    @property
    def warnings(self) -> list[str]:
        return [*self.codebase.warnings, *choices.unknown_keys(self.inputs.conventions)]

    def drafts(self, path: str) -> list[MemberDraft]:
        """The translator's drafts, but with a person's Rust wherever the memory has it for the same C#."""
        if path not in self._drafts:
            translated = self.translated(path)
            self._drafts[path] = [self._with_recalled(draft) for draft in translated]
            pairs = zip(translated, self._drafts[path], strict=True)
            self.recalled.update((path, draft.member.name) for plain, draft in pairs if draft is not plain)
        return self._drafts[path]

    def translated(self, path: str) -> list[MemberDraft]:
        """The translator's own drafts. A file that is gone has none."""
        return [scopes.fitted(self.layout, d) for d in self.translator.drafts(path)] if path in self.sources else []

    def files_of_type(self, name: str) -> list[str]:
        """A partial type has several."""
        return self._files_by_type.get(name, [])

    @cached_property
    def _files_by_type(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key, source in self.sources.items():
            for name in (member.name for member in source.members if member.kind == "type"):
                found.setdefault(name, []).append(key)
        return found

    def _with_recalled(self, draft: MemberDraft) -> MemberDraft:
        # An edit that came back as its own member's draft would no longer look like an edit, and could be replaced.
        standing = self.ledger.standings.get((draft.path, draft.member.name))
        file = self.layout.place(draft.path, draft.member.name).file
        is_edited = standing and standing.file == file and not standing.is_untouched
        memory = self.ledger.memory
        return with_recalled(memory, draft, self.translated) if memory and not (self._force or is_edited) else draft

    def shown(self, remarks: Iterable[_Remark]) -> list[_Remark]:
        """Gaps or notes, with paths as output shows them."""
        return [replace(r, file=self.sources[r.file].shown) if r.file in self.sources else r for r in remarks]


def _digest(inputs: Inputs) -> str:
    choices_made = (VERSION, inputs.lessons, inputs.mappings, inputs.conventions)
    digest = hashlib.sha256(repr((choices_made, inputs.names, inputs.ported)).encode(errors="replace"))
    for unit in inputs.units:
        digest.update(f"\0{unit.path}\0".encode(errors="replace") + unit.parsed.digest)
    return digest.hexdigest()[:32]
