"""Printing trees, and walking them."""

import random
import subprocess

import pytest

from autoclaude.rust import tree as rs
from autoclaude.rust.printer import print_node, show
from autoclaude.rust.templates import parse_template
from autoclaude.rust.walk import children, mentions, rebuild, walk
from support.tools import require

A, B = rs.Name("a"), rs.Name("b")


def one_line(node):
    return " ".join(show(node).split())


@pytest.mark.parametrize(
    "text",
    [
        "(a + b) * c - (d - e) - f / (g * h)",
        "(a as usize) < b",
        "a + (b as usize) < c",
        "(a as u8) << 2",
        "a as usize <= b",
        "(a < b) == (c < d)",
        "-(-a)",
        "(-a).abs() + -a.abs()",
        "(*a).b + *a.b",
        "(self.f)(1)",
        "(a + b) as f64 as f32",
        "(0..n).map(|x| x + 1)",
        "(|x| x)(1)",
        "&mut |x| x",
        "1 << (a + b)",
        "(a << 8) | (b & c) | d",
        "a & b == 0",
        "a && (b || c) || d",
        "a || return",
        "a = b..c + 1",
        "(if a { 1 } else { 2 }) + if a { 1 } else { 2 }",
        "if a == (S { b }) && f(S { b: 1, ..c }) { d(); }",
        "if let Some(a) = (b || c) && d { e(); } else if f { g(); } else { h(); }",
        "{ (match a { _ => 1, }) + 1 }",
        "{ match a { _ => b, }.c(); }",
        "{ let Some(a) = (match b { _ => c, }) else { return }; }",
        "{ let true = (a && b) else { return }; }",
        "{ match a { _ => b.pop(), }; for a in b {} 'x: loop { break 'x; } a }",
        "(vec![a; 2], vec![], (a,), (), [a, b], a.await?)",
        "move |a: i32| -> i32 { a }",
        "break ('a: loop {})",
        "break 'é -1",
    ],
)
def test_prints_back(text):
    assert one_line(parse_template(text)) == text


def test_leaves_out_needless_parentheses():
    assert show(parse_template("((a * b) + (c.d())) < (e as i64) && (f && (!g))")) == (
        "a * b + c.d() < e as i64 && f && !g"
    )


def test_indents_without_rustfmt():
    body = parse_template("let mut n = 0; for x in xs { if x > 0 { n += x; } else { n -= 1; } } n")
    method = rs.Function("/// Sums.\npub fn sum(xs: Vec<i32>) -> i32", body)
    assert show(rs.Group("impl A", (rs.Function("fn f()", None), method))) == (
        "impl A {\n    fn f();\n\n    /// Sums.\n    pub fn sum(xs: Vec<i32>) -> i32 {\n        let mut n = 0;\n"
        "        for x in xs {\n            if x > 0 {\n                n += x;\n            } else {\n"
        "                n -= 1;\n            }\n        }\n        n\n    }\n}"
    )


def test_comments_cannot_swallow_or_become_code():
    statements = (
        rs.Comment(""),
        rs.Comment("// first", trailing=True),
        rs.Comment("/// not a doc"),
        A,
        rs.Comment("// after\rb();", trailing=True),
        rs.Comment(""),
        rs.Comment(""),
        rs.Comment("/* a /* b\n * c */"),
        rs.Comment("//! x \u202e"),
    )
    assert show(rs.Block(statements, B)) == (
        "{\n    // first\n    // not a doc\n    a; // after\n    // b();\n\n"
        "    // a /* b\n    // c\n    // ! x \\u{202e}\n    b\n}"
    )


def test_origins_cover_their_nodes():
    inner = rs.Binary(A, "+", rs.Name("é", source=rs.Source(2, 3)), source=rs.Source(0, 3))
    printed = print_node(rs.MethodCall(inner, "abs", source=rs.Source(0, 9)))
    assert [printed.text[start:end] for start, end, _ in printed.origins] == ["(a + é).abs()", "a + é", "é"]


def test_a_long_else_if_chain_needs_no_recursion():
    chain = None
    for _ in range(3000):
        chain = rs.Block((), rs.If(A, rs.Block((B,)), chain))
    assert show(chain).count("else if") == 2999


def test_walking():
    tree = parse_template("f(a, |x| b)")
    assert [show(each) for each in children(tree)] == ["f", "a", "|x| b"]
    assert [each.text for each in walk(tree) if isinstance(each, rs.Name)] == ["f", "a", "b"]
    assert rebuild(tree, lambda child: child) is tree
    assert show(rebuild(tree, lambda child: B if child == A else child)) == "f(b, |x| b)"


@pytest.mark.parametrize(
    "text", ["x + 1", 'println!("{x:>4}")', 'format!("{:x$}", a)', "matches!(a, Some(b) if b > x)"]
)
def test_mentions(text):
    assert mentions(parse_template(text), "x")


@pytest.mark.parametrize("text", ["a.x", "x::f()", 'f("{x}")', 'format!("{{x}} {:x}", a)', "xs"])
def test_does_not_mention(text):
    assert not mentions(parse_template(text), "x")


def random_expression(chance, depth):
    """An i64 expression as a tree, and as text with every parenthesis."""
    if depth == 0:
        name = chance.choice("abc")
        return rs.Name(name), name
    (x, x_text), (y, y_text) = (random_expression(chance, chance.randrange(depth)) for _ in range(2))
    operator = chance.choice(["+", "-", "*", "&", "|", "^"])
    comparison = chance.choice(["<", "==", ">"])
    test, test_text = rs.Binary(x, comparison, y), f"(({x_text}) {comparison} ({y_text}))"
    return chance.choice(
        [
            *[(rs.Binary(x, operator, y), f"({x_text}) {operator} ({y_text})")] * 3,
            (rs.Binary(x, "<<", rs.Lit("1")), f"({x_text}) << 1"),
            (rs.Unary("-", x), f"-({x_text})"),
            (rs.Cast(rs.Cast(x, "u8"), "i64"), f"(({x_text}) as u8) as i64"),
            (rs.Cast(test, "i64"), f"{test_text} as i64"),
            (rs.MethodCall(x, "max", (y,)), f"({x_text}).max({y_text})"),
            (rs.If(test, rs.Block((), x), rs.Block((), y)), f"if {test_text} {{ {x_text} }} else {{ {y_text} }}"),
            (rs.Match(x, (rs.Arm("_", None, y),)), f"match ({x_text}) {{ _ => ({y_text}) }}"),
            (rs.Block((x,), y), f"{{ ({x_text}); ({y_text}) }}"),
            (rs.Field(rs.Struct("S", (rs.FieldValue("a", x),)), "a"), f"(S {{ a: {x_text} }}).a"),
            (rs.Call(rs.Closure((), x)), f"(|| ({x_text}))()"),
        ]
    )


def test_rustc_groups_random_expressions_as_the_tree_does(tmp_path):
    chance = random.Random(1)
    pairs = [random_expression(chance, 6) for _ in range(300)]
    checks = "".join(f"assert_eq!({show(rs.Block((), tree))}, ({text}));\n" for tree, text in pairs)
    (tmp_path / "main.rs").write_text(
        f'struct S {{ a: i64 }} fn main() {{ let (a, b, c) = (3i64, -5i64, 7i64); {checks} print!("equal"); }}'
    )
    subprocess.run([require("rustc"), "--edition=2024", "-Awarnings", "main.rs"], cwd=tmp_path, check=True)
    assert subprocess.check_output([tmp_path / "main"]) == b"equal"
