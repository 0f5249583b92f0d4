"""Where the queue is, and what its history tells: profiles, routing, reports and exports."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from autoclaude.agents import journal, profiles, routing, rules, suites, weekly
from autoclaude.agents.profiles import Kind, Profile
from autoclaude.agents.queue import Queue
from autoclaude.agents.routing import Route
from autoclaude.agents.rules import Rules
from autoclaude.agents.suites import Scored
from autoclaude.agents.weekly import Week
from autoclaude.errors import AutoClaudeError
from autoclaude.memory.postgres import Postgres
from autoclaude.memory.store import Memory
from autoclaude.memory.tasks import Tasks
from autoclaude.port.progress import survey
from autoclaude.project import conventions, fleet
from autoclaude.workspace.wiring import Wiring


class Fleet:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        self._server: tuple[str, Postgres] | None = None

    def close(self) -> None:
        if self._server:
            self._server[1].close()
        self._server = None

    @contextmanager
    def queue(self, *, writable: bool = False) -> Iterator[Queue]:
        """Where there is none, and nothing is to be stored, an empty one."""
        if server := self._postgres():
            yield Queue(Tasks(server))
        elif memory := self._wiring.writable_memory() if writable else self._wiring.memory():
            yield Queue(memory.tasks)
        else:
            with Memory() as empty:
                yield Queue(empty.tasks)

    def place(self) -> str:
        """Without any password."""
        server = self._postgres()
        return f"PostgreSQL at {server.place}" if server else "this workspace's memory"

    def connect(self, url: str) -> str:
        """Tries the server before it remembers the URL."""
        with closing(Postgres(url)) as server:
            server.clock()
        fleet.set_queue_url(self._wiring.project().root, url)
        return self.place()

    def disconnect(self) -> str:
        fleet.unset_queue_url(self._wiring.project().root)
        return self.place()

    def profiles(self, kind: Kind) -> list[Profile]:
        with self.queue() as queue:
            return profiles.profiles(queue.store.attempts(), kind)

    def profile(self, name: str, *, model: bool = False) -> Profile:
        known = [*(() if model else self.profiles("agent")), *self.profiles("model")]
        if found := next((profile for profile in known if profile.name == name), None):
            return found
        raise AutoClaudeError(
            f"No agent or model named {name} has made an attempt. `autoclaude agents list` shows who has."
        )

    def route(self, task: str) -> Route:
        with self.queue() as queue:
            return routing.route(queue.find(task), queue.store.attempts(), self.rules())

    def rules(self) -> Rules:
        return Rules.read(conventions.load_conventions(self._rules_file))

    def rule_settings(self) -> dict[str, Any]:
        return dict(conventions.flatten(conventions.load_conventions(self._rules_file)))

    def set_rule(self, key: str, text: str) -> Any:
        value = rules.parse_value(key, text)
        conventions.set_convention(self._rules_file, key, value, rules.check)
        self._wiring.project().create()
        return value

    def unset_rule(self, key: str) -> None:
        if not conventions.unset_convention(self._rules_file, key):
            raise AutoClaudeError(f"{key} is not set. `autoclaude agents rules list` shows what is.")

    def report(self, week: str | None = None) -> Week:
        codebase, memory = self._wiring.codebase(), self._wiring.memory()
        modules = survey(codebase, self._wiring.ledger(codebase)).modules
        with self.queue() as queue:
            return weekly.summarise(week, queue.store, memory.patterns.applying() if memory else [], modules)

    def episodes(self) -> list[dict[str, Any]]:
        with self.queue() as queue:
            return list(journal.episodes(queue.store))

    def events(self) -> list[dict[str, Any]]:
        with self.queue() as queue:
            return journal.events(queue.store, self._wiring.memory())

    def suite(self, least_tasks: int, least_success: float) -> tuple[dict[str, Any], str]:
        """As a value, and as YAML."""
        with self.queue() as queue:
            suite = suites.suite_of(queue.store, least_tasks, least_success)
        return suite, suites.as_yaml(suite)

    def score(self, suite: Path, answers: Path, model: str) -> list[Scored]:
        with self.queue(writable=True) as queue:
            return suites.score(queue.store, suite, answers, model)

    @property
    def _rules_file(self) -> Path:
        return self._wiring.project().folder / rules.FILE

    def _postgres(self) -> Postgres | None:
        url = fleet.queue_url(self._wiring.project().root)
        if url != (self._server[0] if self._server else None):
            self.close()
            self._server = None if url is None else (url, Postgres(url))
        return self._server[1] if self._server else None
