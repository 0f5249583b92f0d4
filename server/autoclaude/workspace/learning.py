"""Learning from edits and examples, and looking after what was learned."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.learn import keeping, teaching, verifying
from autoclaude.learn.browsing import Listed, Shelf
from autoclaude.learn.edits import Learner, Passed
from autoclaude.learn.keeping import TAUGHT, Keeper, Learned
from autoclaude.learn.notebook import Notebook
from autoclaude.learn.refreshing import Impact, Refresh, new_signatures
from autoclaude.learn.verifying import Replayed
from autoclaude.memory.store import Memory
from autoclaude.port.drafting import Drafting
from autoclaude.port.segments import remember_edits
from autoclaude.project.files import real
from autoclaude.project.modules import Modules
from autoclaude.workspace.decisions import Decisions
from autoclaude.workspace.feedback import Feedback
from autoclaude.workspace.wiring import Wiring


@dataclass(frozen=True)
class Lessons:
    """The field names are keys of `--json`."""

    learned: list[Learned] = field(default_factory=list)
    changed_examples: list[Replayed] = field(default_factory=list)
    """Those of older lessons that now get other Rust."""
    withdrawn: list[str] = field(default_factory=list)
    passed_over: list[Passed] = field(default_factory=list)
    paused: bool = False
    improvements: list[Listed] = field(default_factory=list)
    signatures: list[str] = field(default_factory=list)
    """The members whose Rust signature was changed by hand, which their callers' drafts must follow."""


class Learning:
    """Nothing here writes Rust. After any change, `follow` plans the drafts that it refreshes."""

    def __init__(self, wiring: Wiring, decisions: Decisions) -> None:
        self._wiring = wiring
        self._decisions = decisions

    def learn(self, file: Path | None = None) -> Lessons:
        """From the edits to one Rust file, as on save, or to all. An edit that it has seen before costs no analysis."""
        memory = self._wiring.memory()
        if memory is None:
            return Lessons()
        codebase, notebook = self._wiring.codebase(), self._notebook()
        ledger = self._wiring.ledger(codebase)
        remember_edits(codebase, ledger)
        improvements = [] if notebook.is_paused else Feedback(self._wiring).observe_edits()
        harvest = Learner(memory, codebase, ledger, self._drafting, notebook).learn(real(file) if file else None)
        lessons = self._reported(memory, harvest.learned)
        lessons = replace(lessons, improvements=improvements, signatures=new_signatures(memory, ledger))
        return replace(lessons, withdrawn=harvest.withdrawn, passed_over=harvest.passed, paused=notebook.is_paused)

    def teach(self, csharp: str, rust: str, pattern_type: str = "idiom", returns: str = "") -> Lessons:
        """The first of `learned` is the pattern, or the segment that keeps a whole member or some statements."""
        found = teaching.material(csharp, rust, returns, self._wiring.project().roots.rust, self._drafting)
        memory = self._wiring.writable_memory()
        with memory.transaction():
            for segment in found.segments:
                memory.segments.save(segment)
            kept = list(filter(None, map(Keeper(memory, TAUGHT, pattern_type=pattern_type).keep, found.findings)))
        lessons = self._reported(memory, kept)
        wholes = [Learned(each.id, "segment", each.csharp, each.rust) for each in found.segments[-1:]]
        return replace(lessons, learned=[*wholes, *lessons.learned])

    def follow(self, lessons: Lessons, *, refresh: bool = True) -> Refresh:
        """For `decisions.carry_out`, or for an editor to apply."""
        ids = [each.id for each in lessons.learned if each.kind != "segment"] + lessons.withdrawn
        if refresh and lessons.signatures:
            return self._decisions.plan_all(ids)
        if not ids:
            return Refresh(Impact())
        if refresh and (lessons.withdrawn or any(each.kind in ("type", "name") for each in lessons.learned)):
            return self._decisions.plan_all(ids)
        return self._decisions.plan_lessons(ids, refresh=refresh)

    def undo(self, lesson_id: str) -> Lessons:
        """The same edit will not teach it again."""
        memory, lesson = self._found(lesson_id)
        if not keeping.forget(memory, lesson):
            raise AutoClaudeError(f"{lesson} is no lesson. `autoclaude patterns forget` removes other records.")
        return Lessons(withdrawn=[lesson])

    def confirm(self, lesson_id: str) -> Lessons:
        """From then on it applies in every module, and is shared."""
        memory, lesson = self._found(lesson_id)
        if (confirmed := keeping.confirm(memory, lesson)) is None:
            raise AutoClaudeError(f"{lesson} is no lesson, so there is nothing to confirm.")
        return self._reported(memory, [confirmed])

    def verify(self) -> list[Replayed]:
        memory = self._wiring.memory()
        return verifying.verify(memory, self._drafting()) if memory else []

    def is_paused(self) -> bool:
        return self._notebook().is_paused

    def pause(self, paused: bool = True) -> None:
        """The edits that are made meanwhile teach nothing, then or later."""
        self._wiring.writable_memory()
        if self.is_paused():
            self.learn()
        notebook = self._notebook()
        notebook.is_paused = paused
        notebook.save()

    def _reported(self, memory: Memory, learned: Sequence[Learned]) -> Lessons:
        if not learned:
            return Lessons()
        counted = [replace(each, helps=self._helps(memory, each)) for each in learned]
        return Lessons(counted, verifying.changed_by([each.id for each in learned], memory, self._drafting()))

    def _helps(self, memory: Memory, learned: Learned) -> int:
        places = self._decisions.places_of(learned.kind, learned.id, learned.csharp)
        sources = {each.member for each in memory.provenance.examples(learned.id)}
        return sum(place.member not in sources for place in places)

    def _found(self, wanted: str) -> tuple[Memory, str]:
        memory = self._wiring.memory()
        if memory is None:
            raise AutoClaudeError("Nothing has been learned here. Run it in a workspace, or give one with -C.")
        return memory, Shelf(memory).find(wanted).id

    def _notebook(self) -> Notebook:
        return Notebook.beside(self._wiring.project().database)

    def _drafting(self) -> Drafting:
        # Outside a workspace, the current folder may be anything.
        codebase = self._wiring.codebase(None if self._wiring.project().exists else Modules(()))
        return self._wiring.drafting(codebase, ())
