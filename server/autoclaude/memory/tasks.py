"""Tasks, their attempts and the log of both, in whichever database arbitrates the claims."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from typing import Any, Literal, Protocol

from peewee import BaseQuery, Model, fn

from autoclaude.memory import values
from autoclaude.memory.database import Row
from autoclaude.memory.task_models import AttemptRow, LogRow, TaskRow

Status = Literal["queued", "claimed", "done", "failed", "cancelled", "superseded"]
Outcome = Literal["running", "success", "failure", "released", "expired"]


class Arbiter(Protocol):
    def transaction(self) -> AbstractContextManager[None]:
        """All or nothing, and one at a time among all who use the database."""

    def run(self, query: BaseQuery) -> int: ...

    def rows(self, query: BaseQuery) -> list[Row]: ...

    def clock(self) -> datetime:
        """Leases are timed by one clock, whatever those of the agents' machines say."""


@dataclass(frozen=True)
class Task:
    id: str
    goal: str
    status: Status = "queued"
    source: str = "manual"
    file: str = ""
    """A key of `Roots`. Empty, like `member`, for a task that is only a goal."""
    member: str = ""
    priority: int = 0
    difficulty: float = 0.5
    skills: Sequence[str] = ()
    constraints: Sequence[str] = ()
    after: Sequence[str] = ()
    """The tasks that it waits for."""
    overwrite: bool = False
    """Whether its Rust may replace what a person wrote."""
    attempts: int = 0
    """Those that ended in success or failure."""
    max_attempts: int = 3
    lapses: int = 0
    """The claims whose lease ran out."""
    failed_by: Sequence[Sequence[str]] = ()
    """The agent and the model of each failure."""
    agent: str | None = None
    attempt: str | None = None
    """The one that holds the claim."""
    lease_seconds: float = 0
    lease_until: str | None = None
    position: int = 0
    created_at: str = ""


@dataclass(frozen=True)
class Usage:
    """As the agent reported it."""

    seconds: float | None = None
    tokens_in: int | None = None
    tokens_out: int | None = None
    cost: float | None = None


@dataclass(frozen=True)
class Measures:
    """None is what was not measured."""

    gaps: int | None = None
    compiles: bool | None = None
    tests_passed: int | None = None
    tests_failed: int | None = None
    lints: Sequence[str] | None = None
    errors: Sequence[str] = ()
    """rustc's codes."""


@dataclass(frozen=True)
class Work:
    csharp: str = ""
    code: str = ""
    log: str = ""
    steps: Sequence[str] = ()


@dataclass(frozen=True)
class Attempt:
    id: str
    task: str
    agent: str
    model: str
    started_at: str
    outcome: Outcome = "running"
    finished_at: str | None = None
    source: str = "manual"
    """That of its task, or "evaluation"."""
    goal: str = ""
    member: str = ""
    skills: Sequence[str] = ()
    difficulty: float = 0.5
    score: float | None = None
    problem: str = ""
    reflection: str = ""
    measures: Measures = field(default_factory=Measures)
    usage: Usage = field(default_factory=Usage)
    work: Work = field(default_factory=Work)


@dataclass(frozen=True)
class Logged:
    timestamp: str
    action: str
    task: str
    agent: str
    message: str


class Tasks:
    def __init__(self, database: Arbiter) -> None:
        self._database = database

    def transaction(self) -> AbstractContextManager[None]:
        return self._database.transaction()

    def clock(self) -> datetime:
        return self._database.clock()

    def save(self, task: Task) -> None:
        self._put(TaskRow, asdict(task))

    def get(self, task_id: str) -> Task | None:
        return next(iter(self._tasks(TaskRow.uid == task_id)), None)

    def starting_with(self, prefix: str) -> list[Task]:
        return self._tasks(fn.substr(TaskRow.uid, 1, len(prefix)) == prefix)

    def all(self, *statuses: str) -> list[Task]:
        """In the order in which they are handed out."""
        return self._tasks(TaskRow.status.in_(statuses) if statuses else None)

    def counts(self) -> dict[str, int]:
        query = TaskRow.select(TaskRow.status, fn.count(TaskRow.uid).alias("number")).group_by(TaskRow.status)
        return {row["status"]: row["number"] for row in self._database.rows(query)}

    def save_attempt(self, attempt: Attempt) -> None:
        self._put(AttemptRow, asdict(attempt))

    def attempt(self, attempt_id: str) -> Attempt:
        [row] = self._database.rows(AttemptRow.select().where(AttemptRow.uid == attempt_id))
        return _attempt(row)

    def attempts(self, task_id: str | None = None, *, with_work: bool = False) -> list[Attempt]:
        """The earliest first."""
        columns = [column for column in AttemptRow._meta.sorted_fields if with_work or column.name != "work"]
        query = AttemptRow.select(*columns).order_by(AttemptRow.started_at, AttemptRow.uid)
        return list(map(_attempt, self._database.rows(query.where(AttemptRow.task == task_id) if task_id else query)))

    def log(self, action: str, task: str = "", agent: str = "", message: str = "") -> None:
        entry = {"uid": values.unique_id(), "updated_at": values.spelled(self.clock())}
        self._database.run(LogRow.insert(**entry, action=action, task=task, agent=agent, message=message))

    def logged(self) -> list[Logged]:
        rows = self._database.rows(LogRow.select().order_by(LogRow.updated_at, LogRow.uid))
        return [Logged(row["updated_at"], row["action"], row["task"], row["agent"], row["message"]) for row in rows]

    def _tasks(self, condition: Any) -> list[Task]:
        query = TaskRow.select().order_by(TaskRow.priority.desc(), TaskRow.position, TaskRow.uid)
        rows = self._database.rows(query if condition is None else query.where(condition))
        return [Task(**_known(Task, row["details"] | row | {"id": row["uid"]})) for row in rows]

    def _put(self, table: type[Model], record: dict[str, Any]) -> None:
        """What has no column of its own goes in `details`."""
        row = {"uid": record.pop("id"), "updated_at": values.spelled(self.clock())}
        row |= {name: record.pop(name) for name in list(record) if name in table._meta.fields}
        row["details"] = record
        key, *others = (table._meta.fields[name] for name in row)
        self._database.run(table.insert(row).on_conflict(conflict_target=[key], preserve=others))


def _known(kind: type, record: dict[str, Any]) -> dict[str, Any]:
    """A newer release in the same fleet may store more."""
    return {each.name: record[each.name] for each in fields(kind) if each.name in record}


def _attempt(row: Row) -> Attempt:
    record = _known(Attempt, row["details"] | row | {"id": row["uid"]})
    for name, kind in (("measures", Measures), ("usage", Usage), ("work", Work)):
        record[name] = kind(**_known(kind, record.get(name, {})))
    return Attempt(**record)
