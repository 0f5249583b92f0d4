"""Members' names and fingerprints."""

import pytest

from autoclaude.syntax.fingerprints import fingerprint_range, fingerprint_text
from autoclaude.syntax.outline import member_at, members
from autoclaude.syntax.parsing import parse

EVERY_KIND = """namespace Shop.Stock;
partial class Bin<T> : IBin<T> {
    int count, limit; event Action Filled;
    static Bin() {} Bin() {} ~Bin() {}
    abstract void Put(ref int a, out T? b, params int[,] rest);
    void Put<U>(Dictionary<int, (T item, U[] more)> map, int @default = 1) {}
    int Count { get; set; } = 1;
    int IBin<T>.Count => 1;
    T this[int at] { get { return default; } }
    event Action Emptied { add {} remove {} }
    public static Bin<T> operator -(Bin<T> a) => a;
    public static Bin<T> operator checked -(Bin<T> a) => a;
    public static explicit operator int(Bin<T> a) => 1;
    public static explicit operator long(Bin<T> a) => 1;
    enum Side { Left }
    record Tag(int Id) { int Next() => Id; }
    extension(string text) { int Size => 1; }
}
partial class Bin<T> { }
delegate void Handler<in T>(T value);
"""


def test_every_kind_of_member_has_a_name():
    outline = [(m.name.removeprefix("Shop.Stock."), m.kind, m.has_body) for m in members(parse(EVERY_KIND))]
    assert outline == [
        ("Bin<T>", "type", False),
        ("Bin<T>.static Bin()", "constructor", True),
        ("Bin<T>.Bin()", "constructor", True),
        ("Bin<T>.~Bin()", "finalizer", True),
        ("Bin<T>.Put(ref int, out T?, int[,])", "method", False),
        ("Bin<T>.Put<U>(Dictionary<int, (T item, U[] more)>, int)", "method", True),
        ("Bin<T>.Count", "property", False),
        ("Bin<T>.IBin<T>.Count", "property", True),
        ("Bin<T>.this[int]", "indexer", True),
        ("Bin<T>.Emptied", "event", True),
        ("Bin<T>.operator -(Bin<T>)", "operator", True),
        ("Bin<T>.operator checked -(Bin<T>)", "operator", True),
        ("Bin<T>.explicit operator int(Bin<T>)", "conversion", True),
        ("Bin<T>.explicit operator long(Bin<T>)", "conversion", True),
        ("Bin<T>.Side", "type", False),
        ("Bin<T>.Tag", "type", False),
        ("Bin<T>.Tag.Next()", "method", True),
        ("Bin<T>.extension(string).Size", "property", True),
        ("Bin<T>#2", "type", False),
        ("Handler<T>", "type", False),
    ]


def test_reformatting_changes_no_name_and_no_fingerprint():
    spread = EVERY_KIND.replace(" ", " /* c */\n\t").replace(",", " , ").replace("<", " < ").replace(".", " . ")
    before, after = ([(m.name, m.fingerprint) for m in members(parse(text))] for text in (EVERY_KIND, spread))
    assert before == after


def test_top_level_statements_are_one_member():
    parsed = parse("using System;\nint Two() => 2;\nF(Two());\nnamespace A { namespace B { class C { } } }")
    outline = members(parsed)
    assert [(m.name, m.line, m.end_line) for m in outline] == [("Program.Main()", 2, 3), ("A.B.C", 4, 4)]
    assert member_at(outline, parsed.source.index(b"F(")) is outline[0]
    assert member_at(outline, 0) is None


def test_a_types_fingerprint_has_its_fields_but_not_its_methods():
    def of(body):
        return members(parse(f"class A {{ {body} }}"))[0].fingerprint

    assert of("int a; void F() {}") == of("int a; int G() => 1;")
    assert of("int a;").renamed != of("int b;").renamed


LOCALS = """int Sum(int[] {0}, params int[] {1}) {{
    var ({2}, {3}) = Pair(out var {4}, count: 1);
    foreach (var {5} in {0}) {2} += ({5}) - this.count;
    try {{ return {0}.Sum({6} => {6} + {3}); }} catch (E {7}) when ({7}.Data is int {8}) {{ Log($"{{{8}}}"); }}
    return new P {{ count = {4} }}.count + (from {9} in {1} select {9}).Max();
}}"""


def test_renamed_locals_pair_up():
    first, second = ["count", *"bcdefghij"], [*"qrstuvwxy", "Z"]
    one, other = (fingerprint_text(LOCALS.format(*names)) for names in (first, second))
    assert (one.locals, other.locals) == (tuple(first), tuple(second))
    assert (one.renamed, one.shape) == (other.renamed, other.shape)
    assert one.exact != other.exact


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("int F(int a, int b) => a - b;", "int F(int a, int b) => b - a;"),
        ("int F() => 1;", "int F() => 2;"),
        ('string F() => "a b";', 'string F() => "a  b";'),
        ('string F(int a) => $"{a:x}";', 'string F(int a) => $"{a:d}";'),
        ("string F(int a) => nameof(a);", "string F(int b) => nameof(b);"),
        ("void F() { { int a = 0; } a = 1; }", "void F() { { int b = 0; } b = 1; }"),
        ("object F(int a) => new { a };", "object F(int b) => new { b };"),
        ("int F(P a) => a.a;", "int F(P b) => b.b;"),
        ("int F() => (a.X) - 1;", "int F() => (a.Y) - 1;"),
    ],
)
def test_code_that_behaves_differently_is_not_a_renaming(one, other):
    assert fingerprint_text(one).renamed != fingerprint_text(other).renamed


def test_a_fragment_has_the_fingerprint_that_it_has_in_a_file():
    statement, method = "var n = a + 1;", "int F(int a) { var n = a + 1; return n; }"
    parsed = parse(f"class A {{ {method} }}")
    start = parsed.source.index(statement.encode())
    assert fingerprint_text(method) == members(parsed)[1].fingerprint
    assert fingerprint_text(statement) == fingerprint_range(parsed, start, start + len(statement))


def test_stored_fingerprints_do_not_drift():
    """Links hold these digests, so a change here would make every ported member stale."""
    found = fingerprint_text('int F(int a) => a + G("x");')
    assert (found.exact, found.renamed) == ("3568bdfb9845daa9ea086ba6c7d4f063", "80dfce7edcae0c133a4e9a18df48860b")
