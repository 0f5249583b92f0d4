"""What only an editor needs: buffers, code actions and the session."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.port import conversion, selection, sessions
from autoclaude.port.codebase import keys_of
from autoclaude.port.conversion import Plan
from autoclaude.port.files import Files
from autoclaude.port.selection import Offer, Selection
from autoclaude.port.sessions import Editor, Session
from autoclaude.workspace.wiring import Wiring


class Editing:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        self._unsaved_session: Session | None = None

    def see_buffers(self, buffers: Mapping[Path, str]) -> None:
        self._wiring.files = Files(buffers)

    def unparsed_files(self) -> list[Path]:
        self._wiring.modules = self._wiring.codebase().found
        return [file for module in self._wiring.modules.all for file in module.files if file not in self._wiring.parsed]

    def parse_ahead(self, files: Sequence[Path]) -> None:
        self._wiring.codebase(self._wiring.modules).readable(files)

    def sync_seconds(self) -> float:
        return self._wiring.project().settings.sync_interval / 1000

    def offers(self, file: Path, where: Selection) -> list[Offer]:
        """Reads one file's outline. It neither binds nor analyses."""
        codebase = self._wiring.codebase(self._wiring.modules)
        self._wiring.modules = codebase.found
        [source] = codebase.select([file], for_good=True)
        return selection.offers(source, *where.offsets(source))

    def plan(self, file: Path, members: Sequence[str]) -> Plan:
        codebase = self._wiring.codebase()
        asked = [key for key in keys_of(codebase.select([file], for_good=True)) if key[1] in members]
        if not asked:
            raise AutoClaudeError(f"{file.name} has changed since that action was offered. Ask for it again.")
        return conversion.plan(self._wiring.drafting(codebase, asked), asked)

    def accept(self, offered: Sequence[Plan]) -> tuple[Plan, list[str]]:
        """Records whichever of the plans the editor carried out, and gives it with any warnings."""
        plan = conversion.carried_out(offered, self._wiring.files)
        if self._wiring.project().settings.enabled:
            conversion.record(plan, self._wiring.writable_memory(), accepted=True)
            if session := self._unsaved_session:
                self.save_session(session.editors, session.active)
        return plan, conversion.copy_data(plan)[1]

    def save_session(self, editors: Sequence[Editor], active: Path | None) -> None:
        """Until the folder is a workspace, the session waits in this process."""
        project = self._wiring.project()
        self._unsaved_session = Session(editors, active)
        if project.exists and project.settings.enabled:
            sessions.save(self._wiring.writable_memory(), project.roots, self._unsaved_session)
            self._unsaved_session = None

    def session(self) -> Session | None:
        memory = self._wiring.memory()
        return sessions.load(memory, self._wiring.project().roots) if memory else None
