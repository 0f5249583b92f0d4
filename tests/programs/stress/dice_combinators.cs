using System;
using System.Collections.Generic;
using System.Linq;

internal delegate (T Value, int Next)? Parser<T>(string text, int at);

static class Parse
{
    public static Parser<char> Char(Func<char, bool> test) => (s, i) => i < s.Length && test(s[i]) ? (s[i], i + 1) : null;
    public static Parser<R> Map<T, R>(this Parser<T> p, Func<T, R> f) => (s, i) => p(s, i) is var (v, n) ? (f(v), n) : null;
    public static Parser<T> Or<T>(this Parser<T> a, Parser<T> b) => (s, i) => a(s, i) ?? b(s, i);
    public static Parser<R> And<A, B, R>(this Parser<A> a, Parser<B> b, Func<A, B, R> join) => (s, i) =>
    {
        var left = a(s, i);
        if (left == null) return null;
        return b.Map(right => join(left.Value.Value, right))(s, left.Value.Next);
    };
    public static Parser<List<T>> Many<T>(this Parser<T> p, int least) => (s, i) =>
    {
        var items = new List<T>();
        while (p(s, i) is { } hit) { items.Add(hit.Value); i = hit.Next; }
        return items.Count >= least ? (items, i) : null;
    };
}

class Program
{
    static void Main()
    {
        var number = Parse.Char(char.IsDigit).Many(1).Map(ds => ds.Aggregate(0, (n, d) => n * 10 + (d - '0')));
        var sides = Parse.Char(c => c == 'd').And(number, (_, n) => n);
        var term = number.And(sides, (n, s) => n * (s + 1) / 2.0).Or(number.Map(n => (double)n));
        var signed = Parse.Char("+-".Contains).And(term, (sign, v) => sign == '-' ? -v : v);
        var roll = term.And(signed.Many(0), (first, rest) => first + rest.Sum());
        foreach (var text in new[] { "3d6+2", "1d20-1d4+10", "7", "d8", "2d10*3" })
        {
            var result = roll(text, 0);
            Console.WriteLine(result is var (mean, end) ? $"{text}: mean {mean}, rest '{text[end..]}'" : $"{text}: no");
        }
    }
}
