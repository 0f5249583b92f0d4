"""What `check` finds reaches the ledger and the patterns, and lasts only as long as it is true."""

from contextlib import closing

import pytest

from autoclaude.workspace import Workspace
from support.porting import csproj, edit, run, run_json, snapshot, write_files
from support.tools import require

SUMS = """\
public class Sums
{
    public static int Size(int value) => Math.Abs(value);
    public static int Deep(int depth) => depth < 0 ? 0 : Deep(depth + 1) + 1;

    [Fact] public void Adds() => Assert.Equal(2, Size(-2));
    [Fact] public void Errs() => Assert.Equal(3, Size(-2));
    [Fact] public void Hangs() { while (Size(1) > 0) { } }
    [Fact] public void Overflows() => Assert.Equal(0, Deep(0));
    [Theory, InlineData(1), InlineData(2)] public void Stays(int value) => Assert.Equal(value, Size(value));
}
"""


@pytest.fixture
def workspace(tmp_path):
    require("cargo")
    Workspace.initialise(write_files(tmp_path, {"Sums.csproj": csproj(), "Sums.cs": SUMS}), None, [])
    with closing(Workspace(tmp_path)) as opened:
        yield opened


def state(workspace):
    return next(member.state for member in workspace.porting.status().members if member.name == "Sums.Size(int)")


def test_an_error_counts_against_its_member_and_its_lesson(workspace, tmp_path):
    lesson = run_json(tmp_path, "teach", "--csharp", "Math.Abs($x)", "--rust", "$x.magnitude()")["id"]
    workspace.porting.convert([])
    before = snapshot(tmp_path / "rust/src")

    assert "in the port of Sums.Size(int)" in run(tmp_path, "check", status=1).stdout

    assert snapshot(tmp_path / "rust/src") == before
    assert state(workspace) == "drafted"
    assert [each.failure_count for each in workspace.feedback.patterns() if each.id == lesson] == [1]
    edit(tmp_path / "rust/src/sums.rs", "magnitude", "abs")
    assert state(workspace) == "ported"
    assert workspace.checking.check().compiles


def test_a_test_that_hangs_or_overflows_fails_alone(workspace, tmp_path):
    workspace.porting.convert([])

    checked = workspace.checking.check(tests=True, seconds=3)

    tests = sorted(checked.tests, key=lambda test: test.member)
    assert [(test.member, test.outcome) for test in tests] == [
        ("Sums.Adds()", "passed"),
        ("Sums.Errs()", "failed"),
        ("Sums.Hangs()", "failed"),
        ("Sums.Overflows()", "failed"),
        ("Sums.Stays(int)", "passed"),
        ("Sums.Stays(int)", "passed"),
    ]
    assert ["left: 3" in tests[1].message, "overflow" in tests[3].message] == [True, True]
    assert [(each.tests_passing, each.tests_total) for each in workspace.porting.status().modules] == [(2, 5)]
    edit(tmp_path / "rust/src/sums.rs", "value.abs()", "value")
    assert workspace.porting.status().modules[0].tests_passing == 0


def test_there_must_be_a_crate(workspace, tmp_path):
    assert "Run `autoclaude convert` first" in run(tmp_path, "check", status=1).stderr
