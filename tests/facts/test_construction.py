"""What constructors set, and when they need the object to exist."""

import pytest

from autoclaude.csharp.facts.construction import constructors, phases, unset_fields
from support.facts import Analysed, only


@pytest.mark.parametrize(
    ("members", "made", "unset"),
    [
        ("", "new T()", ["A", "B"]),
        ("public T() { A = 1; }", "new T()", ["B"]),
        ("public T() { A = B = 1; }", "new T()", []),
        ("public T() { (A, B) = (1, 2); }", "new T()", []),
        ("public T() { A = 1; B += 1; }", "new T()", ["B"]),
        ("public T(bool f) { if (f) { A = 1; B = 1; } else A = 2; }", "new T(true)", ["B"]),
        ("public T(bool f) { if (f) A = 1; else throw new Exception(); }", "new T(true)", ["B"]),
        ("public T() : this(1) { B = 1; } T(int n) { A = n; }", "new T()", []),
        ("", "new T { A = 1 }", ["B"]),
    ],
)
def test_a_field_is_unset_unless_every_path_sets_it(members, made, unset):
    facts = Analysed(f"{made};", types=f"class T {{ public int A, B; {members} }}")
    assert [field.name for field in unset_fields(facts.type("T"), facts.outline)] == unset


@pytest.mark.parametrize(
    ("body", "late"),
    [
        ("a = 1; c = a;", []),
        ("a = 1; Reset(); c = 2;", ["Reset();", "c = 2;"]),
        ("a = 1; Action f = () => c++;", ["Action f = () => c++;"]),
        ("a = 1; Action f = () => { return; };", []),
        ("if (a > 0) return; c = 1;", ["if (a > 0) return;", "c = 1;"]),
    ],
)
def test_the_object_must_exist_from_the_first_use_of_this(body, late):
    facts = Analysed(types=f"class T {{ int a, c; public T() {{ {body} }} void Reset() {{ }} }}")
    _, steps = phases(only(constructors(facts.type("T"))))
    assert [facts.text(step).rstrip(";") for step in steps] == [step.rstrip(";") for step in late]


@pytest.mark.parametrize(("second", "required"), [("new T { Part = new Piece() }", True), ("new T()", False)])
def test_a_field_that_every_initialiser_sets_is_required_and_not_optional(second, required):
    facts = Analysed(
        f"new T {{ Part = new Piece() }}; {second};", types="class Piece { } class T { public Piece Part; }"
    )
    assert (facts.field("Part") in facts.flow.required) == required
    assert facts.shape("Part").optional != required
