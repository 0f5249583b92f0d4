"""Two clones, and real git."""

import os
import random
import shutil
import subprocess

import pytest

from autoclaude import MemoryManager
from autoclaude.errors import AutoClaudeError
from autoclaude.memory import tables
from autoclaude.memory.links import Link, LinkedMember
from support.memories import Port
from support.porting import csproj, edit, snapshot, write_files
from support.tools import require

SHARED = [table.name for table in tables.SHARED]
SOURCES = {
    "Bank/Bank.csproj": csproj(),
    "Bank/Fees.cs": "public static class Fees { public static int Flat() => 5; }",
    "Shop/Shop.csproj": csproj(),
    "Shop/Cart.cs": "public static class Cart { public static int Size() => 2; }",
    ".gitignore": "/rust/Cargo.*\n",
}


class Clone(Port):
    def git(self, *arguments):
        environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        command = [require("git"), *identity, "-C", str(self.folder), *arguments]
        done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def share(self):
        done = self.sync()
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "Work")
        return done

    def pull(self, other):
        self.git("pull", "--no-rebase", "--no-edit", str(other.folder), "main")

    def clone(self, name):
        self.git("clone", ".", f"../{name}")
        return Clone(self.folder.parent / name)

    def set_type(self, csharp, rust):
        self.do(lambda w: w.teaching.set_type(csharp, rust, []))

    def conventions(self):
        return self.do(lambda w: w.teaching.conventions())

    def states(self):
        members = self.do(lambda w: w.porting.status(analyse=False)).members
        return {member.name: member.state for member in members if "(" in member.name}

    def without_merge_drivers(self):
        """As on a forge, which merges by git's default whatever the attributes say."""
        write_files(self.folder, {".git/info/attributes": "* merge=text\n"})
        return self


@pytest.fixture
def one(tmp_path):
    clone = Clone(write_files(tmp_path / "one", SOURCES), backupInterval=1e12)
    clone.git("init", "-b", "main")
    clone.share()
    return clone


def exchange(one, two):
    one.share()
    two.share()
    one.pull(two)
    two.pull(one)
    done = one.sync(), two.sync()
    assert one.records(*SHARED) == two.records(*SHARED)
    return done


def test_two_clones_teach_and_port_apart_and_end_with_the_same_memory(one):
    two = one.without_merge_drivers().clone("two").without_merge_drivers()
    for clone, lesson, project in ((one, "Aa", "Bank"), (two, "Ab", "Shop")):
        clone.teach(lesson)
        clone.teach("Both")
        clone.set_type(lesson, "u8")
        clone.do(lambda w, path=clone.folder / project: w.porting.convert([path]))
    exchange(one, two)
    assert one.git("status", "--porcelain") == two.git("status", "--porcelain") == ""
    fresh = one.clone("fresh")
    assert fresh.states() == two.states() == {"Fees.Flat()": "ported", "Cart.Size()": "ported"}
    assert (fresh.records(*SHARED), fresh.types()) == (one.records(*SHARED), {"Aa": "u8", "Ab": "u8"})
    exchange(one, two)
    with two.memory() as memory:
        assert sorted(lesson.usage_count for lesson in memory.patterns.all()) == [1, 1, 2]
    for file in one.own.glob("team/*/*"):
        lines = file.read_text(encoding="utf-8").splitlines()
        assert lines == sorted(lines)


def test_converting_again_does_not_undo_a_teammates_work_on_other_members(one):
    one.do(lambda w: w.porting.convert([]))
    write_files(one.folder, {"rust/target/debug/bank": ""})
    one.share()
    assert "target" not in one.git("ls-files")
    two = one.clone("two")
    two.do(lambda w: w.tracking.mark("skipped", ["Cart"], "Unused"))
    edit(one.folder / "Bank/Fees.cs", "5", "6")
    one.do(lambda w: w.porting.convert([]))
    assert one.sync().given["links"] == 1
    assert exchange(one, two)[0].rivals == []
    assert one.states() == two.states() == {"Fees.Flat()": "ported", "Cart.Size()": "skipped"}


def test_deletions_travel_and_a_record_can_return(one):
    lesson = one.teach("Old")
    one.set_type("int", "i64")
    one.share()
    two = one.clone("two")
    two.do(lambda w: w.teaching.forget_type("int"))
    with two.memory() as memory:
        memory.patterns.forget(lesson)
    one.teach("New")
    first, _ = exchange(one, two)
    assert (first.deleted["lessons"], one.lessons(), one.types()) == (1, ["New"], {})
    one.teach("Old")
    exchange(one, two)
    assert two.lessons() == ["New", "Old"]


def test_rivals_are_both_kept_until_someone_settles_them(one):
    two = one.clone("two")
    for clone, rust in ((one, "Cents"), (two, "Decimal")):
        clone.teach("Pay", rust.lower())
        clone.set_type("Money", rust)
    [rival] = exchange(one, two)[0].rivals
    assert (rival.about, [version.value for version in rival.versions]) == ("Money", ["Decimal", "Cents"])
    assert (one.lessons(), one.types()) == (["Pay", "Pay"], {"Money": "Decimal"})
    one.set_type("Money", "Cents")
    assert (exchange(one, two)[1].rivals, two.types()) == ([], {"Money": "Cents"})


def test_a_change_replaces_what_its_writer_saw_whatever_the_clocks_say(one):
    one.set_type("Money", "Cents")
    with one.memory() as memory:
        memory._database.sql("UPDATE type_mappings SET updated_at = '2999-01-01 00:00:00' WHERE uid NOT NULL")
    one.share()
    two = one.clone("two")
    two.set_type("Money", "Decimal")
    assert (exchange(one, two)[0].rivals, one.types()) == ([], {"Money": "Decimal"})


def test_memory_and_progress_follow_the_branch(one):
    one.git("switch", "-c", "feature")
    one.teach("Feature")
    assert one.states()["Fees.Flat()"] == "pending"
    with one.memory() as memory:
        memory.links.save(Link((LinkedMember("Bank/Fees.cs", "Fees.Flat()"),), state="skipped", mark="skipped"))
    one.share()
    one.git("switch", "main")
    left = one.sync()
    assert (left.absent["lessons"], left.files, one.lessons(), one.states()["Fees.Flat()"]) == (1, [], [], "pending")
    assert (one.folder / left.backup).is_file()
    one.teach("Featurd")
    one.share()
    one.git("switch", "feature")
    assert (one.lessons(), one.states()["Fees.Flat()"]) == (["Feature"], "skipped")
    one.git("merge", "--no-edit", "main")
    assert one.lessons() == ["Featurd", "Feature"]


def test_what_is_personal_stays_and_what_is_not_synced_survives_a_pull(one):
    two = one.clone("two")
    with one.memory() as memory:
        memory.patterns.record("Secret.Run($x)", "secret($x)", origin="learned", personal=True)
        memory.types.set("Secret", "u8", origin="learned")
        memory.notes.store("agent", "secret", 1)
    assert one.share().given == {}
    two.teach("Mine")
    one.teach("Theirs")
    one.share()
    two.pull(one)
    assert (two.lessons(), two.git("status", "--porcelain")) == (["Mine", "Theirs"], "")


def test_lost_files_are_written_again_rather_than_obeyed(one):
    one.teach("Precious")
    one.sync()
    shutil.rmtree(one.own / "team")
    assert (one.lessons(), one.sync().given["lessons"]) == (["Precious"], 1)
    one.database.unlink()
    assert one.lessons() == ["Precious"]


def test_conventions_merge_and_an_unset_travels(one):
    def set_convention(clone, key, value):
        clone.do(lambda w: w.teaching.set_convention(key, value))

    set_convention(one, "overflow", "wrap")
    set_convention(one, "errors", "panic")
    one.share()
    two = one.clone("two")
    one.do(lambda w: w.teaching.unset_convention("overflow"))
    set_convention(one, "errors", "result")
    set_convention(two, "members.Flat.result", "u8")
    exchange(one, two)
    assert one.conventions() == two.conventions() == {"errors": "result", "members.Flat.result": "u8"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [("<<<<<<< HEAD", "conflict marker"), ('{"uid": "x", "csh', "not a whole"), ('{"uid": "x"}', "NOT NULL")],
)
def test_a_bad_line_is_named_and_changes_nothing(one, line, cause):
    one.teach("First")
    one.sync()
    [file] = one.own.glob("team/lessons/*")
    file.write_text(f"{file.read_text()}{line}\n")
    one.teach("Second")
    assert f"{file.name}, line 2" in one.warnings[0]
    before = one.records(), snapshot(one.own / "team")
    with pytest.raises(AutoClaudeError, match=f"{file.name}, line 2: .*{cause}"):
        one.sync()
    assert (one.records(), snapshot(one.own / "team")) == before


@pytest.mark.parametrize(("interval", "found"), [(0.001, 1), (1e9, 0)])
def test_an_open_manager_looks_every_sync_interval(tmp_path, interval, found):
    giver, taker = Port(tmp_path / "giver"), Port(tmp_path / "taker", syncInterval=interval)
    giver.teach("News")
    giver.sync()
    with MemoryManager(taker.folder) as manager:
        for file in giver.own.glob("team/*/*"):
            saved = b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n")
            write_files(taker.own, {file.relative_to(giver.own): saved})
        assert manager.get_conversion_stats().total_patterns == found


def test_random_work_in_two_clones_converges(one):
    chance, two = random.Random(4), one.without_merge_drivers().clone("two").without_merge_drivers()
    for _ in range(3):
        for clone in (one, two):
            with clone.memory() as memory:
                for _ in range(8):
                    name, other = chance.sample("ABCD", 2)
                    members = tuple(LinkedMember("A.cs", each) for each in (name, other)[: chance.randint(1, 2)])
                    step, *arguments = chance.choice(
                        [
                            (memory.patterns.record, f"{name}()", f"{other}()"),
                            (memory.types.set, name, other),
                            (memory.types.forget, name),
                            (memory.links.save, Link(members, reason=other)),
                            (memory.links.remove_member, "A.cs", name),
                            *((memory.patterns.forget, each.id) for each in memory.patterns.all()[:1]),
                        ]
                    )
                    step(*arguments)
        exchange(one, two)
    fresh = one.clone("fresh")
    fresh.sync()
    assert fresh.records(*SHARED) == one.records(*SHARED)
