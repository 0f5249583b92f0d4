"""`link`, `unlink`, `mark`, `next` and `status`, as a user types them."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from autoclaude import MemoryManager
from autoclaude.cli.app import app
from autoclaude.errors import AutoClaudeError
from autoclaude.memory.store import Memory
from autoclaude.workspace import Workspace
from support.porting import FEE, RISK, TOTAL, bank, csproj, edit, snapshot, write_files

SHAPES = """\
namespace Art;

public enum Color { Red, Green }

public class Shape
{
    int sides;
    public int Width { get; set; }
    public int Grow(int by) => Width + by;
    public int Grow(long by) => Width + (int)by;
}
"""
BY_HAND = """\
pub enum Colour {
    Rouge,
    #[default]
    Vert(u8, u8),
}

pub struct Figure {
    edges: u8,
    w: i32,
}

impl Figure {
    pub fn enlarge(&self, by: i64) -> i32 {
        self.w + by as i32
    }
}
"""


class Port:
    def __init__(self, folder):
        self.folder = folder
        Workspace.initialise(folder, None, [])

    def run(self, *arguments, status=0):
        done = CliRunner().invoke(app, ["-C", str(self.folder), *arguments], catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.stdout

    def json(self, *arguments, status=0):
        return json.loads(self.run(*arguments, "--json", status=status))

    def members(self):
        return {member["name"]: member for member in self.json("status", "--members")["members"]}

    def states(self):
        return {name: member["state"] for name, member in self.members().items()}

    def having(self, state):
        return {name for name, found in self.states().items() if found == state}


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    port = Port(bank(tmp_path_factory.mktemp("bank")))
    port.run("convert")
    return port.folder


@pytest.fixture
def port(converted, tmp_path):
    return Port(shutil.copytree(converted, tmp_path / "port"))


@pytest.fixture
def art(tmp_path):
    return Port(
        write_files(tmp_path, {"Art/Art.csproj": csproj(), "Art/Shapes.cs": SHAPES, "rust/src/lib.rs": BY_HAND})
    )


def test_a_stale_member_shows_its_diff_and_its_rust_and_fails_the_build(port):
    port.run("status", "--fail-on", "stale,orphan")
    edit(port.folder / "Bank/Account.cs", "=> 5", "=> 6")
    [stale] = port.json("status", "--fail-on", "stale", status=1)["stale"]
    assert stale["diff"].split("\n")[1:] == ["-public int Fee() => 5;", "+public int Fee() => 6;"]
    rust = (port.folder / stale["rust_file"]).read_text().split("\n")
    assert "fn fee(" in rust[stale["rust_line"] - 1]
    assert "+public int Fee() => 6;" in port.run("status")
    port.run("status", "--fail-on", "stail", status=2)


def test_marking_up_to_date_holds_until_the_rust_is_undone_or_the_csharp_moves_again(port):
    csharp, rust = port.folder / "Bank/Account.cs", port.folder / "rust/src/account.rs"
    edit(csharp, "=> 5", "=> 6")
    edit(rust, " 5\n", " 2 * 3\n")
    assert port.having("stale") == {FEE}
    port.run("mark", "ported", "Bank/Account.cs:5")
    assert port.json("convert")["kept"] == [FEE]
    assert port.states()[FEE] == "ported"
    edit(rust, " 2 * 3\n", " 5\n")
    assert port.having("stale") == {FEE}
    edit(rust, " 5\n", " 2 * 3\n")
    assert port.having("stale") == set()
    edit(csharp, "=> 6", "=> 7")
    assert port.having("stale") == {FEE}


def test_a_removed_member_is_an_orphan_and_no_look_alike_takes_its_link(port):
    edit(port.folder / "Bank/Account.cs", "Total(int amount) => amount + Fee()", "Net(int amount) => amount - Fee()")
    [orphan] = port.json("status", "--fail-on", "orphan", status=1)["orphans"]
    assert (orphan["name"], orphan["rust_item"]) == (TOTAL, "Account::total")
    assert port.having("pending") == {"Bank.Account.Net(int)"}
    port.run("convert")
    assert "fn total(" in (port.folder / "rust/src/account.rs").read_text()
    port.run("unlink", "Account.Total")
    assert port.json("status")["orphans"] == []


def test_a_twin_that_was_there_before_is_not_a_move(port):
    twin = "namespace Bank;\npublic class Loan\n{\n    public int Fee() => 5;\n}\n"
    write_files(port.folder, {"Bank/Loan.cs": twin})
    port.run("status")
    edit(port.folder / "Bank/Account.cs", "public int Fee() => 5;", "")
    assert port.states()["Bank.Loan.Fee()"] == "pending"


def test_a_file_that_is_copied_first_and_deleted_later_has_moved(port):
    before = port.states()
    shutil.copy(port.folder / "rust/src/account.rs", port.folder / "rust/src/konto.rs")
    port.run("status")
    (port.folder / "rust/src/account.rs").unlink()
    assert port.states() == before
    assert port.members()[FEE]["rust_file"] == "rust/src/konto.rs"


def test_a_new_name_and_new_parameters_keep_the_link_and_the_pin(port):
    edit(port.folder / "Bank/Account.cs", "Total(int amount) => amount +", "GrandTotal(int amount) => 1 + amount +")
    edit(port.folder / "Bank/Account.cs", "Fee() => 5", "Fee(int tier = 0) => 5")
    stale = {member["name"]: member["rust_item"] for member in port.json("status")["stale"]}
    assert stale == {"Bank.Account.GrandTotal(int)": "Account::total", "Bank.Account.Fee(int)": "Account::fee"}
    with Memory(port.folder / ".autoclaude/memory.db") as memory:
        pins = {name: pin for (_, name), pin in memory.pins.all().items()}
    assert TOTAL not in pins
    assert list(pins["Bank.Account.GrandTotal(int)"]["functions"]) == ["method GrandTotal/1"]


def test_links_are_many_to_many_and_their_rust_is_never_written_over(art):
    art.run("link", "Shape.Grow(int)", "Art/Shapes.cs:10", "Figure::enlarge")
    art.run("link", "Shape.Width", "--rust", "Figure.w")
    art.run("link", "Shape.sides", "rust/src/lib.rs:8")
    art.run("link", "Color.Green", "rust/src/lib.rs::Colour::Vert")
    assert {name: [item["path"] for item in member["rust_items"]] for name, member in art.members().items()} == {
        "Art.Color": ["Colour", "Colour::Vert"],
        "Art.Shape": ["Figure", "Figure.edges"],
        "Art.Shape.Width": ["Figure.w"],
        "Art.Shape.Grow(int)": ["Figure::enlarge"],
        "Art.Shape.Grow(long)": ["Figure::enlarge"],
    }
    art.run("convert")
    assert [path.read_text() for path in (art.folder / "rust").rglob("*.rs")] == [BY_HAND]
    edit(art.folder / "Art/Shapes.cs", "(int)by", "(short)by")
    edit(art.folder / "rust/src/lib.rs", "    w: i32,\n", "")
    edit(art.folder / "rust/src/lib.rs", "Vert(", "Green(")
    assert (art.having("stale"), art.having("pending")) == ({"Art.Shape.Grow(long)"}, {"Art.Shape.Width"})
    assert art.members()["Art.Color"]["rust_items"][1]["path"] == "Colour::Green"
    art.run("unlink", "Color", "Colour::Green")
    art.run("unlink", "Figure::enlarge")
    assert art.having("ported") == {"Art.Color", "Art.Shape"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_rename_is_followed_however_the_files_are_saved(art, encoding):
    art.run("link", "Shape.Grow(int)", "rust/src/lib.rs:14")
    for file, text in (("Art/Shapes.cs", SHAPES), ("rust/src/lib.rs", BY_HAND.replace("enlarge", "swell"))):
        (art.folder / file).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    grow = art.members()["Art.Shape.Grow(int)"]
    assert (grow["state"], grow["rust_item"], grow["rust_line"]) == ("ported", "Figure::swell", 13)


def test_a_member_marked_ported_without_rust_is_watched_and_not_drafted(art):
    art.run("mark", "ported", "Shape.Grow(long)")
    art.run("convert")
    assert art.members()["Art.Shape.Grow(long)"]["rust_file"] is None
    edit(art.folder / "Art/Shapes.cs", "(int)by", "(short)by")
    assert art.having("stale") == {"Art.Shape.Grow(long)"}


def test_a_file_can_be_linked_to_a_file(art):
    art.run("link", "Art/Shapes.cs", "rust/src/lib.rs")
    (art.folder / "rust/src/lib.rs").rename(art.folder / "rust/src/art.rs")
    edit(art.folder / "Art/Shapes.cs", "Red, Green", "Red, Green, Blue")
    [stale] = art.json("status")["stale"]
    assert (stale["name"], stale["rust_file"]) == ("Art.Color", "rust/src/art.rs")


@pytest.mark.parametrize(
    ("target", "count"),
    [
        ("Art/Shapes.cs:8", 1),
        ("Art.Shape.Grow(long)", 1),
        ("Shape.Grow", 2),
        ("Shape", 4),
        ("Art\\Shapes.cs", 5),
        ("**/Sh*.cs", 5),
        ("Art/**", 5),
    ],
)
def test_skipping_takes_a_member_a_type_a_file_or_a_glob(art, target, count):
    art.run("mark", "skipped", target, "--reason", "it's <old>")
    skipped = [member["reason"] for member in art.members().values() if member["state"] == "skipped"]
    assert skipped == ["it's <old>"] * count
    art.run("mark", "pending", target)
    assert art.having("skipped") == set()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("mark", "skipped", "Shape.Groww"), "Did you mean Art.Shape.Grow"),
        (("mark", "skipped", "Shape", "Gone/*.cs"), "No C# file or member matches"),
        (("mark", "skipped", "Art/Shapes.cs:99"), "has no line 99"),
        (("link", "Shape.Grow", "Figure::enlarge"), r"could be Art.Shape.Grow\(int\), Art.Shape.Grow\(long\)"),
        (("link", "Shape", "Figure::shrink"), "No Rust item is named"),
        (("link", "Shape"), "no doubtful link"),
        (("unlink", "Shape"), "There is no link"),
    ],
)
def test_a_wrong_target_changes_nothing(art, arguments, message):
    with pytest.raises(AutoClaudeError, match=message):
        art.run(*arguments)
    assert set(art.states().values()) == {"pending"}


def test_a_mark_outranks_the_rust_but_not_its_deletion(port):
    port.run("mark", "ported", RISK)
    port.run("mark", "pending", FEE)
    assert (port.having("drafted"), port.having("pending")) == (set(), {FEE})
    port.run("convert")
    assert set(port.states().values()) == {"ported"}
    shutil.rmtree(port.folder / "rust")
    assert port.having("ported") == set()


def test_next_gives_leaves_first_and_cycles_together(tmp_path):
    maths = """public static class Maths {
        public static int Top(int n) => Even(n) ? Leaf("a") : 0;
        public static bool Even(int n) => n == 0 || Odd(Leaf(n));
        public static bool Odd(int n) => n != 0 && Even(n - 1);
        public static int Leaf(string s) => Top2();
        public static int Top2() => Leaf(2);
        public static int Leaf(int n) => n - 1;
    }"""
    app_code = "public static class App { public static int Run() => Maths.Top(3); }"
    files = {"App/App.csproj": csproj("Lib"), "App/App.cs": app_code, "Lib/Lib.csproj": csproj(), "Lib/M.cs": maths}
    port = Port(write_files(tmp_path, files))

    def order(*arguments):
        return [
            [m["name"].removeprefix("Maths.") for m in step["members"]]
            for step in port.json("next", *arguments)["next"]
        ]

    rest = [["Leaf(int)"], ["Even(int)", "Odd(int)"], ["Top2()"], ["Leaf(string)"], ["Top(int)"], ["App.Run()"]]
    assert order() == [["Maths"], ["App"], *rest]
    port.run("mark", "skipped", "Leaf(int)", "Lib/M.cs:1")
    assert order("Maths.Odd") == [["Even(int)", "Odd(int)"]]
    edit(tmp_path / "Lib/M.cs", "Even(n - 1)", "n > 1")
    assert order("Maths.Even") == [["Odd(int)"], ["Even(int)"]]
    assert "now" in port.run("next", "--limit", "1")


def test_the_statistics_agree_with_the_ledger(port):
    def successful():
        with MemoryManager(port.folder) as manager:
            stats = manager.get_conversion_stats()
        assert (stats.total_conversions, stats.projects_touched) == (1, 1)
        assert stats.successful == port.json("status")["modules"][0]["files_converted"]
        return stats.successful

    assert successful() == 0
    edit(port.folder / "rust/src/account.rs", 'todo!("', 'score("')
    port.run("status")
    assert successful() == 1
    shutil.rmtree(port.folder / "rust")
    port.run("status")
    assert successful() == 0


def test_the_page_is_never_written_over_code(port):
    before = snapshot(port.folder / "Bank")
    with pytest.raises(AutoClaudeError, match="not written over"):
        port.run("status", "--html", "Bank/Account.cs")
    assert snapshot(port.folder / "Bank") == before
