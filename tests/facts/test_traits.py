"""Which traits types have and need, and the bounds of type parameters."""

import pytest

from support.facts import Analysed

POINT = "record Point(int X); record Line(Point End);"


@pytest.mark.parametrize(
    ("declaration", "copy"),
    [
        ("struct S { int n; }", True),
        ("enum S { A }", True),
        ("struct S { (int, bool) pair; }", True),
        ("struct S { string text; }", False),
        ("class S { int n; }", False),
    ],
)
def test_only_plain_value_types_are_copy(declaration, copy):
    facts = Analysed(members="void Take(S x) { }", types=declaration)
    assert facts.traits.is_copy(facts.shape("x")) == copy


@pytest.mark.parametrize(
    ("written", "trait", "has"),
    [
        ("int", "Ord", True),
        ("double", "Ord", False),
        ("double", "PartialOrd", True),
        ("(int, string)", "Hash", True),
        ("(int, double)", "Hash", False),
        ("Point", "Eq", True),
        ("Point", "Ord", False),
        ("Point", "Debug", True),
        ("Node", "Debug", False),
    ],
)
def test_a_type_has_a_trait_only_if_its_parts_do(written, trait, has):
    facts = Analysed(members=f"void Take({written} x) {{ }}", types=POINT + "class Node { Node next; }")
    assert facts.traits.has(facts.shape("x"), trait) == has


@pytest.mark.parametrize(
    ("main", "needed"),
    [
        ("var x = new HashSet<Line>();", {"PartialEq", "Eq", "Hash"}),
        ("var x = new List<Line>();", set()),
        ("var x = new Line(new Point(1)); Console.Write(x == x);", {"PartialEq"}),
        ('var x = new Line(new Point(1)); Console.Write($"{x}");', {"Display"}),
    ],
)
def test_what_a_record_needs_its_parts_need_too(main, needed):
    facts = Analysed(main, types=POINT)
    assert [facts.traits.needed[facts.type(name)] for name in ("Line", "Point")] == [needed, needed]


@pytest.mark.parametrize(
    ("members", "bounds"),
    [
        ("T Run<T>(T x) => x;", set()),
        ('string Run<T>(T x) => $"{x}";', {"Text"}),
        ("int Run<T>(T x) where T : IComparable<T> => x.CompareTo(x);", {"PartialEq", "PartialOrd"}),
        ("void Run<T>(T x) => Index(x); void Index<U>(U y) => new HashSet<U>().Add(y);", {"PartialEq", "Eq", "Hash"}),
    ],
)
def test_a_type_parameter_has_the_bounds_that_its_uses_need(members, bounds):
    facts = Analysed(members=members)
    assert facts.traits.bounds_of(facts.shape("x"), facts.method("Run")) == bounds


@pytest.mark.parametrize(
    ("main", "declaration", "is_open"),
    [
        ("var x = E.A;", "enum E { A, B }", False),
        ("var x = E.A;", "[Flags] enum E { A = 1, B = 2 }", True),
        ("var x = E.A; x = x | E.B;", "enum E { A, B }", True),
        ("var x = (E)7;", "enum E { A, B }", True),
        ("var x = (E)1;", "enum E { A, B }", False),
        ("var x = new E[1];", "enum E { A = 1 }", True),
        ("var x = new E[1];", "enum E { A }", False),
    ],
)
def test_an_enum_is_open_only_if_a_value_may_be_no_case(main, declaration, is_open):
    facts = Analysed(main, types=declaration)
    assert (facts.type("E") in facts.traits.open_enums) == is_open


@pytest.mark.parametrize(("operator", "ordered"), [("<", True), ("==", False)])
def test_an_enum_is_ordered_only_if_it_is_compared_so(operator, ordered):
    facts = Analysed(f"var x = E.A; Console.Write(x {operator} E.B);", types="enum E { A, B }")
    assert ("PartialOrd" in facts.traits.needed[facts.type("E")]) == ordered


def test_only_the_downcasts_that_occur_are_offered():
    types = """interface IPet { void Feed(); }
        class Cat : IPet { public void Feed() { } }
        class Dog : IPet { public void Feed() { } }"""
    facts = Analysed("IPet pet = new Dog(); Console.Write(pet is Cat);", types=types)
    assert list(facts.traits.casts[facts.type("IPet")]) == [facts.type("Cat")]
