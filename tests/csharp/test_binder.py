"""The binder gives expressions the types, overloads and values that the C# compiler gives them."""

from decimal import Decimal
from pathlib import Path

import pytest

from autoclaude.csharp import bound as b
from autoclaude.csharp.binder import bind
from autoclaude.csharp.constants import fold
from autoclaude.syntax.parsing import parse
from support.binding import body, bound, nodes, value
from support.invariants import gaps, violations

CONSTRUCTS = (Path(__file__).parent / "constructs.cs").read_text(encoding="utf-8")
LOCALS = "byte y = 1; uint u = 1; long l = 1; char c = 'a'; decimal m = 1; int? n = 1; int[] a = [1]; string s = null;"
RECORDS = "record Expr; record Num(int Value) : Expr; record Pair(Expr Left, Expr Right) : Expr;"


def test_a_wide_range_of_constructs_leaves_no_gap():
    assert len(nodes(bound(CONSTRUCTS), b.LibraryCall)) > 80


@pytest.mark.parametrize(
    ("expression", "type_"),
    [
        ("y + y", "int"),
        ("u + 1", "uint"),
        ("u + -1", "long"),
        ("-u", "long"),
        ("c - 'a'", "int"),
        ("m * u", "decimal"),
        ("n + l", "long?"),
        ("n ?? l", "long"),
        ("y > 0 ? 1 : 2.5", "double"),
        ("s?.Length", "int?"),
        ("new[] { 1, l }", "long[]"),
        ("Math.Max(u, 1)", "uint"),
        ("a.Select(x => (x, x / 2.0)).ToList()", "List<(int, double)>"),
        ("from x in a group x by x > 0 into g select g.Key", "IEnumerable<bool>"),
        ("Task.Run(async () => { await Task.Yield(); return l; })", "Task<long>"),
        ("Task.Run(() => Task.Delay(1))", "Task"),
        ("await Task.WhenAll(a.Select(Task.FromResult))", "int[]"),
        ("((IEnumerable)a).GetEnumerator().Current", "object"),
    ],
)
def test_types(expression, type_):
    assert str(value(expression, LOCALS).type) == type_


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("-7 / 2 * 10 + -7 % 2", -31),
        ("1 << 33", 2),
        ("-8 >>> 28", 15),
        ("unchecked(int.MaxValue + 1)", -(2**31)),
        ("unchecked((byte)-1)", 255),
        ("(int)-2.9", -2),
        ("0.1f + 0.0", 0.10000000149011612),
        ("1.10m * 2", Decimal("2.20")),
        ('nameof(Sample.Run) + "!"', "Run!"),
        ("(int)Mode.All", 3),
        ("Later + 1", 9),
        ("DateTime.Now.Year", None),
    ],
)
def test_constants(expression, expected):
    declarations = "enum Mode { A = 1, B, All = A | B } const int Later = Last * 2, Last = 4;"
    assert repr(fold(value(expression, declarations=declarations))) == repr(expected)


@pytest.mark.parametrize(
    ("arguments", "chosen"),
    [("y", "int"), ("u", "long"), ("1f", "T"), ("s", "string"), ("a", "int[]"), ("1, 2", "int[]"), ("n", "T")],
)
def test_the_best_overload_is_chosen(arguments, chosen):
    generic = "static int F<T>(T x) => 0;" if chosen == "T" else ""
    overloads = "".join(f"static int F({each} x) => 0;" for each in ("int", "long", "double", "string", "params int[]"))
    call = value(f"F({arguments})", LOCALS, overloads + generic)
    assert str(call.method.parameters[0].type) == chosen


@pytest.mark.parametrize(
    ("source", "owner"),
    [("new Dictionary<int, int>()", "IEnumerable<KeyValuePair<K, V>>"), ('new[] { "a" }', "IEnumerable<T>")],
)
def test_the_more_specific_owner_wins(source, owner):
    assert value(f"{source}.MaxBy(x => 1)").entry.id.startswith(f"{owner}.MaxBy")


def test_a_collection_initialiser_keeps_its_constructors_note():
    assert "culture" in value('new SortedSet<string> { "a" }').note
    assert value("new SortedSet<int> { 1 }").note is None


@pytest.mark.parametrize("expression", ["(a.Length) - 1", "(a[0]) - 1", "(y) - 1"])
def test_a_name_in_parentheses_is_no_cast(expression):
    difference = value(expression, LOCALS)
    assert (difference.operator, fold(difference.right)) == ("-", 1)


@pytest.mark.parametrize("test", ["e is Pair(Num(0), var x)", "e switch { Pair(Num(0), var x) => true, _ => false }"])
def test_a_positional_pattern_reads_the_records_members(test):
    outer, inner = nodes(value(test, "Expr e = null;", RECORDS), b.OfType)
    assert [part.access.field.name for part in (*outer.parts, *inner.parts)] == ["Left", "Right", "Value"]
    assert fold(inner.parts[0].pattern.value) == 0


@pytest.mark.parametrize(
    "test", ["p is var (i, j) && i > 0", "true && p is var (i, j)", "p switch { var (i, j) => i }"]
)
def test_var_takes_a_tuple_apart(test):
    (pattern,) = nodes(value(test, 'var p = (1, "a");'), b.TuplePattern)
    assert [(item.variable.name, str(item.variable.type)) for item in pattern.items] == [("i", "int"), ("j", "string")]


def test_named_arguments_are_evaluated_in_the_written_order():
    made = value(
        "F(second: G(), first: H())", "", "static int F(int first, int second) => 0; int G() => 0; int H() => 0;"
    )
    assert [call.method.name for call in nodes(made, b.Call)] == ["G", "H", "F"]


def test_a_hint_to_the_compiler_is_no_gap():
    (symbol,) = bound("class A { [MethodImpl(MethodImplOptions.NoInlining)] void F() { } }").types
    ((name, (argument,)),) = next(each for each in symbol.methods if each.name == "F").attributes
    assert (name, argument.value) == ("MethodImpl", "MethodImplOptions.NoInlining")


def test_a_gap_keeps_what_is_known_inside_it():
    (gap,) = nodes(body("int sent = Socket.Send(1 + 2);", expected_gaps=["Socket.Send"]), b.Unknown)
    assert (str(gap.type), fold(gap.arguments[0])) == ("int", 3)


def test_a_file_cut_off_anywhere_binds_without_an_internal_error():
    for end in range(0, len(CONSTRUCTS), 397):
        program = bind({"Cut.cs": parse(CONSTRUCTS[:end])})
        assert [node for _, node in gaps(program) if node.construct == "internal error"] == []
        assert list(violations(program)) == []
