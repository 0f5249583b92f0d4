"""Orders the work that is left: what uses nothing unfinished comes first, and a cycle is one step."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from autoclaude.port.codebase import Codebase, keys_of
from autoclaude.port.ledger.dependencies import Graph
from autoclaude.port.placement import MemberKey
from autoclaude.port.reports import MemberProgress, Progress

_URGENCY = {"stale": 0, "drafted": 1, "pending": 2}


@dataclass(frozen=True)
class Step:
    members: list[MemberProgress]
    """Several if they use each other, and so have to be ported together."""
    level: int
    """The length of the longest chain of unfinished steps below it. At 0 it can be done now."""
    waits_for: list[str]
    """The unfinished members that it uses directly."""
    unblocks: int
    """How many unfinished members use it directly."""


@dataclass(frozen=True)
class Agenda:
    next: list[Step]
    remaining: int
    """The unfinished members, whether or not the limit lets them be listed."""
    warnings: list[str]


def agenda(
    codebase: Codebase, progress: Progress, uses: Graph, goals: Collection[MemberKey] | None, limit: int | None
) -> Agenda:
    """`goals` narrows it to some members and what they need."""
    members = dict(zip(keys_of(codebase.all_sources()), progress.members, strict=True))
    unfinished = {key for key, member in members.items() if member.state in _URGENCY}
    graph = {key: [other for other in uses[key] if other in unfinished] for key in members if key in unfinished}
    starts = list(graph) if goals is None else [key for key in goals if key in graph]
    users: dict[MemberKey, set[MemberKey]] = defaultdict(set)
    for key, used in graph.items():
        for other in used:
            users[other].add(key)
    positions = {key: at for at, key in enumerate(members)}
    levels: dict[MemberKey, int] = {}
    steps = []
    for group in _cycles(graph, starts):
        group.sort(key=positions.__getitem__)
        below = sorted({other for key in group for other in graph[key]}.difference(group), key=positions.__getitem__)
        level = max((levels[other] + 1 for other in below), default=0)
        levels.update(dict.fromkeys(group, level))
        unblocks = len({user for key in group for user in users[key]}.difference(group))
        step = Step([members[key] for key in group], level, [name for _, name in below], unblocks)
        urgency = min(_URGENCY[member.state] for member in step.members)
        steps.append(((level, urgency, -unblocks, positions[group[0]]), step))
    ordered = [step for _, step in sorted(steps, key=lambda ranked: ranked[0])]
    return Agenda(ordered[:limit], len(levels), progress.warnings)


def _cycles(graph: Mapping[MemberKey, Sequence[MemberKey]], starts: Sequence[MemberKey]) -> Iterator[list[MemberKey]]:
    """Tarjan's strongly connected components, each after all that it reaches. Call chains are too long to recurse."""
    lowest: dict[MemberKey, int] = {}
    stack: list[MemberKey] = []
    finished = len(graph)
    for start in starts:
        path: list[tuple[MemberKey, int, Iterator[MemberKey]]] = []
        entering: MemberKey | None = None if start in lowest else start
        while entering or path:
            if entering:
                lowest[entering] = len(stack)
                path.append((entering, len(stack), iter(graph[entering])))
                stack.append(entering)
            key, position, rest = path[-1]
            if entering := next((other for other in rest if other not in lowest), None):
                continue
            path.pop()
            lowest[key] = min([position, *(lowest[other] for other in graph[key])])
            if lowest[key] == position:
                group, stack[position:] = stack[position:], []
                lowest.update(dict.fromkeys(group, finished))
                yield group
