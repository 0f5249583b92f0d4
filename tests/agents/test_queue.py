"""The life of a task, in each kind of database."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from autoclaude.agents.feeding import Terms
from autoclaude.agents.queue import Worker
from autoclaude.workspace import Workspace
from support.porting import FEE, RISK, TOTAL, edit

pytestmark = pytest.mark.usefixtures("arbiter", "workspace")


@pytest.fixture
def tasks(command):
    return lambda *arguments, **options: command("tasks", *arguments, **options)


def test_the_same_csharp_is_queued_once_and_callees_come_first(tasks, command, tmp_path):
    added = {task["member"]: task for task in tasks("feed")["added"]}
    assert added[FEE]["id"] in added[TOTAL]["after"]
    assert tasks("feed")["added"] == []
    assert "in the queue already" in tasks("add", FEE)["error"]

    command("mark", "skipped", RISK, "--reason", "Unused")
    tasks("cancel", added["Bank.Account"]["id"])
    assert tasks("claim", "--agent", "ada")["task"]["member"] == FEE
    assert tasks("claim", "--agent", "bob")["task"] is None
    assert tasks("show", added[RISK]["id"])["task"]["status"] == "superseded"

    tasks("cancel", added[FEE]["id"])
    assert tasks("feed")["added"] == []
    edit(tmp_path / "Bank/Account.cs", "=> 5", "=> 6")
    assert [task["member"] for task in tasks("feed")["added"]] == [FEE]


def test_priority_decides_and_attempts_run_out(tasks):
    [low], [high] = (tasks("add", "--goal", goal, "--max-attempts", 1)["added"] for goal in ("Low", "High"))
    tasks("update", high["id"], "--priority", 5)
    assert tasks("claim", "--agent", "ada")["task"]["id"] == high["id"]
    assert [each["agent"] for each in tasks("list")["active_agents"]] == ["ada"]
    assert "claimed by ada" in tasks("submit", high["id"], "--agent", "bob", "--give-up")["error"]
    assert tasks("release", high["id"], "--agent", "ada")["task"]["attempts"] == 0

    tasks("claim", "--agent", "ada")
    tasks("renew", high["id"], "--agent", "ada", "--step", "Read\0 it")
    assert (
        tasks("submit", high["id"], "--agent", "ada", "--give-up", "--reflection", "é\0")["task"]["status"] == "failed"
    )
    assert tasks("show", high["id"])["attempts"][-1]["work"]["steps"] == ["Read\0 it"]
    assert tasks("claim", "--agent", "ada")["task"]["id"] == low["id"]
    assert tasks("retry", high["id"])["task"]["status"] == "queued"


def test_a_lapsed_claim_returns_and_its_late_answer_is_refused(tasks):
    [task] = tasks("add", "--goal", "Tidy")["added"]
    tasks("claim", "--agent", "ada", "--lease", "0.000001")
    taken = tasks("claim", "--agent", "bob")["task"]
    assert (taken["id"], taken["attempts"], taken["lapses"]) == (task["id"], 0, 1)
    assert "ada holds no claim" in tasks("submit", task["id"], "--agent", "ada")["error"]


def test_no_task_is_claimed_twice(workspace, tmp_path):
    ids = [workspace.tasking.add(f"Goal {number}", [], Terms()).added[0].id for number in range(12)]

    def claims(name):
        with closing(Workspace(tmp_path)) as own:
            return [task.id for task in iter(lambda: own.tasking.claim(Worker(name)), None)]

    with ThreadPoolExecutor(4) as pool:
        assert sorted(each for taken in pool.map(claims, "abcd") for each in taken) == sorted(ids)
