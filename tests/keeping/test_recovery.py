"""Backups, damage, restoring, and disks that refuse."""

import os
import random
import signal
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import backups, migrations
from autoclaude.workspace import Workspace
from support.memories import Port, autoclaude_file, script, sql
from support.porting import bank, snapshot


@pytest.fixture
def port(tmp_path):
    port = Port(tmp_path, backupEnabled=False)
    port.teach("First")
    return port


def back_up(port, target=None):
    return port.folder / port.do(lambda w: w.keeping.back_up(target))


def restore(port, source=None):
    return port.do(lambda w: w.keeping.restore(source))


def test_a_backup_has_what_is_still_in_the_log_and_is_one_file(port):
    with port.memory() as memory:
        memory.types.set("Money", "Cents")
        backup = back_up(port)
    assert sql(backup, "SELECT rust_type FROM type_mappings WHERE uid NOT NULL") == [("Cents",)]
    assert list(backup.parent.iterdir()) == [backup]


def test_backups_rotate_within_their_reason(port):
    port.do(lambda w: w.keeping.prune())
    made = [back_up(port) for _ in range(backups.KEPT + 2)]
    assert port.backups("manual") == made[2:]
    assert len(port.backups("prune")) == 1


def test_a_migration_is_preceded_by_a_backup_of_the_old_file(tmp_path):
    port = Port(tmp_path)
    autoclaude_file(port.database, "basic")
    port.memory().close()
    [backup] = port.backups("migration")
    assert sql(backup, "SELECT user_version, memory_key FROM pragma_user_version, agent_memory") == [(0, "plan")]


def test_a_restore_reaches_an_open_editor_and_can_be_undone(port):
    back_up(port)
    port.teach("Second")
    with port.memory() as editor:
        revision = editor.revision("knowledge")
        done = restore(port)
        assert (len(editor.patterns.all()), editor.revision("knowledge") > revision) == (1, True)
        editor.types.set("Money", "Cents")
    assert port.types() == {"Money": "Cents"}
    restore(port, Path(done.backup))
    assert port.lessons() == ["First", "Second"]


@pytest.mark.parametrize("damage", ["header", "truncated", "schema", "pages"])
def test_a_damaged_file_is_set_aside_and_the_last_good_backup_restored(port, damage):
    back_up(port)
    back_up(port).write_bytes(b"not a backup any more")
    data, noise = port.database.read_bytes(), random.Random(1).randbytes
    damaged = {
        "header": noise(100) + data[100:],
        "truncated": data[: len(data) // 2],
        "schema": data.replace(b"CREATE TABLE events", b"CREATE \xff\xfeBLE events"),
        "pages": data[:8192] + noise(16384) + data[24576:],
    }[damage]
    port.database.write_bytes(damaged)
    with pytest.raises(AutoClaudeError, match=r"damaged.*set aside as memory\.db\.damaged.*db restore"):
        port.do(lambda w: w.keeping.check())
    with pytest.raises(AutoClaudeError, match=r"missing.*db restore"):
        port.do(lambda w: w.keeping.check())
    restore(port)
    [aside] = port.do(lambda w: w.keeping.check()).damaged
    assert (port.lessons(), (port.folder / aside).read_bytes()) == (["First"], damaged)


def test_a_restore_sets_a_damaged_file_aside_by_itself(port):
    backup = back_up(port)
    port.database.write_bytes(b"garbage " * 1000)
    restore(port, backup)
    assert (port.lessons(), len(list(port.own.glob("*.damaged-*")))) == (["First"], 1)


def test_a_new_memory_in_place_of_a_lost_one_does_not_bury_its_backup(tmp_path):
    port = Port(tmp_path, backupInterval=1)
    port.teach("First")
    port.database.write_bytes(b"")
    port.teach("Second")
    assert "db restore" in port.warnings[0]
    port.teach("Third")
    restore(port)
    assert port.lessons() == ["First"]


@pytest.mark.skipif(os.name == "nt", reason="Windows does not rename an open file")
def test_an_open_memory_follows_its_path_when_the_file_is_set_aside(port):
    backup = back_up(port)
    with port.memory() as editor:
        backups.Backups(port.database).set_aside()
        restore(port, backup)
        editor.types.set("Money", "Cents")
    assert (port.lessons(), port.types()) == (["First"], {"Money": "Cents"})


def test_only_a_sound_memory_of_a_known_format_is_restored(port):
    newer = back_up(port, port.folder / "newer.db")
    sql(newer, f"PRAGMA user_version = {migrations.FORMAT + 1}")
    (port.folder / "text.db").write_text("text " * 100)
    other = script(port.folder / "other.db", "CREATE TABLE t (x)")
    for file, cause in ((newer, "newer release"), (port.folder / "text.db", "not a database"), (other, "not a backup")):
        with pytest.raises(AutoClaudeError, match=cause):
            restore(port, file)
    assert (port.lessons(), port.backups()) == (["First"], [])


def test_a_newer_file_is_refused_untouched_by_every_command(port):
    backup = back_up(port)
    sql(port.database, f"PRAGMA user_version = {migrations.FORMAT + 1}")
    before, keeping = snapshot(port.folder), Workspace(port.folder).keeping
    for command in (keeping.check, keeping.back_up, keeping.restore, keeping.prune, keeping.sync, keeping.upkeep):
        with pytest.raises(AutoClaudeError, match="newer release"):
            command()
    with pytest.raises(AutoClaudeError, match="newer release"):
        keeping.take(backup)
    assert snapshot(port.folder) == before


@pytest.mark.parametrize("name", [".autoclaude/memory.db", ".autoclaude/memory.json", "Program.cs", "."])
def test_a_backup_or_an_export_never_replaces_what_it_should_not(port, name):
    before = snapshot(port.folder)
    for command in ("back_up", "export"):
        with pytest.raises(AutoClaudeError, match="another name"):
            getattr(Workspace(port.folder).keeping, command)(port.folder / name)
    assert before.items() <= snapshot(port.folder).items()


def test_a_full_database_is_named_and_stores_nothing(port):
    with port.memory() as memory:
        memory._database.sql("PRAGMA max_page_count = 1")
        with pytest.raises(AutoClaudeError, match=r"full.*Free some space"), memory.transaction():
            memory.types.set("Money", "Cents")
            for number in range(5):
                memory.notes.store("a", str(number), "x" * 90_000)
    assert (port.types(), port.do(lambda w: w.keeping.check()).records["notes"]) == ({}, 0)


def test_a_conversion_that_cannot_be_recorded_takes_its_rust_back(port):
    bank(port.folder)
    sql(port.database, "CREATE TRIGGER refuse BEFORE INSERT ON links BEGIN SELECT raise(ABORT, 'disk is full'); END")
    with pytest.raises(AutoClaudeError, match="Free some space"):
        port.do(lambda w: w.porting.convert([]))
    assert snapshot(port.folder / "rust") == {}


@contextmanager
def files_limited_to(size):
    resource = pytest.importorskip("resource")
    before, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_disk_that_fills_leaves_nothing_half_done(port):
    with port.memory() as memory:
        for number in range(20):
            memory.patterns.record(f"Long{number}.Run($x)", f'long($x, "{"x" * 4000}")')
    export = port.folder / "export.jsonl"
    export.write_text("the earlier export")
    before = snapshot(port.folder)
    for step in (lambda w: w.keeping.export(export), lambda w: w.keeping.back_up(), lambda w: w.keeping.sync()):
        with pytest.raises(AutoClaudeError, match="free space"), files_limited_to(60_000):
            port.do(step)
    assert snapshot(port.folder) == before
    assert port.sync().given["lessons"] == 21


@pytest.mark.skipif(os.name == "nt", reason="a folder's permissions are different on Windows")
def test_a_read_only_folder_can_be_read_and_refuses_a_write():
    with tempfile.TemporaryDirectory() as folder:  # pytest's own can be entered by its owner alone
        port = Port(Path(folder))
        port.do(lambda w: w.teaching.set_type("Money", "Cents", []))
        before, user = snapshot(port.folder), os.geteuid()
        for path in (port.folder, port.own, port.database):
            path.chmod(0o555)
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            assert port.types() == {"Money": "Cents"}
            with pytest.raises(AutoClaudeError, match="read-only"), port.memory() as memory:
                memory.types.set("Id", "u64")
        finally:
            os.seteuid(user)
            for path in (port.folder, port.own):
                path.chmod(0o755)
        assert snapshot(port.folder) == before
