"""The whole memory as one file, and back."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.keeping import care, json_lines, merged_conventions
from autoclaude.keeping.reports import Export, Left
from autoclaude.memory import migrations, tables
from autoclaude.memory.database import check_format
from autoclaude.memory.merging import Account, Incoming
from autoclaude.memory.store import Memory
from autoclaude.project.files import check_output, write_atomically
from autoclaude.project.layout import Project

_NAME = "autoclaude-memory"
_TABLE = "$table"
_FIRST_LINE = re.compile(rf'\s*\{{[^\n]*("export": *"{_NAME}"|"\{_TABLE}")')


def export(project: Project, memory: Memory, target: Path, form: str | None) -> Export:
    care.check_target(project, target)
    check_output(target, ".jsonl", ".ndjson", ".sql", opening=b'{"export": ')
    form = form or ("sql" if target.suffix.lower() == ".sql" else "jsonl")
    memory.conventions.note(merged_conventions.current(project.conventions_file))
    left = []
    if form == "sql":
        counts, text = memory.recovery.counts(), memory.recovery.as_sql()
    else:
        records = list(memory.merging.everything())
        counts = dict(Counter(incoming.table.noun for incoming in records))
        lines = [json_lines.line({"export": _NAME, "format": migrations.FORMAT, "records": len(records)})]
        for table in tables.TRAVELLING:
            lines += (json_lines.line({_TABLE: table.name} | each.record) for each in records if each.table is table)
        text = "".join(lines)
        reason = "another program's table, which only an export as SQL has"
        left = [Left(name, count, reason) for name, count in memory.merging.foreign_tables().items()]
    write_atomically(target, text)
    return Export(project.shown(target), form, {noun: count for noun, count in counts.items() if count}, left)


def is_export(text: str) -> bool:
    return _FIRST_LINE.match(text) is not None


def read(file: Path, text: str, account: Account) -> Iterator[Incoming]:
    promised, found = None, 0
    for place, fields in json_lines.objects(text, str(file)):
        if fields.get("export") == _NAME and isinstance(fields.get("format"), int):
            check_format(file, fields["format"])
            promised = fields.get("records")
            continue
        found += 1
        name = fields.pop(_TABLE, None)
        if not isinstance(name, str):
            raise AutoClaudeError(f'{place}: this record has no "{_TABLE}". Correct that line, or delete it.')
        if table := tables.BY_NAME.get(name):
            yield Incoming(table, fields)
        else:
            account.left[name, "this table has no counterpart here"] += 1
    if isinstance(promised, int) and found < promised:
        raise AutoClaudeError(
            f"{file} has {found:,} of its {promised:,} records, so it may have been cut short. Nothing was imported. "
            "To import a part on purpose, delete its first line."
        )
