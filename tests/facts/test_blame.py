"""A fault of an analysis names the member that showed it."""

import pytest

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts import Facts
from autoclaude.csharp.facts.blame import Unanalysable, blaming
from autoclaude.csharp.facts.choices import Choices
from autoclaude.errors import AutoClaudeError
from support.binding import bound, nodes
from support.facts import Analysed, only


def test_a_malformed_tree_is_blamed_on_its_member():
    program = bound("class Sample { void Sound() { } void Broken() { var pair = (1, 2); } }")
    only(nodes(program, b.TupleOf)).items.pop()
    with pytest.raises(Unanalysable, match=r"cannot analyse Sample\.Broken") as caught:
        Facts(program, Choices())
    broken = only(method for method in program.types[0].methods if method.name == "Broken")
    assert caught.value.place == ("Sample.cs", broken.start, "Broken")


def test_a_fault_in_a_lambda_is_blamed_on_the_member_around_it():
    inner = only(Analysed("Action job = () => { };").outline.lambdas)
    with pytest.raises(Unanalysable, match=r"Sample\.Main") as caught, blaming(inner):
        raise KeyError("missing")
    assert isinstance(caught.value.__cause__, KeyError)


def test_an_error_meant_for_the_user_passes_through():
    with pytest.raises(AutoClaudeError, match="bad convention"), blaming(Analysed().method("Main")):
        raise AutoClaudeError("bad convention")
