"""Suggesting, converting and progress."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.port import conflicts, selection, suggestions
from autoclaude.port.codebase import keys_of
from autoclaude.port.files import undone_on_failure, write
from autoclaude.port.ledger import Ledger
from autoclaude.port.manifests import additions
from autoclaude.port.progress import OnProgress, survey
from autoclaude.port.reports import Conflict, Conversion, NewCrate, Progress, Suggestions
from autoclaude.port.selection import Lines, Selection
from autoclaude.project.modules import Modules
from autoclaude.workspace.wiring import Wiring


class Porting:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring

    def suggest(self, file: Path, where: Lines | Selection | None = None) -> Suggestions:
        if file.suffix.lower() != ".cs" or file.is_dir():
            raise AutoClaudeError(f"{file} is not a C# file. Name a .cs file, with :LINE or :LINE-LINE if you like.")
        codebase = self._wiring.codebase()
        [source] = codebase.select([file], for_good=False)
        start, end = where.offsets(source) if where else (0, len(source.parsed.source))
        asked = [(source.key, member.name) for member in selection.members_in(source, start, end)]
        drafting = self._wiring.drafting(codebase, asked)
        found = suggestions.for_span(drafting, self._wiring.recall(), source, start, end)
        return Suggestions(found, drafting.warnings, conflicts.around(drafting, asked))

    def suggest_code(self, csharp: str) -> Suggestions:
        if not csharp.strip():
            raise AutoClaudeError("There is no C# to translate. Give a member, some statements or an expression.")
        # Outside a workspace, the current folder may be anything: a home folder, say.
        codebase = self._wiring.codebase(None if self._wiring.project().exists else Modules(()))
        drafting = self._wiring.drafting(codebase, ())
        return Suggestions(suggestions.for_code(drafting, self._wiring.recall(), csharp), drafting.warnings)

    def convert(
        self,
        paths: Sequence[Path],
        *,
        out: Path | None = None,
        skeleton: bool = False,
        force: bool = False,
        check: bool = False,
        add_crates: bool = False,
        on_progress: OnProgress | None = None,
    ) -> Conversion:
        # A suggestion needs none of these.
        from autoclaude.check.errors import shown
        from autoclaude.check.repair import Repairing
        from autoclaude.port import conversion
        from autoclaude.rust.compiling import require_cargo

        if check:
            require_cargo()
        codebase = self._wiring.codebase()
        asked = keys_of(codebase.select(paths, for_good=codebase.project.exists))
        drafting = self._wiring.drafting(codebase, asked, out, force=force, afresh=True)
        plan = conversion.plan(drafting, asked, skeleton=skeleton, force=force, on_progress=on_progress)
        # A memory that cannot be opened stops the conversion before any file is written.
        memory = (
            self._wiring.writable_memory() if codebase.project.exists and codebase.project.settings.enabled else None
        )
        write(plan.changes)
        added = self.add_crates(plan.new_crates) if add_crates else []
        waiting = [] if add_crates else plan.new_crates
        repairing = Repairing(plan)
        try:
            # Without its crates, sound Rust would be cut away.
            if check and not waiting:
                repairing.run()
        finally:
            # What was written is linked even if cargo fails or is interrupted.
            plan = repairing.plan
            if memory:
                with undone_on_failure(plan.changes):
                    conversion.record(plan, memory, accepted=False)
                repairing.record_failures(memory)
                self.status(analyse=False)
        report = conversion.report(plan, *conversion.copy_data(plan, force=force))
        errors = [shown(error, codebase.project.roots) for error in repairing.remaining]
        warnings = [*report.warnings, *(["cargo was not run, since crates are missing."] if check and waiting else [])]
        files = list(dict.fromkeys([*report.files, *added]))
        return replace(report, files=files, warnings=warnings, new_crates=waiting, errors=errors)

    def add_crates(self, wanted: Sequence[NewCrate]) -> list[str]:
        """Once the user has agreed to those of a conversion or a plan. Gives the manifests that changed."""
        write(additions(self._wiring.project().root, self._wiring.files, wanted))
        return list(dict.fromkeys(each.manifest for each in wanted))

    def status(self, on_progress: OnProgress | None = None, *, analyse: bool | None = True) -> Progress:
        """Conflicts take an analysis. False leaves them out, and None does so in a large workspace."""
        codebase = self._wiring.codebase()
        self._wiring.modules = codebase.found
        ledger = self._wiring.ledger(codebase)
        progress = survey(codebase, ledger, on_progress)
        if analyse or (analyse is None and conflicts.are_quick_to_find(codebase)):
            try:
                return replace(progress, conflicts=self._conflicts(ledger))
            except AutoClaudeError as error:
                return replace(progress, warnings=[*progress.warnings, f"The pins were not checked. {error}"])
        return progress

    def conflicts(self, on_progress: OnProgress | None = None) -> list[Conflict]:
        return self._conflicts(self._wiring.ledger(), on_progress)

    def _conflicts(self, ledger: Ledger, on_progress: OnProgress | None = None) -> list[Conflict]:
        if not ledger.standings:
            return []
        return conflicts.in_workspace(self._wiring.drafting(ledger.codebase, (), ledger=ledger), on_progress)
