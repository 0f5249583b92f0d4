"""What AutoClaude and claude-flow left behind."""

import base64
import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from autoclaude import MemoryManager
from autoclaude.memory import tables
from support.memories import VARIANTS, Port, autoclaude_file, script, sql
from support.porting import snapshot


@pytest.fixture
def port(tmp_path):
    return Port(tmp_path / "port")


def row_counts(path):
    return {name: sql(path, f"SELECT count(*) FROM {name}")[0][0] for (name,) in sql(path, tables.LISTED)}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_opens_in_place_with_all_its_rows_and_takes_our_writes(port, tmp_path, variant):
    before = row_counts(autoclaude_file(port.database, variant))
    with MemoryManager(port.folder) as manager:
        assert all(row_counts(port.database)[name] >= count for name, count in before.items())
        assert manager.find_similar_pattern("Old.Call(x)").rust_pattern == "old_call(x)"
        assert manager.recall_agent_memory("converter-1", "plan") == {"step": 2}
        manager.record_pattern("Old.Call(x)", "old_call(x)", "api", 0)
        manager.update_project_progress("/port", "Vm", {"files_converted": 15})
    assert port.types() == {"Money": "Cents"}
    assert port.sync().given["lessons"] == 1
    port.do(lambda w: w.keeping.export(tmp_path / "out.jsonl"))
    other = Port(tmp_path / "other")
    assert (other.take(tmp_path / "out.jsonl").left, other.take(tmp_path / "out.jsonl").taken) == ([], {})


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_imports_without_being_touched(port, tmp_path, variant):
    file = autoclaude_file(tmp_path / "theirs/memory.db", variant)
    before = snapshot(file.parent)
    taken = port.take(file).taken
    assert [taken[noun] for noun in ("lessons", "notes", "history", "modules", "sessions")] == [1] * 5
    assert (port.take(file).taken, snapshot(file.parent), port.types()) == ({}, before, {"Money": "Cents"})


def test_the_json_export_imports_as_its_database_would(port, tmp_path):
    with closing(sqlite3.connect(autoclaude_file(tmp_path / "theirs.db", "basic"))) as connection:
        connection.row_factory = sqlite3.Row
        names = {"patterns": "conversion_patterns", "typeMappings": "type_mappings", "projects": "project_context"}
        document = {key: [dict(row) for row in connection.execute(f"SELECT * FROM {names[key]}")] for key in names}
    document["patterns"] += [{"csharp_pattern": "x" * 6000, "rust_pattern": "y", "pattern_type": "api"}, 7]
    (tmp_path / "export.json").write_text(json.dumps(document | {"stats": {}}, indent=2))
    done = port.take(tmp_path / "export.json")
    assert (done.source, done.taken["lessons"], done.taken["modules"]) == ("autoclaude-export", 1, 1)
    assert (len(done.left), port.types(), port.take(tmp_path / "export.json").taken) == (3, {"Money": "Cents"}, {})
    assert "lessons" not in port.take(tmp_path / "theirs.db").taken
    assert sql(port.database, "SELECT usage_count, success_count FROM conversion_patterns") == [(2, 2)]


def test_the_configurations_type_mappings_import_but_never_displace_a_persons(port, tmp_path):
    mappings = {"int": "i32", "long": "i128", "Money": "Cents", "Id": "u8", "Bad": "not a type!"}
    pairs = [{"from": "csharp", "to": "rust", "typeMappings": mappings}, {"from": "java", "typeMappings": {"A": "B"}}]
    (tmp_path / "enhanced-config.json").write_text(json.dumps({"languageConversion": {"supportedPairs": pairs}}))
    port.do(lambda w: w.teaching.set_type("Id", "u64", []))
    assert len(port.take(tmp_path / "enhanced-config.json").left) == 2
    assert port.types() == {"long": "i128", "Money": "Cents", "Id": "u64"}


def notes(port):
    with closing(sqlite3.connect(port.database)) as connection:
        connection.row_factory = sqlite3.Row
        rows = [dict(row) for row in connection.execute("SELECT * FROM agent_memory ORDER BY id")]
    return [
        row | {name: json.loads(row[name] or "null") for name in ("memory_value", "tags", "metadata")} for row in rows
    ]


def imported(port, tmp_path, statements):
    file = script(tmp_path / "swarm/memory.db", statements)
    before, done = snapshot(file.parent), port.take(file)
    assert (done.source, port.take(file).taken, snapshot(file.parent)) == ("claude-flow", {}, before)
    return done.taken, {(left.what, left.reason.split()[0]): left.count for left in done.left}


_PACKED = base64.b64encode(gzip.compress(b'{"timeout": 30}')).decode()
_ENTRIES = {
    "memory (key, namespace, value, ttl, created_at, expires_at)": "'2020-01-01 00:00:00', '2100-01-01 00:00:00'",
    "memory_entries (key, namespace, value, ttl, created_at, expires_at)": "1577836800, 4102444800",
    "memory_entries (key, namespace, content, status, created_at, expires_at)": "1577836800000, 4102444800000",
    "memory_entries (key, namespace, value, source, timestamp, ttl)": "1577836800000, 2524608000",
    "collective_memory (key, swarm_id, value, type, created_at, ttl)": "'2020-01-01T00:00:00.000Z', 2524608000",
}


@pytest.mark.parametrize("shape", _ENTRIES)
def test_entries_keep_their_namespace_and_lifetime_in_every_shape(port, tmp_path, shape):
    table, times = shape.split()[0], _ENTRIES[shape]
    taken, left = imported(
        port,
        tmp_path,
        f"""PRAGMA journal_mode = WAL; CREATE TABLE {shape}; INSERT INTO {table} VALUES
        ('api', 'backend', '{{"timeout": 30}}', NULL, {times}), ('api', 'web', 'plain', NULL, 1577836800, NULL),
        ('gone', 'web', 'x', NULL, 1577836800, 60);""",
    )
    assert (taken, left) == ({table: 2}, {(table, "expired"): 1})
    assert [(n["namespace"], n["memory_value"], n["created_at"], n["expires_at"]) for n in notes(port)] == [
        ("backend", {"timeout": 30}, "2020-01-01 00:00:00", "2100-01-01 00:00:00"),
        ("web", "plain", "2020-01-01 00:00:00", None),
    ]


def test_a_hive_has_packed_values_and_lifetimes_by_type(port, tmp_path):
    taken, left = imported(
        port,
        tmp_path,
        f"""CREATE TABLE collective_memory (swarm_id, key, value, type, confidence, created_by, created_at, compressed);
        INSERT INTO collective_memory VALUES ('s', 'a', '{_PACKED}', 'knowledge', 0.7, 'queen', 1577836800, 1),
        ('s', 'b', CAST('blob' AS BLOB), 'result', 1, 'queen', 1577836800, 0),
        ('s', 'c', '1', 'task', 1, 'q', 1577836800, 0);
        CREATE TABLE agents (id); INSERT INTO agents VALUES (1);""",
    )
    assert (taken, left) == ({"collective_memory": 2}, {("collective_memory", "expired"): 1, ("agents", "this"): 1})
    found = [(note["agent_id"], note["memory_value"], note["confidence"]) for note in notes(port)]
    assert found == [("queen", {"timeout": 30}, 0.7), ("queen", "blob", 1)]


@pytest.mark.parametrize(
    ("prose", "value", "tags", "link"),
    [
        ("description", "Use JWT", '["auth", "api"]', "source_id, target_id, relationship"),
        ("problem", "Use JWT", "auth, api", "source_id, target_id, link_type"),
        ("content", "Use JWT", "auth,api", "source_id, target_id, link_type"),
        ("pattern_data", '{"content": "Use JWT"}', "auth,api", "src_id, dst_id, relation"),
    ],
)
def test_prose_patterns_become_linked_notes_and_never_lessons(port, tmp_path, prose, value, tags, link):
    taken, left = imported(
        port,
        tmp_path,
        f"""CREATE TABLE patterns (id, {prose}, domain, confidence, tags);
        INSERT INTO patterns VALUES (1, '{value}', 'security', 0.8, '{tags}'), (2, 'Rotate keys', NULL, 7, NULL);
        CREATE TABLE pattern_links ({link}); INSERT INTO pattern_links VALUES (1, 2, 'requires'), (1, 9, 'causes');
        CREATE TABLE pattern_embeddings (pattern_id, embedding); INSERT INTO pattern_embeddings VALUES (1, x'00');""",
    )
    assert taken == {"patterns": 2, "pattern_links": 1}
    assert (left, port.lessons()) == ({("pattern_links", "one"): 1, ("pattern_embeddings", "another"): 1}, [])
    first, second = notes(port)
    assert (first["namespace"], first["tags"], first["confidence"]) == ("security", ["auth", "api"], 0.8)
    assert "Use JWT" in first["memory_value"].values()
    assert second["memory_key"].endswith(first["metadata"]["links"][0]["to"])


def test_trajectories_sessions_and_metrics_become_notes(port, tmp_path):
    taken, left = imported(
        port,
        tmp_path,
        """CREATE TABLE task_trajectories (id, memory_id, step_sequence);
        INSERT INTO task_trajectories VALUES (1, 'm', '["read", "fix"]');
        CREATE TABLE sessions (id, session_id, agent_type); INSERT INTO sessions VALUES ('x', 'swarm-1', 'coder');
        CREATE TABLE session_metrics (id, session_id, metric_name, metric_value);
        INSERT INTO session_metrics VALUES (1, 'swarm-1', 'tokens', 12.5);""",
    )
    assert (taken, left) == ({"task_trajectories": 1, "sessions": 1, "session_metrics": 1}, {})
    trajectory, session = (note["memory_value"] for note in notes(port))
    assert trajectory["step_sequence"] == ["read", "fix"]
    assert session["metrics"] == [{"metric_name": "tokens", "metric_value": 12.5}]


def test_rows_that_are_only_in_the_log_and_the_json_store_import(port, tmp_path):
    with closing(sqlite3.connect(tmp_path / "live.db", isolation_level=None)) as live:
        live.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE memory (key, value); INSERT INTO memory VALUES (1, 2)"
        )
        assert port.take(tmp_path / "live.db").taken == {"memory": 1}
    (tmp_path / "memory-store.json").write_text('{"config": [{"key": "k", "value": "v", "timestamp": 1577836800000}]}')
    port.take(tmp_path / "memory-store.json")
    assert [(note["namespace"], note["memory_value"]) for note in notes(port)] == [("default", 2), ("config", "v")]
