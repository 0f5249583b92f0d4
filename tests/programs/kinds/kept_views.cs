using System;
using System.Collections.Generic;
using System.Linq;

class Ledger
{
    readonly List<int> entries = new List<int>();
    public IEnumerable<int> Entries() => entries;
    public void Add(int amount) { entries.Add(amount); }
}

class Summary
{
    readonly IEnumerable<int> amounts;
    public Summary(IEnumerable<int> amounts) { this.amounts = amounts; }
    public int Total => amounts.Sum();
}

static class Program
{
    static void Main()
    {
        var ledger = new Ledger();
        var seen = ledger.Entries();
        ledger.Add(4);
        var amounts = new List<int>();
        var summary = new Summary(amounts);
        amounts.Add(6);
        Console.WriteLine(seen.Count() + " " + summary.Total);

        var numbers = new[] { 1, 2 };
        IList<int> list = numbers;
        IEnumerable<int> view = numbers;
        list[0] = 5;
        Console.WriteLine(view.First());

        var path = new List<int>();
        var found = new List<List<int>>();
        void Walk(int depth)
        {
            if (depth == 0) { found.Add(path); return; }
            path.Add(depth);
            Walk(depth - 1);
            path.RemoveAt(path.Count - 1);
        }
        Walk(2);
        Console.WriteLine(found[0].Count);
    }
}
