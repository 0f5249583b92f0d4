import pytest

from support.porting import FEE, RISK, TOTAL, accept, edit


def test_a_brief_has_the_real_signatures_and_the_conventions(workspace, command, tmp_path):
    accept(workspace, tmp_path / "Bank/Account.cs", FEE)
    edit(tmp_path / "rust/src/account.rs", "fn fee(&self) -> i32", "fn fee(&self) -> u8")
    with (tmp_path / "rust/Cargo.toml").open("a") as manifest:
        manifest.write('\n[dependencies]\nserde = "1.0.200"\n')
    command("conventions", "set", "preferences.logging", "tracing")

    brief = command("brief", TOTAL)
    assert brief["csharp"] == "public int Total(int amount) => amount + Fee();"
    assert "self.fee()" in brief["draft"]
    assert "pub fn fee(&self) -> u8" in [call["signature"] for call in brief["calls"]]
    assert all(word in " ".join(brief["conventions"]) for word in ("serde", "1.0.200", "tracing"))


def test_a_brief_has_the_gaps_the_shared_notes_and_what_was_ported_before(workspace, command, tmp_path):
    source = tmp_path / "Bank/Account.cs"
    edit(source, "    public int Fee", "    public int Net(int amount) => amount - Fee();\n\n    public int Fee")
    accept(workspace, source, TOTAL)
    edit(tmp_path / "rust/src/account.rs", "amount + self.fee()", "amount.saturating_add(self.fee())")
    command("learn")
    command("notes", "set", "vendor", "Vendor.Score is abs")
    command("notes", "set", "mine", "Vendor.Score is dull", "--agent", "bob")

    brief = command("brief", RISK, "--agent", "ada")
    assert len(brief["gaps"]) == 1
    assert ["is abs" in lesson for lesson in brief["lessons"]] == [True]
    assert "saturating_add" in command("brief", "Account.Net")["similar"][0]["rust"]


@pytest.mark.parametrize("budget", [1000, 1700, 5000])
def test_a_brief_keeps_to_its_budget_and_says_what_it_left_out(workspace, command, tmp_path, budget):
    edit(tmp_path / "Bank/Account.cs", "=> 5;", "{\n" + 'System.Console.WriteLine("é");\n' * 100 + "return 5; }")
    for form in ([], ["--json"]):
        assert budget / 2 < len(command("brief", FEE, "--budget", budget, *form, text=True)) <= budget
    assert command("brief", FEE, "--budget", budget)["omitted"]["draft"] > 0
