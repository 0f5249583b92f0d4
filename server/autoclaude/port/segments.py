"""Remembers the Rust that a person accepted or settled on, and recalls it for the same C#."""

from dataclasses import dataclass, replace

from autoclaude.memory.segments import Segment
from autoclaude.memory.store import Memory
from autoclaude.port.carrying import local_name, with_comments, with_locals
from autoclaude.port.codebase import Codebase
from autoclaude.port.imports import bound_name, imported
from autoclaude.port.ledger import Ledger, Standing
from autoclaude.rust.index_tokens import code, words
from autoclaude.syntax.outline import Member
from autoclaude.translate.contract import MemberDraft

ACCEPTED, EDITED = "accepted", "edited"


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
    with memory.transaction():
        for source in codebase.all_sources():
            for member in source.members:
                standing = ledger.standings.get((source.key, member.name))
                if not (standing and member.has_body and standing.items) or standing.state(member) == "stale":
                    continue
                binding = str(standing.link.details.get("binding", ""))
                old = known.get(Segment("", "", member.fingerprint, binding, source.key, member.name).id)
                if not standing.is_untouched:
                    new = _settled(ledger, standing, source.key, member, binding)
                    if new and (old is None or (old.rust, old.origin) != (new.rust, EDITED)):
                        memory.segments.save(new)
                elif old and old.origin == EDITED and standing.is_present and standing.link.origin != "recalled":
                    memory.segments.forget(old.id)


def _settled(ledger: Ledger, standing: Standing, path: str, member: Member, binding: str) -> Segment | None:
    entries = [seen.entry for seen in standing.seen if seen]
    if standing.state(member) != "ported" or any(entry.broken for entry in entries):
        return None
    rust = "\n\n".join(entry.unindented for entry in entries)
    named = words(rust)
    imports = [path for path in imported(ledger.rust_file(standing.items[0].file)) if bound_name(path) in named]
    return _segment(path, member, rust, binding, imports, EDITED)


def _segment(path: str, member: Member, rust: str, binding: str, imports: list[str], origin: str) -> Segment:
    details = {"comments": _comments(member), "imports": imports}
    return Segment(member.text, rust, member.fingerprint, binding, path, member.name, origin, details)


def _comments(member: Member) -> list[str]:
    """Those inside the member, and those between it and whatever comes before it."""
    previous = member.node.prev_sibling
    since = previous.end_byte if previous else 0
    inside = (span for span in member.parsed.comments if since <= span[0] < member.end)
    return [" ".join(member.parsed.between(*span).split()) for span in inside]


def recall(memory: Memory, draft: MemberDraft) -> list[Recalled]:
    """What a person edited comes before what was only accepted."""
    member = draft.member
    segments = memory.segments.matching(member.fingerprint, draft.binding) if member.has_body else []
    found = []
    for segment in sorted(segments, key=lambda segment: segment.origin != EDITED):
        pairs = zip(segment.fingerprint.locals, member.fingerprint.locals, strict=True)
        rust = with_locals(segment.rust, {local_name(old): local_name(new) for old, new in pairs})
        if rust is not None:
            same_comments = segment.details.get("comments") == _comments(member)
            found.append(Recalled(segment, rust if same_comments else with_comments(rust, rust_of(draft))))
    return found


def with_recalled(memory: Memory, draft: MemberDraft) -> MemberDraft:
    """The draft with a person's body in it. Its callers are drafted against its signature, so that must be the same."""
    if len(draft.items) != 1 or not draft.items[0].stub:
        return draft
    [item] = draft.items
    signature = code(draft.items[0].stub)[: -len(code("todo!() }"))]
    for recalled in recall(memory, draft):
        if recalled.segment.origin == EDITED and code(recalled.rust)[: len(signature)] == signature:
            named = words(recalled.rust)
            dropped = words(item.text) - named
            uses = {*recalled.imports, *(path for path in draft.uses if bound_name(path) not in dropped)}
            crates = {name for name in draft.crates if name.replace("-", "_") not in dropped}
            items = (replace(item, text=recalled.rust, origins=()),)
            return replace(
                draft, items=items, gaps=(), notes=(), patterns=(), uses=frozenset(uses), crates=frozenset(crates)
            )
    return draft
