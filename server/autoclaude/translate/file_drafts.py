"""The drafts of one file, with what it takes to redo only some of them after an edit."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace

from autoclaude.rust.paths import Imports
from autoclaude.syntax.edits import Shift
from autoclaude.syntax.outline import Member
from autoclaude.translate.contract import Item, MemberDraft, Origin

PLACEHOLDER = "untranslated_line_"


@dataclass
class FileDrafts:
    drafts: dict[str, MemberDraft] = field(default_factory=dict)
    """By member. One that is missing has yet to be drafted."""
    imports: Imports = field(default_factory=Imports)
    claims: dict[str, frozenset[object]] = field(default_factory=dict)
    """What each member has put in the imports, on which the others' short names rest."""

    def without(self, names: Collection[str]) -> "FileDrafts":
        return replace(self, drafts={name: draft for name, draft in self.drafts.items() if name not in names})

    def with_members(self, named: Callable[[str], Member]) -> "FileDrafts":
        return replace(self, drafts={name: replace(draft, member=named(name)) for name, draft in self.drafts.items()})

    def shifted(self, by: Shift, members: Mapping[str, Member]) -> "FileDrafts":
        kept = (draft for draft in self.drafts.values() if not _rests_on_its_place(draft, by))
        return replace(self, drafts={d.member.name: _shifted(d, by, members[d.member.name]) for d in kept})


def _rests_on_its_place(draft: MemberDraft, edit: Shift) -> bool:
    """A placeholder is named after its line, and the gap of a type may quote its members."""
    quotes_edit = bool(draft.gaps) and draft.member.start < edit.offset < draft.member.end
    return quotes_edit or any(item.name.startswith(PLACEHOLDER) for item in draft.items)


def _shifted(draft: MemberDraft, by: Shift, member: Member) -> MemberDraft:
    return replace(
        draft,
        member=member,
        items=tuple(_shifted_item(item, by) for item in draft.items),
        gaps=tuple(replace(gap, line=by.moved_line(gap.line)) for gap in draft.gaps),
        notes=tuple(replace(note, line=by.moved_line(note.line)) for note in draft.notes),
        local_types={by.moved(offset): rust for offset, rust in draft.local_types.items()},
    )


def _shifted_item(item: Item, by: Shift) -> Item:
    if not by.by or all(origin.csharp_end < by.offset for origin in item.origins):
        return item
    origins = (
        Origin(o.rust_start, o.rust_end, by.moved(o.csharp_start), by.moved(o.csharp_end), o.pattern, o.coercion)
        for o in item.origins
    )
    return replace(item, origins=tuple(origins))
