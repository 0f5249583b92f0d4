"""Small facts about this copy of the memory, such as what the team's files were when it last looked."""

from autoclaude.memory.database import Database


class Properties:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str) -> str | None:
        found = self._database.sql("SELECT value FROM properties WHERE name = ?", (name,))
        return found[0][0] if found else None

    def set(self, name: str, value: str) -> None:
        if self.get(name) != value:
            with self._database.transaction():
                self._database.sql("INSERT OR REPLACE INTO properties VALUES (?, ?)", (name, value))
