"""What each convention is and has been. `conventions.toml` is what applies; this record lets its changes merge."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from autoclaude.memory import values
from autoclaude.memory.database import Database
from autoclaude.memory.models import JsonText


@dataclass(frozen=True)
class Convention:
    value: Any
    """None once it is unset."""
    earlier: list[Any]


class Conventions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[str, Convention]:
        """By dotted key."""
        parse = JsonText().python_value
        rows = self._database.sql("SELECT key, value, earlier FROM conventions")
        parsed = ((key, parse(value), parse(earlier)) for key, value, earlier in rows)
        return {key: Convention(value, earlier if isinstance(earlier, list) else []) for key, value, earlier in parsed}

    def note(self, current: Mapping[str, Any]) -> None:
        """Records how the file's conventions differ from those noted last."""
        known = self.all()
        for key in known.keys() | current.keys():
            before, value = known.get(key, Convention(None, [])), json.loads(json.dumps(current.get(key), default=str))
            if value != before.value:
                earlier = [each for each in (*before.earlier, before.value) if each not in (None, value)]
                stamp = (values.portable_id(key), self._database.author, values.now())
                with self._database.transaction():
                    self._database.sql(
                        "INSERT OR REPLACE INTO conventions (uid, author, updated_at, key, value, earlier) "
                        "VALUES (?, ?, ?, ?, ?, ?)",
                        (*stamp, key, JsonText().db_value(value), json.dumps(earlier)),
                    )
