"""Export and import of our own files, and the memories that earlier releases made."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import tables
from autoclaude.memory.progress import Conversion
from support.memories import Port, script, sql
from support.porting import run_json

FIXTURES = sorted((Path(__file__).parent / "formats").glob("*.db"))


@pytest.fixture
def rich(tmp_path):
    port = Port(tmp_path / "rich", autoprune=False)
    shutil.copyfile(FIXTURES[-1], port.database)
    with port.memory() as memory:
        memory.notes.store("agent", "odd '; --", ["\u2028 \0 \r\n 😀", 1.0, 10**30, {"$base64": "x"}])
    return port


def export(port, name):
    port.do(lambda w: w.keeping.export(port.folder / name))
    return port.folder / name


def test_every_table_is_declared_and_every_declared_table_exists(tmp_path):
    port = Port(tmp_path)
    port.memory().close()
    names = [name for (name,) in sql(port.database, tables.LISTED)]
    assert [name for name in names if not tables.is_declared(name)] == []
    assert {*tables.BY_NAME, *tables.LOCAL} <= set(names)
    for table in tables.TRAVELLING:
        columns = {name for (name,) in sql(port.database, "SELECT name FROM pragma_table_info(?)", table.name)}
        assert {*table.key, table.time, *table.leading, *table.derived} <= columns | table.parts.keys()


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_a_memory_of_every_released_format_opens_whole(tmp_path, fixture):
    port, before = Port(tmp_path, autoprune=False), shutil.copyfile(fixture, tmp_path / "before.db")
    shutil.copyfile(fixture, port.database)
    assert port.do(lambda w: w.keeping.check()).warnings == []
    for (table,) in sql(before, tables.LISTED):
        if table not in tables.LOCAL:
            columns = ", ".join(f'"{name}"' for (name,) in sql(before, "SELECT name FROM pragma_table_info(?)", table))
            assert set(sql(before, f"SELECT {columns} FROM {table}")) <= set(
                sql(port.database, f"SELECT {columns} FROM {table}")
            )
    with port.memory() as memory:
        assert all((memory.patterns.lessons(), memory.links.all(), memory.pins.all(), memory.sessions.latest()))
        assert memory.notes.recall("converter-1", "plan") == {"step": 2, "ratio": 1.0}
    assert "log::info!" in port.do(lambda w: w.porting.suggest_code('Log.Info("hi");')).suggestions[0].rust


@pytest.mark.parametrize("name", ["memory.jsonl", "memory.sql"])
def test_the_whole_memory_goes_there_and_back_and_twice_changes_nothing(rich, tmp_path, name):
    (rich.own / "conventions.toml").write_text('overflow = "wrap"\n')
    # The stored memory has records that have outlived their time.
    file, other = export(rich, name), Port(tmp_path / "other", autoprune=False)
    assert other.take(file, dry_run=True).taken["lessons"] and not other.database.exists()
    first = other.take(file)
    assert (first.left, other.records()) == ([], rich.records())
    assert other.do(lambda w: w.teaching.conventions()) == {"overflow": "wrap"}
    assert (other.take(file).taken, other.records()) == ({}, rich.records())
    assert sql(other.folder / first.backup, "SELECT count(*) FROM links") == [(0,)]


def test_sql_makes_a_working_memory_in_plain_sqlite(rich, tmp_path):
    other = Port(tmp_path / "other")
    with closing(sqlite3.connect(other.database)) as connection:
        connection.executescript(export(rich, "memory.sql").read_bytes().decode())
    assert other.records() == rich.records()


def test_a_new_column_travels_by_itself(tmp_path):
    giver, taker = Port(tmp_path / "giver"), Port(tmp_path / "taker")
    giver.teach("First")
    taker.memory().close()
    for port in (giver, taker):
        sql(port.database, "ALTER TABLE conversion_patterns ADD COLUMN extra BLOB")
    sql(giver.database, "UPDATE conversion_patterns SET extra = x'00ff'")
    taker.take(export(giver, "memory.jsonl"))
    assert sql(taker.database, "SELECT extra FROM conversion_patterns") == [(b"\0\xff",)]


def test_an_old_export_undoes_nothing_that_happened_since(tmp_path):
    port = Port(tmp_path)
    lesson = port.teach("Old")
    with port.memory() as memory:
        memory.types.set("Money", "Cents")
        memory.progress.record(".", "Bank", Conversion("A.cs", "a.rs", "h"))
        file = export(port, "old.jsonl")
        memory.types.set("Money", "Decimal")
        memory.patterns.forget(lesson)
        memory.progress.archive(-1)
    before, done = port.records(), port.take(file)
    assert (port.records(), done.taken, done.left[0].reason) == (before, {}, "deleted here since")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_that_windows_saved_again_is_the_same(rich, tmp_path, encoding):
    file, other = export(rich, "memory.jsonl"), Port(tmp_path / "other", autoprune=False)
    file.write_bytes(file.read_bytes().decode().replace("\n", "\r\n").encode(encoding))
    other.take(file)
    assert other.records() == rich.records()


def test_a_bad_file_is_named_and_imports_nothing(rich, tmp_path):
    lines, other = (
        export(rich, "memory.jsonl").read_bytes().decode().splitlines(keepends=True),
        Port(tmp_path / "other"),
    )
    newer = json.dumps(json.loads(lines[0]) | {"format": 9999}) + "\n"
    for text, cause in [
        ("".join(lines[:5]), "cut short"),
        ("".join(lines[:5])[:-9], "line 5"),
        ("".join([newer, *lines[1:]]), "newer release"),
        (f"BEGIN; ATTACH '{tmp_path / 'out.db'}' AS out;", "not authorized"),
        ("name,value\n1,2\n", "nothing that can be imported"),
        ("RFE1....", "encrypted"),
    ]:
        (tmp_path / "bad").write_bytes(text.encode())
        with pytest.raises(AutoClaudeError, match=cause):
            other.take(tmp_path / "bad")
    with pytest.raises(AutoClaudeError, match="nothing that can be imported"):
        other.take(script(tmp_path / "other.db", "CREATE TABLE t (x)"))
    assert not other.database.exists() and not (tmp_path / "out.db").exists()


def test_the_commands_print_json(rich):
    assert run_json(rich.folder, "export", "out.jsonl")["records"]["links"]
    assert run_json(rich.folder, "import", "out.jsonl")["taken"] == {}
    assert run_json(rich.folder, "db", "check")["ok"]
