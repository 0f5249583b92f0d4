"""Looking patterns up, saying how they fared, and finding those that are missing."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.learn import concordance, improvements, outcomes
from autoclaude.learn.browsing import Listed, Shelf, Shown
from autoclaude.learn.concordance import Hit
from autoclaude.learn.gaps import Gaps, survey
from autoclaude.learn.notebook import Notebook
from autoclaude.learn.outcomes import CompileError
from autoclaude.memory.store import Memory
from autoclaude.patterns.ranking import ranked
from autoclaude.port import usage
from autoclaude.port.placement import MemberKey
from autoclaude.port.progress import OnProgress
from autoclaude.port.reports import Suggestion
from autoclaude.workspace.wiring import Wiring


class Feedback:
    """`Editing.accept` records an acceptance by itself."""

    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring

    def gaps(self, paths: Sequence[Path] = (), on_progress: OnProgress | None = None) -> Gaps:
        codebase = self._wiring.codebase()
        sources = codebase.select(paths, for_good=False) if paths else codebase.all_sources()
        return survey(self._wiring.drafting(codebase, ()), sources, on_progress)

    def patterns(self, *, catalogue: bool = False) -> list[Listed]:
        with self._shelf() as shelf:
            return shelf.all(catalogue=catalogue)

    def show(self, pattern_id: str) -> Shown:
        with self._shelf() as shelf:
            return shelf.show(pattern_id)

    def search(self, query: str) -> list[Hit]:
        codebase = self._wiring.codebase()
        ledger = self._wiring.ledger(codebase)
        return concordance.search(query, ledger, self._wiring.recall(), codebase.project.roots.display)

    def forget(self, pattern_id: str) -> Listed:
        """Follow it with `decisions.follow_lessons`, so that the drafts lose it too."""
        with self._shelf() as shelf:
            listed = shelf.find(pattern_id)
            shelf.forget(listed)
            return listed

    def judge(
        self,
        pattern_id: str,
        verdict: str | None,
        reason: str = "",
        over: Sequence[str] = (),
        gain: float | None = None,
    ) -> tuple[Listed, list[str]]:
        """Gives its new record, and the rivals that changed places, for `decisions.follow_lessons`."""
        with self._shelf() as shelf:
            listed, losers = shelf.find(pattern_id), [shelf.find(each).id for each in over]
        if gain is not None and listed.kind != "improvement":
            raise AutoClaudeError(f"{listed.id} is no improvement, so it has no gain. Leave out --gain.")
        memory = self._wiring.writable_memory()
        with memory.transaction():
            leader = _leader(memory, listed)
            if gain is not None:
                memory.optimizations.set_gain(listed.id, gain)
            if verdict:
                outcomes.record_verdict(memory, listed.id, verdict, reason, losers)
            return Shelf(memory).find(listed.id), [] if _leader(memory, listed) == leader else [
                listed.id,
                *listed.rivals,
            ]

    def reject(self, suggestion: Suggestion, reason: str = "") -> None:
        """The reason is shown whenever this Rust, or a lesson behind it, is suggested again."""
        outcomes.record_rejection(self._wiring.writable_memory(), suggestion, "rejected", reason)

    def inserted(self, suggestion: Suggestion) -> None:
        """A person put it in their Rust, where no link will show it."""
        if self._wiring.project().settings.enabled:
            memory = self._wiring.writable_memory()
            with memory.transaction():
                for pattern in suggestion.patterns:
                    outcomes.record_verdict(memory, pattern, "accepted")

    def notice_undoing(self) -> None:
        """Counts the accepted conversions that have since been taken back against their patterns."""
        for acceptance in list(self._wiring.accepted):
            if acceptance.is_undone(self._wiring.files) and (memory := self._wiring.memory()):
                self._wiring.accepted.remove(acceptance)
                with memory.transaction():
                    usage.record_undo(memory, acceptance.drafts)

    def choose(self, chosen: Suggestion, offered: Iterable[Suggestion]) -> list[str]:
        """Moves the Elo ratings of the rivals among the suggestions, and gives the lessons that won."""
        memory = self._wiring.memory()
        return outcomes.record_choice(memory, chosen, offered) if memory else []

    def observe_edits(self) -> list[Listed]:
        """Counts the edits to drafts against their patterns, and gives the improvements that they newly show."""
        ledger = self._wiring.ledger()
        if (memory := ledger.memory) is None:
            return []
        outcomes.record_edits(memory, ledger)
        muted = Notebook.beside(self._wiring.project().database).muted
        return [Shelf(memory).find(each) for each in improvements.observe(memory, ledger, muted)]

    def checked(self, passed: Iterable[MemberKey], errors: Iterable[CompileError]) -> None:
        outcomes.record_check(self._wiring.ledger(), passed, errors)

    @contextmanager
    def _shelf(self) -> Iterator[Shelf]:
        if memory := self._wiring.memory():
            yield Shelf(memory)
        else:
            with Memory() as empty:
                yield Shelf(empty)


def _leader(memory: Memory, listed: Listed) -> str | None:
    contest = [each for each in memory.patterns.applying() if each.id in (listed.id, *listed.rivals)]
    return ranked(memory, contest)[0].id if contest else None
