"""The assertions of test frameworks become catalogue entries and plain statements."""

import pytest

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from support.binding import body, nodes

LOCALS = 'ulong n = 1; int[] xs = [1]; List<int> ys = [1]; string s = "a"; object o = s;'
MEMBERS = "class Fault : Exception; class Deep : Fault; static void Go() { } static Task Later() => Task.Delay(1);"


def assertions(root):
    return [call for call in nodes(root, b.LibraryCall) if call.entry.owner.name.endswith("Assert")]


@pytest.mark.parametrize(
    ("written", "entry"),
    [
        ("Assert.Equal(s, s)", "Assert.Equal<T>(T, T)"),
        ("Assert.Equal(ys, ys)", "Assert.Equal<T>(IEnumerable<T>, IEnumerable<T>)"),
        ("Assert.Equal([1], xs)", "Assert.Equal<T>(T, T)"),
        ("Assert.AreEqual(ys, ys)", "Assert.AreEqual<T>(T, T)"),
        ("ClassicAssert.AreEqual(xs, ys)", "Assert.Equal<T>(IEnumerable<T>, IEnumerable<T>)"),
        ("Assert.AreNotSame(o, s)", "Assert.False(bool)"),
        ("Assert.IsInstanceOfType(o, typeof(string))", "Assert.True(bool)"),
        ("_ = Assert.IsType<string>(o).Length", "Assert.True(bool)"),
        ('Assert.That(n > 0, "why")', "Assert.True(bool, string)"),
        ("Assert.That(n, Is.EqualTo(1))", "Assert.Equal<T>(T, T)"),
        ("Assert.That(n, Is.Not.EqualTo(1))", "Assert.NotEqual<T>(T, T)"),
        ("Assert.That(0.5, Is.EqualTo(1).Within(1))", "Assert.AreEqual(double, double, double)"),
        ("Assert.That(n > 0, Is.Not.False)", "Assert.True(bool)"),
        ("Assert.That(s, Is.Not.Null)", "Assert.NotNull<T>(T?)"),
        ('Assert.That(s, Does.Not.StartWith("b"))', "Assert.False(bool)"),
        ("Assert.That(ys, Has.Count.EqualTo(1))", "Assert.Equal<T>(T, T)"),
        ("Assert.That(ys, Is.EquivalentTo(xs))", "CollectionAssert.AreEquivalent<T>(IEnumerable<T>, IEnumerable<T>)"),
    ],
)
def test_the_entry_that_an_assertion_amounts_to(written, entry):
    assert [call.entry.id for call in assertions(body(f"{LOCALS} {written};"))] == [f"static {entry}"]


def test_a_constraint_that_is_only_partly_known_stays_a_gap():
    expected = ["Assert.That", "?.IgnoreCase", "Is.EqualTo"]
    assert assertions(body('Assert.That("a", Is.EqualTo("A").IgnoreCase);', expected_gaps=expected)) == []


@pytest.mark.parametrize(("framework", "text"), [("NUnit", "b"), ("TestClass", "a")])
def test_string_assertions_follow_their_frameworks_order(framework, text):
    (call,) = assertions(body(f'StringAssert.Contains("a", "b"); // {framework}'))
    assert fold(call.holes.get("actualString") or call.holes["value"]) == text


@pytest.mark.parametrize(
    ("written", "is_exact"),
    [
        ("Assert.Throws<Fault>(() => Go())", True),
        ("Assert.Throws<Fault>(Go) /* TestMethod */", False),
        ("Assert.ThrowsAny<Fault>(() => { Go(); return; })", False),
        ("_ = Assert.ThrowsExactly<Fault>(delegate { Go(); }).Message", True),
        ("await Assert.ThrowsAsync<Fault>(() => Later())", True),
        ("var e = await Assert.ThrowsAnyAsync<Fault>(async () => await Later())", False),
        ("Assert.That(Go, Throws.TypeOf<Fault>())", True),
    ],
)
def test_throws_is_a_try_that_fails_if_it_reaches_its_end(written, is_exact):
    statements = body(f"{written};", MEMBERS)
    (attempt,) = nodes(statements, b.Try)
    (catch,) = attempt.catches
    assert (catch.variable.type.name, catch.filter is not None) == ("Fault", is_exact)
    assert len(nodes(attempt.body, b.Call)) == 1
    assert attempt.body.statements[-1].value.entry.name == "Fail"
    assert len(nodes(statements, b.Await)) == len(nodes(attempt.body, b.Await)) == ("Async" in written)
