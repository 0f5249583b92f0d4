"""The language server as an editor uses it."""

import pytest

from support.lsp_client import Client, Refused
from support.porting import ACCOUNT, FEE, TOTAL, cargo, edit, run, run_json, snapshot
from support.tools import require

PROGRESS = "autoclaude/progress"


def wait_until_ported(client, count):
    """The news may come before or after the other messages that an edit causes."""
    client.until(lambda: PROGRESS in client.latest)
    client.until(lambda: client.latest[PROGRESS]["modules"][0]["members_ported"] == count)
    return client.latest[PROGRESS]


def suggest(client, path, text):
    params = {"textDocument": {"uri": path.as_uri()}, "range": client.range_of(path, text)}
    return client.request("autoclaude/suggest", params)["suggestions"]


def test_looking_around_creates_no_files(folder, account):
    before = snapshot(folder)
    with Client(folder) as client:
        client.open(account)
        actions = client.actions(account, "amount + Fee()")
        assert [action["title"] for action in actions] == ["Convert Total(int) to Rust", "Convert Account to Rust"]
        assert all(action["kind"].startswith("refactor") and "edit" not in action for action in actions)
        assert client.actions(account, "Total", only=["quickfix"]) == []
        assert client.request("codeAction/resolve", actions[0])["edit"]["documentChanges"]
        client.notify("autoclaude/saveSession", {"editors": [], "active": None})
        assert client.request("autoclaude/session") is None
        progress = client.request(PROGRESS)
        assert progress == run_json(folder, "status")
        assert (progress["modules"][0]["directory"], progress["modules"][0]["uri"]) == ("Bank", account.parent.as_uri())
    assert snapshot(folder) == before


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
def test_one_method_is_ported_first_and_its_callee_later(folder, account, rust, encoding):
    with Client(folder, encoding) as client:
        assert client.capabilities["positionEncoding"] == encoding
        client.open(account)
        client.accept(client.actions(account, "Total")[0])
        shown = client.wait_for("window/showDocument")
        assert shown["uri"] == rust.as_uri()
        assert "fn total" in client.buffers[rust].split("\n")[shown["selection"]["start"]["line"]]
        assert "pub struct Account" in client.buffers[rust]
        assert client.buffers[rust].count("todo!()") == 1
        wait_until_ported(client, 2)

        client.type_over(rust, "pub struct", "// 😀 mine\f\n\npub struct")
        client.accept(client.actions(account, "=> 5")[0])
        assert "todo!()" not in client.buffers[rust]
        assert "// 😀 mine\f\n" in client.buffers[rust]
        wait_until_ported(client, 3)
        client.save_all()
    states = {member["name"]: member["state"] for member in run_json(folder, "status", "--members")["members"]}
    assert (states[FEE], states[TOTAL]) == ("ported", "ported")
    cargo(require("cargo"), folder / "rust", "check", "--quiet")


def test_a_client_without_resolve_gets_the_edit_at_once(folder, account, rust):
    with Client(folder, resolves=False) as client:
        client.open(account)
        action = client.actions(account, "class Account")[0]
        assert action["edit"]
        client.accept(action)
        assert all(f"fn {name}" in client.buffers[rust] for name in ("fee", "total", "risk"))


@pytest.mark.parametrize(("chosen", "ported"), [(0, 2), (1, 3)])
def test_of_the_actions_that_were_previewed_the_applied_one_counts(folder, account, chosen, ported):
    with Client(folder) as client:
        client.open(account)
        actions = client.actions(account, "=> 5")
        assert "arguments" not in actions[chosen]["command"]
        applied = client.request("codeAction/resolve", actions[chosen])
        client.request("codeAction/resolve", actions[1 - chosen])
        client.accept(applied)
        assert client.request(PROGRESS)["modules"][0]["members_ported"] == ported


def test_undoing_takes_the_progress_back(folder, account, rust):
    with Client(folder) as client:
        client.open(account)
        client.accept(client.actions(account, "=> 5")[0])
        wait_until_ported(client, 2)
        client.type_over(account, "5", "6")
        wait_until_ported(client, 1)
        client.accept(client.actions(account, "=> 6")[0])
        wait_until_ported(client, 2)
        client.type_over(rust, " 6\n", " 5\n")
        assert wait_until_ported(client, 1)["modules"][0]["members_stale"] == 1
        client.type_over(rust, client.buffers[rust], "")
        wait_until_ported(client, 0)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
def test_unsaved_edits_land_where_the_editor_means(folder, account, encoding):
    with Client(folder, encoding) as client:
        client.open(account, "/* a\fb\u2028c */\r\nclass C { /* 😀é */ int F(int n) => n + 1 + 41; }")
        client.type_over(account, "41", "42")
        assert suggest(client, account, "F(")[0]["rust"].count("n + 1 + 42") == 1
        assert suggest(client, account, "n + 1")[0]["rust"].strip() == "n + 1"


def test_an_edit_keeps_crlf_and_hand_written_rust(folder, account, rust):
    rust.parent.mkdir(parents=True)
    mine = "pub struct Account;\r\n\r\nimpl Account {\r\n    pub fn fee(&self) -> i32 { 7 }\r\n} // 😀"
    rust.write_bytes(mine.encode())
    with Client(folder) as client:
        client.open(account)
        client.accept(client.actions(account, "class Account")[0])
        assert FEE in client.wait_for("window/showMessage")["message"]
        text = client.buffers[rust]
        kept = iter(text.split("\r\n"))
        assert all(line in kept for line in mine.split("\r\n"))
        assert "fn total" in text
        assert text.count("\n") == text.count("\r\n")


def test_a_lesson_from_another_process_changes_the_next_suggestion(folder, account):
    with Client(folder) as client:
        client.open(account)
        assert suggest(client, account, "Risk")[0]["gaps"]
        run(folder, "teach", "--csharp", "Vendor.Score($x)", "--rust", "vendor::score($x)")
        assert "vendor::score(amount)" in suggest(client, account, "Risk")[0]["rust"]
        assert suggest(client, account, "Risk") == run_json(folder, "suggest", "Bank/Account.cs:9")["suggestions"]


def test_progress_follows_changes_made_outside_the_editor(folder, account):
    run(folder, "init")
    edit(folder / ".autoclaude/memory.json", "60000", "50")
    with Client(folder) as client:
        wait_until_ported(client, 0)
        run(folder, "convert")
        wait_until_ported(client, 3)


def test_the_session_comes_back_in_a_moved_folder(folder, account):
    with Client(folder) as client:
        client.open(account)
        place = {"line": 4, "character": 2, "column": 2, "visible": True}
        editors = [{"uri": path.as_uri(), **place} for path in (account, folder / "Gone.cs")]
        client.notify("autoclaude/saveSession", {"editors": editors, "active": account.as_uri()})
        client.accept(client.actions(account, "Total")[0])
    moved = folder.rename(folder.with_name("moved"))
    uri = (moved / "Bank/Account.cs").as_uri()
    with Client(moved) as client:
        editors = [{"uri": uri, **place}]
        expected = {"editors": editors, "active": uri, "currentTask": None, "taskQueue": [], "activeAgents": []}
        assert client.request("autoclaude/session") == expected
        client.notify("autoclaude/saveSession", {"editors": [], "active": None})
    with Client(moved) as client:
        assert client.request("autoclaude/session")["editors"] == []


def test_a_bad_request_gets_an_answer_and_the_server_lives_on(folder, account):
    with Client(folder) as client:
        client.open(account)
        [action, *_] = client.actions(account, "Total")
        client.type_over(account, ACCOUNT, "class Other {}")
        for method, params, reason in [
            ("codeAction/resolve", action, "has changed"),
            ("codeAction/resolve", {"title": "?"}, "Expected"),
            ("textDocument/codeAction", {"range": 1}, "not as the protocol"),
            ("autoclaude/suggest", None, "Expected"),
            ("workspace/executeCommand", {"command": "autoclaude.accept"}, "has changed"),
            ("workspace/executeCommand", {"command": "autoclaude.accept"}, "no conversion to accept"),
            ("workspace/executeCommand", {"command": "autoclaude.mark", "arguments": [{"uri": None}]}, "Expected"),
            ("workspace/executeCommand", {"command": "autoclaude.nothing"}, "not defined"),
            ("autoclaude/tree", {"parent": "?"}, "Expected"),
            ("autoclaude/changes", {"uri": "untitled:1"}, "not a file"),
            ("autoclaude/unknown", {}, "Not Found"),
        ]:
            with pytest.raises(Refused, match=reason):
                client.request(method, params)
        for body, reason in [(b"{not json", "not JSON"), (b"\xff", "not JSON"), (b"[1]", "no JSON-RPC")]:
            client.send_bytes(body)
            with pytest.raises(Refused, match=reason):
                client.result(None)
        client.notify("autoclaude/saveSession", {"editors": 3})
        assert client.request(PROGRESS)["modules"][0]["members_total"] == 1
