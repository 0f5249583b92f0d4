"""What the translator lacks in a workspace, ranked by the members that one lesson would complete."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from autoclaude.catalogue import loader
from autoclaude.csharp import bound as b
from autoclaude.csharp.types import UNKNOWN
from autoclaude.learn.proposals import Proposal, for_code, for_type
from autoclaude.learn.reach import Place
from autoclaude.patterns.places import code_of
from autoclaude.port.codebase import Source
from autoclaude.port.drafting import Drafting
from autoclaude.port.progress import OnProgress
from autoclaude.translate.contract import Gap


@dataclass(frozen=True, eq=False)
class Lack:
    """One place at which a member needs something."""

    construct: str
    place: Place
    source: Source
    node: b.Unknown | None = None


@dataclass(frozen=True)
class RankedGap:
    """The field names are keys of `--json`."""

    construct: str
    count: int
    """The members that lack nothing else."""
    members: int
    places: int
    example: Place
    teach: str | None
    """A command to edit, if a lesson or a type mapping can fill it."""


@dataclass(frozen=True)
class Gaps:
    gaps: list[RankedGap]
    members: int
    """Those that are yet to be ported."""
    complete: int
    """Those of them whose draft has no gap."""
    warnings: list[str]


def survey(drafting: Drafting, sources: Sequence[Source], on_progress: OnProgress | None = None) -> Gaps:
    members = lacks_of(drafting, sources, on_progress)
    gaps = [_described(group, count) for group, count in rank(members)]
    return Gaps(gaps, len(members), sum(not lacks for lacks in members), drafting.warnings)


def lacks_of(drafting: Drafting, sources: Sequence[Source], on_progress: OnProgress | None = None) -> list[list[Lack]]:
    """For each member that is neither ported nor skipped."""
    known, found = _known_members(drafting), []
    for done, source in enumerate(sources):
        if on_progress:
            on_progress(done, len(sources))
        for member in source.members:
            standing = drafting.ledger.standings.get((source.key, member.name))
            if standing is None or standing.state(member) not in ("ported", "skipped"):
                gaps = drafting.translator.gaps(source.key, member)
                found.append(_lacks(drafting, source, member.name, gaps, known) if gaps else [])
    return found


def rank(members: Iterable[Sequence[Lack]]) -> list[tuple[list[Lack], int]]:
    """Each construct's places, and the members that it would complete. Among equals, it is first if it does most
    towards completing the others.
    """
    groups: dict[str, list[Lack]] = defaultdict(list)
    completes: dict[str, int] = defaultdict(int)
    shares: dict[str, float] = defaultdict(float)
    for lacks in members:
        constructs = {lack.construct for lack in lacks}
        for lack in lacks:
            groups[lack.construct].append(lack)
        for construct in constructs:
            completes[construct] += len(constructs) == 1
            shares[construct] += 1 / len(constructs)
    order = sorted(groups, key=lambda construct: (-completes[construct], -shares[construct], construct))
    return [(groups[construct], completes[construct]) for construct in order]


def proposal_for(group: Sequence[Lack]) -> Proposal | None:
    if nodes := [(lack.node, lack.source.parsed) for lack in group if lack.node]:
        return for_code(nodes)
    construct = group[0].construct
    return for_type(construct.removeprefix("type ")) if construct.startswith("type ") else None


def _described(group: Sequence[Lack], count: int) -> RankedGap:
    members = len({(lack.place.file, lack.place.member) for lack in group})
    example = min((lack.place for lack in group), key=lambda place: len(place.csharp))
    proposal = proposal_for(group)
    command = shlex.join(["autoclaude", *proposal.arguments]) if proposal else None
    return RankedGap(group[0].construct, count, members, len(group), example, command)


def _lacks(
    drafting: Drafting, source: Source, name: str, gaps: Sequence[Gap], known: Mapping[str, set[str]]
) -> list[Lack]:
    """One `todo!` may hide several unknowns, and may be there only because the type of one of them is not known."""
    parsed = source.parsed
    code = (node for each in drafting.translator.declarations(source.key, name) for node in code_of(each))
    unknowns = [node for node in code if isinstance(node, b.Unknown)]

    def lack(node: b.Unknown) -> Lack:
        csharp = " ".join(parsed.between(node.start, node.end).split()) or node.construct
        return Lack(node.construct, Place(name, source.shown, parsed.line(node.start), csharp), source, node)

    constructs = {node.construct for node in unknowns}
    causes = [lack(node) for node in unknowns if not _is_consequence(node, known)]
    causes += [
        Lack(gap.construct, Place(name, source.shown, gap.line, gap.csharp), source)
        for gap in gaps
        if gap.construct not in constructs and not (gap.construct == f"type {UNKNOWN.name}" and unknowns)
    ]
    return causes or [lack(node) for node in unknowns]


def _is_consequence(node: b.Unknown, known: Mapping[str, set[str]]) -> bool:
    """Whether it would translate once the types of its operands were known."""
    if all(each.type != UNKNOWN for each in _operands(node)):
        return False
    if node.form == "new":
        return node.type.kind not in ("unknown", "mapped")
    owner, _, name = node.construct.rpartition(".")
    owners = known.get(name, set())
    return node.form not in ("call", "member") or (bool(owners) if owner in ("", UNKNOWN.name) else owner in owners)


def _operands(node: b.Unknown) -> Iterator[b.Expr]:
    yield from filter(None, (node.receiver, *node.arguments))


def _known_members(drafting: Drafting) -> Mapping[str, set[str]]:
    """By the name of a member, the types that have one."""
    owners: dict[str, set[str]] = defaultdict(set)
    for entry in loader.load().entries:
        owners[entry.name].add(entry.owner.name)
    for member in (member for source in drafting.sources.values() for member in source.members):
        *_, owner, name = ["", *member.name.partition("(")[0].split(".")]
        owners[name.partition("<")[0]].add(owner.partition("<")[0])
    return owners
