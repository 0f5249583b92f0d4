"""Learning from edits, through the workspace as the server calls it on save."""

import pytest
from typer.testing import CliRunner

from autoclaude.cli.app import app
from autoclaude.workspace import Workspace
from support.porting import cargo, csproj, edit, run_json, write_files
from support.tools import require

SHOP = """\
public class Shop
{
    public int Stock = 3;
    public int Risk(int amount) => Vendor.Score(amount);
    public int Rank(int level) => Vendor.Score(level * 2);
    public int Mine() { var score = Vendor.Score(Stock); return score + 1; }
    public int Text(string name) => Vendor.Score(name);
}
"""
DEPOT = "public class Depot { public int Load(int weight) => Vendor.Score(weight); }"
GAP = 'todo!("Vendor.Score(amount)")'


class Port:
    def __init__(self, folder, files):
        self.folder = write_files(folder, files)
        Workspace.initialise(folder, None, [])
        self.workspace = Workspace(folder)
        self.learning = self.workspace.learning
        self.workspace.porting.convert([])

    def file(self, name="shop"):
        return next(self.folder.rglob(f"{name}.rs"))

    def rust(self, name="shop"):
        return " ".join(self.file(name).read_text(encoding="utf-8").split())

    def save(self, old, new, name="shop"):
        edit(self.file(name), old, new)
        return self.learning.learn(self.file(name))

    def follow(self, lessons):
        return self.workspace.decisions.carry_out(self.learning.follow(lessons))

    def lessons(self):
        return [each for each in self.workspace.feedback.patterns() if each.kind in ("lesson", "type", "name")]


@pytest.fixture
def port(tmp_path):
    projects = {"Shop/Shop.csproj": csproj(), "Depot/Depot.csproj": csproj()}
    port = Port(tmp_path, projects | {"Shop/Shop.cs": SHOP, "Depot/Depot.cs": DEPOT})
    yield port
    port.workspace.close()


def test_a_lesson_is_personal_and_stays_in_its_module_until_it_is_confirmed(port):
    lessons = port.save(GAP, "vendor::score(amount)")
    [lesson] = lessons.learned
    assert (lesson.csharp, lesson.rust, lesson.result) == ("Vendor.Score($x:int)", "vendor::score($x)", "int")
    assert (lesson.personal, lesson.scope, lesson.helps) == (True, "Shop", 2)
    port.follow(lessons)
    assert "let score = vendor::score(self.stock); score + 1" in port.rust()
    assert 'todo!("Vendor.Score(name)")' in port.rust()
    assert "todo!" in port.rust("depot")

    port.follow(port.learning.confirm(lesson.id[:6]))
    assert "vendor::score(weight)" in port.rust("depot")
    assert [each.personal for each in port.lessons()] == [False]


def test_the_same_edit_never_counts_twice_but_the_same_lesson_elsewhere_does(port):
    port.save(GAP, "vendor::score(amount)")
    assert port.save("vendor::score(amount)", "// Checked.\nvendor::score(  amount )").learned == []
    next(port.folder.rglob("*.learning")).write_text("{ damaged")
    assert port.learning.learn().learned == []
    assert [(each.personal, each.usage_count) for each in port.lessons()] == [(True, 1)]

    [again] = port.save('todo!("Vendor.Score(weight)")', "vendor::score(weight)", "depot").learned
    assert (again.status, again.personal, again.scope) == ("seen again", False, None)


def test_a_changed_or_reverted_edit_takes_its_lesson_back(port):
    [first] = port.save(GAP, "vendor::scor(amount)").learned
    lessons = port.save("scor(", "score(")
    assert lessons.withdrawn == [first.id]
    assert [each.rust for each in port.lessons()] == ["vendor::score($x)"]
    port.follow(lessons)
    port.follow(port.save("vendor::score(amount)", GAP))
    assert port.lessons() == []
    assert "vendor::" not in port.rust()
    assert port.save(GAP, "vendor::score(amount)").learned


def test_a_lesson_outlives_a_new_draft_of_the_member_that_taught_it(port):
    port.save(GAP, "vendor::score(amount)")
    port.workspace.porting.convert([], force=True)
    assert port.learning.learn().withdrawn == []
    assert "vendor::score(amount)" in port.rust()


def test_an_undone_lesson_does_not_come_back_and_its_drafts_lose_it(port):
    lessons = port.save(GAP, "vendor::score(amount)")
    port.follow(lessons)
    port.follow(port.learning.undo(lessons.learned[0].id))
    assert port.rust().count("vendor::score") == 1
    assert port.save("vendor::score(amount)", "vendor::score(amount) // Again.").learned == []
    assert port.lessons() == []


def test_edits_made_during_a_pause_teach_nothing_then_or_later(port):
    port.learning.pause()
    assert port.save(GAP, "vendor::score(amount)").paused
    edit(port.file("depot"), 'todo!("Vendor.Score(weight)")', "other(weight)")
    port.learning.pause(False)
    assert port.learning.learn().learned == []
    assert port.save("vendor::score(amount)", 'println!("again");\n vendor::score(amount)').learned == []
    assert port.save('todo!("Vendor.Score(name)")', "name.len() as i32").learned


def test_a_property_as_the_receiver_becomes_a_typed_hole(tmp_path):
    item = 'public class Item { public string Name => "a" + 1; }'
    port = Port(tmp_path, {"Shop.cs": item + " class Shop { string F(Item item) => item.Name.Slug(); }"})
    [lesson] = port.save('todo!("item.Name.Slug()")', "slug::slugify(item.name())").learned
    port.workspace.close()
    assert (lesson.csharp, lesson.rust) == ("$x:string.Slug()", "slug::slugify($x)")


def test_an_edited_member_is_recalled_with_the_traits_that_it_needs(tmp_path):
    port = Port(tmp_path, {"Shop.cs": "class Shop {\n bool F(string s) => s.Length > 3;\n}"})
    port.save("> 3", "> 4")
    port.workspace.close()
    said = CliRunner().invoke(app, ["-C", str(tmp_path), "suggest", "Shop.cs:2"]).stdout
    exact = said.partition("// translation")[0]
    assert "> 4" in exact
    assert "use crate::dotnet::Utf16;" in exact


def test_a_rename_that_is_carried_to_its_caller_is_one_lesson(tmp_path):
    port = Port(tmp_path, {"Shop.cs": "static class Shop { static int Tax(int a) => a; static int F() => Tax(1); }"})
    port.file().write_text(port.file().read_text().replace("tax(", "sales_tax("))
    lessons = port.learning.learn()
    port.workspace.close()
    assert ([(each.kind, each.rust) for each in lessons.learned], lessons.passed_over) == ([("name", "sales_tax")], [])


def test_arithmetic_becomes_a_method_only_where_both_give_the_same_numbers(tmp_path):
    members = [
        "int Top(int a, int b) => a > b ? a : b;",
        "uint Pages(uint a) => (a + 3) / 4;",
        "int Slot(int a, int n) => (a % n + n) % n;",
        "int Cap(int a) => a > 1000 ? 1000 : a;",
    ]
    port = Port(tmp_path, {"Shop.cs": f"public class Shop {{ {' '.join(members)} }}"})
    edit(port.file(), "if a > b { a } else { b }", "a.max(b)")
    edit(port.file(), "(a + 3) / 4", "a.div_ceil(4)")
    edit(port.file(), "(a % n + n) % n", "a.rem_euclid(n)")
    lessons = port.save("if a > 1000 { 1000 } else { a }", "a.min(8000)")
    port.workspace.close()
    assert [each.rust for each in lessons.learned] == ["$x.max($y)", "$x.div_ceil(4)"]
    assert [each.reason.partition(" where ")[0] for each in lessons.passed_over] == ["it gives another result"] * 2


@pytest.mark.parametrize(
    ("rust", "reason"),
    [
        ("vendor::score(amount", "its Rust does not parse yet"),
        ("amount", "it leaves out the call"),
        ("vendor::score(todo!())", "it is not finished"),
        ("0", "it leaves out `amount`"),
        ("vendor::score(amount) + 1", "it changes what the code does"),
        ("vendor::score(amount, self.stock)", "it uses `self`, which that C# does not"),
    ],
)
def test_unfinished_and_one_off_rust_gives_no_rule(port, rust, reason):
    lessons = port.save(GAP, rust)
    assert lessons.learned == []
    assert [each.reason for each in lessons.passed_over] == ([reason] if reason else [])


def test_a_correction_of_a_lesson_replaces_it_and_says_which_example_changes(port):
    lessons = port.save(GAP, "vendor::score(amount)")
    port.follow(lessons)
    corrected = port.save("vendor::score(level * 2)", "risk::rate(level * 2)")
    assert corrected.learned[0].replaces == [lessons.learned[0].id]
    [changed] = corrected.changed_examples
    assert (changed.expected, changed.actual) == ("vendor::score(amount)", "risk::rate(amount)")
    port.follow(corrected)
    assert "risk::rate(self.stock)" in port.rust()
    assert "vendor::score(amount)" in port.rust()


def test_the_crate_and_the_imports_that_an_edit_added_reach_another_module(port):
    edit(port.file().parents[1] / "Cargo.toml", "[package]", '[dependencies]\nrisk-rs = "2.1"\n\n[package]')
    port.file().write_text("use risk_rs::{Rated, Scale};\n" + port.file().read_text())
    [lesson] = port.save(GAP, "amount.rate(Scale::Wide)").learned
    port.follow(port.learning.confirm(lesson.id))
    assert "use risk_rs::{Rated, Scale};" in port.rust("depot")
    assert "weight.rate(Scale::Wide)" in port.rust("depot")
    assert 'risk-rs = "2.1"' in (port.file("depot").parents[1] / "Cargo.toml").read_text()


def test_the_command_reports_lessons_from_a_file_saved_on_windows(port):
    port.file().write_bytes(
        port.file().read_text().replace(GAP, "vendor::score(amount)").replace("\n", "\r\n").encode("utf-8-sig")
    )
    [lesson] = run_json(port.folder, "learn")["learned"]
    assert (lesson["csharp"], lesson["rust"]) == ("Vendor.Score($x:int)", "vendor::score($x)")


def test_the_command_refuses_a_file_that_is_not_rust(port):
    done = CliRunner().invoke(app, ["-C", str(port.folder), "learn", "Shop/Shop.cs"])
    assert "is not a Rust file" in str(done.exception)


PROGRAM = """\
using System;
using System.Collections.Generic;

public class Program
{
    static int calls;
    string title = "shelf";
    List<int> sizes = new() { 3, 1, 2 };

    static int Next() => ++calls;
    static string Loud(string text) => Text.Shout(text);
    static int Twice(int n) => Numbers.Double(n);
    static void Order(List<int> items) { Lists.Sort(items); }
    static string? Tail(string text) => Text.After(text, "=");

    string Report(string? note)
    {
        var total = 10;
        Lists.Sort(sizes);
        var rest = Text.After(title, "e") ?? "none";
        return $"{Text.Shout(title).Length} {Text.Shout(note!)} {Numbers.Double(Next() + total)} {sizes[0]} {rest}";
    }

    static void Main() => Console.WriteLine(new Program().Report("hi"));
}
"""


def test_learned_rust_compiles_and_runs_where_values_are_held_in_other_ways(tmp_path):
    port = Port(tmp_path, {"App/App.csproj": csproj(), "App/Program.cs": PROGRAM})
    [file] = [each for each in tmp_path.rglob("*.rs") if "Text.Shout" in each.read_text()]
    edit(file, 'todo!("Text.Shout(text)")', "text.to_uppercase()")
    edit(file, 'todo!("Numbers.Double(n)")', "let mut total = n; total += n; total")
    edit(file, 'todo!("Lists.Sort(items);")', "items.sort()")
    edit(file, "items: &[i32]", "items: &mut [i32]")
    edit(file, 'todo!("Text.After(text, \\"=\\")")', 'text.split_once("=").map(|(_, rest)| rest.to_string())')
    lessons = port.learning.learn()
    assert len(lessons.learned) == 4
    port.follow(lessons)
    assert cargo(require("cargo"), tmp_path / "rust", "run", "--quiet", "--offline") == "5 HI 22 1 lf\n"
