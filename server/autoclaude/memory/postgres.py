"""A PostgreSQL server as the arbiter of a fleet's queue. No message from here holds the password."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

from peewee import BaseQuery, PeeweeException, PostgresqlDatabase, SchemaManager

from autoclaude.errors import AutoClaudeError
from autoclaude.memory.database import Row
from autoclaude.memory.task_models import AttemptRow, LogRow, TaskRow

_LOCK = 0x6175746F636C6175  # "autoclau"
_SCHEMES = ("postgresql://", "postgres://")
# A peer that vanishes is noticed within half a minute, where the system would wait for hours.
_PATIENCE: dict[str, Any] = {
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}


class Postgres:
    """Connects on first use, and again after a connection is lost."""

    def __init__(self, url: str) -> None:
        try:
            import psycopg2
        except ImportError:
            raise AutoClaudeError(
                "The queue is on PostgreSQL, which needs an extra: pip install 'autoclaude-memory[postgres]'."
            ) from None
        self._errors = (PeeweeException, psycopg2.Error)
        parts = _parsed(url)
        self._password = parts.get("password", "")
        name = parts.pop("dbname", "")
        self.place = f"{parts.get('host', 'localhost')}:{parts.get('port', 5432)}/{name}"
        """What may be shown of the URL."""
        self._server = PostgresqlDatabase(name, thread_safe=False, autoconnect=False, **(_PATIENCE | parts))
        self._lock = threading.RLock()
        self._depth = 0

    def close(self) -> None:
        with self._lock, suppress(*self._errors):
            self._server.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._connected(), self._exclusive():
            yield

    def run(self, query: BaseQuery) -> int:
        with self._connected():
            return int(self._server.execute(query).rowcount)

    def rows(self, query: BaseQuery) -> list[Row]:
        with self._connected():
            return list(query.dicts().execute(self._server))

    def clock(self) -> datetime:
        with self._connected():
            moment: datetime = self._server.execute_sql("SELECT clock_timestamp()").fetchone()[0]
        return moment.astimezone(UTC)

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        """One writer at a time, as with SQLite. The server frees the lock of a client that dies."""
        with self._server.atomic():
            self._server.execute_sql("SELECT pg_advisory_xact_lock(%s)", (_LOCK,))
            yield

    @contextmanager
    def _connected(self) -> Iterator[None]:
        with self._lock:
            self._depth += 1
            try:
                if self._depth == 1 and not self._answers():
                    self._connect()
                yield
            except self._errors as error:
                if self._depth > 1:
                    raise
                self.close()
                # Without its cause, whose frames hold the password.
                raise self._explained(error) from None
            finally:
                self._depth -= 1

    def _answers(self) -> bool:
        with suppress(*self._errors):
            return not self._server.is_closed() and bool(self._server.execute_sql("SELECT 1"))
        return False

    def _connect(self) -> None:
        self.close()
        self._server.connect()
        # A client that freezes inside a transaction must not hold up the fleet.
        self._server.execute_sql("SET idle_in_transaction_session_timeout = '60s'")
        if not self._server.table_exists(LogRow._meta.table_name):
            with self._exclusive():
                for table in (TaskRow, AttemptRow, LogRow):
                    SchemaManager(table, self._server).create_all(safe=True)

    def _explained(self, error: Exception) -> AutoClaudeError:
        said = " ".join(str(error).split()).rstrip(".")
        if self._password:
            said = said.replace(self._password, "***")
        return AutoClaudeError(
            f"Cannot use the queue on PostgreSQL at {self.place}: {said}. "
            "Check the server and the URL, and try again: the next call connects afresh."
        )


def _parsed(url: str) -> dict[str, Any]:
    from psycopg2 import Error
    from psycopg2.extensions import parse_dsn

    # libpq quotes what it cannot read, and takes what follows a stray @ or / in a password for the host or the name.
    with suppress(Error, ValueError):
        if url.startswith(_SCHEMES):
            parts = parse_dsn(url)
            is_misread = "@" in parts.get("host", "") + parts.get("dbname", "") + parts.get("port", "")
            if not is_misread and parts.get("port", "0").replace(",", "").isdigit():
                return dict(parts)
    raise AutoClaudeError(
        "The queue's URL cannot be read. Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "with the password's punctuation percent-encoded."
    )
