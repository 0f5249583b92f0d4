"""Which reads cannot be null."""

import pytest

from autoclaude.csharp import bound as b
from support.facts import Analysed, only


def is_narrowed(code):
    """Of the argument of `Use`."""
    members = f"""
        static string? name;
        static void Run(string? x, string? y, bool flag) {{ {code} }}
        static bool Use(string? value) => true;
        static void Reset(ref string? value) {{ value = null; }}"""
    facts = Analysed(members=members)
    return only(facts.outline.calls[facts.method("Use")]).arguments[0] in facts.flow.narrowed


@pytest.mark.parametrize(
    ("present", "unknown"),
    [
        ("if (x != null) Use(x);", "if (y != null) Use(x);"),
        ("if (x == null) { } else Use(x);", "if (x == null) Use(x);"),
        ("if (x is null) return; Use(x);", "if (x is null) { } Use(x);"),
        ("if (x is not null) Use(x);", 'if (x is null or "a") Use(x);'),
        ("flag = x != null && Use(x);", "flag = x != null || Use(x);"),
        ("flag = x == null || Use(x);", "flag = x == null && Use(x);"),
        ("flag = x != null ? Use(x) : false;", "flag = x != null ? false : Use(x);"),
        ("if (!string.IsNullOrEmpty(x)) Use(x);", "if (string.IsNullOrEmpty(x)) Use(x);"),
        ('x = "a"; Use(x);', 'x = "a"; x = y; Use(x);'),
        ('if (flag) x = "a"; else x = "b"; Use(x);', 'if (flag) x = "a"; Use(x);'),
        ('x ??= "a"; Use(x);', "x ??= y; Use(x);"),
        ("y = x ?? throw new Exception(); Use(x);", 'y = x ?? "a"; Use(x);'),
        ("while (x != null) { Use(x); x = y; }", "do { Use(x); x = y; } while (x != null);"),
        ('x = "a"; while (flag) { Use(x); }', 'x = "a"; while (flag) { Use(x); x = y; }'),
        ('x = "a"; Reset(ref y); Use(x);', 'x = "a"; Reset(ref x); Use(x);'),
        ("Action a = () => { if (x != null) Use(x); };", "if (x != null) { Action a = () => Use(x); }"),
        ("if (name != null) Use(name);", "if (name != null) { name = y; Use(name); }"),
    ],
)
def test_a_read_is_narrowed_only_where_null_is_ruled_out(present, unknown):
    assert is_narrowed(present)
    assert not is_narrowed(unknown)


def test_a_narrowed_read_hands_on_no_null():
    facts = Analysed("string x = null; if (x != null) { var kept = x; }")
    assert (facts.shape("x").optional, facts.shape("kept").optional) == (True, False)


def test_a_second_test_still_sees_the_option():
    facts = Analysed("string x = null; if (x != null) { if (x == null) return; }")
    assert [facts.flow.shapes[test.subject].optional for test in facts.nodes(b.Is)] == [True, True]


def test_a_call_that_clears_a_field_ends_its_narrowing():
    members = 'static string? name = "a"; static void Clear() { name = null; }'
    assert Analysed("if (name != null) { Clear(); var x = name; }", members).shape("x").optional
