"""Each key of memory.json does what it says."""

import pytest

from autoclaude import MemoryManager
from autoclaude.errors import AutoClaudeError
from autoclaude.memory.links import Link, LinkedMember
from autoclaude.memory.progress import Conversion
from autoclaude.workspace import Workspace
from support.memories import Port, sql
from support.porting import snapshot


def aged(port, days):
    port.teach("First")
    with port.memory() as memory:
        memory.notes.store("agent", "minor", 1, importance=0.1)
        memory.notes.store("agent", "major", 2, importance=0.9)
        for status in ("completed", "failed"):
            memory.progress.record(".", "Bank", Conversion("A.cs", "a.rs", "h", status, 30))
    sql(port.database, "UPDATE agent_memory SET last_accessed = datetime('now', ?)", f"-{days} days")
    sql(port.database, "UPDATE conversion_history SET created_at = datetime('now', ?)", f"-{days} days")
    return port


def keys(port):
    return [key for (key,) in sql(port.database, "SELECT memory_key FROM agent_memory ORDER BY 1")]


def stats(port):
    with port.memory() as memory:
        return memory.progress.stats()


@pytest.mark.parametrize(
    ("settings", "count"), [({}, 1), ({"backupInterval": 0.001}, 3), ({"backupEnabled": False, "backupInterval": 1}, 0)]
)
def test_backups_follow_their_settings(tmp_path, settings, count):
    port = Port(tmp_path, **settings)
    port.teach("First")
    port.teach("Second")
    assert len(port.backups("scheduled")) == count


def test_the_manager_and_a_running_editor_back_up_too(tmp_path):
    port = Port(tmp_path, backupInterval=0.001)
    with MemoryManager(tmp_path) as manager:
        manager.store_agent_memory("agent", "key", 1)
        manager.recall_agent_memory("agent", "key")
        assert len(port.backups("scheduled")) == 1
    editor = Workspace(tmp_path)
    assert [len(editor.keeping.upkeep().backups) for _ in range(2)] == [1, 0]
    port.teach("Elsewhere")
    assert len(editor.keeping.upkeep().backups) == 1
    editor.close()


@pytest.mark.parametrize(
    ("settings", "left"),
    [({}, ["major"]), ({"autoprune": False}, ["major", "minor"]), ({"pruneDays": 60}, ["major", "minor"])],
)
def test_pruning_follows_its_settings(tmp_path, settings, left):
    port = aged(Port(tmp_path, **settings), 45)
    before = stats(port)
    MemoryManager(tmp_path).get_conversion_stats()
    assert (keys(port), stats(port), len(port.backups("prune"))) == (left, before, 2 - len(left))


def test_a_dry_run_tells_what_pruning_then_does(tmp_path):
    port = aged(Port(tmp_path), 45)
    before = port.records()
    told = port.do(lambda w: w.keeping.prune(dry_run=True))
    assert (port.records(), port.backups("prune")) == (before, [])
    done = port.do(lambda w: w.keeping.prune())
    assert (told.notes, told.archived) == (done.notes, done.archived) == (1, 1)
    assert sql(port.database, "SELECT conversion_status FROM conversion_archive") == [("completed",)]
    assert sql(port.folder / done.backup, "SELECT count(*) FROM agent_memory") == [(2,)]


def test_the_size_limit_takes_the_least_important_first_and_shrinks_the_file(tmp_path):
    port = aged(Port(tmp_path, maxMemoryMB=1), 0)
    with port.memory() as memory, memory.transaction():
        for number in range(40):
            memory.notes.store("agent", f"bulk{number:02}", "x" * 40_000, importance=0.11 + number / 200)
        memory.progress.record(".", "Bank", Conversion("B.cs", "b.rs", "h", warnings=["w" * 500_000]))
    before = stats(port)
    assert port.do(lambda w: w.keeping.upkeep()).changed
    assert port.database.stat().st_size <= 2**20
    assert ({"bulk00", "bulk39", "major"} & set(keys(port)), stats(port)) == ({"bulk39", "major"}, before)


def test_what_people_made_stays_even_over_the_limit(tmp_path):
    port = aged(Port(tmp_path, maxMemoryMB=0.001), 0)
    sql(port.database, "UPDATE agent_memory SET agent_id = 'user'")
    with port.memory() as memory:
        memory.links.save(Link((LinkedMember("A.cs", "A.M()"),), mark="skipped"))
        memory.types.set("Money", "Cents")
    kept = ("conversion_patterns", "events", "links", "type_mappings", "agent_memory")
    before = port.records(*kept)
    assert "maxMemoryMB" in port.do(lambda w: w.keeping.prune()).warnings[0]
    assert port.records(*kept) == before


def test_another_database_name_is_used_and_kept_out_of_git(tmp_path):
    Port(tmp_path)
    (tmp_path / ".autoclaude/memory.json").write_text('{"memory": {"database": "port.sqlite", "prunedays": 3}}')
    workspace = Workspace(tmp_path)
    workspace.teaching.set_type("Money", "Cents", [])
    assert workspace.keeping.check().database == ".autoclaude/port.sqlite"
    assert "/port.sqlite*" in (tmp_path / ".autoclaude/.gitignore").read_text()
    assert "memory.pruneDays" in workspace.keeping.parting_warnings()[0]
    workspace.close()


def test_a_memory_that_is_turned_off_is_left_alone(tmp_path):
    port = Port(tmp_path, enabled=False)
    before, keeping = snapshot(tmp_path), Workspace(tmp_path).keeping
    assert not keeping.upkeep().changed
    for command in (keeping.check, keeping.back_up, keeping.restore, keeping.prune, keeping.sync):
        with pytest.raises(AutoClaudeError, match="turned off"):
            command()
    assert snapshot(port.folder) == before
