"""The conditions on which `status` fails a build."""

from collections import Counter
from collections.abc import Sequence

from autoclaude.port.reports import Progress

GATES = ("stale", "orphan", "drafted", "pending")


def failures(progress: Progress, gates: Sequence[str]) -> list[str]:
    """A sentence for each gate that is not met."""
    counts = Counter[str](member.state for member in progress.members) + Counter(orphan=len(progress.orphans))
    return [
        f"{counts[gate]:,} {'member is' if counts[gate] == 1 else 'members are'} {gate.replace('orphan', 'orphaned')}."
        for gate in dict.fromkeys(gates)
        if counts[gate]
    ]
