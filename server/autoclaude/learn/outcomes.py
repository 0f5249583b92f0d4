"""Records how suggestions fared, against the lessons and catalogue entries that made them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import values
from autoclaude.memory.events import Event
from autoclaude.memory.links import LinkedItem
from autoclaude.memory.store import Memory
from autoclaude.patterns.ranking import CHOSEN, GRADES, rivals_of
from autoclaude.port.ledger import Ledger, Seen, Standing
from autoclaude.port.placement import MemberKey
from autoclaude.port.reports import Suggestion
from autoclaude.port.reputation import subject_of
from autoclaude.rust.index_tokens import Token, tokens

SUCCESSES = ("accepted", "compiled")
FAILURES = ("edited", "undone", "rejected", "failed")
VERDICTS = (*GRADES, *SUCCESSES, *FAILURES, CHOSEN)
_LONGEST_REASON = 1000


@dataclass(frozen=True)
class CompileError:
    member: MemberKey
    line: int
    column: int
    """Both count from 1, in the member's Rust file."""
    message: str


def record_verdict(memory: Memory, subject: str, verdict: str, reason: str = "", over: Sequence[str] = ()) -> None:
    """A choice is between the subject and those that it is chosen `over`: by default, all its rivals."""
    values.check_choice("The feedback", verdict, VERDICTS)
    details: dict[str, object] = {}
    if reason.strip():
        details["reason"] = values.check_text("The reason", reason.strip(), longest=_LONGEST_REASON)
    if verdict == CHOSEN:
        details["over"] = _losers(memory, subject, over)
    success, failure = int(verdict in SUCCESSES), int(verdict in FAILURES)
    with memory.transaction():
        memory.events.add(Event(subject, verdict, success + failure, success, failure, details=details))
        memory.optimizations.recount(subject)


def _losers(memory: Memory, subject: str, over: Sequence[str]) -> list[str]:
    lesson = memory.patterns.get(subject)
    losers = list(dict.fromkeys(over)) or (rivals_of(lesson, memory.patterns.applying()) if lesson else [])
    if not losers or subject in losers:
        raise AutoClaudeError(f"{subject} has no rival to be chosen over. Name another pattern with --over.")
    return losers


def record_rejection(memory: Memory, suggestion: Suggestion, verdict: str, reason: str) -> None:
    """Where several catalogue entries made it, none can be singled out, and only the suggestion keeps the reason."""
    stores = (memory.patterns, memory.segments, memory.optimizations)
    learned = [each for each in suggestion.patterns if any(store.get(each) for store in stores)]
    improvements = [each for each in learned if memory.optimizations.get(each)]
    blamed = improvements or learned or (suggestion.patterns if len(suggestion.patterns) == 1 else ())
    with memory.transaction():
        for subject in (subject_of(suggestion), *blamed):
            record_verdict(memory, subject, verdict, reason)


def record_choice(memory: Memory, chosen: Suggestion, offered: Iterable[Suggestion]) -> list[str]:
    """Gives the lessons that won against a rival."""
    passed_over = {each for other in offered for each in other.patterns} - set(chosen.patterns)
    lessons = memory.patterns.applying()
    contests = {
        lesson.id: [rival for rival in rivals_of(lesson, lessons) if rival in passed_over]
        for lesson in lessons
        if lesson.id in chosen.patterns
    }
    winners = [winner for winner, losers in contests.items() if losers]
    for winner in winners:
        record_verdict(memory, winner, CHOSEN, over=contests[winner])
    return winners


def record_edits(memory: Memory, ledger: Ledger) -> None:
    """A pattern fails where a person changed its own Rust, and not what fills its holes. A draft counts once."""
    with memory.transaction():
        for key, standing in ledger.standings.items():
            for item, seen in edited_items(standing):
                for pattern in _fates(item, seen)[1]:
                    _count_once(memory, pattern, "edited", key, item.digest)


def edited_items(standing: Standing) -> Iterator[tuple[LinkedItem, Seen]]:
    """The drafted functions that a person has changed, unless they are half typed."""
    if standing.link.origin == "converted":
        for item, seen in zip(standing.link.items, standing.seen, strict=False):
            if seen and item.kind == "fn" and seen.digest != item.digest and not (seen.entry.broken or seen.is_stub):
                yield item, seen


def record_check(ledger: Ledger, passed: Iterable[MemberKey], errors: Iterable[CompileError]) -> None:
    """An error counts against the pattern whose Rust it points at. The same Rust counts once, however often checked."""
    if (memory := ledger.memory) is None:
        return
    with memory.transaction():
        for key in passed:
            if (standing := ledger.standings.get(key)) and standing.items:
                for pattern in patterns_in(standing):
                    _count_once(memory, pattern, "compiled", key, standing.items[0].digest)
        for error in errors:
            if (standing := ledger.standings.get(error.member)) and (pattern := _blamed(ledger, standing, error)):
                _count_once(memory, pattern, "failed", error.member, standing.items[0].digest, error.message)


def record_repair(memory: Memory, pattern: str, member: MemberKey, message: str) -> None:
    """The pattern's Rust was made a gap, because it did not compile."""
    _count_once(memory, pattern, "failed", member, "repaired", message)


def patterns_in(standing: Standing) -> Collection[str]:
    """Those of its draft whose Rust is still there."""
    if standing.is_untouched:
        return list(standing.link.details.get("patterns", ()))
    return {pattern for item, seen in edited_items(standing) for pattern in _fates(item, seen)[0]}


def _fates(item: LinkedItem, seen: Seen) -> tuple[set[str], set[str]]:
    """The patterns whose Rust an edit kept, and those whose Rust it changed."""
    drafted = _code(item.draft)
    survivors = set(_alignment(drafted, _code(seen.entry.text)).values())
    makers = {at: _maker(item, token) for at, token in enumerate(drafted) if _is_telling(item.draft, token)}
    changed = {maker for at, maker in makers.items() if at not in survivors} - {""}
    return set(makers.values()) - changed - {""}, changed


def _blamed(ledger: Ledger, standing: Standing, error: CompileError) -> str:
    for item, written, seen in zip(standing.link.items, standing.items, standing.seen, strict=False):
        if seen is None or not item.source_map:
            continue
        lines = seen.entry.text.split("\n")
        line = error.line - 1 - ledger.rust_file(written.file).line(seen.entry)
        if 0 <= line < len(lines):
            offset = sum(len(each) + 1 for each in lines[:line]) + error.column - 1
            offset -= len(seen.entry.indent) if line == 0 else 0
            drafted, current = _code(item.draft), _code(seen.entry.text)
            at = next((at for at, token in enumerate(current) if token.end > offset), -1)
            origin = _alignment(drafted, current).get(at)
            return "" if origin is None else _maker(item, drafted[origin], through_holes=True)
    return ""


def _maker(item: LinkedItem, token: Token, *, through_holes: bool = False) -> str:
    """The pattern that wrote a token, or with `through_holes`, the nearest one around it."""
    around = [
        (end - start, not pattern, pattern or "")
        for start, end, _, _, pattern, _ in item.source_map
        if start <= token.start < end and (pattern or not through_holes)
    ]
    return str(min(around)[2]) if around else ""


def _is_telling(text: str, token: Token) -> bool:
    """Formatting moves brackets and commas, and an import removes a path's prefix."""
    return token.text not in (*"(){},;", "::") and not text.startswith("::", token.end)


def _code(text: str) -> list[Token]:
    return [token for token in tokens(text) if token.kind != "comment"]


def _alignment(drafted: Sequence[Token], current: Sequence[Token]) -> dict[int, int]:
    """For each current token that was in the draft, its position there."""
    steps = Indel.opcodes([token.text for token in drafted], [token.text for token in current])
    return {block.b + at: block.a + at for block in steps.as_matching_blocks() for at in range(block.size)}


def _count_once(memory: Memory, subject: str, verdict: str, member: MemberKey, digest: str, message: str = "") -> None:
    uid = values.portable_id(verdict, subject, *member, digest)
    if not (memory.events.has(uid) or memory.provenance.was_forgotten(subject)):
        success = int(verdict in SUCCESSES)
        details = {"member": member[1]} | ({"message": message[:_LONGEST_REASON]} if message else {})
        memory.events.add(Event(subject, verdict, 1, success, 1 - success, details=details, uid=uid))
