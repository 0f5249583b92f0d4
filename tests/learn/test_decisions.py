"""What a changed decision does to a port, what is missing from one, and how feedback reaches suggestions."""

import json
import shlex

import pytest
from typer.testing import CliRunner

from autoclaude.cli.app import app
from autoclaude.errors import AutoClaudeError
from autoclaude.learn.outcomes import CompileError
from autoclaude.port.files import Change, write
from autoclaude.port.selection import Lines
from autoclaude.workspace import Workspace
from support.porting import accept, edit, snapshot, write_files

SHOP = """\
public class Shop
{
    public int One(int n) => Vendor.Score(n);
    public int Two(int n) => Vendor.Score(n * 2);
    public int Three(int n) => Vendor.Score(3);
    public int Both(int n) => Audit.Check(Vendor.Score(n));
    public void Often(int n) { Log.Info(n); Log.Info(n, 1); Log.Info(2); Log.Info(3); Log.Info(4); }
    public int Sum(int a, int b) => a + b;
    public decimal Price(decimal d) => d;
    public double Root(double x) => System.Math.Sqrt(x);
    public double Hypot(double x) => System.Math.Sqrt(x * x);
    public double Later(double y) => System.Math.Sqrt(y) + 1;
}
"""
SCORE = ("teach", "--csharp", "Vendor.Score($x)", "--rust", "vendor::score($x)")


class Port:
    def __init__(self, folder, code=SHOP):
        self.folder = write_files(folder, {"Shop.cs": code})
        self.file, self.rust = folder / "Shop.cs", folder / "rust/src/shop.rs"
        self("init")
        self.workspace = Workspace(folder)

    def __call__(self, *arguments):
        return json.loads(self.says(*arguments, "--json"))

    def says(self, *arguments):
        return CliRunner().invoke(app, ["-C", str(self.folder), *arguments], catch_exceptions=False).stdout

    def teach(self, rust, csharp="Vendor.Score($x)"):
        return self("teach", "--csharp", csharp, "--rust", rust)["id"]

    def suggest(self, line):
        return self.workspace.porting.suggest(self.file, Lines(line, line)).suggestions

    def counts(self, pattern):
        shown = self("patterns", "show", pattern)
        return shown["success_count"], shown["failure_count"]


@pytest.fixture
def port(tmp_path):
    port = Port(tmp_path)
    yield port
    port.workspace.close()


def test_a_lesson_refreshes_drafts_lists_edits_and_retires_segments_until_it_is_forgotten(port):
    port("convert")
    edit(port.rust, 'todo!("Vendor.Score(n * 2)")', "legacy(n * 2)")
    edit(port.rust, 'todo!("Vendor.Score(3)")', "crate::vendor::score(3)")
    written = port.rust.read_text()
    preview = port(*SCORE, "--dry-run")
    assert (port.rust.read_text(), port("patterns", "list")["patterns"]) == (written, [])

    taught = port(*SCORE)
    assert preview == taught | {"dry_run": True}
    assert [place["line"] for place in taught["places"]] == [3, 4, 5, 6]
    assert (taught["edited"], len(taught["retired"])) == (["Shop.Two(int)"], 1)
    assert "Shop.One(int)" in taught["refreshed"]
    assert all(text in port.rust.read_text() for text in ("vendor::score(n)", "legacy(n * 2)"))
    assert not any("legacy" in each.rust for each in port.suggest(4))

    assert "Shop.One(int)" in port("patterns", "forget", taught["id"][:6])["refreshed"]
    assert port.rust.read_text() == written
    assert "legacy" in port.suggest(4)[0].rust


def test_a_dry_run_outside_a_workspace_creates_nothing(tmp_path):
    before = snapshot(write_files(tmp_path, {"Shop.cs": SHOP}))
    for change in (SCORE, ("types", "set", "decimal", "f64"), ("conventions", "set", "overflow", "wrap")):
        assert CliRunner().invoke(app, ["-C", str(tmp_path), *change, "--dry-run"]).exit_code == 0
    assert snapshot(tmp_path) == before


def test_a_more_specific_lesson_keeps_its_places_whatever_its_record(port):
    specific = port.teach("3", "Vendor.Score(3)")
    for _ in range(3):
        port("patterns", "feedback", specific, "harmful")
    assert [place["line"] for place in port(*SCORE)["places"]] == [3, 4, 6]


def test_types_and_conventions_are_carried_through(port):
    port("convert")
    edit(port.rust, "a + b", "b + a")
    wrapped = port("conventions", "set", "overflow", "wrap")
    assert (wrapped["edited"], wrapped["refreshed"]) == (["Shop.Sum(int, int)"], [])
    mapped = port("types", "set", "decimal", "Money", "--import", "money::Money")
    assert (mapped["refreshed"], mapped["edited"]) == (["Shop.Price(decimal)"], [])
    assert [place["member"] for place in mapped["places"]] == ["Shop.Price(decimal)"]
    assert "-> Money" in port.rust.read_text()


def test_refresh_catches_up_but_leaves_a_stale_member(port):
    port("convert")
    assert port(*SCORE, "--no-refresh")["refreshed"] == []
    edit(port.file, "n * 2", "n * 5")
    refreshed = port("refresh")["refreshed"]
    assert ("Shop.One(int)" in refreshed, "Shop.Two(int)" in refreshed) == (True, False)
    assert port("refresh")["files"] == []


def test_a_lesson_is_kept_when_the_rust_cannot_be_refreshed(port):
    port("convert")
    edit(port.rust, "impl Shop {", "impl Shop { {")
    broken = port.rust.read_text()
    lesson = port(*SCORE)["id"]
    assert (port.rust.read_text(), port("patterns", "show", lesson)["rust"]) == (broken, "vendor::score($x)")


def test_gaps_rank_by_the_members_completed_and_their_commands_work(port):
    found = port("gaps")
    rows = [(gap["construct"], gap["count"], gap["members"], gap["places"]) for gap in found["gaps"]]
    assert rows == [("Vendor.Score", 3, 4, 4), ("Log.Info", 1, 1, 5), ("Audit.Check", 0, 1, 1)]
    assert found["gaps"][0]["teach"] in port.says("gaps")
    port(*shlex.split(found["gaps"][0]["teach"])[1:])
    assert port("gaps")["complete"] == found["complete"] + 3
    for gap in found["gaps"][1:]:
        port(*shlex.split(gap["teach"])[1:])
    assert port("gaps")["gaps"] == []


def test_rivals_are_offered_and_choosing_one_makes_it_apply(port):
    old, new = port.teach("old($x)"), port.teach("new_score($x)")
    first, second, *_ = offered = port.suggest(3)
    assert (first.patterns, second.patterns, second.prefers, second.kind) == ((new,), (old,), old, "translation")
    write(port.workspace.editing.plan(port.file, ["Shop.One(int)"], second).changes)
    assert "old(n)" in port.rust.read_text()

    assert port.workspace.feedback.choose(second, offered) == [old]
    assert port.suggest(4)[0].patterns == (old,)
    port("convert")
    assert "Shop.Two(int)" in port("patterns", "feedback", old, "rejected")["refreshed"]
    assert "new_score(n * 2)" in port.rust.read_text()


def test_the_reason_for_a_rejection_is_shown_the_next_time(port):
    lesson = port.teach("vendor::score($x)")
    before = port.suggest(4)[0].score
    port.workspace.feedback.reject(port.suggest(3)[0], "panics on 0")
    port.workspace.feedback.reject(port.suggest(8)[0], "may overflow")
    port("patterns", "feedback", port.suggest(10)[0].patterns[0], "harmful", "--reason", "use libm")
    assert [port.suggest(line)[0].rejections for line in (4, 8, 11)] == [
        ("panics on 0",),
        ("may overflow",),
        ("use libm",),
    ]
    assert "Rejected before: panics on 0" in port.says("suggest", "Shop.cs:4")
    assert (port.counts(lesson), port.suggest(4)[0].score < before) == ((0, 1), True)


def test_accepting_undoing_editing_and_checking_are_counted(port):
    lesson = port.teach("vendor::score($x)")
    plan = accept(port.workspace, port.file, "Shop.One(int)")
    port.workspace.feedback.notice_undoing()
    assert port.counts(lesson) == (1, 0)
    write(Change(each.path, each.applied(), each.before or "") for each in plan.changes)
    port.workspace.feedback.notice_undoing()
    assert port.counts(lesson) == (1, 1)

    port("convert")
    edit(port.rust, "score(n * 2)", "score(n * 4)")
    edit(port.rust, "score(3)", "rate(3)")
    for _ in range(2):
        port.workspace.feedback.observe_edits()
    assert port.counts(lesson) == (1, 2)

    lines = port.rust.read_text().split("\n")
    at = next(at for at, line in enumerate(lines) if "vendor::score(n)" in line)
    one, two, three = (("Shop.cs", f"Shop.{name}(int)") for name in ("One", "Two", "Three"))
    port.workspace.feedback.checked([], [CompileError(one, at, 9, "in the signature")])
    assert port.counts(lesson) == (1, 2)
    for _ in range(2):
        port.workspace.feedback.checked([two, three], [CompileError(one, at + 1, 9, "no such module")])
    assert port.counts(lesson) == (2, 3)


def test_an_improvement_made_twice_is_offered_with_only_the_gain_that_was_given(port):
    for member in ("Shop.Root(double)", "Shop.Hypot(double)"):
        accept(port.workspace, port.file, member)
    edit(port.rust, "x.sqrt()", "fast::sqrt(x)")
    assert port.workspace.feedback.observe_edits() == []
    edit(port.rust, "(x * x).sqrt()", "fast::sqrt(x * x)")
    [improvement] = port.workspace.feedback.observe_edits()
    assert (improvement.csharp, improvement.rust, improvement.gain) == ("$a.sqrt()", "fast::sqrt($a)", None)

    port("patterns", "feedback", improvement.id, "--gain", "30")
    plain, improved, *_ = port.suggest(12)
    assert ("y.sqrt()" in plain.rust, "fast::sqrt(y) + 1.0" in improved.rust) == (True, True)
    assert "30%" in improved.explanation
    port("patterns", "forget", improvement.id)
    port.workspace.feedback.observe_edits()
    assert not any(each.kind == "translation" and "fast" in each.rust for each in port.suggest(12))


def test_search_shows_how_it_was_ported_before(port):
    port.teach("vendor::score($x)")
    port("convert")
    edit(port.rust, "vendor::score(3)", "THREE")
    lesson, by_hand, drafted, *_ = port("patterns", "search", "vendor.score")["results"]
    assert (lesson["kind"], by_hand["member"], "THREE" in by_hand["rust"]) == ("lesson", "Shop.Three(int)", True)
    assert (drafted["rust_file"], drafted["rust_lines"]) == ("rust/src/shop.rs", ["vendor::score(n)"])
    assert port("patterns", "search", "Vendor.Score(whatever)")["results"][0] == lesson
    assert "catalogue" in port.says("patterns", "search", "Math.Sqrt")
    assert port("patterns", "search", "%' OR 1=1 --")["results"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("show", "nothing"), "No pattern has the id"),
        (("forget", "List<T>.Add(T)"), "built in"),
        (("feedback", "List<T>.Add(T)", "chosen"), "no rival"),
        (("feedback", "List<T>.Add(T)", "--gain", "5"), "no improvement"),
        (("search", " "), "nothing to search"),
    ],
)
def test_bad_requests_are_refused_with_the_reason(port, arguments, message):
    with pytest.raises(AutoClaudeError, match=message):
        port("patterns", *arguments)


def test_callers_follow_a_lesson_that_changes_a_signature(tmp_path):
    code = "public class Bag { int n; public void Put() { Vendor.Bump(ref n); } public void Fill() { Put(); } }"
    port = Port(tmp_path, code)
    port("convert")
    taught = port("teach", "--csharp", "Vendor.Bump(ref $x)", "--rust", "vendor::bump(&mut $x)?")
    assert (taught["refreshed"], taught["conflicts"]) == (["Bag.Put()", "Bag.Fill()"], [])
    assert "self.put()?" in port.rust.read_text()


def test_places_are_found_in_every_file_whether_or_not_it_spells_the_name(port):
    write_files(port.folder, {"Till.cs": "class Till { int Ring() => Vendor.Score(Shop.Rate); }"})
    assert {place["file"] for place in port(*SCORE)["places"]} == {"Shop.cs", "Till.cs"}
    write_files(port.folder, {"Base.cs": "class Base { public static void Take(Stall s) { } } class Stall { }"})
    write_files(port.folder, {"Heir.cs": "class Heir { void Run() => Base.Take(new()); }"})
    implied = port("teach", "--csharp", "new Stall()", "--rust", "Stall::open()")
    assert [place["file"] for place in implied["places"]] == ["Heir.cs"]
