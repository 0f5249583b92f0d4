"""Tells what kind of file is to be imported from its contents, and takes it in."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from autoclaude.errors import AutoClaudeError
from autoclaude.keeping import autoclaude_files, exports, merged_conventions
from autoclaude.keeping.reports import Import, Left
from autoclaude.memory import claude_flow, recovery
from autoclaude.memory.merging import Account, Incoming
from autoclaude.memory.store import Memory
from autoclaude.project.files import parse_json_object, read_large
from autoclaude.project.layout import Project

_SQL = re.compile(r"(?:\s|--[^\n]*\n)*+(?:BEGIN|PRAGMA|CREATE)\b", re.IGNORECASE)
_ENCRYPTED = b"RFE1"


class Source(NamedTuple):
    kind: str
    records: list[Incoming]
    account: Account


def read(project: Project, file: Path) -> Source:
    """Reads it whole, and changes nothing."""
    if not file.is_file():
        raise AutoClaudeError(f"{file} is not a file. Check the path.")
    if project.database.exists() and file.samefile(project.database):
        raise AutoClaudeError(f"{file} is this workspace's own memory. Give another file.")
    with file.open("rb") as opened:
        start = opened.read(len(recovery.SIGNATURE))
    if start.startswith(_ENCRYPTED):
        raise AutoClaudeError(f"claude-flow has encrypted {file}. Have claude-flow decrypt it, and import that file.")
    if start == recovery.SIGNATURE:
        with recovery.copy_of(file) as copy:
            return _database(file, copy)
    text, account = read_large(file), Account()
    if exports.is_export(text):
        return Source("export", list(exports.read(file, text, account)), account)
    if _SQL.match(text):
        with recovery.built_from(file, text) as copy:
            return _database(file, copy)
    if not text.lstrip().startswith(("{", "/")):
        raise _unknown(file)
    return _document(file, parse_json_object(file, text))


def take(project: Project, memory: Memory, source: Source, *, dry_run: bool) -> Import:
    account, file = source.account, project.conventions_file
    backup = None if dry_run else project.shown(memory.recovery.back_up("import").path)
    with memory.rehearsal() if dry_run else memory.transaction():
        memory.conventions.note(merged_conventions.current(file))
        before = memory.conventions.all()
        memory.merging.take(source.records, account)
        if not dry_run:
            merged_conventions.apply(file, before, memory.conventions.all())
    left = [Left(what, count, reason) for (what, reason), count in account.left.items()]
    return Import(source.kind, dry_run, dict(account.taken), dict(account.unchanged), left, backup)


def _database(file: Path, copy: Path) -> Source:
    names, account = recovery.table_names(copy), Account()
    if "conversion_patterns" in names:
        with Memory(copy) as other:
            for name, count in other.merging.foreign_tables().items():
                account.left[name, "this table has no counterpart here"] += count
            return Source("memory", list(other.merging.everything()), account)
    if set(names) & set(claude_flow.TABLES):
        return Source("claude-flow", claude_flow.from_database(copy, account), account)
    raise _unknown(file)


def _document(file: Path, document: Mapping[str, Any]) -> Source:
    account = Account()
    if "languageConversion" in document:
        return Source("autoclaude-config", autoclaude_files.from_config(document, account), account)
    if _is_json_store(document):
        return Source("claude-flow", claude_flow.from_json_store(document, account), account)
    if document.keys() & {"patterns", "typeMappings", "projects"}:
        return Source("autoclaude-export", autoclaude_files.from_export(document, account), account)
    raise _unknown(file)


def _is_json_store(document: Mapping[str, Any]) -> bool:
    if not all(isinstance(entries, list) for entries in document.values()):
        return False
    rows = [row for entries in document.values() for row in entries]
    return bool(rows) and all(isinstance(row, dict) and "key" in row for row in rows)


def _unknown(file: Path) -> AutoClaudeError:
    return AutoClaudeError(
        f"{file} is nothing that can be imported. Give an export or a backup of a memory, AutoClaude's database, "
        "JSON export or enhanced-config.json, or claude-flow's database or memory-store.json."
    )
