"""Where a person stopped, so that reopening the workspace carries on from there."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from peewee import fn

from autoclaude.memory import values
from autoclaude.memory.database import Database
from autoclaude.memory.models import SessionRow

DEFAULT_SESSION = "editor"


@dataclass(frozen=True)
class Editor:
    file: str
    """A key of `Roots`, so that the session survives a move of the folder."""
    line: int = 0
    character: int = 0
    column: int | None = None
    """Which of the editor's side-by-side groups it is in, from 1."""
    visible: bool | None = None
    """Whether it is at the front of its group."""


@dataclass(frozen=True)
class Session:
    editors: tuple[Editor, ...] = ()
    active: str | None = None
    current_task: Any = None
    task_queue: Sequence[Any] = ()
    active_agents: Sequence[Any] = ()


class Sessions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, session: Session, session_id: str = DEFAULT_SESSION) -> None:
        columns = {
            "editors": [{k: v for k, v in vars(editor).items() if v is not None} for editor in session.editors],
            "active_editor": session.active,
            "current_task": session.current_task,
            "task_queue": list(session.task_queue),
            "active_agents": list(session.active_agents),
            "updated_at": values.now(),
        }
        with self._database.transaction():
            if not self._database.run(SessionRow.update(columns).where(SessionRow.session_id == session_id)):
                self._database.run(SessionRow.insert(columns, session_id=session_id, workspace_path="."))

    def latest(self) -> Session | None:
        order = (fn.julianday(SessionRow.updated_at).desc(), SessionRow.updated_at.desc(), SessionRow.id.desc())
        row = self._database.row(SessionRow.select().order_by(*order).limit(1))
        if row is None:
            return None
        editors = tuple(Editor(**editor) for editor in row["editors"] or ())
        queue, agents = (tuple(row[name] or ()) for name in ("task_queue", "active_agents"))
        return Session(editors, row["active_editor"], row["current_task"], queue, agents)
