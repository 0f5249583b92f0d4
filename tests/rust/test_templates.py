"""Reading Rust templates."""

import sys

import pytest

from autoclaude.catalogue.loader import load
from autoclaude.errors import AutoClaudeError
from autoclaude.rust import tree as rs
from autoclaude.rust.printer import show
from autoclaude.rust.templates import MAX_DEPTH, parse_template
from autoclaude.rust.tokens import code_tokens

X = rs.Hole("x")


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("f($x, $$$rest)", rs.Call(rs.Name("f"), (X, rs.Hole("rest", many=True)))),
        ("$x.sum::<$T>()", rs.MethodCall(X, "sum::<$T>")),
        ("$Self::MAX", rs.Name("$Self::MAX")),
        ("$x as $T", rs.Cast(X, "$T")),
        ("$x.await", rs.Field(X, "await")),
        ('format!("é $y {}", $x)', rs.Macro("format", (rs.Lit('"é $y {}"'), X))),
        ("vec![$x; 2]", rs.Macro("vec", (rs.Repeat(X, rs.Lit("2")),))),
        ("matches!($x, A(_, 1) | B)", rs.Macro("matches", (X, rs.Name("A(_, 1) | B")))),
        ("json!({ a: (1) })", rs.Macro("json", (rs.Name("{ a: (1) }"),))),
        ("log::info!(target: t, $x)", rs.Macro("log::info", (rs.Name("target: t"), X))),
        ("let mut a = $x; a", rs.Block((rs.Let("mut a", X),), rs.Name("a"))),
        ("break -$x", rs.Jump("break", rs.Unary("-", X))),
        ("$x;", rs.Block((X,))),
        ("$x // why", X),
    ],
)
def test_shapes(text, tree):
    assert parse_template(text) == tree


@pytest.mark.parametrize("text", ["", "// nothing", "f(", "a b", "} fn g() {", 'format!("{}" $x)', "\ud800"])
def test_refusals(text):
    with pytest.raises(AutoClaudeError, match="The Rust"):
        parse_template(text)


@pytest.mark.parametrize("recursion_limit", [1000, 100_000])
@pytest.mark.parametrize(("opener", "closer"), [("(", ")"), ("f(", ")"), ("{", "}"), ("vec![", "]"), ("", ".f()")])
def test_the_depth_limit_is_not_pythons(opener, closer, recursion_limit):
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(recursion_limit)
    parse_template.cache_clear()
    refused = []
    try:
        for depth in (*range(20, MAX_DEPTH + 1, 5), 3000):
            try:
                parse_template(f"{opener * depth}x{closer * depth}")
            except AutoClaudeError as error:
                assert "nested too deeply" in str(error)
                refused.append(depth)
    finally:
        sys.setrecursionlimit(before)
    assert refused[0] > 20
    assert refused[-2:] == [MAX_DEPTH, 3000]


def catalogue_templates():
    catalogue = load()
    keys = ("rust", "rust_mut", "set", "fallible")
    type_keys = ("default", "items", "item_refs", "item_muts", "into_items", "literal")
    texts = {getattr(entry, key) for entry in catalogue.entries for key in keys}
    texts |= {getattr(declared, key) for declared in catalogue.types.values() for key in type_keys}
    return sorted(filter(None, texts))


def words(text):
    """The printer chooses its own parentheses and separators; parsing again shows that they mean the same."""
    return [token.text for token in code_tokens(text) if token.text not in ("(", ")", ",", ";")]


def test_every_catalogue_template_prints_back():
    templates = catalogue_templates()
    assert len(templates) > 100
    for text in templates:
        tree = parse_template(text)
        printed = show(tree)
        assert words(printed) in (words(text), words(f"{{{text}}}"))
        assert show(parse_template(printed)) == printed


def test_an_inclusive_range_needs_no_start():
    assert parse_template("$a[..=$x]") == rs.Index(rs.Hole("a"), rs.Range(None, rs.Hole("x"), inclusive=True))
