"""Each module's progress, the history of conversions, and the statistics over both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from peewee import fn

from autoclaude.memory import values
from autoclaude.memory.database import Database, Row
from autoclaude.memory.models import ArchiveRow, HistoryRow, ProjectRow
from autoclaude.memory.observations import Timeline

STATUSES = ("pending", "in_progress", "completed", "failed")
_TOTALS = {"files_converted": "files_total", "tests_passing": "tests_total"}
_COUNTS = (*_TOTALS, *_TOTALS.values())
_UPDATABLE = ("conversion_status", *_COUNTS, "start_time", "end_time", "metadata")


@dataclass(frozen=True)
class ProjectProgress:
    project_path: str
    module_name: str
    conversion_status: str = "pending"
    files_total: int = 0
    files_converted: int = 0
    tests_total: int = 0
    tests_passing: int = 0
    start_time: str | None = None
    end_time: str | None = None
    metadata: Any = None


@dataclass(frozen=True)
class Conversion:
    source_file: str
    target_file: str
    file_hash: str
    conversion_status: str = "completed"
    duration_ms: int | None = None
    agent_id: str | None = None
    errors: Sequence[Any] = ()
    warnings: Sequence[Any] = ()
    patterns_applied: Sequence[str] = ()


@dataclass(frozen=True)
class ConversionStats:
    """Archived conversions count too. Averages of nothing are 0, and `avg_duration` is in milliseconds."""

    total_conversions: int
    successful: int
    avg_duration: float
    projects_touched: int
    total_patterns: int
    avg_confidence: float
    total_usage: int


class Progress:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.timeline = Timeline(database)

    def update(self, project_path: str, module: str, updates: Mapping[str, Any]) -> ProjectProgress:
        """Creates the row if need be. A total is raised to hold what is reported as done."""
        _check(updates)
        with self._database.transaction():
            row = self._row(project_path, module)
            changed = row | {name: row[name] or 0 for name in _COUNTS} | dict(updates)
            for done, total in _TOTALS.items():
                if total in updates and done not in updates:
                    changed[done] = min(changed[done], changed[total])
                changed[total] = max(changed[done], changed[total])
            status = changed["conversion_status"]
            if status != "pending" and not changed["start_time"]:
                changed["start_time"] = values.now()
            if status != row["conversion_status"] and "end_time" not in updates:
                changed["end_time"] = values.now() if status in ("completed", "failed") else None
            if changed != row:
                query = ProjectRow.update(changed | {"updated_at": values.now()}).where(ProjectRow.id == row["id"])
                self._database.run(query)
        return _progress(changed)

    def all(self) -> list[ProjectProgress]:
        return [_progress(row) for row in self._database.rows(ProjectRow.select().order_by(ProjectRow.module_name))]

    def record(self, project_path: str, module: str, conversion: Conversion) -> None:
        values.check_choice("conversion_status", conversion.conversion_status, STATUSES)
        files = {name: values.file_key(getattr(conversion, name)) for name in ("source_file", "target_file")}
        with self._database.transaction():
            project_id = self._row(project_path, module)["id"]
            self._database.run(
                HistoryRow.insert(vars(conversion) | files, project_id=project_id, uid=values.unique_id())
            )

    def revise(self, outcomes: Mapping[str, bool]) -> None:
        """Says, for some source files, whether their latest conversion is complete now. A failed one stays so."""
        latest = """SELECT source_file, id, conversion_status FROM conversion_history
            WHERE id IN (SELECT max(id) FROM conversion_history GROUP BY source_file)"""
        with self._database.transaction():
            for file, row, status in self._database.sql(latest):
                if file in outcomes and status == ("in_progress" if outcomes[file] else "completed"):
                    revised = "completed" if outcomes[file] else "in_progress"
                    self._database.run(HistoryRow.update(conversion_status=revised).where(HistoryRow.id == row))

    def history(self, source_file: str | None = None) -> list[Conversion]:
        """The oldest first, without what has been archived."""
        query = HistoryRow.select(*(getattr(HistoryRow, column.name) for column in fields(Conversion)))
        if source_file is not None:
            query = query.where(HistoryRow.source_file == values.file_key(source_file))
        lists = ("errors", "warnings", "patterns_applied")
        rows = self._database.rows(query.order_by(HistoryRow.id))
        for row in rows:
            row.update((name, tuple(row[name] or ())) for name in lists)
        return [Conversion(**row) for row in rows]

    def archive(self, days: float) -> int:
        """Moves completed conversions older than that out of the history, and says how many."""
        old = (HistoryRow.conversion_status == "completed") & (
            fn.julianday("now") - fn.julianday(HistoryRow.created_at) > days
        )
        names = [name for name in HistoryRow._meta.sorted_field_names if name != "id"]
        moved = HistoryRow.select(*(getattr(HistoryRow, name) for name in names)).where(old)
        with self._database.transaction():
            self._database.run(ArchiveRow.insert_from(moved, [getattr(ArchiveRow, name) for name in names]))
            return self._database.run(HistoryRow.delete().where(old))

    def stats(self) -> ConversionStats:
        columns = "SELECT project_id, conversion_status, duration_ms FROM"
        [row] = self._database.sql(
            f"""SELECT * FROM
            (SELECT count(*), ifnull(sum(conversion_status = 'completed'), 0), ifnull(avg(duration_ms), 0.0),
                count(DISTINCT project_id) FROM ({columns} conversion_history UNION ALL {columns} conversion_archive)),
            (SELECT count(*), ifnull(avg(confidence), 0.0), ifnull(sum(usage_count), 0) FROM conversion_patterns)"""
        )
        return ConversionStats(*row)

    def _row(self, project_path: str, module: str) -> Row:
        path = values.check_text("The project path", project_path)
        values.check_text("The module name", module)
        spelled = fn.replace(ProjectRow.project_path, "\\", "/") == values.file_key(path)
        query = ProjectRow.select().where(spelled, ProjectRow.module_name == module)
        if not self._database.row(query):
            times = dict.fromkeys(("created_at", "updated_at"), values.now())
            self._database.run(ProjectRow.insert(project_path=values.file_key(path), module_name=module, **times))
        return self._database.rows(query)[0]


def _check(updates: Mapping[str, Any]) -> None:
    for name, value in updates.items():
        values.check_choice("A progress field", name, _UPDATABLE)
        if name == "conversion_status":
            values.check_choice(name, value, STATUSES)
        elif name in _COUNTS:
            values.check_count(name, value)
        elif name == "metadata":
            values.check_json(name, value)
        elif value is not None:
            values.check_text(name, value)


def _progress(row: Row) -> ProjectProgress:
    return ProjectProgress(**{f.name: row[f.name] for f in fields(ProjectProgress) if row[f.name] is not None})
