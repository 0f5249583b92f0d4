"""What attempts leave for later ones. Lessons are shared notes, so they are searched like any, and travel by git."""

from typing import Any

from autoclaude.agents.notes import upkeep
from autoclaude.memory.notes import LESSONS, Note, Scope
from autoclaude.memory.store import Memory
from autoclaude.memory.tasks import Attempt

ORIGIN = "attempt"
_LONGEST_PART = 2000


def lesson_of(attempt: Attempt) -> dict[str, Any]:
    parts = {"task": attempt.member or attempt.goal, "problem": attempt.problem, "reflection": attempt.reflection}
    return {name: text[:_LONGEST_PART] for name, text in parts.items() if text}


def remember(memory: Memory, attempt: Attempt) -> None:
    """A failure is a lesson, and so is what an agent has to say of a success. That also bears out the earlier ones."""
    is_success = attempt.outcome == "success"
    for earlier in about(memory, attempt.member or attempt.goal) if is_success else ():
        upkeep.rate(memory, earlier.key, Scope(namespace=LESSONS), helpful=True)
    if attempt.reflection or not is_success:
        note = Note(
            key=f"{attempt.outcome}-{attempt.id[:12]}",
            value=lesson_of(attempt),
            agent=attempt.agent,
            namespace=LESSONS,
            shared=True,
            tags=[attempt.outcome, *attempt.skills, *attempt.measures.errors],
            importance=0.6 if attempt.reflection else 0.4,
            confidence=0.7 if is_success else 0.5,
            origin=ORIGIN,
        )
        memory.notes.save(note)


def about(memory: Memory, task: str) -> list[Note]:
    """The latest first."""
    notes = memory.notes.all(Scope(namespace=LESSONS))
    return [note for note in notes if isinstance(note.value, dict) and note.value.get("task") == task[:_LONGEST_PART]]
