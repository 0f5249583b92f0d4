"""Which reads may move a variable's value."""

import pytest

from support.facts import Analysed


@pytest.mark.parametrize(
    ("code", "last"),
    [
        ("Use(x); Use(x);", [False, True]),
        ("if (flag) Use(x); else Use(x);", [True, True]),
        ("if (flag) Use(x); Use(x);", [False, True]),
        ("if (flag) { Use(x); return; } Use(x);", [True, True]),
        ("while (flag) Use(x);", [False]),
        ("while (flag) { Use(x); break; }", [True]),
        ("while (flag) { Use(x); continue; }", [False]),
        ('while (flag) { Use(x); x = "a"; }', [True, False]),
        ("try { Use(x); } catch { Use(x); }", [False, True]),
        ("try { Use(x); } finally { Use(x); }", [False, False]),
        ("try { Use(x); } catch { }", [True]),
        ("Action a = () => Use(x); Use(x); a();", [False, False]),
        ("Use(x); Later(); void Later() => Use(x);", [False, False]),
        ("Both(x, x);", [False, False]),
        ("switch (flag) { case true: Use(x); break; default: Use(x); break; }", [True, True]),
    ],
)
def test_a_read_is_last_only_if_nothing_needs_the_value_afterwards(code, last):
    members = f"""
        static void Run(string x, bool flag) {{ {code} }}
        static void Use(string value) {{ }}
        static void Both(string first, string second) {{ }}"""
    facts = Analysed(members=members)
    assert [facts.borrows.is_last_read(read) for read in facts.reads("x")] == last


@pytest.mark.parametrize(("modifier", "last"), [("", True), ("ref", False)])
def test_the_callers_variable_is_never_moved(modifier, last):
    facts = Analysed(members=f"static string Run({modifier} string x) => x;")
    assert [facts.borrows.is_last_read(read) for read in facts.reads("x")] == [last]
