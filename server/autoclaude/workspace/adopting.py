"""Adopting a port that is under way, and reviewing its links."""

from collections.abc import Sequence
from pathlib import Path

from autoclaude.learn.adoption.reports import Adoption, Review, ReviewMark
from autoclaude.port.codebase import Codebase
from autoclaude.port.ledger import Ledger, requests
from autoclaude.port.placement import MemberKey
from autoclaude.port.progress import OnProgress
from autoclaude.project.files import real
from autoclaude.workspace.wiring import Wiring


class Adopting:
    """The aligner and the miners are imported when they are used, so that no other command waits for them."""

    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring

    def adopt(
        self, rust: Path, *, dry_run: bool = False, at: str | None = None, on_progress: OnProgress | None = None
    ) -> Adoption:
        from autoclaude.learn.adoption import adopting, rehearsal

        wiring, folder = self._wiring, real(rust)
        project = wiring.project()
        is_new_root = rehearsal.needs_new_root(project, folder)
        rehearsed = rehearsal.Rehearsed(project.root, folder if is_new_root else project.roots.rust)
        codebase = Codebase(rehearsed, wiring.files, wiring.parsed)
        # Whatever can be refused is refused before the workspace changes.
        ported = adopting.ported_sources(codebase, at)
        if dry_run:
            with rehearsal.scratch_memory(project) as memory:
                return adopting.adopt(
                    memory, codebase, folder, ported, revision=at, dry_run=True, on_progress=on_progress
                )
        memory = wiring.writable_memory()
        project.create(folder if is_new_root else None)
        codebase = wiring.codebase(codebase.found)
        return adopting.adopt(memory, codebase, folder, ported, revision=at, dry_run=False, on_progress=on_progress)

    def review(self, members: Sequence[str] = (), *, doubtful: bool = False, folder: Path | None = None) -> Review:
        """`members` are named as on the command line, with paths from `folder`. Without any, all are shown."""
        from autoclaude.learn.adoption.review import review

        ledger = self._wiring.ledger()
        return review(ledger, self._keys(ledger, members, folder) if members else None, only_doubtful=doubtful)

    def mark(
        self, members: Sequence[str], mark: ReviewMark | None, reason: str = "", *, folder: Path | None = None
    ) -> list[str]:
        """None takes a mark away. Gives the members that it affected."""
        from autoclaude.learn.adoption.marks import set_mark

        ledger = self._wiring.ledger()
        return set_mark(ledger, self._keys(ledger, members, folder), mark, reason)

    def decide(self, members: Sequence[str], *, confirm: bool, folder: Path | None = None) -> list[str]:
        """Confirms or rejects the doubtful links among these. Gives their members."""
        from autoclaude.learn.adoption.marks import decide

        ledger = self._wiring.ledger()
        return decide(ledger, self._keys(ledger, members, folder), confirm=confirm)

    def _keys(self, ledger: Ledger, members: Sequence[str], folder: Path | None) -> list[MemberKey]:
        return requests.keys(ledger, members, real(folder) if folder else ledger.codebase.project.root)
