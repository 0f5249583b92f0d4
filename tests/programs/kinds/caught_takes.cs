using System;
using System.Collections.Generic;

class Crate { public int Count; public void Fill() { Count++; } }

static class Program
{
    static int calls;
    static int Next() => calls++;

    static void Main()
    {
        var waiting = new Queue<Crate>(new[] { new Crate(), new Crate(), new Crate() });
        var piles = new Stack<List<int>>(new[] { new List<int>(), new List<int>() });
        var rows = new List<List<int>> { new List<int>(), new List<int>() };
        try
        {
            waiting.Dequeue().Fill();
            piles.Pop().Add(1);
            rows[Next()].Add(7);
        }
        catch (Exception) { Console.WriteLine("empty"); }
        Console.WriteLine($"{waiting.Count} {piles.Count} {calls} {rows[0].Count}");
    }
}
