"""Carries a changed decision through the port: drafts are written again, and what people wrote is only listed."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import takewhile

from autoclaude.learn import reach
from autoclaude.learn.outcomes import edited_items, patterns_in
from autoclaude.learn.reach import Place, Reach
from autoclaude.memory import values
from autoclaude.memory.events import Event
from autoclaude.memory.store import Memory
from autoclaude.port import conversion
from autoclaude.port.conversion import Plan
from autoclaude.port.drafting import Drafting
from autoclaude.port.ledger import Ledger, Standing
from autoclaude.port.pieces import pieces_of
from autoclaude.port.placement import MemberKey
from autoclaude.port.reports import Conflict
from autoclaude.rust.index_tokens import code, tokens
from autoclaude.translate.contract import MemberDraft

Redraft = Callable[[Collection[MemberKey]], Drafting]
"""Gives a drafting in which these members' pins are released."""

# Lowering adds and removes these around a hole, so they say nothing of whether a lesson was followed.
_INCIDENTAL = frozenset({"&", "mut", "*", "(", ")", "{", "}", ",", ";", "::", "todo", "!"})
_REPAIRS_UNDONE = "Some refreshed drafts had been repaired in order to compile. Run `autoclaude convert --check` again."


@dataclass(frozen=True)
class Impact:
    """What a decision does to the port. The field names are keys of `--json`."""

    places: list[Place] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    """The members whose unedited drafts change."""
    edited: list[str] = field(default_factory=list)
    """The members whose Rust is a person's and does not follow the decision. It is left alone."""
    retired: list[str] = field(default_factory=list)
    """The ids of the segments that are no longer recalled."""
    files: list[str] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Refresh:
    impact: Impact
    plan: Plan | None = None
    """The changes to the Rust, which have yet to be made."""


@dataclass(frozen=True)
class Decision:
    cause: str
    """Names it on the segments that it retires, so that they return when it is taken back."""
    reach: Reach
    is_followed: Callable[[MemberKey, str], bool]
    """Whether some Rust for a member that it reaches agrees with it."""


def of_lesson(lesson_id: str, rust: str, found: Reach) -> Decision:
    marks = _marks(rust)
    return Decision(lesson_id, found, lambda _, written: marks <= _marks(written))


def of_difference(cause: str, before: Drafting | None, after: Drafting) -> Decision:
    """Compares the drafts of the members that have Rust. Without `before`, each is compared with its linked draft."""
    changed: dict[MemberKey, tuple[str, str]] = {}
    for key, standing in _linked(after):
        draft = _draft(after, key)
        new, old = _text(draft), "\n".join(item.draft for item in standing.link.items)
        if standing.is_ours and code(old) == code(new):
            continue
        if before:
            old = _text(_draft(before, key))
        elif _is_repaired(standing) and list(draft.patterns) == standing.link.details.get("patterns"):
            continue
        if old and code(old) != code(new):
            changed[key] = old, new

    def is_followed(key: MemberKey, written: str) -> bool:
        old, new, theirs = (_marks(text) for text in (*changed[key], written))
        if old == new:
            return code(written) == code(changed[key][1])
        return new - old <= theirs and theirs.isdisjoint(old - new)

    standings = after.ledger.standings
    behind = (key for key in changed if standings[key].is_untouched or not is_followed(key, _written(standings[key])))
    return Decision(cause, reach.of_members(after, behind), is_followed)


def settle(drafting: Drafting, decisions: Sequence[Decision], forgotten: Set[str] = frozenset()) -> Impact:
    """Retires the segments that contradict the decisions, and finds the hand-edited members that do, or that still have
    the Rust of a forgotten lesson.
    """
    edited = [
        key[1]
        for key, standing in _linked(drafting)
        if not _is_refreshable(drafting, key, standing)
        if any(key in each.reach.members and not each.is_followed(key, _written(standing)) for each in decisions)
        or (forgotten and not forgotten.isdisjoint(patterns_in(standing)))
    ]
    retired = [segment for decision in decisions for segment in _retire(drafting, decision)]
    return Impact([place for decision in decisions for place in decision.reach.places], edited=edited, retired=retired)


def refreshable(drafting: Drafting) -> list[MemberKey]:
    """A stale member is not among them: its reader should see what changed in the C#."""
    return [key for key, standing in _linked(drafting) if _is_refreshable(drafting, key, standing)]


def new_signatures(memory: Memory, ledger: Ledger) -> list[str]:
    """The members whose drafted signature a person has changed. Each change is given only once."""
    changed = []
    for key, standing in ledger.standings.items():
        for item, seen in edited_items(standing):
            drafted, written = (list(takewhile("{".__ne__, code(text))) for text in (item.draft, seen.entry.text))
            uid = values.portable_id("signature", *key, *written)
            if drafted != written and not memory.events.has(uid):
                memory.events.add(Event(standing.link.id, "signature", uses=0, uid=uid))
                changed.append(key[1])
    return changed


def using(drafting: Drafting, lesson_id: str) -> set[MemberKey]:
    return {key for key, standing in _linked(drafting) if lesson_id in standing.link.details.get("patterns", ())}


def plan(drafting: Drafting, redraft: Redraft, reached: Collection[MemberKey], impact: Impact) -> Refresh:
    """Drafts the reached members again. If that changes a signature, the drafts that rely on it follow."""
    everything = refreshable(drafting)
    asked = [key for key in everything if key in reached]
    if not asked:
        return Refresh(impact)
    current = redraft(asked)
    if len(asked) < len(everything) and any(_has_new_signature(current, key) for key in asked):
        current = redraft(everything)
        changed = {key for key in everything if _has_new_signature(current, key)}
        asked = [
            key for key in everything if key in reached or not changed.isdisjoint({key, *_draft(current, key).needs})
        ]
    planned = conversion.plan(current, asked)
    refreshed = planned.named("written")
    files = [drafting.codebase.project.roots.display(change.path) for change in planned.changes]
    undone = any(_is_repaired(drafting.ledger.standings[key]) for key in asked if key[1] in refreshed)
    warnings = [_REPAIRS_UNDONE] if undone else []
    return Refresh(
        replace(impact, refreshed=refreshed, files=files, conflicts=planned.conflicts, warnings=warnings), planned
    )


def _has_new_signature(drafting: Drafting, key: MemberKey) -> bool:
    return drafting.inputs.pins.get(key[1], {}).get("signatures") != _draft(drafting, key).pin.get("signatures")


def _retire(drafting: Drafting, decision: Decision) -> Iterator[str]:
    """A segment serves any member with the same C#, wherever it was written."""
    memory = drafting.ledger.memory
    if memory is None or not decision.reach.members:
        return
    served: Mapping[str, MemberKey] = {
        member.fingerprint.renamed: (path, member.name)
        for path in {path for path, _ in decision.reach.members}
        for member in drafting.sources[path].members
        if (path, member.name) in decision.reach.members
    }
    for segment in memory.segments.all():
        key = served.get(segment.fingerprint.renamed)
        if key and not segment.retired_by and not decision.is_followed(key, segment.rust):
            memory.segments.retire(segment, decision.cause)
            yield segment.id


def _linked(drafting: Drafting) -> Iterable[tuple[MemberKey, Standing]]:
    for path, source in drafting.sources.items():
        for member in source.members:
            standing = drafting.ledger.standings.get((path, member.name))
            if standing and standing.items and standing.state(member) in ("drafted", "ported"):
                yield (path, member.name), standing


def _is_repaired(standing: Standing) -> bool:
    """`convert --check` turned a part of it into a gap, so it is not what the translator gives."""
    return bool(standing.link.details.get("repaired"))


def _is_refreshable(drafting: Drafting, key: MemberKey, standing: Standing) -> bool:
    is_whole = standing.is_untouched and all(standing.seen) and not standing.link.mark
    return is_whole and standing.file == drafting.layout.place(*key).file


def _draft(drafting: Drafting, key: MemberKey) -> MemberDraft:
    return next(draft for draft in drafting.translated(key[0]) if draft.member.name == key[1])


def _text(draft: MemberDraft) -> str:
    """Cut into pieces, as a link keeps it."""
    return "\n".join(piece.text for item in draft.items for piece in pieces_of(item))


def _written(standing: Standing) -> str:
    return "\n".join(seen.entry.text for seen in standing.seen if seen)


def _marks(rust: str) -> set[str]:
    """The names and operators that it has, apart from holes and from the prefixes that an import would remove."""
    found = [token.text for token in tokens(rust) if token.kind in ("word", "mark")]
    neighbours = zip(["", *found], found, [*found[1:], ""], strict=False)
    return {text for before, text, after in neighbours if "$" not in (before, text) and after != "::"} - _INCIDENTAL
