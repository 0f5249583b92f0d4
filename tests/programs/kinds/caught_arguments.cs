using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

static class Program
{
    static void Try(string what, Action action)
    {
        try { action(); Console.WriteLine(what + " passed"); }
        catch (ArgumentException e) { Console.WriteLine(what + " " + e.GetType().Name); }
        catch (OverflowException e) { Console.WriteLine(what + " " + e.Message); }
    }

    static void Main()
    {
        var ages = new Dictionary<string, int> { ["ann"] = 3 };
        foreach (string text in new[] { "12", null })
        {
            Try("parse", () => Console.WriteLine(int.Parse(text)));
            Try("real", () => Console.WriteLine(double.Parse(text)));
            Try("key", () => Console.WriteLine(ages.ContainsKey(text)));
            Try("add", () => ages.Add(text, 1));
            Try("contains", () => Console.WriteLine("123".Contains(text)));
            Try("lenient", () => Console.WriteLine(int.TryParse(text, out _) + " " + Convert.ToInt32(text) + " " + "1".Equals(text) + new StringBuilder().Append(text)));
        }
        int[] large = { int.MaxValue, 1 };
        Try("sum", () => Console.WriteLine(large.Sum()));
        Try("sum of", () => Console.WriteLine(large.Sum(x => x / 2 + 9)));
        Try("long sum", () => Console.WriteLine(large.Sum(x => x == 1 ? long.MaxValue : x)));
        Try("small sum", () => Console.WriteLine(large.Sum(x => (long)x)));
        var built = new StringBuilder("abc");
        Try("remove", () => built.Remove(2, 5));
        Try("insert", () => built.Insert(9, "x"));
        Try("both", () => Console.WriteLine(built.Insert(1, "x").Remove(0, 1)));
    }
}
