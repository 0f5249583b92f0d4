"""Directives, repairs of the grammar, and fragments."""

import pytest

from autoclaude.syntax.directives import evaluate
from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import parse, parse_snippet
from autoclaude.syntax.trees import descendants

BRANCHES = """class A {
#if OLD || LEGACY // why
    int One() => 1;
  #if INNER
    it's "prose /* here
  #else
  #endif
#elif !MODERN
    int Two() => 2;
#else
    int Three() => 3;
#endif
}"""


def names(parsed):
    assert not parsed.errors
    return [member.name for member in members(parsed)[1:]]


@pytest.mark.parametrize(
    ("defines", "name", "line", "left_out"),
    [
        ({"LEGACY"}, "A.One()", 3, ["INNER", "!(OLD || LEGACY) && !MODERN", "!(OLD || LEGACY) && MODERN"]),
        (set(), "A.Two()", 9, ["OLD || LEGACY", "!(OLD || LEGACY) && MODERN"]),
        ({"MODERN", "INNER"}, "A.Three()", 11, ["OLD || LEGACY", "!(OLD || LEGACY) && !MODERN"]),
    ],
)
def test_one_branch_counts_and_the_others_are_reported(defines, name, line, left_out):
    parsed = parse(BRANCHES, frozenset(defines))
    assert (names(parsed), members(parsed)[1].line) == ([name], line)
    assert [branch.condition for branch in parsed.left_out] == left_out
    assert parsed.source == BRANCHES.encode()


def test_a_file_may_define_and_undefine():
    text = "#define A\n#undef B\n#if NO\n#define B\n#endif\nclass C {\n#if A && !B\nvoid F() {}\n#endif\n}"
    assert names(parse(text, frozenset({"B"}))) == ["C.F()"]


@pytest.mark.parametrize(
    ("condition", "holds"),
    [("A || B && B", True), ("(A || B) && B", False), ("B == false", True), ("!A != true", True), ("A &&", False)],
)
def test_conditions(condition, holds):
    assert evaluate(condition, {"A"}) is holds


@pytest.mark.parametrize(
    "literal",
    [
        '@"a""\n#if X\n"',
        '"""\n#if X\n"\n"""',
        '$@"{F("}", \'"\')}\n#if X\n{{"',
        '$$"""\n{ {{F("a")}}\n#if X\n"""',
        "1 /*\n#if X\n*/",
    ],
)
def test_a_directive_inside_a_literal_or_a_comment_is_text(literal):
    parsed = parse(f"class A {{ object s = {literal};\nvoid F() {{}} }}")
    assert (names(parsed), parsed.left_out) == (["A.F()"], ())


def test_other_directives_may_stand_anywhere():
    text = (
        "#!/usr/bin/env dotnet\n#nullable enable\nclass A { int F() => 1 +\n#region it's\n#pragma warning disable\n2; }"
    )
    assert names(parse(text)) == ["A.F()"]


def test_comments_are_listed_and_leave_the_tree():
    parsed = parse('/// doc\nclass A { /* é */ string s = "// no"; }\n#if X\n// unseen\n#endif')
    assert [parsed.between(*span) for span in parsed.comments] == ["/// doc", "/* é */"]
    assert "comment" not in {node.type for node in descendants(parsed.root)}


def found(expression, kind):
    parsed = parse_snippet(expression).parsed
    assert not parsed.errors
    return [parsed.text(node) for node in descendants(parsed.root) if node.type == kind]


@pytest.mark.parametrize(
    ("expression", "operations"),
    [
        ("(a.Length) - 1", ["(a.Length) - 1"]),
        ("k * (n) + 1", ["k * (n) + 1", "k * (n)"]),
        ("(a) - (b) * (c)", ["(a) - (b) * (c)", "(b) * (c)"]),
        ("(n) & m", ["(n) & m"]),
        ("(é) ^ m", ["(é) ^ m"]),
        ("(a[i]) - 1", ["(a[i]) - 1"]),
        ("(a.b[i][j]) * 2", ["(a.b[i][j]) * 2"]),
        ("(a[i].b) + 2", ["(a[i].b) + 2"]),
        ("(n)[0]", []),
    ],
)
def test_an_operand_in_parentheses_is_not_a_cast(expression, operations):
    assert (found(expression, "binary_expression"), found(expression, "cast_expression")) == (operations, [])


@pytest.mark.parametrize("cast", ["(int)-1", "(Color)(-1)", "(A.B)x", "(A)~x", "(A[])[1]", "(A[,])x", "(A?)-1"])
def test_a_cast_stays_a_cast(cast):
    assert found(cast, "cast_expression") == [cast]


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("from _ in a select 1", "_"),
        ("var async = 1; async++; F(async + 1);", "async"),
        ("var await = 1; await++; F(await, await.X); await G();", "await"),
        ('$"{o:HH \\"h\\"}"', "o"),
    ],
)
def test_valid_code_that_the_grammar_rejects(code, name):
    assert name in found(code, "identifier")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("a + b // sum", "expression"),
        ("x = new[] { 1 }", "expression"),
        ("F(x);", "statements"),
        ("var x = 1", "statements"),
        ("using (var a = F()) { }", "statements"),
        ("int Twice(int a) => a * 2; F(Twice(1));", "statements"),
        ("#if A\nF();\n#else\nG();\n#endif", "statements"),
        ("int Twice(int a) => a * 2;", "members"),
        ("private int count;", "members"),
        ("int Count { get; set; }", "members"),
        ("public Point(int x) { }", "members"),
        ("enum E { A }", "file"),
        ("using System;\nConsole.WriteLine();", "file"),
    ],
)
def test_a_fragment_is_read_as_what_it_is(text, kind):
    snippet = parse_snippet(text)
    assert (snippet.kind, snippet.parsed.errors) == (kind, ())
    assert snippet.parsed.between(snippet.start, snippet.end) == text
