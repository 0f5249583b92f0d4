"""The functions that stand for a test runner's work."""

import pytest

from autoclaude.csharp import bound as b
from autoclaude.csharp.unit_tests import add_test_functions
from support.binding import bound, nodes
from support.facts import only


def runners(members):
    program = bound(f"public class Suite {{ {members} }}")
    add_test_functions(program)
    return [method for method in program.types[0].methods if method.role == "test"]


def test_only_marked_methods_are_run():
    assert [each.name for each in runners("[Fact] public void Adds() { } public void Help() { }")] == ["Suite_Adds"]


def test_each_case_gets_a_function_with_its_values_converted():
    found = runners("[Theory] [InlineData(1)] [InlineData(2)] public void Adds(long n) { }")
    assert [each.name for each in found] == ["Suite_Adds_1", "Suite_Adds_2"]
    arguments = [only(only(nodes(each.body, b.Call)).arguments) for each in found]
    assert [(value.value, value.type.name) for value in arguments] == [(1, "long"), (2, "long")]


def test_set_up_and_tear_down_surround_the_test():
    found = runners("[TearDown] public void End() { } [Test] public void Adds() { } [SetUp] public void Begin() { }")
    assert [call.method.name for call in nodes(only(found).body, b.Call)] == ["Begin", "Adds", "End"]


@pytest.mark.parametrize(
    ("marks", "ignored"), [('[Fact(Skip = "slow")]', True), ("[Test, Ignore]", True), ("[Fact]", False)]
)
def test_a_skipped_test_is_ignored(marks, ignored):
    assert (("ignore", []) in only(runners(marks + " public void Adds() { }")).attributes) == ignored


@pytest.mark.parametrize(
    ("marks", "gaps"),
    [('[MemberData("Rows")]', ["MemberData"]), ("[InlineData(1, 2)]", ["test case"]), ("[InlineData(1)]", [])],
)
def test_a_case_that_cannot_be_read_is_a_gap(marks, gaps):
    runner = only(runners(f"[Theory] {marks} public void Adds(int n) {{ }}"))
    assert [gap.construct for gap in nodes(runner.body, b.Unknown)] == gaps
