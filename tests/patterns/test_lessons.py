"""Lessons on bound code: what they match, what they must not, and which are refused."""

import re
from pathlib import Path

import pytest

from autoclaude.catalogue.lessons import Lesson
from autoclaude.csharp import bound as b
from autoclaude.csharp.binder import bind
from autoclaude.errors import AutoClaudeError
from autoclaude.patterns.lessons import apply_lessons, check_pattern
from autoclaude.syntax.parsing import parse

PROGRAM = """
using System; using System.Linq; using System.Collections.Generic; using static System.Math; using static Shop.Util;
namespace Shop;
enum Color { Red, Blue }
class Animal { public virtual int Legs() => 4; public string Name { get; set; } public int Age => 3; }
class Dog : Animal { public Dog(int size = 1) {} }
static class Util {
    public static int Clamp3(int value, int low = 0, int high = 9) => value;
    public static int Total(params int[] values) => 0;
    public static int Twice(this int value) => value;
    public static int Next() => 1;
    public static void Show(object value) {}
}
class Test {
    int Own(int value) => value;
    void Run(int i, int j, double d, string s, List<int> xs, Dog dog, int? maybe, Widget w) { BODY }
}
"""


def taught(source, *patterns):
    """Each match as `lesson: hole=code …`, outer ones first."""
    files = {"Test.cs": parse(source)}
    assert not files["Test.cs"].errors
    program = bind(files)
    for pattern in patterns:
        check_pattern(pattern, "f()")
    apply_lessons(program, [Lesson(str(n), each, "f()") for n, each in enumerate(patterns)], files)
    return [node for node in everything(program) if isinstance(node, b.Taught)], files["Test.cs"]


def everything(program):
    for symbol in program.types:
        roots = [field.initializer for field in symbol.fields]
        roots += [root for method in symbol.methods for root in (method.chain, method.body)]
        yield from (node for root in roots if root for node in b.walk(root))


def matches(body, *patterns):
    return taught(PROGRAM.replace("BODY", body), *patterns)[0]


def spelled(body, *patterns):
    nodes, parsed = taught(PROGRAM.replace("BODY", body), *patterns)

    def code(node):
        return repr(node.value) if isinstance(node, b.Literal) else parsed.between(node.start, node.end)

    return [" ".join(f"{name}={','.join(map(code, values))}" for name, values in node.holes.items()) for node in nodes]


@pytest.mark.parametrize(
    ("pattern", "body", "found"),
    [
        ("Math.Abs($x)", "Math.Abs(i + 1); Abs(j); System.Math.Abs((d));", ["x=i + 1", "x=j", "x=d"]),
        ("System.Math.Abs($x)", "Math.Abs(Math.Abs(i));", ["x=Math.Abs(i)", "x=i"]),
        ("Math.Max($a, $b)", "Math.Max(val2: i, val1: j);", ["b=i a=j"]),
        ("Math.Max($a, $a)", "Math.Max(i + 1, (i+1)); Math.Max(i, j);", ["a=i + 1"]),
        ("Math.Pow($x, 2)", "Math.Pow(d, 2); Math.Pow(d, 3);", ["x=d"]),
        ("Math.Round($x, MidpointRounding.ToZero)", "Round(d, MidpointRounding.ToZero); Round(d);", ["x=d"]),
        ("Math.PI", "d = PI * Math.PI;", ["", ""]),
        ("String.IsNullOrEmpty($s)", "string.IsNullOrEmpty(s);", ["s=s"]),
        ("Util.Clamp3($v)", "Clamp3(i); Shop.Util.Clamp3(j); Clamp3(i, 1);", ["v=i", "v=j"]),
        ("Util.Clamp3($v, $l, $h)", "Clamp3(i, high: j);", ["v=i h=j l=0"]),
        ("Util.Clamp3($v, high: $h)", "Clamp3(high: 1, value: i); Clamp3(i, 2);", ["h=1 v=i"]),
        ("Util.Total($first, $$$rest)", "Total(i); Total(i, j, 3); Total();", ["first=i rest=", "first=i rest=j,3"]),
        ("$x.Twice()", "i.Twice(); Util.Twice(j);", ["x=i", "x=j"]),
        ("Util.Twice($x)", "i.Twice(); Util.Twice(j);", ["x=i", "x=j"]),
        ("Util.Twice($x)", "xs.Select(Twice);", ["x=Twice"]),
        ("$xs.Where($f).Count()", "Enumerable.Where(xs, n => n > 1).Count();", ["xs=xs f=n => n > 1"]),
        ("Enumerable.Sum($xs)", "xs.Sum(); Enumerable.Sum(xs);", ["xs=xs", "xs=xs"]),
        ("Own($x)", "Own(i); this.Own(j); new Test().Own(1);", ["x=i", "x=j"]),
        ("$a.Legs()", "dog.Legs(); dog?.Legs();", ["a=dog", "a=.Legs"]),
        ("$a.Age", "i = dog.Age;", ["a=dog"]),
        ("$a.Name", "dog.Name = dog.Name;", ["a=dog"]),
        ("$a.Name = $v", "dog.Name = s;", ["a=dog v=s"]),
        ("new Dog($size)", "new Dog(i); Dog other = new(j); new Dog(1) { Name = s };", ["size=i", "size=j"]),
        ("new List<int>()", "xs = new List<int>(); xs = new(); var a = new List<long>();", ["", ""]),
        ("new ArgumentException($m)", "throw new ArgumentException(s);", ["m=s"]),
        ("$a % $b", "i = i % (j + 1); i = i * j;", ["a=i b=j + 1"]),
        ("$a ?? $b", "i = maybe ?? 0;", ["a=maybe b=0"]),
        ("$a += 1", "i += 1; i += 2; i++;", ["a=i"]),
        ("$a + $b", "i += j; i++;", []),
        ("$m.HasValue", "if (maybe.HasValue) {}", ["m=maybe"]),
        ("(byte)$x", "var a = (byte)i; var c = (short)i;", ["x=i"]),
        ("$xs[$i]", "xs[i] = xs[j];", ["xs=xs i=j"]),
        ("$c ? $a : $b", "i = i > 0 ? i : j;", ["c=i > 0 a=i b=j"]),
        ("$x.ToString()", "Console.WriteLine(i.ToString()); Console.WriteLine(j);", ["x=i"]),
        ("int.TryParse($s, out $n)", "int.TryParse(s, out var n);", ["s=s n=var n"]),
        ("Console.WriteLine($x)", 'Console.WriteLine(i); Console.WriteLine($"a{i}");', ["x=i", 'x=$"a{i}"']),
        ("Console.WriteLine($f, $$$a)", 'Console.WriteLine("{0}{1}", i, "b");', ["f='{0}{1}' a=i,'b'"]),
        ("ArgumentNullException.ThrowIfNull($x)", "ArgumentNullException.ThrowIfNull(s);", ["x=s"]),
        ("ArgumentException.ThrowIfNullOrEmpty($x);", "if (i > 0) ArgumentException.ThrowIfNullOrEmpty(s);", ["x=s"]),
        ("$a?.Legs()", "dog?.Legs(); var n = dog?.Legs();", ["a=dog", "a=dog"]),
        ("Next();", "Next(); i = Next();", [""]),
        ("Next()", "Clamp3(high: Next(), value: Own(1)); var a = new HashSet<long> { Next() };", ["", ""]),
        ("Log.Info($$$a)", 'Log.Info("a", i); Acme.Log.Info(); Log.Warn(i); w.Info(i);', ["a='a',i", "a="]),
        (
            "$w.Spin($n)",
            "w.Spin(i); w.Spin(); w.Spin(turns: i); stranger.Spin(j); Type.Spin(1);",
            ["w=w n=i", "w=stranger n=j"],
        ),
        ("new Widget($n).Size", "var a = new Widget(i).Size;", ["n=i"]),
        ("typeof(Dog).Name", "s = typeof(Dog).Name; s = typeof(Animal).Name;", [""]),
        ("Show($x:string)", "Show(s); Show(i);", ["x=s"]),
        ("Show($x:Animal)", "Show(dog); Show(w);", ["x=dog"]),
        ("Show($x:IEnumerable<int>)", "Show(xs); Show(s); Show(new[] { 1 });", ["x=xs", "x=new[] { 1 }"]),
        ("Show($x:int?)", "Show(maybe); Show(i);", ["x=maybe"]),
        ("$xs:List<_>.Count", "i = xs.Count + new Queue<int>().Count;", ["xs=xs"]),
        ("$w:Widget.Spin()", "w.Spin(); dog.Spin();", ["w=w"]),
        (
            "Console.WriteLine($x:string)",
            'Console.WriteLine(i); Console.WriteLine(s); Console.WriteLine("a" + i);',
            ["x=s", 'x="a" + i'],
        ),
        ("i + j * 2", "i = i + (j * 2); i = j + j * 2; i = (i + j) * 2;", [""]),
        ('Show("$x")', 'Show("$x"); Show("y"); Show(i);', [""]),
        ("Math.Abs($x)", 's = "Math.Abs(i)"; /* Math.Abs(i) */ s = $"{Math.Abs(j)}";', ["x=j"]),
        ("Math.Abs($x)", "int Local() => Abs(i); Func<int> f = () => Abs(j);", ["x=i", "x=j"]),
        ("Clamp3($$$all)", "Clamp3(i, high: j);", ["all=i,0,j"]),
        ("Swap($a, $b)", "void Swap(ref int a, ref int c) {} Swap(ref i, ref j);", ["a=i b=j"]),
        ("Show(new[] { $$$items })", "Show(new[] { i, j });", ["items=i,j"]),
        ("$grid.GetLength($n)", "i = new int[2, 3].GetLength(1);", ["grid=new int[2, 3] n=1"]),
        ("Parse($s)", "Parse<int>(s); Parse(s);", ["s=s", "s=s"]),
        ("Parse<int>($s)", "Parse<Int32>(s); Parse<long>(s); Parse(s);", ["s=s"]),
        ("G.F<$T, $T>($s)", "G.F<int, Int32>(s); G.F<int, long>(i); G.F<int>(j); G.F(d);", ["s=s"]),
        ("G.F<$T, int>($s)", "G.F<Dictionary<int, long>, int>(s); G.F<int, long>(i);", ["s=s"]),
        ("G.F($n:sbyte)", "G.F(-128); G.F(-129); G.F(128);", ["n=-128"]),
        ("G.F($x, $x)", "G.F(dog.Age, dog.Age); G.F(Next(), Next()); G.F(i++, i++);", ["x=dog.Age"]),
        ("Other.Util.Next()", "Util.Next();", []),
    ],
)
def test_matches(pattern, body, found):
    assert spelled(body, pattern) == found


def test_the_more_specific_lesson_wins_and_then_the_earlier():
    patterns = ["Math.Pow($$$a)", "Math.Pow($x, $y)", "Math.Pow($p, $q)", "Math.Pow($x:int, $y)", "Math.Pow($x, 2)"]
    body = "Math.Pow(d, d + 1); Math.Pow(i, d); Math.Pow(i, 2);"
    assert [node.lesson for node in matches(body, *patterns)] == ["1", "3", "4"]


def test_a_match_has_the_type_of_what_it_replaces():
    [node] = matches("d = Math.Abs(i);", "Math.Abs($x)")
    assert (str(node.type), node.rust) == ("int", "f()")


def test_a_hole_keeps_numeric_conversions_and_text_but_is_not_boxed():
    nodes = matches(
        "Math.Sqrt(i); Show(i); xs.Sum(); Console.Write(d);",
        "Math.Sqrt($x)",
        "Show($x)",
        "$x.Sum()",
        "Console.Write($x)",
    )
    assert [str(node.holes["x"][0].type) for node in nodes] == ["double", "int", "List<int>", "string"]


def test_a_hole_for_the_only_argument_takes_a_whole_composite_format():
    [node] = matches('Console.WriteLine("{0} of {1}", i, j);', "Console.WriteLine($x)")
    assert [part if isinstance(part, str) else part.value.variable.name for part in node.holes["x"][0].parts] == [
        "i",
        " of ",
        "j",
    ]


def test_a_long_chain_is_matched_without_trying_every_combination_of_forms():
    calls = ".Skip(1)" * 25
    assert spelled(f"xs{calls}.Sum(); xs{calls}.Skip(2).Sum();", f"$xs{calls}.Sum()") == ["xs=xs"]


def test_initialisers_and_constructor_chains():
    source = "class A { static int s = G.F(1); int n = G.F(2); A(int n) {} A() : this(G.F(3)) {} int P => G.F(4); }"
    nodes, _ = taught(source, "G.F($x)")
    assert sorted(node.holes["x"][0].value for node in nodes) == [1, 2, 3, 4]


def test_a_lesson_that_cannot_work_is_passed_over():
    files = {"A.cs": parse("class A { int F() => G.F(1); }")}
    program = bind(files)
    apply_lessons(
        program, [Lesson("bad", "G.F($x)", "$y"), Lesson("prose", "a b c", "d"), Lesson("good", "G.F($x)", "$x")], files
    )
    assert [node.lesson for node in everything(program) if isinstance(node, b.Taught)] == ["good"]


@pytest.mark.parametrize(
    ("csharp", "rust", "reason"),
    [
        ("F($x", "f($x)", "C# does not parse"),
        ("", "f()", "C# does not parse"),
        ("F($x)", "f($x", "does not parse"),
        ("F($x)", "f($y)", "`$y`, which its C# lacks"),
        ("F($$$xs)", "f($xs)", "writes as `$$$xs`"),
        ("F($$$xs)", "$$$xs + 1", "outside any list"),
        ("F($x)", "$x::new()", "in a type, a name or a pattern"),
        ("($x)", "$x", "would match all code"),
        ("if ($c) F();", "f()", "neither an expression"),
        ("var a = F();", "f()", "neither an expression"),
        ("F(); G();", "f()", "neither an expression"),
        ("$$$xs + 1", "f()", "not in a list"),
        ("F($$$a, $$$b)", "f()", "two `$$$` holes"),
        ("F($$a)", "f()", "is no hole"),
        ("F($x:int, $x:long)", "f()", "two different ways"),
        ("$x.$m()", "f()", "a name or a type"),
        ("new List<$T[]>()", "f()", "a name or a type"),
        ("F<$T>()", "f($T)", "as a value"),
        ("F<$T>($T)", "f()", "two different ways"),
        ("$xs.Where(n => $test)", "f()", "inside a lambda"),
        ("F(out var n)", "f()", "declares a variable"),
        ("a" + "+a" * 500, "f()", "levels deep"),
        ("F(" + "1," * 3000 + "1)", "f()", "longer than"),
    ],
)
def test_refusals(csharp, rust, reason):
    with pytest.raises(AutoClaudeError, match=re.escape(reason)):
        check_pattern(csharp, rust)


def test_the_manual_s_lessons_are_accepted():
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
    lessons = re.findall(r"--csharp '(.*?)' +--rust '(.*?)'", manual)
    assert len(lessons) >= 4
    for csharp, rust in lessons:
        check_pattern(csharp, rust)
