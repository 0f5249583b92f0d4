using System;
using System.Collections.Generic;
using System.Linq;

static class Seq
{
    public static IEnumerable<T> Iterate<T>(T seed, Func<T, T> next)
    {
        for (var x = seed; ; x = next(x)) yield return x;
    }
    public static IEnumerable<(T Item, int Length)> Runs<T>(this IEnumerable<T> source) where T : IEquatable<T>
    {
        using var e = source.GetEnumerator();
        if (!e.MoveNext()) yield break;
        var (item, length) = (e.Current, 1);
        while (e.MoveNext())
        {
            if (e.Current.Equals(item)) { length++; continue; }
            yield return (item, length);
            (item, length) = (e.Current, 1);
        }
        yield return (item, length);
    }
    public static IEnumerable<List<T>> Choose<T>(this List<T> items, int k, int from = 0)
    {
        if (k == 0) { yield return new List<T>(); yield break; }
        for (int i = from; i < items.Count; i++)
            foreach (var rest in items.Choose(k - 1, i + 1)) { rest.Insert(0, items[i]); yield return rest; }
    }
}

class Program
{
    static void Main()
    {
        var said = Seq.Iterate("1", s => string.Concat(s.Runs().Select(r => $"{r.Length}{r.Item}")));
        Console.WriteLine(string.Join(" ", said.TakeWhile(s => s.Length < 12)));
        var hail = Seq.Iterate(27L, n => n % 2 == 0 ? n / 2 : 3 * n + 1);
        Console.WriteLine(hail.Select(n => n > 100).Runs().Skip(1).First(r => r.Length > 10));
        foreach (var pair in hail.Take(4).ToList().Choose(2)) Console.Write($"{pair[0]}&{pair[1]} ");
        Console.WriteLine();
    }
}
