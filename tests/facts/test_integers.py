"""Which `int`s become `usize`, and which arithmetic wraps."""

import pytest

from autoclaude.csharp import bound as b
from support.facts import Analysed, only


@pytest.mark.parametrize(
    ("code", "rust"),
    [
        ("for (int i = 0; i < all.Length; i++) Console.Write(all[i]);", "usize"),
        ("for (int i = all.Length - 1; i >= 0; i--) Console.Write(all[i]);", "usize"),
        ("for (int i = 0; i < 3; i++) Console.Write(i);", None),
        ("for (int i = -1; i < 3; i++) Console.Write(all[i + 1]);", None),
        ("int i = all.Length / 2; Console.Write(all[i]);", "usize"),
        ("int i = all.Length - 1; Console.Write(all[i]);", None),
        ("int i = 1; i--; Console.Write(all[i]);", None),
        ("int i = all[0]; Console.Write(all[i]);", None),
        ('int i = 0; int.TryParse("1", out i); Console.Write(all[i]);', None),
    ],
)
def test_an_index_that_cannot_be_negative_is_usize(code, rust):
    facts = Analysed(f"var all = new int[3]; {code}")
    assert facts.integers.types.get(facts.variable("i")) == rust


@pytest.mark.parametrize(
    ("access", "argument", "rust"), [("private", 1, "usize"), ("private", -1, None), ("public", 1, None)]
)
def test_a_parameter_is_usize_only_if_every_caller_is_known(access, argument, rust):
    facts = Analysed(f"At(new int[3], {argument});", f"{access} static int At(int[] all, int i) => all[i];")
    assert facts.integers.types.get(facts.variable("i")) == rust


def test_conventions_retype_one_parameter():
    conventions = {"members": {"Sample.Sum": {"parameters": {"x": "u16"}}}}
    facts = Analysed(members="public static int Sum(int x, int y) => x + y;", conventions=conventions)
    assert facts.integers.types == {facts.variable("x"): "u16"}


def wraps(members, conventions=None):
    """Of the one multiplication."""
    facts = Analysed(members=members, conventions=conventions)
    return facts.integers.wraps(only(node for node in facts.nodes(b.Binary) if node.operator == "*"))


@pytest.mark.parametrize(
    ("wrapping", "plain"),
    [
        ("int F(int n) => unchecked(n * n);", "int F(int n) => n * n;"),
        ("int Hash(int n) => n * n;", "int Hash(int n) => checked(n * n);"),
        ("int n; public override int GetHashCode() => n * n;", "int n; public int Area() => n * n;"),
        ("void F(int n) { int seed = n * n; }", "void F(int n) { int area = n * n; }"),
        ("int F(int n, int c) => n * 31 + c;", "int F(int n, int c) => n * 10 + c;"),
        ("int F(int n) => n * 1103515245;", "int F(int n) => n * 1000000;"),
        ("uint F(uint n) => (n ^ 5) * n;", "int F(int n) => (n ^ 5) * n;"),
        ("int F() { int n = int.MaxValue; return n * 2; }", "int F() { int n = 5; return n * 2; }"),
        ("int Hash(int[] all, int n) => all[0] * n;", "int Hash(int[] all, int n) => all[n * 2];"),
    ],
)
def test_arithmetic_wraps_only_where_it_is_meant_to(wrapping, plain):
    assert wraps(wrapping)
    assert not wraps(plain)


def test_conventions_wrap_all_that_is_not_checked():
    assert wraps("int F(int n) => n * n;", {"overflow": "wrap"})
    assert not wraps("int F(int n) => checked(n * n);", {"overflow": "wrap"})


def test_a_name_that_only_contains_a_hashing_word_does_not_wrap():
    assert not wraps("void F(int n) { int grandTotal = n * n; }")
