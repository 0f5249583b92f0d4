import os
from urllib.parse import quote

import pytest

from autoclaude.agents.feeding import Terms
from autoclaude.agents.queue import Worker
from autoclaude.errors import AutoClaudeError
from autoclaude.project.fleet import URL_VARIABLE
from autoclaude.project.locations import queue_record
from support.porting import snapshot
from support.postgres import PASSWORD


def has_password(text):
    return any(part in text for part in (PASSWORD.split("/")[0], quote(PASSWORD, safe=""), "the fleet"))


def test_a_lost_connection_is_named_and_the_next_call_recovers(workspace, postgres, monkeypatch):
    monkeypatch.setenv(URL_VARIABLE, postgres.new_database())
    [task] = workspace.tasking.add("Tidy", [], Terms()).added
    postgres.stop()
    try:
        with pytest.raises(AutoClaudeError, match="Cannot use the queue on PostgreSQL at") as caught:
            workspace.tasking.claim(Worker("ada"))
    finally:
        postgres.start()
    assert not has_password(str(caught.getrepr(showlocals=False, style="native")))
    assert workspace.tasking.claim(Worker("ada")).id == task.id


def test_the_password_stays_in_the_users_own_settings(workspace, postgres, command, tmp_path):
    said = command("agents", "connect", typed=f"{postgres.new_database()}\r\n", text=True)
    [task] = command("tasks", "add", "--goal", "Tidy")["added"]
    command("tasks", "claim", "--agent", "ada")
    command("tasks", "submit", task["id"], "--agent", "ada", "--give-up")
    for line in ("agents list", "agents export events", "agents export episodes", "report", "export all.jsonl", "sync"):
        said += command(*line.split(), text=True)

    assert "PostgreSQL at" in said
    assert not has_password(said + b"".join(snapshot(tmp_path).values()).decode(errors="replace"))
    assert os.name == "nt" or queue_record(workspace.root).stat().st_mode & 0o077 == 0
    command("agents", "disconnect")
    assert command("tasks", "list")["tasks"] == []


def test_a_bad_url_is_refused_without_being_repeated(workspace, postgres, command):
    good = postgres.url("postgres")
    unescaped = good.replace(quote(PASSWORD, safe=""), PASSWORD)
    for url in (
        postgres.url("postgres", f"{PASSWORD}!"),
        postgres.url("absent"),
        unescaped,
        good.replace("postgresql", "x", 1),
    ):
        error = command("agents", "connect", typed=url)["error"]
        assert "URL" in error
        assert not has_password(error)
    assert not queue_record(workspace.root).exists()
