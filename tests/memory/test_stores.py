"""The stores, on real SQLite files."""

import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import migrations, models
from autoclaude.memory.links import Link, LinkedItem, LinkedMember
from autoclaude.memory.progress import Conversion
from autoclaude.memory.segments import Segment
from autoclaude.memory.sessions import Editor, Session
from autoclaude.memory.store import Memory
from autoclaude.syntax.fingerprints import fingerprint_text

DEPOSIT = LinkedMember("Bank/Account.cs", "Account.Deposit(int)", "f1", "void Deposit(int a) {}")
OVERLOAD = LinkedMember("Bank/Account.cs", "Account.Deposit(long)")
ITEM = LinkedItem("rust/src/account.rs", "fn", "Account::deposit", "fn deposit() {}", "d1", ([0, 2, 0, 4, None],))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.db"


@pytest.fixture
def memory(path):
    with Memory(path) as opened:
        yield opened


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def test_the_models_are_the_tables_that_the_migrations_make(memory, path):
    tables = [model._meta for name, model in vars(models).items() if name.endswith("Row")]
    assert len(tables) == 15
    for table in tables:
        assert {column[1] for column in sql(path, f"PRAGMA table_info({table.table_name})")} == set(table.columns)


def test_a_newer_format_is_refused_untouched(path):
    sql(path, f"PRAGMA user_version = {migrations.FORMAT + 1}")
    before = path.read_bytes()
    with pytest.raises(AutoClaudeError, match="newer release"):
        Memory(path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_a_file_that_is_upgraded_while_open_takes_no_more_writes(memory, path):
    sql(path, f"PRAGMA user_version = {migrations.FORMAT + 1}")
    with pytest.raises(AutoClaudeError, match="newer release"):
        memory.types.set("A", "B")


def test_a_file_that_is_no_database_is_set_aside_untouched(path):
    path.write_text("my notes " * 100)
    with pytest.raises(AutoClaudeError, match="set aside"):
        Memory(path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["my notes " * 100]


def test_a_file_of_autoclaudes_opens_in_place(path):
    for statement in [
        """CREATE TABLE conversion_patterns (id INTEGER PRIMARY KEY, pattern_hash TEXT UNIQUE, csharp_pattern TEXT,
        rust_pattern TEXT, pattern_type TEXT, confidence REAL, usage_count INTEGER, success_count INTEGER,
        failure_count INTEGER, last_used TIMESTAMP, metadata JSON, created_at TIMESTAMP)""",
        "INSERT INTO conversion_patterns VALUES (1, 'h', 'a.B()', 'a.b()', 'api', 0.8, 0, 2, 1, NULL, '{', NULL)",
        """CREATE TABLE type_mappings (id INTEGER PRIMARY KEY, csharp_type, rust_type, namespace, requires_import,
        is_generic, conversion_complexity, notes, confidence)""",
        "INSERT INTO type_mappings (csharp_type, rust_type) VALUES ('int', 'i32'), ('int', 'i32')",
        """CREATE TABLE agent_memory (id INTEGER PRIMARY KEY, agent_id, agent_type, memory_key, memory_value JSON,
        importance, access_count DEFAULT 0, last_accessed, created_at)""",
    ]:
        sql(path, statement)
    with Memory(path) as memory:
        [pattern] = memory.patterns.all()
        assert (pattern.confidence, pattern.applies, len(memory.types.all())) == (0.8, False, 10)
        taught = memory.patterns.record("a.B()", "a.b()")
        assert (taught.id, taught.usage_count, taught.success_count, taught.applies) == (pattern.id, 4, 2, True)
        memory.notes.store("a", "k", 1.0)
        assert repr(memory.notes.recall("a", "k")) == "1.0"


def test_two_memories_give_one_record_the_same_id(memory):
    with Memory() as other:
        other.patterns.record("first", "first")
        assert other.patterns.record("a\r\n+ b", "c").id == memory.patterns.record("a\n+ b", "c").id
        assert other.links.save(Link((DEPOSIT,))).id == memory.links.save(Link((DEPOSIT,))).id
        assert len(memory.patterns.all()) == 1


def test_counts_derive_from_events_which_count_once(memory):
    pattern = memory.patterns.record("a", "b")
    for success in [True] + [False] * 30:
        memory.events.feedback(pattern.id, "checked", success=success)
    for event in memory.events.of(pattern.id):
        memory.events.add(event)
    after = memory.patterns.get(pattern.id)
    assert (after.usage_count, after.success_count, after.failure_count, after.confidence) == (32, 1, 30, 0.1)
    assert memory.events.tally(pattern.id).confidence == pytest.approx(2 / 33)


def test_the_latest_lesson_is_first_and_a_scope_limits_it(memory):
    for rust in ("old", "new", "old"):
        memory.patterns.record("F()", rust)
    memory.patterns.record("G()", "local", scope="Bank")
    assert [lesson.rust for lesson in memory.patterns.lessons()] == ["old", "new"]
    assert [lesson.rust for lesson in memory.patterns.lessons("Bank")] == ["local", "old", "new"]


def test_a_deletion_leaves_a_tombstone_until_the_record_returns(memory, path):
    pattern = memory.patterns.record("a", "b")
    assert (memory.patterns.forget(pattern.id), memory.patterns.forget(pattern.id)) == (True, False)
    assert sql(path, "SELECT kind, uid FROM tombstones") == [("conversion_patterns", pattern.id)]
    assert memory.patterns.record("a", "b").usage_count == 1
    assert sql(path, "SELECT * FROM tombstones") == []


def test_seeded_types_are_defaults_that_return_when_an_override_is_forgotten(memory):
    seeded = memory.types.all()
    assert (len(seeded), memory.types.overrides(), memory.types.forget("int")) == (10, [], False)
    imports = ("std::collections::{BTreeMap, btree_map}", "a::B")
    mapping = memory.types.set("Dictionary<TKey, TValue>", "BTreeMap<TKey, TValue>", imports)
    assert (memory.types.overrides(), mapping.imports, len(memory.types.all())) == ([mapping], imports, 10)
    assert memory.types.forget("Dictionary<K,V>")
    assert memory.types.all() == seeded


def test_a_link_joins_many_members_to_many_items(memory):
    link = memory.links.save(Link((DEPOSIT, OVERLOAD), (ITEM, replace(ITEM, path="x")), "drafted", "ported", "why"))
    assert memory.links.all() == memory.links.of_rust_file("rust\\src\\account.rs") == [link]
    assert memory.links.of_member("Bank\\Account.cs", OVERLOAD.name) == link
    alone = memory.links.save(Link((DEPOSIT,), mark="skipped"))
    assert sorted(memory.links.of_csharp_file(DEPOSIT.file), key=lambda found: found.mark) == [
        replace(link, members=(OVERLOAD,)),
        alone,
    ]
    assert memory.links.remove_member(OVERLOAD.file, OVERLOAD.name)
    assert memory.links.all() == [alone]


def test_a_moved_link_keeps_its_id_and_its_old_place_is_free(memory):
    link = memory.links.save(Link((DEPOSIT,), (ITEM,)))
    moved = memory.links.save(replace(link, members=(replace(DEPOSIT, file="Moved.cs"),)))
    newcomer = memory.links.save(Link((DEPOSIT,)))
    assert moved.id == link.id != newcomer.id
    assert len(memory.links.all()) == 2


def test_segments_pins_and_the_session_outlive_the_process(path):
    csharp = "int F(int a) => a;"
    segment = Segment(csharp, "x" * 6000, fingerprint_text(csharp), "bound", "A.cs", "A.F(int)")
    session = Session((Editor("A.cs", 3, 4),), "A.cs", {"member": "A.F(int)"}, ("next",))
    with Memory(path) as memory:
        memory.segments.save(replace(segment, rust="earlier"))
        memory.segments.save(segment)
        memory.pins.set("A.cs", "A.F(int)", {"returns": "i32"})
        assert memory.sessions.latest() is None
        memory.sessions.save(Session())
        memory.sessions.save(session)
    with Memory(path) as memory:
        renamed = fingerprint_text("int F(int b) => b;")
        assert (memory.segments.matching(renamed, "bound"), memory.segments.matching(renamed, "")) == ([segment], [])
        assert memory.pins.all() == {("A.cs", "A.F(int)"): {"returns": "i32"}}
        assert memory.sessions.latest() == session


def test_progress_may_fall_and_a_module_may_reopen(memory):
    assert memory.progress.update(".", "M", {"files_converted": 5, "conversion_status": "completed"}).end_time
    fallen = memory.progress.update(".", "M", {"files_total": 3, "conversion_status": "in_progress"})
    assert (fallen.files_converted, fallen.end_time, memory.progress.all()) == (3, None, [fallen])


def test_a_failed_transaction_stores_nothing(memory):
    with pytest.raises(AutoClaudeError), memory.transaction():
        memory.links.save(Link((DEPOSIT,)))
        memory.progress.record(".", "M", Conversion("A.cs", "a.rs", "h", duration_ms=-1))
    assert (memory.links.all(), memory.progress.all()) == ([], [])


def test_threads_share_a_memory(memory):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: memory.patterns.record("a", "b"), range(40)))
    assert memory.patterns.all()[0].usage_count == 40


def test_processes_that_start_together_lose_no_count(path):
    script = (
        "import sys, pathlib; from autoclaude.memory.store import Memory\n"
        "print(flush=True); input(); memory = Memory(pathlib.Path(sys.argv[1]))\n"
        "for _ in range(25): memory.patterns.record('a', 'b')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", script, path], **pipes) for _ in range(4)]
    for writer in writers:
        writer.stdout.readline()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda writer: writer.communicate(b"\n"), writers))
    assert [writer.returncode for writer in writers] == [0] * 4
    assert sql(path, "SELECT usage_count, (SELECT count(*) FROM type_mappings) FROM conversion_patterns") == [(100, 10)]
