"""States, links and history, through the workspace and the real translator."""

import codecs
import shutil
from contextlib import closing

import pytest

from autoclaude.errors import AutoClaudeError
from autoclaude.memory.store import Memory
from autoclaude.workspace import Workspace
from support.porting import ACCOUNT, FEE, RISK, TOTAL, bank, edit, snapshot, write_files


@pytest.fixture
def folder(tmp_path):
    Workspace.initialise(bank(tmp_path / "work"), None, [])
    return tmp_path / "work"


@pytest.fixture
def workspace(folder):
    with closing(Workspace(folder)) as opened:
        yield opened


def states(workspace):
    return {member.name: member.state for member in workspace.porting.status().members}


CONVERTED = {"Bank.Account": "ported", FEE: "ported", TOTAL: "ported", RISK: "drafted"}


def test_a_conversion_reaches_the_ledger_and_the_spec_tables(folder, workspace):
    assert set(states(workspace).values()) == {"pending"}
    result = workspace.porting.convert([])
    assert (result.members, result.complete) == (4, 3)
    assert states(workspace) == CONVERTED
    fee = next(member for member in workspace.porting.status().members if member.name == FEE)
    assert (fee.file, fee.line, fee.rust_file, fee.rust_item) == (
        "Bank/Account.cs",
        5,
        "rust/src/account.rs",
        "Account::fee",
    )
    assert workspace.porting.convert([]).files == []
    with Memory(folder / ".autoclaude/memory.db") as memory:
        [row], [conversion] = memory.progress.all(), memory.progress.history()
    assert (row.module_name, row.conversion_status, row.files_total) == ("Bank", "in_progress", 1)
    assert (conversion.target_file, len(conversion.errors)) == ("rust/src/account.rs", 1)


def test_only_a_change_of_tokens_makes_a_member_stale(folder, workspace):
    workspace.porting.convert([])
    edit(folder / "Bank/Account.cs", "Fee() => 5;", "Fee( )\n\t=> 5; // flat")
    assert states(workspace) == CONVERTED
    edit(folder / "Bank/Account.cs", "=> 5", "=> 6")
    assert states(workspace) == CONVERTED | {FEE: "stale"}
    workspace.porting.convert([])
    assert states(workspace) == CONVERTED
    assert " 6" in (folder / "rust/src/account.rs").read_text()


def test_edited_rust_stays_stale_until_it_is_forced(folder, workspace):
    workspace.porting.convert([])
    edit(folder / "rust/src/account.rs", " 5\n", " 2 + 3\n")
    assert workspace.porting.convert([]).kept == [FEE]
    edit(folder / "Bank/Account.cs", "=> 5", "=> 6")
    assert workspace.porting.convert([]).kept == [FEE]
    assert states(workspace)[FEE] == "stale"
    assert workspace.porting.convert([], force=True).overwritten == [FEE]
    assert states(workspace) == CONVERTED


def test_the_fields_of_properties_are_not_edits_to_their_struct(folder, workspace):
    csharp = "public class Till\n{\n    int drawer;\n    public int Coins { get; set; }\n}\n"
    rust = write_files(folder, {"Bank/Till.cs": csharp}) / "rust/src/till.rs"
    workspace.porting.convert([])
    again = workspace.porting.convert([])
    assert (again.kept, again.files) == ([], [])
    edit(rust, "pub coins", "/// Mine.\n    pub coins")
    edit(folder / "Bank/Till.cs", "int drawer", "long drawer")
    assert workspace.porting.convert([]).kept == ["Till.Coins"]
    assert "drawer: i64,\n    /// Mine.\n    pub coins: i32,\n}" in rust.read_text()
    edit(rust, "drawer: i64,", "drawer: i64,\n    mine: u8,")
    assert workspace.porting.convert([]).kept == ["Till", "Till.Coins"]


def test_filling_a_gap_completes_the_module_and_deleting_the_rust_reopens_it(folder, workspace):
    workspace.porting.convert([])
    edit(folder / "rust/src/account.rs", 'todo!("', 'score("')
    [module] = workspace.porting.status().modules
    assert (module.status, module.files_converted, module.members_ported) == ("completed", 1, 4)
    shutil.rmtree(folder / "rust")
    assert workspace.porting.status().modules[0].status == "pending"


def test_a_skeleton_stays_pending_until_a_body_is_written(folder, workspace):
    assert workspace.porting.convert([], skeleton=True).stubs == [FEE, TOTAL, RISK]
    rust = folder / "rust/src/account.rs"
    rust.write_text(rust.read_text().replace("todo!()", "55", 1))
    assert states(workspace) == CONVERTED | {TOTAL: "pending", RISK: "pending"}
    assert workspace.porting.convert([]).kept == [FEE]
    assert states(workspace) == CONVERTED


def test_links_survive_a_move_and_other_ways_of_saving(folder, workspace):
    workspace.porting.convert([])
    workspace.close()
    moved = folder.rename(folder.with_name("dé placé"))
    edit(moved / "rust/src/account.rs", "\n", "\r\n")
    (moved / "Bank/Account.cs").write_bytes(codecs.BOM_UTF16_LE + ACCOUNT.replace("\n", "\r\n").encode("utf-16-le"))
    with closing(Workspace(moved)) as reopened:
        assert states(reopened) == CONVERTED
        again = reopened.porting.convert([])
    assert (again.files, again.kept) == ([], [])


def test_a_trial_in_another_folder_leaves_the_links(folder, workspace):
    workspace.porting.convert([])
    workspace.porting.convert([], out=folder / "trial")
    assert snapshot(folder / "trial") == snapshot(folder / "rust")
    shutil.rmtree(folder / "trial")
    assert states(workspace) == CONVERTED


def test_the_csharp_may_be_in_a_sibling_clone(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    upstream, port = bank(tmp_path / "upstream"), write_files(tmp_path / "port", {"README.md": ""})
    before = snapshot(upstream)
    Workspace.initialise(port, ".", ["../upstream"])
    with closing(Workspace(port)) as workspace:
        assert [gap.file for gap in workspace.porting.convert([]).gaps] == ["../upstream/Bank/Account.cs"]
        assert states(workspace) == CONVERTED
        with pytest.raises(AutoClaudeError, match="init --csharp"):
            workspace.porting.convert([bank(tmp_path / "stranger")])
    assert (port / "src/account.rs").is_file()
    assert snapshot(upstream) == before


def test_a_file_that_cannot_be_read_costs_only_itself(folder, workspace):
    (folder / "Bank/Logo.cs").write_bytes(bytes(range(256)) * 8)
    [warning] = workspace.porting.convert([]).warnings
    assert warning.startswith("Bank/Logo.cs: this is a binary file")
    assert states(workspace) == CONVERTED
    assert workspace.porting.status().modules[0].files_total == 2
