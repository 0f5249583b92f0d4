"""Learning on save, quick fixes for gaps, and feedback, over the protocol."""

import pytest

from support.lsp_client import Client, Refused
from support.porting import csproj, edit, run, run_json, write_files

QUESTION, MESSAGE = "window/showMessageRequest", "window/showMessage"
GAP = 'todo!("Vendor.Score(amount)")'
LOAN = "namespace Bank;\npublic class Loan\n{\n    public int Rate(int sum) => Vendor.Score(sum * 2);\n}\n"


@pytest.fixture
def converted(folder):
    write_files(folder, {"Bank/Loan.cs": LOAN, "Bank/Card.cs": LOAN.replace("Loan", "Card")})
    run(folder, "init")
    run(folder, "convert")
    return folder


def lessons(client):
    return client.request("autoclaude/lessons")["lessons"]


def verdict(client, path, text, index):
    where = client.range_of(path, text)
    found = client.request("autoclaude/suggest", {"textDocument": {"uri": path.as_uri()}, "range": where})
    chosen = found["suggestions"][index]
    return chosen, {"uri": path.as_uri(), "range": where, "rust": chosen["rust"]}


def test_a_filled_gap_is_learned_on_save_and_reaches_open_and_closed_drafts(converted, account, rust):
    loan, card = rust.with_name("loan.rs"), rust.with_name("card.rs")
    with Client(converted, buttons=True) as client:
        client.open(rust)
        client.open(loan)
        [gap] = client.until(lambda: client.diagnostics.get(rust))
        assert (gap["message"], gap["range"]) == ("Gap: Vendor.Score(amount)", client.range_of(rust, GAP))
        client.open(account)
        assert gap["relatedInformation"][0]["location"]["range"] == client.range_of(account, "Vendor.Score(amount)")

        def type_once():
            client.before_edit = lambda: None
            client.type_over(loan, "impl Loan", "// mine\nimpl Loan")

        client.before_edit = type_once
        client.type_over(rust, GAP, "vendor::score(amount)")
        client.save(rust)
        told = client.wait_for(QUESTION)
        assert "Learned Vendor.Score($" in told["message"]
        assert "helps in 2 other places" in told["message"]
        assert [each["title"] for each in told["actions"]] == ["Confirm", "Undo", "Pause learning"]
        assert all(part in client.buffers[loan] for part in ("// mine", "score(sum * 2)"))
        assert ("todo!" in loan.read_text(), "todo!" in card.read_text()) == (True, False)

        client.press(told, "Undo")
        assert "Took back 1 lesson" in client.wait_for(MESSAGE)["message"]
        assert ("todo!" in client.buffers[loan], "todo!" in card.read_text(), lessons(client)) == (True, True, [])
        assert "vendor::score(amount)" in client.buffers[rust]

        client.command("pause", paused=True)
        client.type_over(loan, 'todo!("Vendor.Score(sum * 2)")', "rating(sum * 2, 1)")
        client.save(loan)
        client.open(card)
        client.request("autoclaude/progress")
        [fix] = client.actions(card, "todo!")
        assert fix["title"] == "Fill as in Loan.Rate(int): rating(sum * 2, 1)"
        client.accept(fix)
        assert "        rating(sum * 2, 1)\n" in client.buffers[card]
        assert client.request("autoclaude/lessons") == {"lessons": [], "paused": True}


def test_a_lesson_fills_gaps_in_other_modules_and_in_edited_members(folder, rust):
    write_files(folder, {"Shop/Shop.csproj": csproj(), "Shop/Loan.cs": LOAN.replace("Bank", "Shop")})
    run(folder, "init")
    run(folder, "convert")
    [account], [loan] = folder.rglob("account.rs"), folder.rglob("loan.rs")
    edit(loan, "todo!", "// mine\n        todo!")
    with Client(folder, buttons=True) as client:
        client.open(account)
        client.open(loan)
        client.type_over(account, GAP, "vendor::score(amount)")
        client.save(account)
        told = client.wait_for(QUESTION)
        assert "only in Bank" in told["message"]
        client.request("autoclaude/progress")
        [fix] = client.actions(loan, "todo!")
        client.accept(fix)
        assert "// mine\n        vendor::score(sum * 2)\n" in client.buffers[loan]

        client.press(told, "Confirm")
        assert "Confirmed" in client.wait_for(MESSAGE)["message"]
        [lesson] = lessons(client)
        client.command("grade", id=lesson["id"], grade="helpful")
        shown = client.request("autoclaude/lesson", {"id": lesson["id"]})
        assert (shown["personal"], shown["weight"], shown["examples"][0]["csharp"]) == (
            False,
            1.1,
            "Vendor.Score(amount)",
        )
        client.command("forget", id=lesson["id"])
        assert lessons(client) == []


def test_two_unsaved_selections_teach_a_pair(converted, account, rust):
    with Client(converted) as client:
        client.open(account)
        client.open(rust)
        client.type_over(rust, GAP, "/* 😀 */ vendor::score(amount)")
        csharp = {"uri": account.as_uri(), "range": client.range_of(account, "Vendor.Score(amount)")}
        with pytest.raises(Refused, match="Select some C#"):
            client.command("teach", csharp=csharp, rust=csharp)
        client.command(
            "teach", csharp=csharp, rust={"uri": rust.as_uri(), "range": client.range_of(rust, "vendor::score(amount)")}
        )
        assert "Refreshed Card.Rate(int), Loan.Rate(int)." in client.wait_for(MESSAGE)["message"]
    assert "vendor::score(sum * 2)" in rust.with_name("loan.rs").read_text()


def test_rejecting_choosing_and_undoing_reach_the_lessons(folder, account, rust):
    old, new = (
        run_json(folder, "teach", "--csharp", "Vendor.Score($x)", "--rust", f"{name}($x)")["id"]
        for name in ("old", "newer")
    )

    def counts(lesson):
        return next((each["success_count"], each["failure_count"]) for each in lessons(client) if each["id"] == lesson)

    with Client(folder) as client:
        client.open(account)
        alternative, asked = verdict(client, account, "Risk", 1)
        assert alternative["prefers"] == old
        client.command("choose", **asked)
        assert ("old(amount)" in client.buffers[rust], counts(old)) == (True, (1, 0))
        client.type_over(rust, client.buffers[rust], "")
        client.request("autoclaude/progress")
        assert counts(old) == (1, 1)

        client.type_over(rust, "", "fn mine() {\n    HERE\n}\n")
        fragment, asked = verdict(client, account, "Vendor.Score(amount)", 0)
        with pytest.raises(Refused, match="no place of its own"):
            client.command("choose", **asked)
        client.command("choose", **asked, at={"uri": rust.as_uri(), "range": client.range_of(rust, "HERE")})
        assert f"fn mine() {{\n    {fragment['rust'].strip()}\n}}" in client.buffers[rust]

        _, asked = verdict(client, account, "Risk", 0)
        client.command("reject", **asked, reason="panics on 0")
        assert any(verdict(client, account, "Risk", at)[0]["rejections"] == ["panics on 0"] for at in (0, 1))
        assert {each["id"] for each in lessons(client)} == {old, new}


def test_an_improvement_that_was_made_twice_can_be_chosen(folder, account, rust):
    code = "".join(f"    public int {name}(int n) => Vendor.Score(n);\n" for name in ("A", "B", "C"))
    edit(account, "    public int Fee()", code + "    public int Fee()")
    run(folder, "teach", "--csharp", "Vendor.Score($x)", "--rust", "scores($x).iter().count()")
    run(folder, "convert")
    with Client(folder) as client:
        client.open(account)
        client.open(rust)
        client.command("pause", paused=True)
        client.command("pause", paused=False)
        for _ in "AB":
            client.type_over(rust, ".iter().count()", ".len()")
        client.save(rust)
        told = client.wait_for(MESSAGE)["message"]
        assert "Learned the improvement" in told
        for lesson in lessons(client):
            if lesson["kind"] == "lesson" and ".len()" in lesson["rust"]:
                client.command("forget", id=lesson["id"])
        improved, asked = verdict(client, account, "Risk", 1)
        assert "improved by hand" in improved["explanation"]
        client.command("choose", **asked)
        assert "scores(amount).len()" in client.buffers[rust]
