"""The ledger by hand: links, marks, and what to do next."""

from collections.abc import Sequence
from pathlib import Path

from autoclaude.port.ledger import Ledger, page, requests
from autoclaude.port.ledger.dependencies import dependencies
from autoclaude.port.ledger.linking import Mark
from autoclaude.port.ledger.order import Agenda, agenda
from autoclaude.port.placement import MemberKey
from autoclaude.port.progress import survey
from autoclaude.port.reports import MemberProgress, Progress
from autoclaude.workspace.wiring import Wiring


class Tracking:
    """C# and Rust are named as on the command line. Relative paths count from `folder`, or else the workspace.

    A method that changes the ledger gives the members that it affected, as they then stand.
    """

    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring

    def link(
        self, csharp: Sequence[str], rust: Sequence[str] = (), *, add: bool = False, folder: Path | None = None
    ) -> list[MemberProgress]:
        """Without `rust`, it confirms doubtful links. With `add`, the members keep the Rust that they have."""
        return self._after(requests.link(self._writable(), csharp, rust, self._wiring.base(folder), add=add))

    def unlink(
        self, csharp: Sequence[str], rust: Sequence[str] = (), *, folder: Path | None = None
    ) -> list[MemberProgress]:
        return self._after(requests.unlink(self._wiring.ledger(), csharp, rust, self._wiring.base(folder)))

    def mark(
        self, state: Mark, targets: Sequence[str], reason: str = "", *, folder: Path | None = None
    ) -> list[MemberProgress]:
        """Marking a stale member "ported" says that its Rust is up to date."""
        return self._after(requests.mark(self._writable(), state, targets, reason, self._wiring.base(folder)))

    def next(self, goals: Sequence[str] = (), limit: int | None = None, *, folder: Path | None = None) -> Agenda:
        """The work that is left, in order. With `goals`, only those members and what they need."""
        ledger = self._wiring.ledger()
        codebase = ledger.codebase
        keys = requests.keys(ledger, goals, self._wiring.base(folder)) if goals else None
        return agenda(codebase, survey(codebase, ledger), dependencies(codebase), keys, limit)

    def write_page(self, progress: Progress, file: Path) -> None:
        memory = self._wiring.memory()
        page.write(file, self._wiring.project().root.name, progress, memory.progress.timeline.all() if memory else [])

    def _writable(self) -> Ledger:
        self._wiring.writable_memory()
        return self._wiring.ledger()

    def _after(self, keys: Sequence[MemberKey]) -> list[MemberProgress]:
        ledger = self._wiring.ledger()
        wanted = {(found[0].shown, found[1].name) for found in filter(None, map(ledger.member, keys))}
        return [member for member in survey(ledger.codebase, ledger).members if (member.file, member.name) in wanted]
