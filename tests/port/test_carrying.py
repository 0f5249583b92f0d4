"""Carrying new names and comments over to remembered Rust."""

import pytest

from autoclaude.port.carrying import local_name, with_comments, with_locals


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("fn n(n: i32) -> i32 { self.n + n + a::n }", "fn n(count: i32) -> i32 { self.n + count + a::n }"),
        ('println!("n {n:>n$} {{n}}"); f("{n}")', 'println!("n {count:>count$} {{n}}"); f("{n}")'),
        ("fn f() -> P { P { n, m: n } }", "fn f() -> P { P { n: count, m: count } }"),
        ("fn f(n: P) -> P { n }", "fn f(count: P) -> P { count }"),
        ("P { n: 1 }; if k == K::A { n } else { 0..n }", "P { n: 1 }; if k == K::A { count } else { 0..count }"),
        ("n != 1", "count != 1"),
    ],
)
def test_only_the_variable_is_renamed(before, after):
    assert with_locals(before, {"n": "count"}) == after


def test_names_may_swap_but_not_capture():
    assert with_locals("a - b", {"a": "b", "b": "a"}) == "b - a"
    assert with_locals("let total = a; total + a", {"a": "total"}) is None


def test_locals_are_spelled_as_rust_needs():
    assert [local_name(name) for name in ("itemCount", "type", "self", "@in")] == [
        "item_count",
        "r#type",
        "self_",
        "r#in",
    ]


def test_the_new_comments_replace_the_old_each_once():
    stored = "/// Old.\nfn f(n: u8) {\n    // old\n    if n > 0 {\n        g(n.pred()); // old\n    }\n}"
    draft = "/// New.\nfn f(n: i32) {\n    if n > 0 {\n        // paid\n        g(n - 1); /* last */\n    }\n}"
    assert with_comments(stored, draft) == (
        "/// New.\nfn f(n: u8) {\n    if n > 0 {\n        // paid\n        g(n.pred()); /* last */\n    }\n}"
    )
