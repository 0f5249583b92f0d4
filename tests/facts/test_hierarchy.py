"""What each type becomes, and which methods dispatch together."""

import pytest

from support.facts import Analysed

SHAPES = "abstract record T; record Circle(int R) : T; record Square(int Side) : T;"
JOBS = "interface T { void Run(); } class Job : T { public void Run() { } }"
PETS = """
    class Pet { public virtual void Call() { } public void Feed() { } }
    class Dog : Pet { public override void Call() { } }
    class Puppy : Dog { public new void Feed() { } }
    class Car { public virtual void Call() { } }"""


@pytest.mark.parametrize(
    ("types", "style"),
    [
        ("class T { int n; }", "struct"),
        ("enum T { A }", "cases"),
        ("class T : Exception { }", "exception"),
        ("static class T { }", "module"),
        ("class T { static void Run() { } }", "module"),
        ("class T { static T Make() => new T(); }", "struct"),
        ("class T { } class Derived : T { }", "trait"),
        (JOBS, "trait"),
        (SHAPES, "enum"),
        (SHAPES + "record Cube(int Side) : Square(Side);", "trait"),
        ("abstract class T { int n; } class Derived : T { }", "trait"),
    ],
)
def test_each_type_gets_a_style(types, style):
    facts = Analysed(types=types)
    assert facts.hierarchy.styles[facts.type("T")] == style


@pytest.mark.parametrize(
    ("types", "wanted", "style"),
    [(SHAPES, "trait", "trait"), (JOBS, "enum", "enum"), ("class T { } class Derived : T { }", "enum", "trait")],
)
def test_conventions_choose_the_style_where_it_is_possible(types, wanted, style):
    facts = Analysed(types=types, conventions={"types": {"T": {"polymorphism": wanted}}})
    assert facts.hierarchy.styles[facts.type("T")] == style


def test_overrides_are_peers_but_hiding_methods_are_not():
    facts = Analysed(types=PETS)
    assert set(facts.hierarchy.peers(facts.method("Pet.Call"))) == {facts.method("Pet.Call"), facts.method("Dog.Call")}
    assert facts.hierarchy.peers(facts.method("Pet.Feed")) == [facts.method("Pet.Feed")]


def test_a_call_runs_the_nearest_override():
    facts = Analysed(types=PETS)
    found = [facts.hierarchy.implementation(facts.type(name), facts.method("Pet.Call")) for name in ("Pet", "Puppy")]
    assert found == [facts.method("Pet.Call"), facts.method("Dog.Call")]


def test_a_family_is_shared_as_a_whole():
    facts = Analysed(types=PETS, conventions={"types": {"Puppy": {"ownership": "shared"}}})
    assert [facts.why_shared(name) for name in ("Pet", "Car")] == ["the conventions say so", None]
