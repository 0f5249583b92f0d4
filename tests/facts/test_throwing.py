"""Which functions return `Result`, and which failures are error values."""

import pytest

from autoclaude.csharp import bound as b
from support.facts import Analysed, only

FAIL = 'static void Fail() { throw new ArgumentNullException("a"); }'


def fallible(facts):
    return {method.name for method in facts.throwing.fallible if method.kind != "lambda"}


def test_a_throw_spreads_to_callers_but_not_to_main():
    facts = Analysed("Outer(); Calm();", FAIL + "static void Outer() { Fail(); } static void Calm() { }")
    assert fallible(facts) == {"Fail", "Outer"}
    assert facts.throwing.thrown[facts.method("Outer")] == {"ArgumentNullException"}


@pytest.mark.parametrize(
    ("handler", "escapes"),
    [
        ("catch { }", False),
        ("catch (ArgumentException) { }", False),
        ("catch (FormatException) { }", True),
        ("catch (ArgumentException e) when (e.Message == null) { }", True),
        ("catch (ArgumentException) { throw; }", True),
        ("finally { }", True),
    ],
)
def test_only_a_sure_catch_stops_an_exception(handler, escapes):
    facts = Analysed(members=f"{FAIL} static void Outer() {{ try {{ Fail(); }} {handler} }}")
    assert ("Outer" in fallible(facts)) == escapes
    assert facts.throwing.escapes(only(facts.nodes(b.Try))) == escapes


@pytest.mark.parametrize(
    ("expression", "exception"),
    [
        ("int.Parse(text)", "FormatException"),
        ("new Dictionary<string, int>()[text]", "KeyNotFoundException"),
        ("numbers[n]", "IndexOutOfRangeException"),
        ("1 / n", "DivideByZeroException"),
        ("checked(n * n)", "OverflowException"),
    ],
)
def test_a_library_failure_is_an_error_only_if_it_is_caught(expression, exception):
    members = f"static int Risky(string text, int n, int[] numbers) => {expression};"
    attempt = 'try { Risky("a", 0, new int[0]); }'
    assert fallible(Analysed(f"{attempt} catch ({exception}) {{ }}", members)) == {"Risky"}
    assert fallible(Analysed(f"{attempt} catch (TimeoutException) {{ }}", members)) == set()


def test_dividing_by_a_constant_cannot_fail():
    assert fallible(Analysed("try { Half(1); } catch { }", "static int Half(int n) => n / 2;")) == set()


@pytest.mark.parametrize(("caught", "expected"), [("NullReferenceException", {"Size"}), ("Exception", set())])
def test_a_null_reference_is_an_error_only_if_it_is_caught_by_name(caught, expected):
    facts = Analysed(f"try {{ Size(null); }} catch ({caught}) {{ }}", "static int Size(string text) => text.Length;")
    assert fallible(facts) == expected


def test_one_throwing_implementation_makes_all_fallible():
    types = """interface IJob { void Run(); void Rest(); }
        class Good : IJob { public void Run() { } public void Rest() { } }
        class Bad : IJob { public void Run() { throw new Exception(); } public void Rest() { } }"""
    found = {f"{method.owner.name}.{method.name}" for method in Analysed(types=types).throwing.fallible}
    assert found == {"IJob.Run", "Good.Run", "Bad.Run"}


@pytest.mark.parametrize(("step", "fails"), [("Fail()", True), ("Console.Write(1)", False)])
def test_a_throw_spreads_through_a_delegate(step, fails):
    facts = Analysed(f"Call(() => {step});", FAIL + "static void Call(Action job) { job(); }")
    assert (facts.shape("job").group.fallible, "Call" in fallible(facts)) == (fails, fails)


def test_a_declared_exception_is_its_bases_and_no_other():
    throwing = Analysed(types="class Jam : InvalidOperationException { } class BadJam : Jam { }").throwing
    assert throwing.is_a("BadJam", "InvalidOperationException")
    assert not throwing.is_a("Jam", "BadJam")


def test_a_rust_trait_method_unwinds_instead():
    facts = Analysed(types="class Item { public override string ToString() => throw new FormatException(); }")
    assert facts.throwing.thrown[facts.method("ToString")] == {"FormatException"}
    assert fallible(facts) == set()


def test_conventions_choose_a_panic():
    conventions = {"members": {"Sample.Fail": {"errors": "panic"}}}
    assert fallible(Analysed("Fail();", FAIL, conventions=conventions)) == set()
