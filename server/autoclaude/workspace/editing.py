"""What only an editor needs: buffers, edits that it applies itself, and the session."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.port import conversion, filling, selection, sessions
from autoclaude.port.codebase import keys_of
from autoclaude.port.conversion import Plan
from autoclaude.port.files import Change, Files
from autoclaude.port.filling import OpenGap, Way
from autoclaude.port.ledger import linking
from autoclaude.port.ledger.linking import Mark
from autoclaude.port.manifests import additions
from autoclaude.port.outlines import Outlines
from autoclaude.port.progress import OnProgress
from autoclaude.port.reports import NewCrate, Progress, Suggestion
from autoclaude.port.selection import Selection
from autoclaude.port.sessions import Editor, Session
from autoclaude.port.undoing import Acceptance
from autoclaude.workspace.wiring import Wiring

_BYTES_TO_PREPARE = 4_000_000


class Editing:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        self._unsaved_session: Session | None = None
        self._outlines: Outlines | None = None

    def see_buffers(self, buffers: Mapping[Path, str]) -> None:
        self._wiring.files = Files(buffers)

    def unparsed_files(self) -> list[Path]:
        codebase = self._wiring.codebase()
        self._wiring.modules, files = codebase.found, codebase.unread()
        self._outlines = Outlines.for_files(codebase.project.root, files)
        return files

    def parse_ahead(self, files: Sequence[Path]) -> None:
        self._wiring.codebase(self._wiring.modules).outline(files, self._outlines)

    def prepare(self) -> None:
        """Analyses a port that is under way before it is asked to, unless that would take much memory."""
        ledger = self._wiring.ledger()
        sources = ledger.codebase.all_sources() if ledger.standings else []
        if sources and sum(len(source.parsed.source) for source in sources) <= _BYTES_TO_PREPARE:
            self._wiring.drafting(ledger.codebase, (), ledger=ledger).translator.prepare()

    def sync_seconds(self) -> float:
        return self._wiring.project().settings.sync_interval / 1000

    def whole_members(self, file: Path, where: Selection) -> list[str]:
        """Those that a selection means. None, if it means only a part of a body."""
        [source] = self._wiring.codebase().select([file], for_good=False)
        start, end = where.offsets(source)
        found = selection.members_in(source, start, end)
        return [] if len(found) == 1 and selection.is_inside_body(found[0], start, end) else [m.name for m in found]

    def plan(
        self,
        file: Path,
        members: Sequence[str],
        chosen: Suggestion | None = None,
        on_progress: OnProgress | None = None,
    ) -> Plan:
        """Chosen Rust that is not the draft goes in its place, and from then on counts as a person's edit of it."""
        codebase = self._wiring.codebase()
        asked = [key for key in keys_of(codebase.select([file], for_good=True)) if key[1] in members]
        if not asked:
            raise AutoClaudeError(f"{file.name} has changed since that action was offered. Ask for it again.")
        drafting = self._wiring.drafting(codebase, asked, afresh=bool(chosen and chosen.prefers))
        drafting = drafting.preferring(chosen.prefers) if chosen and chosen.prefers else drafting
        plan = conversion.plan(drafting, asked, on_progress=on_progress)
        if chosen and (other := drafting.choosing(asked, chosen)):
            return replace(plan, changes=conversion.plan(other, asked).changes)
        return plan

    def accept(self, offered: Sequence[Plan]) -> tuple[Plan, list[str]]:
        """Records whichever of the plans the editor carried out, and gives it with any warnings."""
        plan = conversion.carried_out(offered, self._wiring.files)
        if self._wiring.project().settings.enabled:
            conversion.record(plan, self._wiring.writable_memory(), accepted=True)
            if acceptance := Acceptance.of(plan):
                acceptance.is_undone(self._wiring.files)
                self._wiring.accepted.append(acceptance)
        return plan, conversion.copy_data(plan)[1]

    def plan_crates(self, wanted: Sequence[NewCrate]) -> list[Change]:
        return list(additions(self._wiring.project().root, self._wiring.files, wanted))

    def plan_fill(self, file: Path, gap: OpenGap, way: Way) -> list[Change]:
        return filling.fill(self._wiring.drafting(self._wiring.codebase(), ()), file, gap, way)

    def plan_insertion(
        self, file: Path, where: Selection, chosen: Suggestion, target: Path, span: tuple[int, int]
    ) -> list[Change]:
        """Puts a suggestion for the C# at `where` in place of a span of the Rust file `target`."""
        codebase = self._wiring.codebase()
        [source] = codebase.select([file], for_good=False)
        key = source.key, selection.members_in(source, *where.offsets(source))[0].name
        return filling.put(self._wiring.drafting(codebase, ()), key, target, span, chosen.rust, chosen.imports)

    def mark(self, file: Path, members: Sequence[str], state: Mark, reason: str) -> None:
        """Unlike a name on the command line, that of a type means only its declaration."""
        codebase = self._wiring.codebase()
        [source] = codebase.select([file], for_good=True)
        if not (found := [(source, member) for member in source.members if member.name in members]):
            raise AutoClaudeError(f"There is no such member in {file.name}. Put the cursor in one.")
        self._wiring.writable_memory()
        linking.mark(self._wiring.ledger(codebase), found, state, reason)

    def save_session(self, editors: Sequence[Editor], active: Path | None) -> None:
        self._unsaved_session = Session(editors, active)
        self.store_session()

    def store_session(self) -> None:
        """Until the folder is a workspace, the session waits in this process."""
        project = self._wiring.project()
        if self._unsaved_session and project.exists and project.settings.enabled:
            sessions.save(self._wiring.writable_memory(), project.roots, self._unsaved_session)
            self._unsaved_session = None

    def session(self) -> Session | None:
        memory = self._wiring.memory()
        return sessions.load(memory, self._wiring.project().roots) if memory else None

    def newly_stale(self, progress: Progress) -> list[str]:
        """The members that were not stale when an editor last asked."""
        memory = self._wiring.memory()
        return sessions.newly_stale(memory, [member.name for member in progress.stale]) if memory else []
