"""Faults that porters have met, each with the right result."""

from support.rustc import Converted

PROGRAM = """
using System;
using System.Collections.Generic;

static class Faults
{
    static int Mix(int h) => h * 31 + 7;
    static int Snap(double x) => (int)Math.Round(x);
    static int After(string s) => s.IndexOf('!');
    static int Pick(int type, int self) => type + self;
    static int Last(int[] a) => (a.Length) - 1;
#if OLD
    static int One() => 1;
#else
    static int Two() => 2;
#endif

    static int Grown()
    {
        var xs = new List<int> { 3 };
        for (int i = 0; i < xs.Count; i++) if (xs[i] > 0) xs.Add(xs[i] - 1);
        return xs.Count;
    }

    static int Pay(int n)
    {
        if (n > 0) // paid
        { n--; /* last */ }
        return n;
    }

    static void Main()
    {
        Console.WriteLine($"{Mix(int.MaxValue)} {Snap(2.5)} {After("é😀!")} {After("none")}");
        Console.WriteLine($"{Pick(1, 2)} {Last(new[] { 4, 5, 6 })} {Two()} {Grown()} {Pay(2)}");
    }
}
"""


def test_behaves_as_dotnet_does(tmp_path):
    assert Converted(tmp_path, PROGRAM).output() == ["2147483624 2 3 -1", "3 2 2 4 1"]


def test_keeps_names_and_comments(tmp_path):
    converted = Converted(tmp_path, PROGRAM)
    assert converted.has("fn pick(r#type: i32, self_: i32)")
    assert (converted.rust.count("// paid"), converted.rust.count("// last")) == (1, 1)
    assert "fn one" not in converted.rust
    assert any("#if OLD" in note for note in converted.notes)


def test_a_gap_is_named_for_its_cause(tmp_path):
    converted = Converted(tmp_path, "static class Meter { static int Next() => Sensor.Read() + 1; }")
    assert converted.gaps == ["Sensor.Read"]


def test_the_identity_of_tuple_objects_is_not_taken_for_equality(tmp_path):
    source = """static class Pairs {
        static bool Same(System.Tuple<int, int> a, System.Tuple<int, int> b) => a == b;
        static bool IsMissing(System.Tuple<int, int> a) => a == null;
        static bool Equal((int, int) a, (int, int) b) => a == b;
    }"""
    assert Converted(tmp_path, source).gaps == ["identity of Tuple objects"]


def test_an_alias_that_rust_cannot_keep_is_noted(tmp_path):
    source = """static class Steps {
        static void Grow(ref int size, in int limit) { size++; if (size > limit) size = 0; }
        static void Both(ref int first, ref int second) { first++; second += first; }
        static int Run(int a, int b) {
            Grow(ref a, in b); Both(ref a, ref b);
            Grow(ref a, in a);
            Both(ref b, ref b);
            return a + b;
        }
    }"""
    copies = [note for note in Converted(tmp_path, source).notes if "is a copy" in note]
    assert [note.split()[0] for note in copies] == ["limit", "second"]


def test_an_object_that_variance_would_wrap_is_not_compared(tmp_path):
    source = """class Fruit { } class Apple : Fruit { }
    interface IPress<in T> { int Squeeze(T fruit); }
    class Hand : IPress<Fruit> { public int Squeeze(Fruit fruit) => 1; }
    static class Shed { static bool Same(IPress<Apple> a, IPress<Fruit> b) { IPress<Apple> c = b; return a == c; } }"""
    assert Converted(tmp_path, source).gaps == ["variance of IPress, whose objects are compared or cast"]
