"""Where suggestions come from, and in what order."""

from contextlib import closing

import pytest

from autoclaude import MemoryManager
from autoclaude.port.files import write
from autoclaude.port.selection import Lines, Selection
from autoclaude.workspace import Workspace
from support.porting import TOTAL, bank, edit, write_files

PRICE = "class Price\n{\n    public int Twice(int n) => /* old */ n + n;\n}\n"


@pytest.fixture
def workspace(tmp_path):
    Workspace.initialise(bank(tmp_path), None, [])
    with closing(Workspace(tmp_path)) as opened:
        yield opened


@pytest.fixture
def settled(tmp_path, workspace):
    """`Twice` is ported, and its body rewritten by hand."""
    write_files(tmp_path, {"Bank/Price.cs": PRICE})
    workspace.porting.convert([])
    edit(tmp_path / "rust/src/price.rs", "n + n", "n.saturating_mul(2)")

    def suggest(csharp):
        write_files(tmp_path, {"Bank/Price.cs": csharp})
        return workspace.porting.suggest(tmp_path / "Bank/Price.cs", Lines(3, 3)).suggestions

    assert suggest(PRICE)[0].kind == "exact"
    return suggest


def test_settled_rust_is_recalled_with_the_new_names_and_comments(settled):
    exact, translation = settled(PRICE.replace("n)", "count)").replace("old */ n + n", "new */ count + count"))
    assert (exact.kind, exact.score, translation.kind) == ("exact", 1, "translation")
    assert "count.saturating_mul(2)" in exact.rust
    assert (exact.rust.count("new"), exact.rust.count("old")) == (1, 0)
    assert "Price.Twice(int)" in exact.explanation


def test_similar_csharp_gets_a_reference_with_its_differences(settled):
    translation, fuzzy = settled(PRICE.replace("n + n", "n + n + 1"))
    assert (translation.kind, fuzzy.kind) == ("translation", "fuzzy")
    assert "saturating_mul" in fuzzy.rust
    assert [line[0] for line in fuzzy.differences] == ["-", "+"]


def test_a_line_that_is_only_half_alike_is_no_reference(workspace):
    line = "bool IsOpen(Door door) => door.Angle > Limit(door);"
    lines = line.replace(" =>", "\n    =>")
    with MemoryManager(workspace.root) as memory:
        memory.record_pattern("bool IsLong(string s) => s.Length > 80;", "s.len() > 80", "file_conversion")
        assert 0.5 <= memory.find_similar_pattern(line).similarity < 0.6
    kinds = [{found.kind for found in workspace.porting.suggest_code(code).suggestions} for code in (line, lines)]
    assert kinds == [{"translation"}, {"translation", "fuzzy"}]


def test_the_same_tokens_bound_to_other_types_are_not_exact(tmp_path, workspace):
    csharp = "class Price\n{\n    int size = 1;\n    public int Twice(int n) => n + (int)size;\n}\n"
    file = write_files(tmp_path, {"Bank/Price.cs": csharp}) / "Bank/Price.cs"
    workspace.porting.convert([])
    edit(tmp_path / "rust/src/price.rs", "n + ", "1 + n + ")
    assert workspace.porting.suggest(file, Lines(4, 4)).suggestions[0].kind == "exact"
    edit(file, "int size", "long size")
    assert [found.kind for found in workspace.porting.suggest(file, Lines(4, 4)).suggestions] == [
        "translation",
        "fuzzy",
    ]


def test_convert_reuses_settled_rust(tmp_path, workspace, settled):
    (tmp_path / "rust/src/price.rs").unlink()
    for _ in range(2):
        workspace.porting.convert([])
        assert "saturating_mul" in (tmp_path / "rust/src/price.rs").read_text()
    workspace.porting.convert([], force=True)
    assert [found.kind for found in settled(PRICE)] == ["translation"]


def test_an_accepted_draft_does_not_hide_a_later_mapping(tmp_path, workspace):
    file = tmp_path / "Bank/Account.cs"
    plan = workspace.editing.plan(file, [TOTAL])
    write(plan.changes)
    workspace.editing.accept([plan])
    assert [found.kind for found in workspace.porting.suggest(file, Lines(7, 7)).suggestions] == ["exact"]
    workspace.teaching.set_type("int", "i64", [])
    best = workspace.porting.suggest(file, Lines(7, 7)).suggestions[0]
    assert (best.kind, "amount: i64" in best.rust) == ("translation", True)


def test_a_whole_file_is_shown_as_it_would_be_placed(tmp_path, workspace):
    [whole] = workspace.porting.suggest(tmp_path / "Bank/Account.cs").suggestions
    workspace.porting.convert([])
    assert (tmp_path / "rust/src/account.rs").read_text().endswith(whole.rust + "\n")
    assert [(gap.file, gap.line) for gap in whole.gaps] == [("Bank/Account.cs", 9)]


def test_a_type_is_shown_with_the_fields_of_its_properties(tmp_path, workspace):
    csharp = "class Till\n{\n    public int Coins { get; set; }\n}\nstatic class Empty { }\n"
    file = write_files(tmp_path, {"Bank/Till.cs": csharp}) / "Bank/Till.cs"
    assert "coins: i32," in workspace.porting.suggest(file, Lines(1, 1)).suggestions[0].rust
    assert workspace.porting.suggest(file, Lines(5, 5)).suggestions[0].explanation == "This needs no Rust of its own."


@pytest.mark.parametrize(
    ("start", "end", "first"),
    [
        ((4, 0), (4, 0), "Fee()"),
        ((4, 0), (7, 0), "2 selected members"),
        ((5, 0), (5, 0), "Account"),
        ((0, 3), (0, 3), "Account.cs"),
        ((6, 38), (6, 44), "Total(int)"),
    ],
)
def test_the_first_offer_is_what_was_selected(tmp_path, workspace, start, end, first):
    edit(tmp_path / "Bank/Account.cs", "(amount);\n}\n", "(amount);\n}\n\nenum Kind { A }\n")
    offers = workspace.reading.offers(tmp_path / "Bank/Account.cs", None, Selection(start, end))
    assert (offers[0].title, offers[-1].title) == (f"Convert {first} to Rust", "Convert Account.cs to Rust")
