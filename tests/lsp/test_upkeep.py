"""Long work, backups and damage while the server runs."""

import pytest

from support.lsp_client import Client, Refused
from support.porting import edit, run, write_files

PROGRESS = "autoclaude/progress"


def ported(client, count):
    return client.wait_for(PROGRESS, lambda progress: progress["modules"][0]["members_ported"] == count)


def test_long_work_shows_progress_and_can_be_cancelled_and_blocks_nothing(folder, account):
    body = "".join(
        f"    public int M{n}(int a) {{ var xs = new List<int> {{ a }}; return xs[0] + {n}; }}\n" for n in range(60)
    )
    write_files(folder, {f"Bank/C{n}.cs": f"class C{n}\n{{\n{body}}}\n" for n in range(150)})
    with Client(folder) as client:
        client.open(account)
        resolving = client.start("codeAction/resolve", client.actions(account, "Total")[0])
        begun = client.wait_for("$/progress", lambda told: told["value"].get("title") == "Translating to Rust")
        assert begun["value"]["cancellable"]
        assert client.actions(account, "Fee")
        assert client.request("autoclaude/session") is None
        client.notify("window/workDoneProgress/cancel", {"token": begun["token"]})
        with pytest.raises(Refused, match="Cancelled"):
            client.result(resolving)
        client.wait_for("$/progress", lambda told: (told["token"], told["value"]["kind"]) == (begun["token"], "end"))
        assert client.request(PROGRESS)["modules"][0]["files_total"] == 151


def test_the_server_backs_up_follows_a_restore_and_offers_one_after_damage(folder):
    run(folder, "init")
    edit(folder / ".autoclaude/memory.json", "60000", "50")
    run(folder, "convert")
    for backup in (backups := folder / ".autoclaude/backups").iterdir():
        backup.unlink()
    with Client(folder, buttons=True) as client:
        ported(client, 3)
        assert len(list(backups.glob("*scheduled.db"))) == 1
        run(folder, "unlink", "Account.Fee")
        ported(client, 2)
        run(folder, "db", "restore")
        ported(client, 3)

    database = folder / ".autoclaude/memory.db"
    database.write_bytes(b"not a database" * 1000)
    with Client(folder, buttons=True) as client:
        told = client.wait_for("window/showMessageRequest")
        assert all(part in told["message"] for part in ("is damaged", "The last good backup is from"))
        client.press(told, "Restore the backup")
        ported(client, 3)


def test_broken_settings_are_told_once_and_mending_them_is_noticed(folder):
    settings = write_files(folder, {".autoclaude/memory.json": "{"}) / ".autoclaude/memory.json"
    with Client(folder) as client:
        client.until(lambda: any("error" in each["params"] for each in client.received if each["method"] == PROGRESS))
        settings.write_text("{}")
        client.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": settings.as_uri(), "type": 2}]})
        client.until(lambda: any(each["params"].get("modules") for each in client.received))
        [told] = [each["params"]["message"] for each in client.received if each["method"] == "window/showMessage"]
        assert "memory.json" in told
