"""Makes tasks of members, and checks at each claim that a task still needs doing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from autoclaude.agents.defaults import DEFAULT_ATTEMPTS
from autoclaude.agents.queue import OPEN, Queue
from autoclaude.agents.skills import assess
from autoclaude.agents.work.ownership import is_persons
from autoclaude.errors import AutoClaudeError
from autoclaude.memory import values
from autoclaude.memory.tasks import Task, Work
from autoclaude.port.codebase import Source
from autoclaude.port.files import normalised
from autoclaude.port.ledger import Ledger
from autoclaude.port.ledger.dependencies import Graph
from autoclaude.port.ledger.order import Agenda
from autoclaude.port.placement import MemberKey
from autoclaude.syntax.outline import Member

_ID_LENGTH = 12


@dataclass(frozen=True)
class Terms:
    """What the user says of new tasks."""

    priority: int = 0
    difficulty: float | None = None
    max_attempts: int = DEFAULT_ATTEMPTS
    constraints: Sequence[str] = ()
    overwrite: bool = False

    def on(self, task: Task) -> Task:
        constraints = [values.check_text("A constraint", text, longest=2000) for text in self.constraints]
        difficulty = task.difficulty if self.difficulty is None else self.difficulty
        task = replace(task, priority=self.priority, max_attempts=self.max_attempts, overwrite=self.overwrite)
        return replace(task, constraints=constraints, difficulty=difficulty)


@dataclass(frozen=True)
class Added:
    added: list[Task]
    left_to_people: list[str]
    """The members whose unfinished Rust a person wrote."""


def feed(queue: Queue, ledger: Ledger, agenda: Agenda, uses: Graph, terms: Terms, limit: int | None) -> Added:
    """In the order of `next`. The same C# gets the same id on every machine, and so is queued once."""
    keys = {source.shown: source.key for source in ledger.codebase.all_sources()}
    known = [task for task in queue.store.all() if task.status != "superseded"]
    taken = {task.id for task in known}
    earlier = {(task.file, task.member): task.id for task in known if task.status in OPEN}
    tasks, theirs = [], []
    for step in agenda.next:
        group = [(keys[member.file], member.name) for member in step.members]
        for key in group:
            source, member = _found(ledger, key)
            name = values.portable_id(*key, member.fingerprint.exact)[:_ID_LENGTH]
            if is_persons(ledger.standings.get(key)) and not terms.overwrite:
                theirs.append(member.name)
            elif name not in taken and key not in earlier:
                after = [earlier[other] for other in uses[key] if other in earlier and other not in group]
                tasks.append(terms.on(replace(_task(name, source, member), source="next", after=after)))
                earlier[key] = name
    return Added(queue.add(tasks[:limit]), theirs)


def add_members(queue: Queue, ledger: Ledger, keys: Sequence[MemberKey], goal: str, terms: Terms) -> Added:
    theirs = [key for key in keys if is_persons(ledger.standings.get(key)) and not terms.overwrite]
    if len(theirs) == len(keys):
        raise AutoClaudeError(
            f"A person wrote the Rust of {keys[0][1]}. Only `tasks add --overwrite` lets an agent replace it."
        )
    tasks = [_task(_new_id(), *_found(ledger, key)) for key in keys if key not in theirs]
    added = queue.add(terms.on(replace(task, goal=goal or task.goal)) for task in tasks)
    if not added:
        raise AutoClaudeError(f"{tasks[0].member} is in the queue already. `autoclaude tasks update` changes a task.")
    return Added(added, [name for _, name in theirs])


def add_goal(queue: Queue, goal: str, terms: Terms) -> Added:
    return Added(queue.add([terms.on(Task(_new_id(), goal))]), [])


def still_needed(queue: Queue, ledger: Ledger, tasks: Sequence[Task]) -> Iterator[tuple[Task, Work]]:
    """Closes those that were settled some other way. A member that this checkout lacks is left for another machine."""
    for task in tasks:
        key = (task.file, task.member)
        if not task.member:
            yield task, Work()
        elif found := ledger.member(key):
            standing = ledger.standings.get(key)
            state = standing.state(found[1]) if standing else "pending"
            if state == "skipped" or (state == "ported" and task.source == "next"):
                queue.close(task.id, "superseded", f"Its member is {state} already.")
            elif is_persons(standing) and not task.overwrite:
                queue.close(task.id, "superseded", "A person has written its Rust.")
            else:
                yield task, Work(csharp=own_csharp(*found))


def own_csharp(source: Source, member: Member) -> str:
    """Unindented. Of a type, without its members."""
    text, at = "", member.start
    for inner in sorted(source.members, key=lambda other: other.start) if member.kind == "type" else ():
        if inner is not member and at <= inner.start and inner.end <= member.end:
            kept = source.parsed.between(at, inner.start).rstrip().split("\n")
            while len(kept) > 1 and kept[-1].lstrip().startswith("//"):
                kept.pop()
            text, at = text + "\n".join(kept).rstrip(), inner.end
    text = normalised(text + source.parsed.between(at, member.end))
    margin = source.parsed.between(source.parsed.source.rfind(b"\n", 0, member.start) + 1, member.start)
    return text if margin.strip() else text.replace(f"\n{margin}", "\n")


def _found(ledger: Ledger, key: MemberKey) -> tuple[Source, Member]:
    if found := ledger.member(key):
        return found
    raise AutoClaudeError(f"{key[0]} changed while it was being read. Try again.")


def _task(name: str, source: Source, member: Member) -> Task:
    skills, difficulty = assess(member)
    return Task(name, f"Port {member.name}", file=source.key, member=member.name, skills=skills, difficulty=difficulty)


def _new_id() -> str:
    return values.unique_id()[:_ID_LENGTH]
