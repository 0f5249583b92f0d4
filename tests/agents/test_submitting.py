"""What becomes of submitted Rust, judged by the real cargo."""

import pytest

from autoclaude.agents.feeding import Terms
from autoclaude.agents.queue import Worker
from autoclaude.agents.work.submitting import Submission
from autoclaude.errors import AutoClaudeError
from autoclaude.memory.tasks import Usage
from support.porting import FEE, RISK, TOTAL, edit, snapshot, write_files

pytestmark = pytest.mark.usefixtures("cargo")
GOOD_RISK = "pub fn risk(&self, amount: i32) -> i32 {\n    amount.abs()\n}"


@pytest.fixture
def account(workspace, tmp_path):
    workspace.porting.convert([])
    return tmp_path / "rust" / "src" / "account.rs"


def claim(workspace, member, **terms):
    [task] = workspace.tasking.add("", [member], Terms(max_attempts=9, **terms)).added
    return workspace.tasking.claim(Worker("ada", "small"), task=task.id).id


def submit(workspace, task, rust, **rest):
    if workspace.tasking.show(task)[0].status == "queued":
        workspace.tasking.claim(Worker("ada", "small"), task=task)
    return workspace.tasking.submit(task, "ada", Submission(rust, **rest))


def state(workspace, name):
    return next(member.state for member in workspace.porting.status(analyse=False).members if member.name == name)


def test_a_failure_writes_nothing_and_teaches_the_next_attempt(workspace, account):
    task, before = claim(workspace, RISK), snapshot(account.parent)

    wrong = GOOD_RISK.replace("amount.abs()", '"high"')
    failure = submit(workspace, task, wrong, reflection="Scores are numbers.", steps=["Guessed"])
    assert (failure.success, failure.score, failure.task.status) == (False, 0.2, "queued")
    assert "E0308" in failure.log
    gappy = submit(workspace, task, None)
    assert (gappy.success, gappy.measures.compiles, gappy.measures.gaps) == (False, True, 1)
    assert snapshot(account.parent) == before
    for target in (task, RISK):
        assert any(
            "E0308" in each and "Scores are numbers." in each for each in workspace.tasking.brief(target).lessons
        )

    success = submit(
        workspace, task, GOOD_RISK.replace("amount.abs()", "return amount.abs();"), usage=Usage(2, 10, 5, 0.5)
    )
    assert (success.success, success.measures.lints) == (True, ["clippy::needless_return"])
    assert "        return amount.abs();\n" in account.read_text()
    assert state(workspace, RISK) == "ported"
    first, _, last = workspace.tasking.show(task)[1]
    assert (first.work.code, first.work.steps, first.work.log) == (wrong, ["Guessed"], failure.log)
    assert last.usage == Usage(2, 10, 5, 0.5)


def test_a_success_teaches_the_translator_and_informs_its_callers(workspace, account, tmp_path):
    edit(
        tmp_path / "Bank/Account.cs",
        "    public int Fee()",
        "    public int Twice(int n) => Risk(Vendor.Score(n));\n\n    public int Fee()",
    )
    assert workspace.tasking.brief("Account.Twice").gaps

    result = submit(workspace, claim(workspace, RISK), GOOD_RISK)

    assert result.learned
    brief = workspace.tasking.brief("Account.Twice")
    assert "n.abs()" in brief.draft
    assert not brief.gaps
    [call] = [call for call in brief.calls if call["member"] == RISK]
    assert (call["signature"], call["state"]) == ("pub fn risk(&self, amount: i32) -> i32", "ported")


def test_rust_that_is_not_the_tasks_is_refused_without_cargo(workspace, account):
    task, before = claim(workspace, RISK), account.read_text()
    refusals = {
        f"impl Account {{\n{GOOD_RISK}\n\npub fn fee(&self) -> i32 {{ 0 }}\n}}": "Account::fee is not this task's",
        GOOD_RISK.replace("risk", "danger"): "must define the fn Account::risk",
        f"```rust\n{GOOD_RISK}\n```": "does not parse",
        f"{GOOD_RISK}\n\nmod elsewhere;": "Only items",
    }
    for rust, problem in refusals.items():
        assert problem in submit(workspace, task, rust).problem
    assert account.read_text() == before


def test_a_persons_rust_is_never_replaced_unasked(workspace, account):
    task = claim(workspace, FEE)
    edit(account, "        5\n", "        2 + 3\n")
    theirs, answer = account.read_text(), "pub fn fee(&self) -> i32 {\n    1 + 4\n}"

    with pytest.raises(AutoClaudeError, match="A person has written"):
        submit(workspace, task, answer)
    with pytest.raises(AutoClaudeError, match="--overwrite"):
        claim(workspace, FEE)
    assert account.read_text() == theirs

    assert submit(workspace, claim(workspace, FEE, overwrite=True), answer).success
    assert "1 + 4" in account.read_text()


def test_an_agents_rust_is_ported_again_when_the_csharp_changes(workspace, account, tmp_path):
    account.write_bytes(account.read_bytes().replace(b"\n", b"\r\n"))
    helped = "use std::cmp::max;\n\npub fn risk(&self, amount: i32) -> i32 { self.floor(amount) }\n\n"
    assert submit(workspace, claim(workspace, RISK), helped + "fn floor(&self, n: i32) -> i32 { max(n, 0) }").success
    edit(tmp_path / "Bank/Account.cs", "Score(amount)", "Score(amount + 1)")

    [task] = workspace.tasking.feed((), Terms()).added
    assert "+public int Risk(int amount) => Vendor.Score(amount + 1);" in workspace.tasking.brief(task.id).markdown()
    workspace.tasking.claim(Worker("ada"))
    edit(tmp_path / "Bank/Account.cs", "amount + 1", "amount + 2")
    again = helped + "fn floor(&self, n: i32) -> i32 { max(n + 2, 0) }"
    with pytest.raises(AutoClaudeError, match="changed after it was claimed"):
        submit(workspace, task.id, again)

    assert submit(workspace, task.id, again).task.attempts == 1
    assert state(workspace, RISK) == "ported"
    text = account.read_bytes()
    assert (text.count(b"fn floor"), text.count(b"n + 2"), text.count(b"\n")) == (1, 1, text.count(b"\r\n"))


def test_it_is_blamed_only_for_the_tests_that_it_breaks(workspace, account, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", "hunter2")
    tests = """
#[test]
fn broken_already() { panic!() }

#[test]
fn risk_is_positive() { assert_eq!(Account {}.risk(-2), 2, "{:?}", std::env::var("PGPASSWORD")) }
"""
    account.write_text(account.read_text() + tests)
    task = claim(workspace, RISK)

    wrong = submit(workspace, task, GOOD_RISK.replace(".abs()", ""))
    assert (wrong.success, wrong.measures.tests_failed) == (False, 1)
    assert "risk_is_positive" in wrong.problem
    assert "NotPresent" in wrong.log
    right = submit(workspace, task, GOOD_RISK)
    assert (right.success, right.score, right.measures.tests_passed) == (True, 1, 1)


def test_a_crate_that_was_broken_already_costs_no_attempt(workspace, account):
    task, sound = claim(workspace, RISK), account.read_text()
    account.write_text(f"use crate::missing::Thing;\n{sound}")
    with pytest.raises(AutoClaudeError, match="does not compile without it either"):
        submit(workspace, task, GOOD_RISK)

    account.write_text(f"{sound}\nfn theirs() -> i32 {{ true }}\n")
    result = submit(workspace, task, GOOD_RISK)
    assert (result.success, result.task.attempts) == (True, 1)
    assert "Other Rust does not compile" in result.warnings[0]


def test_the_copy_still_finds_a_crate_outside_the_rust_root(workspace, account, tmp_path):
    manifest = '[package]\nname = "vendor"\nversion = "0.1.0"\nedition = "2021"\n'
    write_files(tmp_path, {"vendor/Cargo.toml": manifest, "vendor/src/lib.rs": "pub fn score(n: i32) -> i32 { n }"})
    with (tmp_path / "rust/Cargo.toml").open("a") as file:
        file.write('\n[dependencies]\nvendor = { path = "../vendor" }\n')

    assert submit(workspace, claim(workspace, RISK), GOOD_RISK.replace("amount.abs()", "vendor::score(amount)")).success
    assert not (tmp_path / "rust/target").exists()


def test_a_goal_in_words_is_judged_by_the_crate_as_it_is(workspace, account, command):
    [task] = command("tasks", "add", "--goal", f"Tidy {TOTAL}", "--constraint", "Keep the names")["added"]
    command("tasks", "claim", "--agent", "ada")
    assert "Keep the names" in command("brief", task["id"], text=True)
    assert "Accepted, score 1.00" in command("tasks", "submit", task["id"][:6], "--agent", "ada", text=True)
    assert "ada: success" in command("tasks", "show", task["id"], text=True)
