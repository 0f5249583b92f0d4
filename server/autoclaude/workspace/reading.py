"""What an editor asks at every move of the cursor. Only `look` and `revision` read the files or the memory."""

from functools import lru_cache
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.port import selection
from autoclaude.port.atlas import Atlas, Knowledge
from autoclaude.port.codebase import Source
from autoclaude.port.progress import survey
from autoclaude.port.selection import Offer, Selection
from autoclaude.syntax.decoding import read_text
from autoclaude.syntax.limits import RefusedSource
from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import parse
from autoclaude.workspace.wiring import Wiring

_OUTLINES_KEPT = 8


class Reading:
    """Another thread may call the rest while `look` runs."""

    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        self._outline = lru_cache(_OUTLINES_KEPT)(_outline)
        self.atlas: Atlas | None = None
        """What the last `look` found."""

    def look(self) -> Atlas:
        codebase = self._wiring.codebase()
        self._wiring.modules = codebase.found
        ledger = self._wiring.ledger(codebase)
        memory, knowledge = ledger.memory, self.atlas.knowledge if self.atlas else Knowledge()
        if memory is None:
            knowledge = Knowledge()
        elif (revision := memory.revision("knowledge")) != knowledge.revision:
            knowledge = Knowledge(revision, memory.patterns.applying(), memory.types.overrides())
        self.atlas = Atlas(ledger, survey(codebase, ledger), knowledge)
        return self.atlas

    def revision(self) -> object:
        """Differs once any process has changed a link, a lesson or the tasks."""
        if (memory := self._wiring.memory()) is None:
            return None
        session = memory.sessions.latest()
        tasks = session and (session.current_task, session.task_queue, session.active_agents)
        return memory.revision("knowledge"), memory.revision("ledger"), tasks

    def outline(self, file: Path, text: str | None) -> Source:
        """Of a buffer, or else of the file. Until the first `look`, no symbol is defined for `#if`."""
        known = self.atlas.sources.get(file) if self.atlas else None
        try:
            return self._outline(
                file, read_text(file) if text is None else text, known.parsed.defines if known else frozenset()
            )
        except RefusedSource as error:
            raise AutoClaudeError(f"{file.name}: {error}") from None
        except OSError as error:
            raise AutoClaudeError(f"Cannot read {file}: {error.strerror}. Check the path.") from None

    def offers(self, file: Path, text: str | None, where: Selection) -> list[Offer]:
        if self.atlas and file not in self.atlas.sources and not any(map(file.is_relative_to, self.atlas.roots.csharp)):
            raise AutoClaudeError(
                f"{file} is outside the workspace's C# roots. Add its folder with `autoclaude init --csharp DIR`."
            )
        source = self.outline(file, text)
        return selection.offers(source, *where.offsets(source))


def _outline(file: Path, text: str, defines: frozenset[str]) -> Source:
    parsed = parse(text, defines)
    return Source(file.name, file, file.name, parsed, members(parsed))
