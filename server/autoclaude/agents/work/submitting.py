"""Takes one submission from its claim to its end: placed, judged, and then either written or kept as a lesson."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from filelock import FileLock

from autoclaude.agents import lessons
from autoclaude.agents.feeding import own_csharp
from autoclaude.agents.queue import Claim, Queue, checked_text, checked_usage
from autoclaude.agents.work import ownership
from autoclaude.agents.work.grafting import Graft, Unusable, graft
from autoclaude.agents.work.judging import Judge, Verdict
from autoclaude.errors import AutoClaudeError
from autoclaude.memory import values
from autoclaude.memory.links import Link, LinkedItem
from autoclaude.memory.store import Memory
from autoclaude.memory.tasks import Attempt, Measures, Task, Usage
from autoclaude.port import conversion
from autoclaude.port.conversion import Plan
from autoclaude.port.drafting import Drafting
from autoclaude.port.files import write
from autoclaude.port.ledger.view import linked
from autoclaude.port.placement import MemberKey, Placed
from autoclaude.project.files import inside
from autoclaude.project.layout import Project

LONGEST_RUST = 200_000


@dataclass(frozen=True)
class Submission:
    rust: str | None = None
    """None offers the draft as it is."""
    reflection: str = ""
    steps: Sequence[str] = ()
    usage: Usage = field(default_factory=Usage)
    gave_up: bool = False

    def __post_init__(self) -> None:
        if self.rust is not None:
            values.check_text("The Rust", self.rust, longest=LONGEST_RUST)
        checked_text("The reflection", self.reflection)
        checked_usage(self.usage)


@dataclass(frozen=True)
class Result:
    """The field names are keys of `--json`."""

    success: bool
    score: float | None
    problem: str
    measures: Measures
    log: str
    task: Task
    files: Sequence[str] = ()
    """Those that were written."""
    learned: Sequence[str] = ()
    """The ids of the patterns that the Rust taught."""
    warnings: Sequence[str] = ()


class Desk:
    """Submissions to one workspace take turns, under a lock that the system frees if its holder dies."""

    def __init__(
        self, project: Project, memory: Memory, queue: Queue, drafting: Callable[[MemberKey], Drafting]
    ) -> None:
        self._project, self._memory, self._queue, self._drafting = project, memory, queue, drafting

    def submit(self, name: str, agent: str, submission: Submission) -> Result:
        claim = self._queue.renew(name, agent, submission.steps)
        usage = submission.usage
        if usage.seconds is None:
            elapsed = self._queue.store.clock() - values.moment(claim.attempt.started_at)
            usage = replace(usage, seconds=round(elapsed.total_seconds(), 3))
        work = replace(claim.attempt.work, code=submission.rust or "")
        claim = replace(claim, attempt=replace(claim.attempt, reflection=submission.reflection, usage=usage, work=work))
        if submission.gave_up:
            return self._finish(claim.attempt, Verdict(Measures(), "The agent gave up."))
        folder = self._trial_folder()
        with self._queue.kept_alive(claim), FileLock(folder / "lock"):
            if claim.task.member:
                return self._port(claim, submission.rust, folder)
            if submission.rust:
                raise AutoClaudeError(
                    f"Task {claim.task.id} names no member, so its Rust has no place to go. "
                    "Edit the files yourself, and submit without any."
                )
            return self._finish(claim.attempt, Judge(self._project.roots.rust, folder, None).verdict())

    def _port(self, claim: Claim, rust: str | None, folder: Path) -> Result:
        key = (claim.task.file, claim.task.member)
        plan, placed = self._plan(claim, key)
        drafting, attempt = plan.drafting, claim.attempt
        try:
            grafted = graft(plan, placed, rust, ownership.signed(drafting.ledger.standings.get(key)))
        except Unusable as error:
            return self._finish(attempt, Verdict(Measures(compiles=False), str(error)))
        attempt = replace(attempt, work=replace(attempt.work, code=rust or grafted.code))
        verdict = Judge(drafting.layout.root, folder, grafted).verdict(drafting.layout.places[key[0]].crate.folder)
        if verdict.problem:
            return self._finish(attempt, verdict)
        # The claim is checked again, and stays locked until the files are written.
        with self._queue.store.transaction(), self._memory.transaction():
            result = self._finish(attempt, verdict)
            self._record(plan, placed, grafted, attempt.agent)
            write(grafted.changes)
        warnings = [*verdict.warnings, *conversion.copy_data(plan)[1]]
        return replace(result, files=[self._project.roots.display(c.path) for c in grafted.changes], warnings=warnings)

    def _plan(self, claim: Claim, key: MemberKey) -> tuple[Plan, Placed]:
        task, drafting = claim.task, self._drafting(key)
        found, standing = drafting.ledger.member(key), drafting.ledger.standings.get(key)
        if found is None:
            raise AutoClaudeError(f"{task.file} no longer has {task.member}. Release the task, or cancel it.")
        if (csharp := own_csharp(*found)) != claim.attempt.work.csharp:
            with self._queue.store.transaction():
                held = self._queue.held(task.id, claim.attempt.agent, claim.attempt.id).attempt
                self._queue.store.save_attempt(replace(held, work=replace(held.work, csharp=csharp)))
            raise AutoClaudeError(
                f"The C# of {task.member} changed after it was claimed. No attempt was used. "
                "Read its brief again, and submit Rust for the C# as it is now."
            )
        plan = conversion.plan(drafting, [key], force=task.overwrite or ownership.is_agents(standing))
        placed = next((each for each in plan.placed if (each.draft.path, each.draft.member.name) == key), None)
        if placed is None or not (placed.asked and placed.is_current) or placed.is_copy:
            reason = "A person has written its Rust, or marked it."
            self._queue.close(task.id, "superseded", reason)
            raise AutoClaudeError(f"Task {task.id} is closed, and nothing was written. {reason} Claim another task.")
        return plan, placed

    def _record(self, plan: Plan, placed: Placed, grafted: Graft, agent: str) -> None:
        """The link keeps the draft, so the agent's changes teach as a person's edits do."""
        conversion.record(plan, self._memory, accepted=grafted.is_draft)
        draft, ledger = placed.draft, plan.drafting.ledger
        if grafted.items and not placed.items:
            items = tuple(LinkedItem(ledger.codebase.key(item.file), *item.address) for item in grafted.items)
            ledger.save(self._memory, Link((linked(draft.path, draft.member),), items, origin="linked"))
        ownership.sign(self._memory, (draft.path, draft.member.name), agent, grafted.items)

    def _finish(self, attempt: Attempt, verdict: Verdict) -> Result:
        attempt = replace(attempt, measures=verdict.measures, problem=verdict.problem, score=verdict.score)
        attempt = replace(attempt, work=replace(attempt.work, log=verdict.log))
        ended = self._queue.finish(attempt, success=not verdict.problem)
        lessons.remember(self._memory, ended.attempt)
        facts = (verdict.score, verdict.problem, verdict.measures, verdict.log, ended.task)
        return Result(not verdict.problem, *facts, warnings=verdict.warnings)

    def _trial_folder(self) -> Path:
        """Much is written and deleted there, so no link may lead elsewhere."""
        folder = self._project.folder / "cache" / "trial"
        if any(inside(folder, name) != folder / name for name in ("crates", "target", "lock")):
            raise AutoClaudeError(f"{folder} holds a link, or is behind one. Delete {folder.parent}, which is a cache.")
        folder.mkdir(parents=True, exist_ok=True)
        return folder
