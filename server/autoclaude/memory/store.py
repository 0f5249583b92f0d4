"""An open memory: the one object through which the other rooms reach the stores."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Literal, Self

from autoclaude.memory.database import Database
from autoclaude.memory.events import Events
from autoclaude.memory.links import Links, Pins
from autoclaude.memory.notes import Notes
from autoclaude.memory.optimizations import Optimizations
from autoclaude.memory.patterns import Patterns
from autoclaude.memory.progress import Progress
from autoclaude.memory.provenance import Provenance
from autoclaude.memory.segments import Segments
from autoclaude.memory.sessions import Sessions
from autoclaude.memory.types import Types


class Memory:
    """Safe to share between threads. It caches nothing, so it always shows what other processes have written."""

    def __init__(self, path: Path | None = None) -> None:
        """Creates or migrates the file. With no path, the memory is in RAM and ends when it is closed."""
        self.path = path
        self._database = database = Database(path)
        self.events = Events(database)
        self.patterns = Patterns(database, self.events)
        self.provenance = Provenance(database, self.events)
        self.optimizations = Optimizations(database, self.events)
        self.types = Types(database)
        self.segments = Segments(database)
        self.links = Links(database)
        self.pins = Pins(database)
        self.progress = Progress(database)
        self.sessions = Sessions(database)
        self.notes = Notes(database)

    def transaction(self) -> AbstractContextManager[None]:
        """Makes several writes one, which is also much faster."""
        return self._database.transaction()

    def revision(self, topic: Literal["knowledge", "ledger"]) -> int:
        """Rises when any process changes patterns, types or segments ("knowledge"), or links or pins ("ledger")."""
        return int(self._database.sql("SELECT revision FROM revisions WHERE topic = ?", (topic,))[0][0])

    def copy_to(self, path: Path) -> None:
        """Writes one consistent state to a new file."""
        self._database.sql("VACUUM INTO ?", (str(path),))

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
