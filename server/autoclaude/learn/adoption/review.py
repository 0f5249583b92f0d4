"""Lists linked pairs, the most suspicious first."""

import textwrap
from collections.abc import Iterable

from autoclaude.learn.adoption.comparison import Compared, compare
from autoclaude.learn.adoption.reports import Review, ReviewedPair
from autoclaude.port.ledger import Ledger, Standing
from autoclaude.port.placement import MemberKey


def review(ledger: Ledger, keys: Iterable[MemberKey] | None, *, only_doubtful: bool = False) -> Review:
    """Of some members, or of all but the unedited drafts. Pairs that a person has marked come last."""
    written = (key for key, standing in ledger.standings.items() if not standing.is_untouched)
    chosen = [*written, *ledger.doubtful] if keys is None else keys
    chosen = [key for key in chosen if key in ledger.doubtful or not only_doubtful]
    pairs = [_pair(ledger, each) for each in compare(ledger, chosen)]
    pairs.sort(key=lambda pair: (pair.mark is not None, -pair.suspicion, pair.score, pair.file, pair.line))
    return Review(pairs, ledger.codebase.warnings)


def evidence_of(standing: Standing) -> tuple[str, ...]:
    evidence = standing.link.details.get("evidence")
    return tuple(map(str, evidence)) if isinstance(evidence, list) else ()


def _pair(ledger: Ledger, compared: Compared) -> ReviewedPair:
    member, standing, marked = compared.original.member, compared.standing, compared.marked
    indent = member.parsed.between(member.parsed.source.rfind(b"\n", 0, member.start) + 1, member.start)
    return ReviewedPair(
        member=member.name,
        file=compared.source.shown,
        line=member.line,
        state=standing.state(member),
        rust_file=ledger.codebase.project.roots.display(compared.main.file),
        rust_line=compared.main.line,
        rust_item=compared.main.address.path,
        score=standing.link.score,
        doubtful=(compared.source.key, member.name) in ledger.doubtful,
        evidence=evidence_of(standing),
        # A test that was rewritten does less harm than the code that it tests.
        suspicion=round(compared.differences.suspicion / (2 if compared.original.is_scaffolding else 1), 3),
        only_csharp=compared.differences.only_csharp,
        only_rust=compared.differences.only_rust,
        mark=marked.mark if marked and not marked.has_lapsed else None,
        reason=marked.reason if marked else "",
        lapsed=marked.mark if marked and marked.has_lapsed else None,
        csharp=textwrap.dedent((indent if indent.isspace() else "") + _own_text(compared)),
        rust="\n\n".join(item.entry.unindented for item in compared.items),
    )


def _own_text(compared: Compared) -> str:
    """A type is shown without its members, which have pairs of their own."""
    member = compared.original.member
    text, position = "", member.start
    for inner in compared.source.members if member.kind == "type" else ():
        if position < inner.start < member.end:
            previous = inner.node.prev_sibling
            text += member.parsed.between(position, max(previous.end_byte, position) if previous else inner.start)
            position = inner.end
    return text + member.parsed.between(position, member.end)
