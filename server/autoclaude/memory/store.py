"""An open memory: the one object through which the other rooms reach the stores."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Literal, Self

from autoclaude.memory.conventions import Conventions
from autoclaude.memory.database import Database
from autoclaude.memory.events import Events
from autoclaude.memory.links import Links, Pins
from autoclaude.memory.merging import Merging
from autoclaude.memory.note_index import NoteIndex
from autoclaude.memory.notes import Notes
from autoclaude.memory.optimizations import Optimizations
from autoclaude.memory.patterns import Patterns
from autoclaude.memory.progress import Progress
from autoclaude.memory.properties import Properties
from autoclaude.memory.provenance import Provenance
from autoclaude.memory.pruning import Pruning
from autoclaude.memory.recovery import Recovery
from autoclaude.memory.segments import Segments
from autoclaude.memory.sessions import Sessions
from autoclaude.memory.sharing import Sharing
from autoclaude.memory.tasks import Tasks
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
        self.note_index = NoteIndex(database)
        self.tasks = Tasks(database)
        self.conventions = Conventions(database)
        self.properties = Properties(database)
        self.pruning = Pruning(database, self.progress)
        self.recovery = Recovery(database)
        self.merging = Merging(database, self.events, self.patterns, self.types)
        self.sharing = Sharing(database, self.events, self.patterns, self.types, self.optimizations)
        self.author = database.author
        self.is_new = database.is_new

    @property
    def in_transaction(self) -> bool:
        return self._database.in_transaction

    def size(self) -> int:
        """The bytes in use."""
        return self._database.size()

    def rehearsal(self) -> AbstractContextManager[None]:
        """A transaction that is always undone."""
        return self._database.rehearsal()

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
