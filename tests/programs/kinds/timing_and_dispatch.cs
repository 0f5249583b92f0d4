using System;
using System.Collections;
using System.Collections.Generic;
using System.Threading;

class Feed : IEnumerable<int>
{
    public IEnumerator<int> GetEnumerator() { for (int i = 0; ; i++) { Console.WriteLine("make " + i); yield return i; } }
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

class Meter
{
    int reads;
    public int Uses;
    public int Read() => Interlocked.Increment(ref reads);
    public bool Reset(string text) => int.TryParse(text, out reads);
}

interface IVisitor<T> { T Leaf(Leaf leaf); T Pair(Pair pair); }
abstract class Tree { public string Name = "tree"; public abstract T Accept<T>(IVisitor<T> visitor); }
class Leaf : Tree { public override T Accept<T>(IVisitor<T> visitor) => visitor.Leaf(this); }
class Pair : Tree { public override R Accept<R>(IVisitor<R> visitor) => visitor.Pair(this); }
class Namer : IVisitor<string> { public string Leaf(Leaf leaf) => "leaf"; public string Pair(Pair pair) => "pair"; }

class Form
{
    public Form(int ticket) { Console.WriteLine(Title() + " " + ticket); }
    public virtual string Title() => "form";
}

class Claim : Form
{
    public Claim() : base(Program.Next()) { }
    public override string Title() => "claim";
}

interface ICounter { void Add(); }
struct Tally : ICounter { public int Total; public void Add() { Total++; } }

enum Size { Small, Large }

class Program
{
    static int next;
    public static int Next() => ++next;
    static int Grow(int size) => size * 20000;
    static void Bump<T>(T counter) where T : ICounter { counter.Add(); }
    static void Bump<T>(ref T counter) where T : ICounter { counter.Add(); }
    static void FirstTwo(IEnumerable<int> items) { foreach (int item in items) if (item == 1) break; }

    static void Main()
    {
        FirstTwo(new Feed());

        Meter meter = new Meter(), same = meter;
        Console.WriteLine($"{meter.Read()} {same.Read()} {same.Reset("7")} {meter.Read()}");

        Meter? found = new List<Meter> { meter }.Find(each => each.Uses == 0);
        found.Uses++;
        Console.WriteLine(meter.Uses);

        foreach (Tree tree in new Tree[] { new Leaf(), new Pair() }) Console.WriteLine(tree.Accept(new Namer()));
        Form form = new Claim();

        Tally tally = new Tally();
        Bump(tally);
        Bump(ref tally);
        Console.WriteLine(tally.Total);

        var sorted = new SortedList<string, int> { ["b"] = 2, ["a"] = 1 };
        for (int i = 0; i < sorted.Count; i++) Console.WriteLine(sorted.Keys[i] + sorted.Values[i]);
        var roles = new Dictionary<int, string> { [1] = "buyer" };
        string role;
        if (!roles.TryGetValue(2, out role)) role = "party " + roles.Count;
        Console.WriteLine(role);
        for (Size size = Size.Small; size <= Size.Large; size++) Console.WriteLine(size);
        var loose = new ArrayList { 1, "two" };
        Console.WriteLine(loose[1] + " " + loose.Count);

        var sizes = new List<int> { 1, 2, 3 };
        try { foreach (int size in sizes) { if (size == 2) { sizes.Remove(size); continue; } Console.WriteLine(size); } }
        catch (InvalidOperationException error) { Console.WriteLine(error.Message); }

        try { Console.WriteLine(Grow(200000)); Console.WriteLine(checked(Grow(100000) * 2)); }
        catch (OverflowException) { Console.WriteLine("too big"); }
    }
}
