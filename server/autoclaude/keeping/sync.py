"""Shares a memory through git: gives the team what changed here, and takes what changed in its files."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from autoclaude.keeping import merged_conventions
from autoclaude.keeping.reports import Rival, Sync, Version
from autoclaude.keeping.team_files import TeamFiles, text_of, writer_name
from autoclaude.memory import tables, values
from autoclaude.memory.lines import Line
from autoclaude.memory.sharing import Received, Rivalry, by_uid
from autoclaude.memory.store import Memory
from autoclaude.memory.tables import Table
from autoclaude.project import conventions
from autoclaude.project.files import write_together
from autoclaude.project.layout import Project

_STAMP, _BRANCH, _COPY = "team files", "branch", "copy"
# Pins and segments follow their member's link, and events are never changed.
_WORTH_TELLING = (tables.LESSONS, tables.TYPES, tables.CONVENTIONS, tables.LINKS)


def has_news(project: Project, memory: Memory) -> bool:
    files, seen = TeamFiles(project), memory.properties.get(_STAMP)
    return files.exist() if seen is None else seen != files.stamp()


def receive(project: Project, memory: Memory) -> Sync:
    """The half of `sync` that takes, which is safe to do unasked."""
    with memory.transaction():
        return _Exchange(project, memory).run(give=False)


def sync(project: Project, memory: Memory) -> Sync:
    with memory.transaction():
        return _Exchange(project, memory).run(give=True)


class _Exchange:
    def __init__(self, project: Project, memory: Memory) -> None:
        self._project = project
        self._memory = memory
        self._files = TeamFiles(project)
        self._stamp = self._files.stamp()  # before reading, so that a change meanwhile is news next time
        self._team = {table.name: self._files.read(table) for table in tables.SHARED}
        self._received = Received()
        self._given: Counter[str] = Counter()
        self._texts: dict[Path, str] = {}
        copy_id = memory.properties.get(_COPY) or values.unique_id()
        memory.properties.set(_COPY, copy_id)
        self._writer = writer_name(memory.author, copy_id, project.root)
        self._branch = self._files.branch()
        self._is_same_branch = memory.properties.get(_BRANCH) == self._branch

    def run(self, *, give: bool) -> Sync:
        self._conventions(give=give)
        for table in tables.SHARED:
            if give:
                self._give(table)
            self._take(table)
        # Lines that were never committed are absent too, and then this backup is all that has them.
        is_backed_up = bool(self._received.absent) and self._project.settings.backup_enabled
        backup = self._project.shown(self._memory.recovery.back_up("sync").path) if is_backed_up else None
        if give:
            self._texts |= self._project.git_files()
        write_together(self._texts)
        self._memory.properties.set(_STAMP, self._files.stamp() if self._given else self._stamp)
        self._memory.properties.set(_BRANCH, self._branch)
        found = (self._memory.sharing.rivalries(table, by_uid(self._team[table.name])) for table in _WORTH_TELLING)
        return Sync(
            given=dict(self._given),
            taken=dict(self._received.taken),
            deleted=dict(self._received.deleted),
            absent=dict(self._received.absent),
            rivals=[_rival(rivalry) for rivalries in found for rivalry in rivalries],
            files=sorted(map(self._project.shown, self._texts)),
            backup=backup,
        )

    def _conventions(self, *, give: bool) -> None:
        """Git merged their file too, so the team's lines must say what is stale before the file says what is new."""
        self._take(tables.CONVENTIONS)
        file = self._project.conventions_file
        if (mended := merged_conventions.mended(file, self._memory.conventions.all())) is not None:
            self._texts[file] = mended
        if give:
            self._memory.conventions.note(merged_conventions.current(file, mended))

    def _give(self, table: Table) -> None:
        team = self._team[table.name]
        given = self._memory.sharing.give(table, by_uid(team), self._writer, self._is_lost(table))
        if not given:
            return
        file = self._files.path(table, self._writer)
        every = [*team, *(replace(line, place=self._project.shown(file)) for line in given)]
        replaced = {(line.uid, earlier) for line in every for earlier in line.replaces}
        kept = [line for line in every if line.writer != self._writer or (line.uid, line.id) not in replaced]
        self._team[table.name] = kept
        self._texts[file] = text_of(line for line in kept if line.writer == self._writer)
        self._given[table.noun] += len(given)

    def _take(self, table: Table) -> None:
        self._memory.sharing.take(table, by_uid(self._team[table.name]), self._is_lost(table), self._received)

    def _is_lost(self, table: Table) -> Callable[[str], bool]:
        """A file of our own that vanished while the branch stayed, or the whole folder, was lost rather than left."""
        present = {line.writer for line in self._team[table.name]}
        if not self._is_same_branch:
            return lambda _: False
        if not self._files.exist():
            return lambda writer: bool(writer) and writer not in present
        is_gone = self._writer not in present and not self._files.path(table, self._writer).exists()
        return lambda writer: is_gone and writer == self._writer


def _rival(rivalry: Rivalry) -> Rival:
    table, standing = rivalry
    named = next((line.record for line in standing if line.record), {})
    about = named.get(table.leading[0])
    if table is tables.LINKS:
        about = ", ".join(str(member.get("name")) for member in about or ())
    versions = [Version(str(line.fields.get("author", "")), _gist(table, line), line.place) for line in standing]
    return Rival(table.noun, str(about), versions)


def _gist(table: Table, line: Line) -> object:
    if (record := line.record) is None:
        return None
    if table is tables.CONVENTIONS:
        return conventions.parse_value(str(record.get("value")))
    return record.get("mark") or record.get("state") if table is tables.LINKS else record.get(table.leading[1])
