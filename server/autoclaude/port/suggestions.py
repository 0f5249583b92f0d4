"""Rust for a selection, from exact segments, the translator and fuzzy recall, recall_taught, best first."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from autoclaude.memory.segments import Segment
from autoclaude.patterns.recall import LOWEST_SCORE, Recall
from autoclaude.port import pieces
from autoclaude.port.codebase import Source
from autoclaude.port.drafting import Drafting
from autoclaude.port.reports import Suggestion
from autoclaude.port.reputation import with_feedback
from autoclaude.port.segments import ACCEPTED, recall, rust_of
from autoclaude.port.selection import is_inside_body, members_in
from autoclaude.port.taught import recall_taught
from autoclaude.rust.index import index
from autoclaude.rust.index_tokens import code
from autoclaude.syntax.fingerprints import Fingerprint, fingerprint_range
from autoclaude.syntax.outline import Member
from autoclaude.translate.contract import Draft, Item, MemberDraft
from autoclaude.wording import one_line

_EXACT = 1.0
_TRANSLATION = 0.9
_SUPERSEDED = 0.85
"""A draft that was accepted as it came, where lessons or types have since changed the translation."""
_FUZZY = 0.8
# Any two one-line members share about half of their tokens.
_LOWEST_FOR_A_LINE = 0.6
_REFERENCES = 3


def for_span(drafting: Drafting, fuzzy: Recall | None, source: Source, start: int, end: int) -> list[Suggestion]:
    found = _for_span(drafting, fuzzy, source, start, end)
    return with_feedback(drafting, found, lambda other: _for_span(other, None, source, start, end))


def for_code(drafting: Drafting, fuzzy: Recall | None, csharp: str) -> list[Suggestion]:
    return with_feedback(drafting, _for_code(drafting, fuzzy, csharp), lambda other: _for_code(other, None, csharp))


def _for_span(drafting: Drafting, fuzzy: Recall | None, source: Source, start: int, end: int) -> list[Suggestion]:
    members = members_in(source, start, end)
    if not members:
        return []
    if len(members) == 1 and is_inside_body(members[0], start, end):
        csharp = source.parsed.between(start, end)
        translation = _translation(drafting, drafting.translator.selection(source.key, start, end), csharp)
        return _ranked(
            [*_taught(drafting, csharp), translation], fuzzy, csharp, fingerprint_range(source.parsed, start, end)
        )
    names = {member.name for member in members}
    if len(members) > 1 or members[0].kind == "type":
        drafts = [draft for draft in drafting.drafts(source.key) if draft.member.name in names]
        csharp = source.parsed.between(members[0].start, max(member.end for member in members))
        rust = as_file(drafts, _property_fields(drafting.drafts(source.key), members))
        return _ranked([_of_drafts(drafting, drafts, rust, csharp)], fuzzy, csharp, None)
    draft = next(draft for draft in drafting.translated(source.key) if draft.member.name in names)
    translation = _of_drafts(drafting, [draft], rust_of(draft), draft.member.text)
    found = [*_exact(drafting, draft, translation), translation]
    return _ranked(found, fuzzy, draft.member.text, draft.member.fingerprint)


def _for_code(drafting: Drafting, fuzzy: Recall | None, csharp: str) -> list[Suggestion]:
    translation = _translation(drafting, drafting.translator.snippet(csharp), csharp)
    return _ranked([*_taught(drafting, csharp), translation], fuzzy, csharp, None)


def _taught(drafting: Drafting, csharp: str) -> Iterator[Suggestion]:
    memory = drafting.ledger.memory
    for recalled in recall_taught(memory, csharp) if memory else ():
        yield Suggestion(recalled.rust, "exact", _EXACT, "Taught for the same C#.", patterns=(recalled.segment.id,))


def _ranked(
    found: list[Suggestion], fuzzy: Recall | None, csharp: str, fingerprint: Fingerprint | None
) -> list[Suggestion]:
    used = {pattern for suggestion in found for pattern in suggestion.patterns}
    references = list(_references(fuzzy, csharp, fingerprint, used))[:_REFERENCES] if fuzzy else []
    distinct: dict[tuple[str, ...], Suggestion] = {}
    for suggestion in sorted([*found, *references], key=lambda suggestion: -suggestion.score):
        distinct.setdefault(tuple(code(suggestion.rust)), suggestion)
    return list(distinct.values())


def _exact(drafting: Drafting, draft: MemberDraft, translation: Suggestion) -> Iterator[Suggestion]:
    memory = drafting.ledger.memory
    for recalled in recall(memory, draft, drafting.translated) if memory else ():
        segment = recalled.segment
        where = f"{segment.member} in {segment.file}"
        exact = Suggestion(recalled.rust, "exact", _EXACT, "", patterns=(segment.id,), imports=recalled.imports)
        if segment.origin != ACCEPTED:
            yield replace(exact, explanation=f"Written by hand for the same C#: {where}.")
        elif code(recalled.rust) == code(translation.rust):
            explanation = f"Accepted for the same C#: {where}."
            patterns = (segment.id, *translation.patterns)
            yield replace(exact, explanation=explanation, notes=translation.notes, patterns=patterns)
        else:
            yield replace(exact, score=_SUPERSEDED, explanation=f"Accepted before the translation changed: {where}.")


def _of_drafts(drafting: Drafting, drafts: Sequence[MemberDraft], rust: str, csharp: str) -> Suggestion:
    whole = Draft(
        rust,
        tuple(gap for draft in drafts for gap in draft.gaps),
        tuple(note for draft in drafts for note in draft.notes),
        tuple(dict.fromkeys(pattern for draft in drafts for pattern in draft.patterns)),
    )
    imports = tuple(sorted({path for draft in drafts for path in draft.uses}))
    return replace(_translation(drafting, whole, csharp), imports=imports)


def _translation(drafting: Drafting, draft: Draft, csharp: str) -> Suggestion:
    untranslated = sum(_size(gap.csharp) for gap in draft.gaps) / max(_size(csharp), 1)
    # However small a gap is, it leaves Rust that cannot run.
    share = min(max(1 - untranslated, 0), 0.9) if draft.gaps else 1
    gaps, notes = tuple(drafting.shown(draft.gaps)), tuple(drafting.shown(draft.notes))
    explanation = _explained(drafting, draft.patterns) if draft.rust.strip() else "This needs no Rust of its own."
    return Suggestion(
        draft.rust, "translation", round(_TRANSLATION * share, 3), explanation, gaps, notes, draft.patterns
    )


def _size(csharp: str) -> int:
    return len("".join(csharp.split()))


def _explained(drafting: Drafting, patterns: Sequence[str]) -> str:
    memory = drafting.ledger.memory
    lessons = {pattern: memory.patterns.get(pattern) if memory else None for pattern in patterns}
    parts = [
        f"lesson {lesson.id} (`{one_line(lesson.csharp)}`, {lesson.origin}, confidence {lesson.confidence:.2f})"
        for lesson in lessons.values()
        if lesson
    ]
    if built_in := sum(lesson is None for lesson in lessons.values()):
        parts.append(f"{built_in} catalogue {'entry' if built_in == 1 else 'entries'}")
    return f"Translated with {', '.join(parts)}." if parts else "Translated by the rules of the language."


def _property_fields(drafts: Iterable[MemberDraft], chosen: Iterable[Member]) -> list[Item]:
    """A struct is shown whole, though some of its fields are members of their own."""
    types = {member.name for member in chosen if member.kind == "type"}
    return [item for draft in drafts if draft.member.type_name in types for item in draft.items if item.kind == "field"]


def as_file(drafts: Iterable[MemberDraft], fields: Iterable[Item]) -> str:
    file = index("")
    items = [*(item for draft in drafts for item in draft.items), *fields]
    for piece in (piece for item in dict.fromkeys(items) for piece in pieces.pieces_of(item)):
        is_there = piece.address.kind in ("field", "impl", "trait") and file.find(piece.address)
        if not is_there and not pieces.insert(file, piece):
            pieces.insert(file, replace(piece, scopes=()))
    return file.text.strip()


def _references(fuzzy: Recall, csharp: str, fingerprint: Fingerprint | None, used: set[str]) -> Iterator[Suggestion]:
    cutoff = LOWEST_SCORE if "\n" in csharp.strip() else _LOWEST_FOR_A_LINE
    for match in fuzzy.similar(csharp, fingerprint, limit=_REFERENCES + len(used), cutoff=cutoff):
        found = match.found
        if found.id not in used:
            origin = f"{found.member} in {found.file}" if isinstance(found, Segment) else f"pattern {found.id}"
            yield Suggestion(
                found.rust,
                "fuzzy",
                round(_FUZZY * match.score, 3),
                f"For reference only. The C# is {match.score:.0%} like {origin}.",
                patterns=(found.id,),
                csharp=found.csharp,
                differences=_differences(found.csharp, csharp),
            )


def _differences(remembered: str, selected: str) -> tuple[str, ...]:
    old, new = ([one_line(line) for line in text.split("\n") if line.strip()] for text in (remembered, selected))
    changed = (step for step in difflib.SequenceMatcher(None, old, new).get_opcodes() if step[0] != "equal")
    return tuple(
        f"{sign} {line}"
        for _, old_start, old_end, new_start, new_end in changed
        for sign, lines in (("-", old[old_start:old_end]), ("+", new[new_start:new_end]))
        for line in lines
    )
