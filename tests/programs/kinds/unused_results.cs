using System;
using System.Collections.Generic;

class Shelf { public List<int> Items; }
class Jam : Exception { }
class Limits { public static readonly int Early = Late + 1, Late = 5; }
class Gauge { public int Level; }

static class Program
{
    static int calls;
    static int Next() => ++calls;
    static string Name() { calls++; return "n"; }
    static void Bump(ref int number) { number++; }
    static List<int> Drain(List<int> items) { var own = new List<int>(items); try { return own; } finally { own.Add(4); } }

    static void Main()
    {
        switch (Next()) { default: break; }
        Console.WriteLine(Next() switch { _ => "any" } + Next().GetType().Name);
        if (Name() is not { } name) return;
        Console.WriteLine(name + calls + " " + Drain(new List<int>()).Count);

        var items = new List<int>();
        var shelf = new Shelf { Items = items };
        var held = shelf.Items;
        held.Add(1);
        Console.WriteLine(items.Count);

        Gauge found = null, gauge = new Gauge();
        foreach (var each in new[] { gauge }) found = each;
        Bump(ref found.Level);
        Console.WriteLine(gauge.Level + " " + Limits.Early + " " + Limits.Late);

        var jam = new Jam();
        try { throw jam; } catch (Jam caught) { Console.WriteLine(caught == jam); }
    }
}
