"""Gives the translator the workspace's C#, lessons, types, pins and conventions."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from autoclaude.catalogue.lessons import Lesson, TypeMapping
from autoclaude.port.codebase import Codebase
from autoclaude.port.layout import Layout
from autoclaude.port.ledger import Ledger
from autoclaude.port.placement import MemberKey
from autoclaude.port.segments import remember_edits, with_recalled
from autoclaude.project.conventions import load_conventions
from autoclaude.translate.contract import Gap, Inputs, MemberDraft, Note, Unit
from autoclaude.translate.translator import Translator

_Remark = TypeVar("_Remark", Gap, Note)


@dataclass
class TranslatorCache:
    """Binding and analysis are the slow part, and hold for as long as no input changes."""

    last: tuple[Inputs, Translator] | None = None

    def translator(self, inputs: Inputs) -> Translator:
        if self.last is None or self.last[0] != inputs:
            self.last = inputs, Translator(inputs)
        return self.last[1]


class Drafting:
    """One request's translator, for Rust that goes under `root`."""

    def __init__(
        self,
        codebase: Codebase,
        ledger: Ledger,
        cache: TranslatorCache,
        root: Path,
        asked: Collection[MemberKey],
        *,
        force: bool = False,
    ) -> None:
        remember_edits(codebase, ledger)
        self.codebase = codebase
        self.ledger = ledger
        self.layout = Layout(root, codebase.blueprints(), codebase.files, ledger.homes(root))
        self.sources = {source.key: source for source in codebase.all_sources()}
        self.recalled: set[MemberKey] = set()
        self._force = force
        self._drafts: dict[str, list[MemberDraft]] = {}
        memory = ledger.memory
        places = self.layout.places
        inputs = Inputs(
            units=[Unit(key, s.parsed, places[key].crate.name, places[key].module) for key, s in self.sources.items()],
            lessons=[Lesson(p.id, p.csharp, p.rust) for p in memory.patterns.lessons()] if memory else [],
            mappings=[TypeMapping(t.csharp, t.rust, t.imports) for t in memory.types.overrides()] if memory else [],
            pins=ledger.pins(asked, force=force),
            conventions=load_conventions(codebase.project.conventions_file),
        )
        self.translator = cache.translator(inputs)

    def drafts(self, path: str) -> list[MemberDraft]:
        """The translator's drafts, but with a person's Rust wherever the memory has it for the same C#."""
        if path not in self._drafts:
            translated = self.translator.drafts(path)
            self._drafts[path] = [self._with_recalled(draft) for draft in translated]
            pairs = zip(translated, self._drafts[path], strict=True)
            self.recalled.update((path, draft.member.name) for plain, draft in pairs if draft is not plain)
        return self._drafts[path]

    def _with_recalled(self, draft: MemberDraft) -> MemberDraft:
        # An edit that came back as its own member's draft would no longer look like an edit, and could be replaced.
        standing = self.ledger.standings.get((draft.path, draft.member.name))
        is_edited = standing and standing.file == self.layout.places[draft.path].file and not standing.is_untouched
        memory = self.ledger.memory
        return with_recalled(memory, draft) if memory and not (self._force or is_edited) else draft

    def shown(self, remarks: Iterable[_Remark]) -> list[_Remark]:
        """Gaps or notes, with paths as output shows them."""
        return [replace(r, file=self.sources[r.file].shown) if r.file in self.sources else r for r in remarks]
