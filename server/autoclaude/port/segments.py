"""Remembers the Rust that a person accepted or settled on, and recalls it for the same C#."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from autoclaude.memory.segments import Segment
from autoclaude.memory.store import Memory
from autoclaude.port.carrying import local_name, with_comments, with_locals
from autoclaude.port.codebase import Codebase
from autoclaude.port.imports import bound_name, imported
from autoclaude.port.ledger import Ledger, Standing
from autoclaude.port.placement import MemberKey
from autoclaude.rust.index_tokens import code, words
from autoclaude.syntax.outline import Member
from autoclaude.translate.contract import MemberDraft

ACCEPTED, EDITED, MINED = "accepted", "edited", "mined"
_PRECEDENCE = {EDITED: 0, MINED: 1}

Drafts = Callable[[str], Sequence[MemberDraft]]
"""The translator's own, for a file."""


@dataclass(frozen=True)
class Recalled:
    segment: Segment
    rust: str
    """With the names and comments of the C# that it was recalled for."""

    @property
    def imports(self) -> tuple[str, ...]:
        return tuple(self.segment.details.get("imports", ()))


def rust_of(draft: MemberDraft) -> str:
    return "\n\n".join(item.text.strip() for item in draft.items)


def remember_accepted(memory: Memory, draft: MemberDraft) -> None:
    if draft.member.has_body and draft.items and not draft.gaps:
        segment = _segment(draft.path, draft.member, rust_of(draft), draft.binding, sorted(draft.uses), ACCEPTED)
        memory.segments.save(segment)


def remember_edits(codebase: Codebase, ledger: Ledger) -> None:
    """Makes the segments agree with the Rust that people have finished by hand."""
    memory = ledger.memory
    if memory is None or not ledger.standings:
        return
    known = {segment.id: segment for segment in memory.segments.all()}
    settled = {(segment.file, segment.member) for segment in known.values() if segment.origin != ACCEPTED}
    with memory.transaction():
        for source in codebase.all_sources():
            for member in source.members:
                standing = ledger.standings.get((source.key, member.name))
                if standing and standing.is_untouched and (source.key, member.name) not in settled:
                    continue
                if not (standing and member.has_body and standing.items) or standing.state(member) == "stale":
                    continue
                binding = str(standing.link.details.get("binding", ""))
                old = known.get(Segment("", "", member.fingerprint, binding, source.key, member.name).id)
                if standing.link.origin == "adopted":
                    # Only what was mined is kept up to date. The rest may differ from its C# for no known reason.
                    is_edited = old and old.rust != _text(standing)
                    if is_edited and (new := _settled(ledger, standing, source.key, member, binding)):
                        memory.segments.save(replace(new, origin=MINED))
                elif not standing.is_untouched:
                    new = _settled(ledger, standing, source.key, member, binding)
                    if new and (old is None or (old.rust, old.origin) != (new.rust, EDITED)):
                        memory.segments.save(new)
                elif old and old.origin == EDITED and standing.is_present and standing.link.origin != "recalled":
                    memory.segments.forget(old.id)


def remember_mined(ledger: Ledger, faithful: Iterable[MemberKey], examined: Collection[MemberKey]) -> int:
    """Makes the faithful pairs the only mined segments of the examined members, and counts them."""
    if (memory := ledger.memory) is None:
        return 0
    known = {segment.id: segment for segment in memory.segments.all()}
    kept = set()
    with memory.transaction():
        for key in faithful:
            if (found := ledger.member(key)) and (new := _settled(ledger, ledger.standings[key], key[0], found[1], "")):
                kept.add(new.id)
                if new.id not in known or known[new.id].rust != new.rust:
                    memory.segments.save(replace(new, origin=MINED))
        for old in known.values():
            if old.origin == MINED and old.id not in kept and (old.file, old.member) in examined:
                memory.segments.forget(old.id)
    return len(kept)


def _settled(ledger: Ledger, standing: Standing, path: str, member: Member, binding: str) -> Segment | None:
    entries = [seen.entry for seen in standing.seen if seen]
    if standing.state(member) != "ported" or any(entry.broken for entry in entries):
        return None
    rust = _text(standing)
    drafted = words("\n".join(item.draft for item in standing.link.items))
    # What the draft imported and never named is a trait, for its methods.
    traits = {bound_name(path) for path in standing.link.details.get("uses", ())} - drafted
    needed = words(rust) | traits
    imports = [path for path in imported(ledger.rust_file(standing.items[0].file)) if bound_name(path) in needed]
    return _segment(path, member, rust, binding, imports, EDITED)


def _text(standing: Standing) -> str:
    return "\n\n".join(seen.entry.unindented for seen in standing.seen if seen)


def _segment(path: str, member: Member, rust: str, binding: str, imports: list[str], origin: str) -> Segment:
    details = {"comments": _comments(member), "imports": imports}
    return Segment(member.text, rust, member.fingerprint, binding, path, member.name, origin, details)


def _comments(member: Member) -> list[str]:
    """Those inside the member, and those between it and whatever comes before it."""
    previous = member.node.prev_sibling
    since = previous.end_byte if previous else 0
    inside = (span for span in member.parsed.comments if since <= span[0] < member.end)
    return [" ".join(member.parsed.between(*span).split()) for span in inside]


def recall(memory: Memory, draft: MemberDraft, drafts: Drafts) -> list[Recalled]:
    """What a person edited comes first, then what they ported by hand, and then what was only accepted."""
    member = draft.member
    if not (memory.segments.any() and member.has_body):
        return []
    segments = memory.segments.matching(member.fingerprint, draft.binding)
    unbound = memory.segments.matching(member.fingerprint, "")
    segments += [segment for segment in unbound if _is_bound_alike(segment, draft, drafts)]
    found = []
    for segment in sorted(segments, key=lambda segment: _PRECEDENCE.get(segment.origin, len(_PRECEDENCE))):
        pairs = zip(segment.fingerprint.locals, member.fingerprint.locals, strict=True)
        rust = with_locals(segment.rust, {local_name(old): local_name(new) for old, new in pairs})
        if rust is not None:
            same_comments = segment.details.get("comments") == _comments(member)
            found.append(Recalled(segment, rust if same_comments else with_comments(rust, rust_of(draft))))
    return found


def _is_bound_alike(segment: Segment, draft: MemberDraft, drafts: Drafts) -> bool:
    """Rust that was never drafted has no binding on record, so its member is bound when it is first of use."""
    wanted = (segment.member, draft.member.fingerprint.renamed, draft.binding)
    return any((own.member.name, own.member.fingerprint.renamed, own.binding) == wanted for own in drafts(segment.file))


def with_recalled(memory: Memory, draft: MemberDraft, drafts: Drafts) -> MemberDraft:
    """The draft with a person's body in it. Its callers are drafted against its signature, so that must be the same."""
    if len(draft.items) != 1 or not draft.items[0].stub:
        return draft
    [item] = draft.items
    for recalled in recall(memory, draft, drafts):
        signature = code(item.stub or "")[: -len(code("todo!() }"))]
        if recalled.segment.origin != ACCEPTED and code(recalled.rust)[: len(signature)] == signature:
            named = words(recalled.rust)
            dropped = words(item.text) - named
            uses = {*recalled.imports, *(path for path in draft.uses if bound_name(path) not in dropped)}
            crates = {name for name in draft.crates if name.replace("-", "_") not in dropped}
            items = (replace(item, text=recalled.rust, origins=()),)
            return replace(
                draft, items=items, gaps=(), notes=(), patterns=(), uses=frozenset(uses), crates=frozenset(crates)
            )
    return draft
