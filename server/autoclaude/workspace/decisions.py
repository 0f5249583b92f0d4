"""What follows from a decision: its reach, the drafts to write again, and the segments to retire."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from autoclaude.errors import AutoClaudeError
from autoclaude.learn import refreshing
from autoclaude.learn.reach import Finder, Place
from autoclaude.learn.refreshing import Impact, Refresh
from autoclaude.port import conversion
from autoclaude.port.drafting import Drafting
from autoclaude.port.files import write
from autoclaude.port.placement import MemberKey
from autoclaude.workspace.wiring import Wiring

_T = TypeVar("_T")


class Decisions:
    """A `plan_…` method retires segments but writes no Rust. Pass its result to `carry_out`.

    With `refresh=False`, nothing is drafted again.
    """

    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        self._finder = Finder()

    def places(self, lesson_id: str) -> list[Place]:
        """Where a lesson applies. It binds the C# once for any number of calls, and translates nothing."""
        return self._finder.of_lessons(self._drafting(), [lesson_id])[lesson_id].places

    def places_of(self, kind: str, lesson_id: str, csharp: str) -> list[Place]:
        """The same for a pattern, a type mapping or a name."""
        if kind == "pattern":
            return self.places(lesson_id)
        return (self._finder.of_type if kind == "type" else self._finder.of_name)(self._drafting(), csharp).places

    def follow_lessons(self, ids: Sequence[str], *, refresh: bool = True) -> Impact:
        return self.carry_out(self.plan_lessons(ids, refresh=refresh))

    def follow_all(self, changed: Sequence[str] = ()) -> Impact:
        return self.carry_out(self.plan_all(changed))

    def change_type(self, csharp: str, change: Callable[[], _T], *, refresh: bool = True) -> tuple[_T, Impact]:
        """`change` sets or forgets the mapping."""
        result, planned = self._plan_change(f"type {csharp}", change, refresh=refresh)
        with suppress(AutoClaudeError):  # The plan has the warning.
            if (drafting := self._drafting()).sources:
                places = self._finder.of_type(drafting, csharp).places
                planned = replace(planned, impact=replace(planned.impact, places=places))
        return result, self.carry_out(planned)

    def change_convention(self, key: str, change: Callable[[], _T], *, refresh: bool = True) -> tuple[_T, Impact]:
        """`change` sets or unsets the convention."""
        result, planned = self._plan_change(f"convention {key}", change, refresh=refresh)
        return result, self.carry_out(planned)

    def plan_lessons(self, ids: Sequence[str], *, refresh: bool = True) -> Refresh:
        """For lessons that were just learned, changed, promoted or forgotten."""

        def planned() -> Refresh:
            self._restore(ids)
            drafting = self._drafting()
            rust = {lesson.id: lesson.rust for lesson in drafting.inputs.lessons if lesson.id in ids}
            reaches = self._finder.of_lessons(drafting, list(rust)) if rust and drafting.sources else {}
            decisions = [refreshing.of_lesson(each, rust[each], found) for each, found in reaches.items()]
            reached = {key for decision in decisions for key in decision.reach.members}
            reached.update(key for each in ids for key in refreshing.using(drafting, each))
            impact = refreshing.settle(drafting, decisions, forgotten=set(ids) - rust.keys())
            return refreshing.plan(drafting, self._drafting, reached if refresh else (), impact)

        return _or_warning(planned)

    def plan_all(self, changed: Sequence[str] = ()) -> Refresh:
        """For whatever changed since each draft was written: a ported signature, a pulled lesson, an edited file."""
        self._restore(changed)
        return _or_warning(lambda: self._plan_difference(next(iter(changed), "refresh"), None))

    def carry_out(self, refresh: Refresh, applied: Collection[Path] = ()) -> Impact:
        """`applied` are the files that an editor has already changed in its buffers."""
        if refresh.plan and not self._wiring.is_trial:
            try:
                write(change for change in refresh.plan.changes if change.path not in applied)
            except AutoClaudeError as error:
                return replace(refresh.impact, refreshed=[], files=[], warnings=[_not_refreshed(error)])
            conversion.record(refresh.plan, self._wiring.writable_memory(), accepted=False)
        return refresh.impact

    def _plan_change(self, cause: str, change: Callable[[], _T], *, refresh: bool) -> tuple[_T, Refresh]:
        before = None
        with suppress(AutoClaudeError):  # The change may be the remedy.
            before = self._drafting() if refresh else None
        result = change()
        self._restore([cause])
        return result, _or_warning(lambda: self._plan_difference(cause, before)) if refresh else Refresh(Impact())

    def _plan_difference(self, cause: str, before: Drafting | None) -> Refresh:
        after = self._drafting(refreshing.refreshable(self._drafting()))
        decision = refreshing.of_difference(cause, before, after)
        impact = refreshing.settle(after, [decision])
        return refreshing.plan(after, lambda _: after, decision.reach.members, impact)

    def _restore(self, causes: Collection[str]) -> None:
        if memory := self._wiring.memory():
            memory.segments.restore(causes)

    def _drafting(self, redrafted: Collection[MemberKey] = ()) -> Drafting:
        return self._wiring.drafting(self._wiring.codebase(), redrafted, afresh=True)


def _or_warning(planned: Callable[[], Refresh]) -> Refresh:
    """The decision is stored by now, so a port that cannot be read is no failure of the command."""
    try:
        return planned()
    except AutoClaudeError as error:
        return Refresh(Impact(warnings=[_not_refreshed(error)]))


def _not_refreshed(error: AutoClaudeError) -> str:
    return f"No draft was refreshed. {error} Then run `autoclaude refresh`."
