"""The user's routing rules, from `routing.toml`. A name in them means an agent or a model."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from autoclaude.agents.queue import Worker
from autoclaude.agents.skills import SKILLS
from autoclaude.errors import AutoClaudeError
from autoclaude.memory.tasks import Task
from autoclaude.project import conventions

FILE = "routing.toml"
_OFF_THE_LADDER = -1

_Check = tuple[str, Callable[[Any], bool]]
_NAMES: _Check = ('a list of names, such as ["large"]', lambda v: type(v) is list and all(type(n) is str for n in v))
_FRACTION: _Check = ("a number from 0 to 1", lambda value: type(value) in (int, float) and 0 <= value <= 1)
_TOP: dict[str, _Check] = {
    "ladder": _NAMES,
    "escalate_after": ("a whole number, 1 or more", lambda value: type(value) is int and value >= 1),
    "good_enough": _FRACTION,
    "rules": ("a table of named rules", lambda v: isinstance(v, dict) and all(isinstance(r, dict) for r in v.values())),
}
_RULE: dict[str, _Check] = {
    "skill": (f"one of {', '.join(SKILLS)}", lambda value: value in SKILLS),
    "files": ('a glob such as "src/Crypto/*"', lambda value: type(value) is str),
    "min_difficulty": _FRACTION,
    "prefer": _NAMES,
    "avoid": _NAMES,
    "only": _NAMES,
}


@dataclass(frozen=True)
class Rule:
    name: str
    skill: str | None = None
    files: str = "*"
    min_difficulty: float = 0
    prefer: Sequence[str] = ()
    avoid: Sequence[str] = ()
    only: Sequence[str] = ()

    def covers(self, task: Task) -> bool:
        has_skill = self.skill is None or self.skill in task.skills
        return has_skill and task.difficulty >= self.min_difficulty and fnmatchcase(task.file, self.files)


@dataclass(frozen=True)
class Rules:
    ladder: Sequence[str] = ()
    """From the first to try to the last resort."""
    escalate_after: int = 2
    good_enough: float = 0.7
    rules: Sequence[Rule] = ()

    @classmethod
    def read(cls, document: Mapping[str, Any]) -> "Rules":
        check(document)
        return cls(**{**document, "rules": [Rule(name, **rule) for name, rule in document.get("rules", {}).items()]})

    def names(self) -> list[str]:
        return [*self.ladder, *(name for rule in self.rules for name in (*rule.prefer, *rule.only))]

    def refusal(self, task: Task, worker: Worker) -> str | None:
        """Why this worker may not have the task."""
        for rule in self.rules:
            if rule.covers(task) and _is_among(worker, rule.avoid):
                return f"the rule {rule.name} avoids it"
            if rule.covers(task) and rule.only and not _is_among(worker, rule.only):
                return f"the rule {rule.name} allows only {', '.join(rule.only)}"
        needed = self.rung_needed(task)
        return f"the task has escalated to {self.ladder[needed]}" if self.rung(worker) < needed else None

    def preference(self, task: Task, worker: Worker) -> int:
        """1 if a rule prefers this worker, -1 if the rules prefer others, and 0 if they say nothing."""
        preferred = [name for rule in self.rules if rule.covers(task) for name in rule.prefer]
        return 1 if _is_among(worker, preferred) else -1 if preferred else 0

    def rung(self, worker: Worker) -> int:
        return max((at for at, name in enumerate(self.ladder) if _is_among(worker, [name])), default=_OFF_THE_LADDER)

    def rung_needed(self, task: Task) -> int:
        """The one above the highest at or above which the task has failed often enough."""
        failed = sorted((self.rung(Worker(*who)) for who in task.failed_by), reverse=True)
        if len(failed) < self.escalate_after:
            return _OFF_THE_LADDER
        return min(failed[self.escalate_after - 1] + 1, len(self.ladder) - 1)


def check(document: Mapping[str, Any]) -> None:
    _check(document, _TOP, "")
    for name, rule in document.get("rules", {}).items():
        _check(rule, _RULE, f"rules.{name}.")


def parse_value(key: str, text: str) -> Any:
    """As typed on a command line, where a list of names needs only commas."""
    value = conventions.parse_value(text)
    expected = (_TOP | _RULE).get(key.rpartition(".")[2])
    if expected is _NAMES and not isinstance(value, list):
        return [name.strip() for name in text.split(",") if name.strip()]
    with suppress(ValueError):
        return float(text) if expected is _FRACTION else value
    return value


def _is_among(worker: Worker, names: Sequence[str]) -> bool:
    return worker.agent in names or worker.model in names


def _check(table: Mapping[str, Any], checks: Mapping[str, _Check], prefix: str) -> None:
    for key, value in table.items():
        if key not in checks:
            raise AutoClaudeError(f"{FILE}: {prefix}{key} is unknown. The keys there are {', '.join(checks)}.")
        expected, accepts = checks[key]
        if not accepts(value):
            raise AutoClaudeError(f"{FILE}: {prefix}{key} must be {expected}, but is {value!r}.")
