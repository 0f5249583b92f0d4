"""Lenses, hovers, stale members and the tree, over the protocol."""

import pytest

from support.lsp_client import Client, Refused
from support.porting import FEE, RISK, TOTAL, bank, edit, run, run_json, snapshot, write_files

PROGRESS = "autoclaude/progress"


def lenses(client, path):
    found = client.request("textDocument/codeLens", {"textDocument": {"uri": path.as_uri()}})
    return {(lens["range"]["start"]["line"] + 1, lens["command"]["title"]): lens["command"] for lens in found}


def hover(client, path, text):
    params = {"textDocument": {"uri": path.as_uri()}, "position": client.range_of(path, text)["start"]}
    found = client.request("textDocument/hover", params)
    return found and found["contents"]["value"]


def nodes(client, *labels):
    parent = None
    for label in (*labels, None):
        found = {node["label"]: node for node in client.request("autoclaude/tree", {"parent": parent})}
        parent = label and found[label]["id"]
    return found


def place(client, path, text):
    return {"uri": path.as_uri(), "range": client.range_of(path, text)}


def test_a_member_is_followed_from_pending_through_stale_and_back(folder, account, rust):
    with Client(folder) as client:
        client.open(account)
        client.request(PROGRESS)
        client.run(lenses(client, account)[7, "pending: convert to Rust"])
        client.request(PROGRESS)
        there = client.run(lenses(client, account)[7, "ported → Account::total"])
        line = there["range"]["start"]["line"]
        assert (there["uri"], "fn total" in client.buffers[rust].split("\n")[line]) == (rust.as_uri(), True)
        back = client.run(lenses(client, rust)[line + 1, "C#: Account.Total(int)"])
        assert (back["uri"], back["range"]["start"]["line"]) == (account.as_uri(), 6)
        assert all(part in hover(client, account, "Total") for part in ("Ported", "not edited", "amount + self.fee()"))

        [stub] = client.until(lambda: client.diagnostics.get(rust))
        assert stub["message"] == "Account.Fee() is not ported yet."
        client.accept(client.actions(rust, "todo!()")[0])
        client.until(lambda: client.diagnostics[rust] == [])

        client.type_over(account, "amount + Fee()", "amount - Fee()")
        [stale] = client.until(lambda: client.diagnostics.get(account))
        assert stale["range"] == client.range_of(account, "Total")
        assert "-public int Total(int amount) => amount + Fee();\n+public" in stale["message"]
        changes = client.request("autoclaude/changes", place(client, account, "Total"))
        assert ("amount + Fee()" in changes["before"], "amount - Fee()" in changes["after"]) == (True, True)
        assert "```diff" in hover(client, account, "Total")
        assert list(nodes(client, "Stale")) == ["Account.Total(int)"]
        [fix] = client.actions(account, "Total", only=["quickfix"])
        client.accept(fix)
        client.until(lambda: client.diagnostics[account] == [])
        assert client.request(PROGRESS)["modules"][0]["members_ported"] == 3

        client.command("mark", **place(client, account, "Risk"), state="skipped", reason="```\n[x](command:y) <b>")
        client.request(PROGRESS)
        assert hover(client, account, "Risk").endswith("````text\n```\n[x](command:y) <b>\n````")
        assert nodes(client, "Bank")["Account.cs"]["description"] == "3/3 ported"
        assert nodes(client, "Bank", "Account.cs")["Account.Risk(int)"]["state"] == "skipped"


def test_a_hover_gives_a_types_mapping_and_the_tree_what_is_next(folder, account):
    edit(account, "public int Fee()", "Money cash; List<long> Path; Account other;\n    public int Fee()")
    run(folder, "types", "set", "Money", "cash::Cents")
    with Client(folder) as client:
        client.open(account)
        client.request(PROGRESS)
        for name, rust in [("Money", "cash::Cents"), ("List", "Vec<T>"), ("long", "i64"), ("Account other", "Pending")]:
            assert rust in hover(client, account, name)
        assert (hover(client, account, "Path"), hover(client, account, "public")) == (None, None)
        while "Working out the order…" in (order := list(nodes(client, "Next"))):
            client.wait_for("autoclaude/changed")
        assert order.index("Account.Fee()") < order.index("Account.Total(int)")


def test_rust_that_a_person_wrote_is_adopted_after_a_dry_run_and_linked_by_hand(folder, account, tmp_path):
    code = "pub struct Account;\nimpl Account {\n    pub fn fee(&self) -> i32 { 5 }\n"
    code += "    pub fn total(&self, amount: i32) -> i32 { amount + self.fee() }\n}\nfn danger() {}\n"
    write_files(folder, {"port/Cargo.toml": '[package]\nname = "bank"\nversion = "0.1.0"\n', "port/src/lib.rs": code})
    before, library = snapshot(folder), folder / "port/src/lib.rs"
    with Client(folder, buttons=True) as client:
        command = {"command": "autoclaude.adopt", "arguments": [{"rust": (folder / "port").as_uri()}]}
        adopting = client.start("workspace/executeCommand", command)
        question = client.wait_for("window/showMessageRequest")
        assert ("would link 3 of 4 members" in question["message"], snapshot(folder)) == (True, before)
        client.press(question, "Adopt")
        assert client.result(adopting) == {"adopted": True}

        client.open(account)
        client.open(library)
        client.command("link", csharp=place(client, account, "Risk"), rust=place(client, library, "danger"))
        client.command("unlink", uri=library.as_uri(), position=client.range_of(library, "fn fee")["start"])
        with pytest.raises(Refused, match="no Rust for this yet"):
            client.request(PROGRESS)
            client.command("jump", uri=account.as_uri(), position=client.range_of(account, "Fee")["start"])
    items = {member["name"]: member["rust_item"] for member in run_json(folder, "status", "--members")["members"]}
    assert (items[FEE], items[TOTAL], items[RISK]) == (None, "Account::total", "danger")


def test_what_went_stale_meanwhile_is_told_once_with_the_tasks(folder, account):
    run(folder, "init")
    run(folder, "convert")
    with Client(folder) as client:
        assert client.request("autoclaude/meanwhile") == {"stale": [], "text": ""}
    edit(account, "=> 5", "=> 6")
    run(folder, "tasks", "feed")
    task = run_json(folder, "tasks", "claim", "--agent", "porter")["task"]
    with Client(folder) as client:
        meanwhile = client.request("autoclaude/meanwhile")
        assert meanwhile["stale"] == [FEE]
        assert meanwhile["text"].startswith("Went stale meanwhile: Account.Fee(). Current task: ")
        session = client.request("autoclaude/session")
        assert (session["currentTask"]["id"], session["activeAgents"][0]["agent"]) == (task["id"], "porter")
        assert [node["description"] for node in nodes(client, "Tasks").values()] == ["porter", "queued"]
        with Client(folder) as second_window:
            assert second_window.request("autoclaude/meanwhile")["stale"] == []


def test_each_root_folder_has_its_own_memory_under_the_clients_spelling(folder, account, tmp_path):
    other, link = bank(tmp_path.resolve() / "other"), tmp_path.resolve() / "link"
    try:
        link.symlink_to(other, target_is_directory=True)
    except OSError:
        pytest.skip("This user may not make links.")
    second = link / "Bank/Account.cs"
    with Client(folder, others=[link]) as client:
        client.open(second)
        client.accept(client.actions(second, "=> 5")[0])
        assert "fn fee" in client.buffers[link / "rust/src/account.rs"]
        modules = client.request(PROGRESS)["modules"]
        expected = [(account.parent.as_uri(), 0), (second.parent.as_uri(), 2)]
        assert [(module["uri"], module["members_ported"]) for module in modules] == expected
        assert list(nodes(client)) == [folder.name, "other"]
        event = {"added": [], "removed": [{"uri": folder.as_uri(), "name": ""}]}
        client.notify("workspace/didChangeWorkspaceFolders", {"event": event})
        assert len(client.request(PROGRESS)["modules"]) == 1
    assert ((folder / ".autoclaude").exists(), (other / ".autoclaude").exists()) == (False, True)
