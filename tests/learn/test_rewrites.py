"""Rust-to-Rust rewrites."""

import pytest

from autoclaude.rust.rewrites import Rewrite, rewrites_between, rewritten


def function(body):
    return f"fn f(xs: &[i32], n: i32) -> usize {{\n    let k = 1;\n    {body}\n}}"


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("g(self.xs.iter().count())", "g(self.xs.len())", "$a.iter().count()", "$a.len()"),
        ("xs.len() == 0", "xs.is_empty()", "$a.len() == 0", "$a.is_empty()"),
        ("g(name.clone(), n)", "g(name, n)", "$a.clone()", "$a"),
        ("xs.sort()", "xs\n        .sort_unstable()", "$a.sort()", "$a.sort_unstable()"),
        ("xs.filter(|x| x > n).next()", "xs.find(|x| x > n)", "$a.filter($b).next()", "$a.find($b)"),
    ],
)
def test_shared_values_become_holes(old, new, before, after):
    assert rewrites_between(function(old), function(new)) == [Rewrite(before, after)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("g(n, 1)", "g(n, 2)"),
        ("g(n) < k", "g(n) <= k"),
        ("g(n)", "g(k)"),
        ("g(n)", "g(n, k)"),
        ("g(n, k)", "g(\n n, /* why */ k,\n)"),
        ('todo!("G()")', "g()"),
        ("xs.iter().count()", "xs.len("),
    ],
)
def test_other_edits_are_no_improvement(old, new):
    assert rewrites_between(function(old), function(new)) == []


@pytest.mark.parametrize(
    ("before", "after", "rust", "expected"),
    [
        ("$a.iter().count()", "$a.len()", 'é("é", a.b.iter().count()) + 1', 'é("é", a.b.len()) + 1'),
        ("$a.iter().count()", "$a.len()", '"a.iter().count()"', '"a.iter().count()"'),
        ("f($a)", "$a.f()", "f(a + b)", "(a + b).f()"),
        ("double($a)", "$a + $a", "3 * double(x)", "3 * (x + x)"),
        ("min($a, $a)", "$a", "min(x, y) + min(z, z)", "min(x, y) + z"),
    ],
)
def test_rewriting_keeps_the_meaning_of_the_code_around(before, after, rust, expected):
    assert rewritten(rust, Rewrite(before, after)) == expected
