"""The public Python API: the specification's four examples, and the faults of its sample code."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import autoclaude
from autoclaude import AutoClaudeError, MemoryManager
from autoclaude.memory.progress import Conversion
from autoclaude.memory.store import Memory

DISPOSABLE = "public class $name : IDisposable"
DROP = "pub struct $name { /* fields */ }\n\nimpl Drop for $name"


@pytest.fixture
def manager(tmp_path):
    with MemoryManager(tmp_path) as opened:
        yield opened


@pytest.fixture
def memory(manager, tmp_path):
    with Memory(tmp_path / ".autoclaude/memory.db") as opened:
        yield opened


@pytest.fixture
def sql(manager, tmp_path):
    with closing(sqlite3.connect(tmp_path / ".autoclaude/memory.db", isolation_level=None)) as connection:
        yield lambda statement, *parameters: connection.execute(statement, parameters).fetchall()


def test_example_recording_a_pattern(manager, sql):
    manager.record_pattern(DISPOSABLE, DROP, "syntax", 0.85)
    stored = sql("SELECT csharp_pattern, rust_pattern, pattern_type, confidence, usage_count FROM conversion_patterns")
    assert stored == [(DISPOSABLE, DROP, "syntax", 0.85, 1)]


def test_example_finding_a_similar_pattern(manager):
    manager.record_pattern(DISPOSABLE, DROP, "syntax", 0.85)
    manager.record_pattern("Math.Max($a, $b)", "$a.max($b)", "api", 1)
    found = manager.find_similar_pattern("public sealed class Configuration : IConfiguration")
    assert (found.rust_pattern, found.confidence) == (DROP, 0.85)
    assert manager.find_similar_pattern("while (queue.Count > 0) { queue.Dequeue(); }") is None


def test_example_agent_memory(manager, sql):
    strategy = {"pattern": "Task<T> to Future<T>", "success_rate": 0.92, "notes": "Use tokio::spawn"}
    manager.store_agent_memory("converter-agent-1", "async-pattern-strategy", strategy, 0.9)
    assert manager.recall_agent_memory("converter-agent-1", "async-pattern-strategy") == strategy
    assert manager.recall_agent_memory("converter-agent-2", "async-pattern-strategy") is None
    assert sql("SELECT agent_type, importance FROM agent_memory") == [("converter", 0.9)]


def test_example_project_progress(manager, sql):
    updates = {"files_converted": 15, "tests_passing": 142, "conversion_status": "in_progress"}
    progress = manager.update_project_progress("/home/user/neo-rs", "Neo.VM", updates)
    assert (progress.files_total, progress.tests_total, progress.end_time) == (15, 142, None)
    manager.update_project_progress("/home/user/neo-rs", "Neo.VM", {"files_total": 40})
    stored = sql("SELECT files_converted, files_total, tests_passing, conversion_status FROM project_context")
    assert stored == [(15, 40, 142, "in_progress")]


def test_only_a_pair_that_parses_becomes_a_lesson(manager, memory):
    manager.record_pattern(DISPOSABLE, DROP, "syntax")
    manager.record_pattern("Clock.Tick($n)", "clock::tick($n)", "api")
    assert [lesson.csharp for lesson in memory.patterns.lessons()] == ["Clock.Tick($n)"]


def test_opening_again_seeds_nothing_twice(tmp_path, sql):
    with MemoryManager(tmp_path) as again:
        again.initialize()
    assert sql("SELECT count(*), sum(is_generic) FROM type_mappings") == [(10, 3)]
    imports = sql("SELECT requires_import FROM type_mappings WHERE rust_type LIKE 'HashMap%'")
    assert imports == [("std::collections::HashMap",)]
    with pytest.raises(sqlite3.IntegrityError):
        sql("INSERT INTO type_mappings (csharp_type, rust_type) VALUES ('int', 'i64')")


def test_different_pairs_never_share_a_row(manager):
    for csharp, rust in [("Aa", "x"), ("BB", "x"), ("ab", "c"), ("a", "bc")]:
        manager.record_pattern(csharp, rust, "type")
    assert manager.get_conversion_stats().total_patterns == 4


def test_recording_again_weighs_both_confidences(manager):
    manager.record_pattern("a.B()", "a.b()", "api", 0.5)
    again = manager.record_pattern("a.B()", "a.b()", "api", 0.9)
    assert (again.usage_count, again.confidence) == (2, pytest.approx(0.7))


@pytest.mark.parametrize("pattern_type", ["type", "syntax", "idiom", "api"])
def test_every_pattern_is_a_candidate(manager, pattern_type):
    for number in range(15):
        manager.record_pattern(f"Other{number}.Call()", "other()", "syntax", 1)
    manager.record_pattern("list.Count == 0", "list.is_empty()", pattern_type, 0)
    assert manager.find_similar_pattern("items.Count == 0").rust_pattern == "list.is_empty()"


@pytest.mark.parametrize("value", [1.0, 10**20 + 1, "007", None, False, "", {"é": ["'; DROP TABLE x", "\0"]}])
def test_values_come_back_exactly(manager, value):
    manager.store_agent_memory("a", "k", "earlier")
    manager.store_agent_memory("a", "k", value)
    assert repr(manager.recall_agent_memory("a", "k")) == repr(value)


def test_pruning_counts_whole_days_and_spares_what_is_used(manager, sql):
    for key, importance in [("old", 0.1), ("nearly", 0.1), ("important", 0.9), ("read", 0.1)]:
        manager.store_agent_memory("a", key, key, importance)
    sql("UPDATE agent_memory SET last_accessed = datetime('now', '-30 days', '-1 minute')")
    sql("UPDATE agent_memory SET last_accessed = datetime('now', '-30 days', '+1 minute') WHERE memory_key = 'nearly'")
    manager.recall_agent_memory("a", "read")
    manager.prune_old_memory()
    assert sql("SELECT memory_key FROM agent_memory ORDER BY 1") == [("important",), ("nearly",), ("read",)]


def test_pruning_archives_history_and_keeps_the_statistics(manager, memory, sql):
    memory.progress.record(".", "Bank", Conversion("A.cs", "a.rs", "1", "completed", 10, warnings=["w"]))
    memory.progress.record(".", "Bank", Conversion("B.cs", "b.rs", "2", "failed", 30))
    sql("UPDATE conversion_history SET created_at = datetime('now', '-40 days')")
    before = manager.get_conversion_stats()
    manager.prune_old_memory(30)
    assert [conversion.source_file for conversion in memory.progress.history()] == ["B.cs"]
    assert sql("SELECT source_file, warnings FROM conversion_archive") == [("A.cs", '["w"]')]
    assert manager.get_conversion_stats() == before == autoclaude.ConversionStats(2, 1, 20, 1, 0, 0, 0)


def test_statistics_of_an_empty_memory_are_zero(manager):
    assert set(vars(manager.get_conversion_stats()).values()) == {0}


@pytest.mark.parametrize(
    ("method", "arguments", "named"),
    [
        ("record_pattern", ("a", "b", "syntax", 7), "confidence"),
        ("record_pattern", ("a", "b", "syntax", float("nan")), "confidence"),
        ("record_pattern", ("a", "b", "spell"), "pattern type"),
        ("record_pattern", (" ", "b", "api"), "C# pattern"),
        ("record_pattern", ("a", "b" * 5001, "api"), "5,000"),
        ("record_pattern", ("a", "\ud800", "api"), "Unicode"),
        ("update_project_progress", ("p", "m", {"files_total = 1 --": 1}), "progress field"),
        ("update_project_progress", ("p", "m", {"files_total": -1}), "files_total"),
        ("update_project_progress", ("p", "m", {"conversion_status": "done"}), "conversion_status"),
        ("store_agent_memory", ("a", "k", {1, 2}), "JSON"),
        ("store_agent_memory", ("a", "k", "x" * 100_000), "100,000"),
        ("store_agent_memory", ("a", "k", 1, 2), "importance"),
        ("prune_old_memory", (-1,), "days_to_keep"),
    ],
)
def test_bad_arguments_are_named_and_store_nothing(manager, sql, method, arguments, named):
    with pytest.raises(AutoClaudeError, match=named):
        getattr(manager, method)(*arguments)
    for table in ("conversion_patterns", "project_context", "agent_memory", "events"):
        assert sql(f"SELECT * FROM {table}") == []


def test_a_missing_folder_is_created_on_first_use(tmp_path):
    manager = MemoryManager(str(tmp_path / "new [é] #1"))
    manager.store_agent_memory("a", "k", 1)
    manager.close()
    assert manager.recall_agent_memory("a", "k") == 1
    manager.close()


def test_a_disabled_memory_writes_nothing(tmp_path):
    (tmp_path / ".autoclaude").mkdir()
    (tmp_path / ".autoclaude/memory.json").write_text(json.dumps({"memory": {"enabled": False}}))
    with MemoryManager(tmp_path) as manager:
        manager.store_agent_memory("a", "k", 1)
    assert [path.name for path in (tmp_path / ".autoclaude").iterdir()] == ["memory.json"]


def test_importing_the_package_loads_no_heavy_library():
    script = "import sys, autoclaude; print({'peewee', 'tree_sitter', 'rapidfuzz'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
    assert all(getattr(autoclaude, name) for name in autoclaude.__all__)
