"""What a person says of members: which Rust ports them, and what state they are in."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from autoclaude.errors import AutoClaudeError
from autoclaude.memory.links import Link, LinkedItem
from autoclaude.memory.store import Memory
from autoclaude.port.codebase import Source
from autoclaude.port.ledger import versions
from autoclaude.port.ledger.rust_items import Seen
from autoclaude.port.ledger.standing import DOUBTFUL, Standing, is_unchanged
from autoclaude.port.ledger.tracing import digests_of, texts_of
from autoclaude.port.ledger.view import ERRORS, Ledger, linked
from autoclaude.port.placement import MemberKey
from autoclaude.syntax.outline import Member

Mark = Literal["ported", "skipped", "pending"]
REJECTED = "rejected"


def join(
    ledger: Ledger,
    members: Sequence[tuple[Source, Member]],
    items: Sequence[Seen],
    *,
    origin: str = "linked",
    score: float = 1.0,
    doubtful: bool = False,
    details: Mapping[str, Any] | None = None,
) -> Link:
    """Links members, as they are given, to Rust that is a person's own. Any link that they had ends."""
    memory = _memory(ledger)
    ends = tuple({(source.key, member.name): linked(source.key, member) for source, member in members}.values())
    items = list({(seen.file, seen.address): seen for seen in items}.values())
    stored = tuple(LinkedItem(_key(ledger, seen), *seen.address) for seen in items)
    noted = {**(details or {}), **versions.settled_on(digests_of(items), texts_of(items))}
    with memory.transaction():
        link = ledger.save(
            memory, Link(ends, stored, DOUBTFUL if doubtful else "ported", None, "", origin, score, noted)
        )
        for member in ends:
            memory.pins.remove(member.file, member.name)
    return link


def extend(
    ledger: Ledger, members: Sequence[tuple[Source, Member]], items: Sequence[Seen], names: Mapping[str, str]
) -> Link:
    """Joins them and all that they are linked to already. What was stale stays so.

    `names` gives the Rust names of some fields and enum values.
    """
    standings = [s for source, member in members if (s := ledger.standings.get((source.key, member.name)))]
    kept = [seen for standing in standings for seen in standing.seen if seen]
    known = {(end.file, end.name): end for s in standings if s.is_present for end in s.link.members}
    names = {old: new for s in standings for old, new in s.link.details.get("names", {}).items()} | dict(names)
    everyone = [*filter(None, map(ledger.member, known)), *members]
    memory = _memory(ledger)
    with memory.transaction():
        link = join(ledger, everyone, [*kept, *items], details={"names": names} if names else {})
        return memory.links.save(replace(link, members=tuple(known.get((m.file, m.name), m) for m in link.members)))


def confirm(ledger: Ledger, keys: Iterable[MemberKey]) -> list[Link]:
    """Accepts the doubtful links that these members have."""
    memory = _memory(ledger)
    waiting = {ledger.doubtful[key].link.id: ledger.doubtful[key].link for key in keys if key in ledger.doubtful}
    with memory.transaction():
        ledger.settle()
        return [memory.links.save(replace(link, state="ported", score=1.0)) for link in waiting.values()]


def separate(ledger: Ledger, keys: Iterable[MemberKey], items: Sequence[Seen] = ()) -> list[MemberKey]:
    """Takes members out of their links, or only some items. No file changes. Gives the members that it affected."""
    memory = _memory(ledger)
    unwanted = {(_key(ledger, seen), *seen.address) for seen in items}
    affected = []
    with memory.transaction():
        ledger.settle()
        for key in keys:
            if not (standing := ledger.standing(key)):
                continue
            link = standing.link
            stay = [at for at, i in enumerate(link.items) if unwanted and (i.file, i.kind, i.path) not in unwanted]
            if unwanted and len(stay) == len(link.items):
                continue
            affected.append(key)
            gone = [[item.file, item.path] for at, item in enumerate(link.items) if at not in stay]
            memory.links.observations.update(REJECTED, {"\n".join(key): gone})
            if stay:
                memory.links.save(_with_only(_alone(standing), stay))
            else:
                memory.links.remove_member(*key)
                memory.pins.remove(*key)
    return affected


def rejected(memory: Memory) -> dict[MemberKey, set[tuple[str, str]]]:
    """For each member, the file and path of the items that a person last unlinked it from."""
    found = ((key.partition("\n"), items) for key, items in memory.links.observations.all(REJECTED).items())
    return {(file, name): {(item[0], item[1]) for item in items} for (file, _, name), items in found}


def mark(ledger: Ledger, members: Iterable[tuple[Source, Member]], state: Mark, reason: str) -> None:
    memory = _memory(ledger)
    with memory.transaction():
        ledger.settle()
        for source, member in members:
            standing = ledger.standing((source.key, member.name))
            bare = Link((linked(source.key, member),), origin="marked", mark=state, reason=reason)
            if state == "ported":
                _mark_ported(ledger, standing, member, bare)
            elif standing and standing.link.state != DOUBTFUL and (standing.link.items or standing.is_ours):
                memory.links.save(replace(_alone(standing), mark=state, reason=reason))
            elif state == "skipped":
                memory.links.save(bare)
            else:
                memory.links.remove_member(source.key, member.name)


def _mark_ported(ledger: Ledger, standing: Standing | None, member: Member, bare: Link) -> None:
    """Says that the Rust, as it stands, ports the C# as it stands."""
    memory = _memory(ledger)
    if not (standing and standing.is_present and (standing.items or standing.is_ours)):
        ledger.save(memory, bare)
        return
    memory.links.observations.update(ERRORS, {standing.link.id: None})
    needs_mark = standing.is_unfinished or bool(standing.main and standing.main.is_stub)
    link = replace(_alone(standing), mark="ported" if needs_mark else None, reason=bare.reason)
    if link.state == DOUBTFUL:
        link = replace(link, state="ported", score=1.0)
    if is_unchanged(standing.linked, member):
        memory.links.save(link)
        return
    # The draft and its source map are of the older C#, so nothing may be learned from them.
    items = tuple(LinkedItem(item.file, item.kind, item.path) for item in link.items)
    details = {**link.details, **versions.settled_on(digests_of(standing.seen), texts_of(standing.seen))}
    if standing.is_untouched:
        unmapped = tuple(replace(item, source_map=()) for item in link.items)
        ledger.save(memory, replace(link, members=bare.members, items=unmapped, details=details | {"inputs": ""}))
    else:
        kept = [at for at, seen in enumerate(standing.seen) if seen]
        link = replace(link, members=bare.members, items=items, origin="linked", details=details)
        ledger.save(memory, _with_only(link, kept))


def _alone(standing: Standing) -> Link:
    """What is said of one member of a link gives it a link of its own, to the same Rust."""
    link = standing.link
    if len(link.members) == 1:
        return link
    return replace(link, members=(standing.linked,), id="", details=versions.without_earlier(link.details))


def _with_only(link: Link, positions: Sequence[int]) -> Link:
    if len(positions) == len(link.items):
        return link
    details = versions.without_earlier(link.details)
    for name in details.keys() & {"rust", "drafted_at"}:
        details[name] = [details[name][at] for at in positions]
    details["settled"] = [[digests[at] for at in positions] for digests in details.get("settled", ())]
    return replace(link, items=tuple(link.items[at] for at in positions), details=details)


def _key(ledger: Ledger, seen: Seen) -> str:
    roots = ledger.codebase.project.roots
    if (key := roots.key(seen.file)) is None:
        raise AutoClaudeError(
            f"{seen.file} is outside the workspace. Add its folder with `autoclaude init --rust DIR`."
        )
    return key


def _memory(ledger: Ledger) -> Memory:
    if ledger.memory is None:
        raise AutoClaudeError("There is no memory to keep that in. Run `autoclaude init` first.")
    return ledger.memory
