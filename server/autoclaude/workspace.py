"""The one object that the doors call. It wires the rooms together, and keeps what is slow to work out again."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Any

from autoclaude.errors import AutoClaudeError
from autoclaude.memory.store import Memory
from autoclaude.patterns.lessons import check_pattern
from autoclaude.patterns.recall import Recall
from autoclaude.port import choices, conflicts, conversion, mappings, selection, sessions, suggestions
from autoclaude.port.codebase import Codebase, ParseCache, Source
from autoclaude.port.conversion import Plan
from autoclaude.port.drafting import Drafting, TranslatorCache
from autoclaude.port.files import Files, write
from autoclaude.port.ledger import Ledger, RustCache
from autoclaude.port.placement import MemberKey
from autoclaude.port.progress import OnProgress, survey
from autoclaude.port.reports import Conflict, Conversion, MappedType, Progress, Suggestions
from autoclaude.port.selection import Lines, Offer, Selection
from autoclaude.port.sessions import Editor, Session
from autoclaude.project import conventions
from autoclaude.project.files import real
from autoclaude.project.layout import Project
from autoclaude.project.modules import Modules
from autoclaude.project.roots import Roots


def version() -> str:
    return metadata.version("autoclaude-memory")


class Workspace:
    """Each call sees the files and the memory as they are then. Only calls that store something create files."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files = Files()
        self._parsed: ParseCache = {}
        self._indexed: RustCache = {}
        self._translators = TranslatorCache()
        self._modules: Modules | None = None
        self._open: tuple[Memory, Recall] | None = None
        self._unsaved_session: Session | None = None
        self._conflicts: list[Conflict] = []
        self._unchecked: list[str] = []

    @staticmethod
    def initialise(folder: Path, rust: str | None, csharp: Sequence[str]) -> Roots:
        project = Project.at(folder).create(rust, csharp)
        if project.settings.enabled:
            Memory(project.database).close()
        return project.roots

    @property
    def root(self) -> Path:
        """The folder that shown paths count from."""
        return self._project().root

    def close(self) -> None:
        if self._open:
            self._open[0].close()
            self._open = None

    # Porting

    def suggest(self, file: Path, where: Lines | Selection | None = None) -> Suggestions:
        if file.suffix.lower() != ".cs" or file.is_dir():
            raise AutoClaudeError(f"{file} is not a C# file. Name a .cs file, with :LINE or :LINE-LINE if you like.")
        codebase = self._codebase()
        [source] = codebase.select([file], for_good=False)
        start, end = where.offsets(source) if where else (0, len(source.parsed.source))
        asked = [(source.key, member.name) for member in selection.members_in(source, start, end)]
        drafting = self._drafting(codebase, asked)
        found = suggestions.for_span(drafting, self._recall(), source, start, end)
        return Suggestions(found, drafting.warnings, conflicts.around(drafting, asked))

    def suggest_code(self, csharp: str) -> Suggestions:
        if not csharp.strip():
            raise AutoClaudeError("There is no C# to translate. Give a member, some statements or an expression.")
        # Outside a workspace, the current folder may be anything: a home folder, say.
        codebase = self._codebase(None if self._project().exists else Modules(()))
        drafting = self._drafting(codebase, ())
        return Suggestions(suggestions.for_code(drafting, self._recall(), csharp), drafting.warnings)

    def convert(
        self,
        paths: Sequence[Path],
        *,
        out: Path | None = None,
        skeleton: bool = False,
        force: bool = False,
        on_progress: OnProgress | None = None,
    ) -> Conversion:
        codebase = self._codebase()
        asked = _keys(codebase.select(paths, for_good=codebase.project.exists))
        drafting = self._drafting(codebase, asked, out, force=force, afresh=True)
        plan = conversion.plan(drafting, asked, skeleton=skeleton, force=force, on_progress=on_progress)
        # A memory that cannot be opened stops the conversion before any file is written.
        memory = self._writable_memory() if codebase.project.exists and codebase.project.settings.enabled else None
        write(plan.changes)
        if memory:
            conversion.record(plan, memory, accepted=False)
            self.status(analyse=False)
        return conversion.report(plan, *conversion.copy_data(plan, force=force))

    def status(self, on_progress: OnProgress | None = None, *, analyse: bool = True) -> Progress:
        """Without `analyse` it is quick, and the conflicts are those that were found last."""
        codebase = self._codebase()
        self._modules = codebase.found
        ledger = self._ledger(codebase)
        progress = survey(codebase, ledger, on_progress)
        if analyse:
            self._conflicts, self._unchecked = [], []
            try:
                if ledger.standings:
                    self._conflicts = conflicts.in_workspace(self._drafting(codebase, (), ledger=ledger))
            except AutoClaudeError as error:
                self._unchecked = [f"The pins were not checked. {error}"]
        return replace(progress, conflicts=self._conflicts, warnings=[*progress.warnings, *self._unchecked])

    # Teaching

    def teach(self, csharp: str, rust: str, pattern_type: str) -> str:
        check_pattern(csharp, rust)
        return self._writable_memory().patterns.record(csharp, rust, pattern_type).id

    def types(self) -> list[MappedType]:
        with Memory() as defaults:
            return [mappings.mapped(stored) for stored in (self._memory() or defaults).types.all()]

    def set_type(self, csharp: str, rust: str, imports: Sequence[str]) -> MappedType:
        mappings.check_types(csharp, rust)
        paths = mappings.import_paths(imports)
        return mappings.mapped(self._writable_memory().types.set(csharp, rust, paths))

    def forget_type(self, csharp: str) -> None:
        if not ((memory := self._memory()) and memory.types.forget(csharp)):
            raise AutoClaudeError(f"You have not mapped `{csharp}`. `autoclaude types list` shows your mappings.")

    def conventions(self) -> dict[str, Any]:
        return dict(conventions.flatten(conventions.load_conventions(self._project().conventions_file)))

    def set_convention(self, key: str, text: str) -> Any:
        project, value = self._project(), conventions.parse_value(text)
        file = project.conventions_file
        before = conventions.load_conventions(file)
        conventions.set_convention(file, key, value, lambda after: choices.check_change(before, after, key))
        project.create()
        return value

    def unset_convention(self, key: str) -> None:
        if not conventions.unset_convention(self._project().conventions_file, key):
            raise AutoClaudeError(f"{key} is not set. `autoclaude conventions list` shows what is.")

    # Editing

    def see_buffers(self, buffers: Mapping[Path, str]) -> None:
        self._files = Files(buffers)

    def unparsed_files(self) -> list[Path]:
        self._modules = self._codebase().found
        return [file for module in self._modules.all for file in module.files if file not in self._parsed]

    def parse_ahead(self, files: Sequence[Path]) -> None:
        self._codebase(self._modules).readable(files)

    def sync_seconds(self) -> float:
        return self._project().settings.sync_interval / 1000

    def offers(self, file: Path, where: Selection) -> list[Offer]:
        """Reads one file's outline. It neither binds nor analyses."""
        codebase = self._codebase(self._modules)
        self._modules = codebase.found
        [source] = codebase.select([file], for_good=True)
        return selection.offers(source, *where.offsets(source))

    def plan(self, file: Path, members: Sequence[str]) -> Plan:
        codebase = self._codebase()
        asked = [key for key in _keys(codebase.select([file], for_good=True)) if key[1] in members]
        if not asked:
            raise AutoClaudeError(f"{file.name} has changed since that action was offered. Ask for it again.")
        return conversion.plan(self._drafting(codebase, asked), asked)

    def accept(self, offered: Sequence[Plan]) -> tuple[Plan, list[str]]:
        """Records whichever of the plans the editor carried out, and gives it with any warnings."""
        plan = conversion.carried_out(offered, self._files)
        if self._project().settings.enabled:
            conversion.record(plan, self._writable_memory(), accepted=True)
            if session := self._unsaved_session:
                self.save_session(session.editors, session.active)
        return plan, conversion.copy_data(plan)[1]

    def save_session(self, editors: Sequence[Editor], active: Path | None) -> None:
        """Until the folder is a workspace, the session waits in this process."""
        project = self._project()
        self._unsaved_session = Session(editors, active)
        if project.exists and project.settings.enabled:
            sessions.save(self._writable_memory(), project.roots, self._unsaved_session)
            self._unsaved_session = None

    def session(self) -> Session | None:
        memory = self._memory()
        return sessions.load(memory, self._project().roots) if memory else None

    # Wiring

    def _project(self) -> Project:
        return Project.find(self._folder)

    def _codebase(self, modules: Modules | None = None) -> Codebase:
        return Codebase(self._project(), self._files, self._parsed, modules)

    def _ledger(self, codebase: Codebase) -> Ledger:
        return Ledger(self._memory(), codebase, self._indexed)

    def _drafting(
        self,
        codebase: Codebase,
        asked: Collection[MemberKey],
        out: Path | None = None,
        *,
        force: bool = False,
        afresh: bool = False,
        ledger: Ledger | None = None,
    ) -> Drafting:
        root = real(out) if out else codebase.project.roots.rust
        ledger = ledger or self._ledger(codebase)
        return Drafting(codebase, ledger, self._translators, root, set(asked), force=force, afresh=afresh)

    def _recall(self) -> Recall | None:
        return self._open[1] if self._memory() and self._open else None

    def _memory(self) -> Memory | None:
        project = self._project()
        if project.exists and project.settings.enabled and project.database.exists():
            return self._opened(project.database)
        self.close()
        return None

    def _writable_memory(self) -> Memory:
        project = self._project()
        if not project.settings.enabled:
            raise AutoClaudeError(f'The memory is turned off. Set "memory.enabled" to true in {project.settings_file}.')
        return self._memory() or self._opened(project.create().database)

    def _opened(self, database: Path) -> Memory:
        if self._open is None or self._open[0].path != database:
            self.close()
            memory = Memory(database)
            self._open = memory, Recall(memory)
        return self._open[0]


def _keys(sources: Sequence[Source]) -> list[MemberKey]:
    return [(source.key, member.name) for source in sources for member in source.members]
