"""Saves where a person stopped under portable paths, and finds those files again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import sessions as stored
from autoclaude.memory.store import Memory
from autoclaude.project.roots import Roots

_STALE = "stale when an editor last looked"


@dataclass(frozen=True)
class Editor:
    file: Path
    line: int
    character: int
    column: int | None = None
    visible: bool | None = None


@dataclass(frozen=True)
class Session:
    editors: Sequence[Editor]
    active: Path | None
    current_task: Any = None
    task_queue: Sequence[Any] = ()
    active_agents: Sequence[Any] = ()


def save(memory: Memory, roots: Roots, session: Session) -> None:
    """Files outside the roots are left out, and the tasks stay as they were."""
    editors = tuple(
        stored.Editor(key, e.line, e.character, e.column, e.visible)
        for e in session.editors
        if (key := roots.key(e.file))
    )
    active = roots.key(session.active) if session.active else None
    with memory.transaction():
        memory.sessions.save(replace(memory.sessions.latest() or stored.Session(), editors=editors, active=active))


def load(memory: Memory, roots: Roots) -> Session | None:
    last = memory.sessions.latest()
    if last is None:
        return None
    editors = [
        Editor(file, e.line, e.character, e.column, e.visible) for e in last.editors if (file := _file(roots, e.file))
    ]
    active = _file(roots, last.active) if last.active else None
    return Session(editors, active, last.current_task, last.task_queue, last.active_agents)


def newly_stale(memory: Memory, stale: Sequence[str]) -> list[str]:
    known = set((memory.properties.get(_STALE) or "").split("\n"))
    memory.properties.set(_STALE, "\n".join(stale))
    return [name for name in stale if name not in known]


def _file(roots: Roots, key: str) -> Path | None:
    try:
        file = roots.path(key)
    except AutoClaudeError:
        return None
    return file if file.is_file() else None
