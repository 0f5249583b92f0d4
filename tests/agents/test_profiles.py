"""What the attempts tell: profiles, routing, the week's report and evaluation suites."""

import json

import pytest
import yaml

from autoclaude.agents.skills import assess
from autoclaude.memory import values
from autoclaude.memory.tasks import Attempt, Measures, Task, Usage, Work
from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import parse

SUM = "fn total(items: &[i32]) -> Option<i32> {\n    items.iter().copied().reduce(|a, b| a + b)\n}"


@pytest.fixture
def history(workspace):
    """The cheap model is good at LINQ and bad at async, and the dear one is good at both."""
    records = [("ada", "small", "linq", "success", 0.01), ("ada", "small", "async", "failure", 0.01)]
    records += [("bob", "large", skill, "success", 1) for skill in ("linq", "async")]
    with workspace.fleet.queue(writable=True) as queue:
        queue.add(Task(skill, f"Port {skill}", skills=[skill]) for skill in ("linq", "async"))
        for number, (agent, model, skill, outcome, cost) in enumerate(records * 4):
            lints = ["clippy::ptr_arg"] * (agent == "ada")
            attempt = Attempt(
                *(
                    values.unique_id(),
                    f"old{number}",
                    agent,
                    model,
                    "2026-02-10 10:00:00",
                    outcome,
                    "2026-02-15 23:59:00",
                ),
                goal="Port <b>|x",
                skills=[skill],
                problem="It does not compile." * (outcome == "failure"),
                measures=Measures(lints=lints),
                usage=Usage(2, 100, 10, cost),
                work=Work(f"int Total{skill}() => items.Sum();", SUM),
            )
            queue.store.save_attempt(attempt)


@pytest.mark.parametrize(
    ("member", "skills"),
    [
        ("int M() => 1;", {"basics"}),
        ("int M(int[] xs) => xs.Where(x => x > 0).Sum();", {"linq"}),
        ("async Task M() { await N(); }", {"async"}),
        ("public override int M() { throw new Exception(); }", {"inheritance", "exceptions"}),
    ],
)
def test_skills_are_read_from_the_csharp(member, skills):
    found, _ = assess(members(parse(f"class C {{ {member} }}"))[-1])
    assert skills <= set(found)
    assert not {"basics", "linq", "async", "inheritance"} & (set(found) - skills)


def test_a_profile_sums_the_attempts_skill_by_skill(history, command):
    ada = command("agents", "show", "ada")
    assert (ada["sample_size"], ada["success_rate"], ada["average_seconds"], ada["cost"]) == (8, 0.5, 2, 0.08)
    assert (ada["strong_skills"], ada["weak_skills"]) == (["linq"], ["async"])
    assert ada["recurring_lints"] == {"clippy::ptr_arg": 8}
    assert command("agents", "show", "small")["skills"] == ada["skills"]
    assert "100% of 8" in command("agents", "list", text=True)


def test_a_task_goes_to_the_cheapest_who_is_good_enough_unless_a_rule_says_otherwise(history, command):
    assert [command("agents", "route", task)["recommended"] for task in ("linq", "async")] == ["ada", "bob"]
    command("agents", "rules", "set", "rules.careful.skill", "linq")
    command("agents", "rules", "set", "rules.careful.only", "large")
    assert command("agents", "route", "linq")["recommended"] == "bob"
    assert "allows only large" in command("tasks", "claim", "linq", "--agent", "ada", "--model", "small")["error"]
    assert "must be one of" in command("agents", "rules", "set", "rules.careful.skill", "knitting")["error"]
    assert command("agents", "rules", "list")["rules"]["rules.careful.skill"] == "linq"


def test_failures_escalate_a_task_up_the_ladder(history, command):
    command("agents", "rules", "set", "ladder", "small,large")
    for _ in range(2):
        assert not command("agents", "route", "linq")["escalate"]
        command("tasks", "claim", "linq", "--agent", "ada", "--model", "small")
        command("tasks", "submit", "linq", "--agent", "ada", "--give-up")
    route = command("agents", "route", "linq")
    assert (route["escalate"], route["recommended"]) == (True, "bob")
    assert command("tasks", "claim", "--agent", "ada", "--model", "small")["task"]["id"] == "async"


def test_the_report_and_the_episodes_hold_the_weeks_work(history, command, tmp_path):
    command("report", "week.md", "--week", "2026-W07")
    report = (tmp_path / "week.md").read_text()
    for line in (
        "16 attempted, 12 done",
        "75% of 16",
        "Cost, as reported: 8.08",
        "It does not compile",
        "| Bank | 0/4 |",
    ):
        assert line in report
    assert "<b>|" not in report
    assert command("report", "--week", "2026-02-16")["tasks_attempted"] == 0
    assert "written over" in command("report", "Bank/Account.cs")["error"]

    episodes, events = (command("agents", "export", what, text=True).splitlines() for what in ("episodes", "events"))
    assert sum(json.loads(line)["success"] for line in episodes) == 12
    assert [json.loads(line)["action"] for line in events] == ["added", "added"]


def test_answers_to_a_suite_are_scored_into_the_models_profile(history, command, tmp_path):
    command("agents", "suite", "suite.yaml")
    [task] = yaml.safe_load((tmp_path / "suite.yaml").read_text())["tasks"]
    assert (task["skills"], task["reference"]) == (["linq"], SUM)

    def score(name, text):
        (tmp_path / name).write_text(text)
        return command("agents", "score", "suite.yaml", name, "--model", "new")

    assert score("a.json", json.dumps({task["id"]: f"fn total() {{ /* {SUM} */ }}"}))["passed"] == 0
    assert (
        score("a.jsonl", json.dumps({"id": task["id"], "answer": f"So:\n```rust\n{SUM}\n```", "cost": 2}))["passed"]
        == 1
    )
    assert "line 2" in score("a.jsonl", '{"id": "other", "answer": null}\n{')["error"]
    assert "No id" in score("a.yaml", "other: fn f() {}")["error"]
    profile = command("agents", "show", "new")
    assert (profile["sample_size"], profile["successes"], profile["cost"]) == (1, 1, 2)
