// Model-written. It compiles with csc, and each line uses a form that the binder must understand.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using static System.Math;
using Grid = int[][];

namespace Constructs;

abstract record Expr;
record Num(int Value) : Expr;
record Neg(Expr Inner) : Expr;
record Add(Expr Left, Expr Right) : Expr;
readonly record struct Point(int X, int Y);
[Flags] enum Mode : byte { None, Read = 1, Write = Read << 1, All = Read | Write }
delegate bool Parser<T>(string text, out T value);
interface IShape { double Area { get; } string Name => "shape"; }
class Square(double side) : IShape, IComparable<Square>, IEquatable<Square>
{
    public double Area => side * side;
    public int CompareTo(Square other) => Area.CompareTo(other.Area);
    public bool Equals(Square other) => other?.Area == Area;
    public override int GetHashCode() => HashCode.Combine(side);
}

class Bag<T> : IEnumerable<T>
{
    readonly List<T> items = [];
    public event EventHandler<T> Added;
    public void Add(T item) { items.Add(item); Added?.Invoke(this, item); }
    public IEnumerator<T> GetEnumerator() { foreach (var item in items) yield return item; }
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

class Countdown(int from) : IEnumerator<int>
{
    public int Current { get; private set; } = from;
    object IEnumerator.Current => Current;
    public bool MoveNext() => --Current > 0;
    public void Reset() => Current = from;
    public void Dispose() { }
}

class ByLength : IComparer<string>
{
    public int Compare(string a, string b) => a.Length - b.Length;
}

static class Patterns
{
    static Expr Simplify(Expr e) => e switch
    {
        Add(Num(0), var right) => right,
        Add(var left, Num(0 or -1)) => left,
        Add(Num(var a), Num(var b)) when a > b => new Num(a + b),
        Add(Num { Value: > 3 } big, _) => big,
        Add(Left: Neg(Num(1)), Right: not null) => e,
        Neg(Neg(var inner)) => inner,
        Num(0) => e,
        Num(Limit) => e,
        _ => throw new ArgumentException(nameof(e)),
    };
    const int Limit = 9;

    static int Pairs((int, int) pair, Point point, object boxed, int[] xs, string s, int? maybe, int a2)
    {
        if (pair is var (a, b) && point is (0, var y)) return a + b + y;
        if (point is var (px, _) && px > 0) return px;
        if (boxed is Num(0) || boxed is Point(1, 2) or Point { X: 3 }) return 1;
        if (boxed is int and > 3 or long) return 2;
        if (xs is [var first, .., > 0] && s is ['a', .. var rest]) return first + rest.Length;
        if (maybe is { } n and not 4) return n;
        if (a2 > 0 && pair is var (e, f) && !(point is var (g, h) && g > h) || boxed is not Num(Limit)) return 3;
        if (boxed is Num(Limit) || boxed is Add(_, _) || boxed is Neg(Num(0)) && a2 > 0) return 4;
        var sum = point is var (i, j) ? i + j : 0;
        switch (pair)
        {
            case (0, 0): return 0;
            case var (c, d) when c > d: return c;
            case (int c, < 0): return c;
        }
        switch (boxed)
        {
            case Num(0): return 0;
            case Neg(Num(var v)) when v > 0: return v;
            case Mode.Read: goto default;
            default: break;
        }
        return (pair, point) switch { var ((p, q), r) when p > q => r.X, ((1, _), _) => 1, var (_, r) => r.Y };
    }
}

static class Expressions
{
    static int Parentheses(int[] a, int i, Point p, Grid grid) =>
        (a.Length) - 1 + ((i) + 1) + ((a[i]) - 1) + ((p.X) * 2) + ((grid[i][0]) - 1) + ((a.Length - 1) & i) + (i) switch { _ => 1 }
        + ((grid[i].Length) - 1) + ((int)-1L) + ((int.MaxValue) - 1) + (i < a.Length ? (i) : -i);

    static bool Comparisons(int a, int b, int c) => Both(a < b, c > a) && a < b == b > c;
    static bool Both(bool x, bool y) => x & y;

    static void Numbers(byte b, uint u, long l, char c, float f, decimal m, int? n, Mode mode, BigInteger big)
    {
        b += 1; b <<= 1; c++; f *= 2; m /= 3; n++; n ??= 3; mode &= ~Mode.Read; big *= b;
        var sums = (b + b, u + 1, u + -1, u + l, c - 'a', f + l, m + u, n + l, -u, ~b, u >>> 1, big + u, mode - Mode.Read);
        var calls = (Max(b, 1L), Max(u, 1), Abs(c), Round(m, 2), Min(f, 1), Sqrt(l), Clamp(l, 0, 5));
        var choices = (b > 0 ? 1 : 2.5, b > 0 ? n : 0, n ?? l, b > 0 ? b : 0, new[] { 1, l }, unchecked((int)0xFFFFFFFF));
        long? target = b > 0 ? 1 : null;
        Console.WriteLine($"{sums} {calls,10} {choices.Item1:F2} {target} {(b > 0 ? "y" : "n")}");
    }

    static void Collections(Dictionary<string, List<int>> map, IReadOnlyList<IShape> shapes, List<Square> squares)
    {
        foreach (var (key, values) in map) Console.WriteLine(key + values[^1]);
        var most = map.MaxBy(p => p.Value.Count).Key;
        var bag = new Bag<int> { 1, 2 };
        Bag<string> words = ["a", "b"];
        bag.Added += (_, item) => Console.WriteLine(item + bag.Sum());
        int[] all = [.. bag, .. map["a"][1..], 3];
        IEnumerable<IShape> general = squares;
        squares.Sort();
        var sorted = words.OrderBy(w => w, new ByLength()).ThenByDescending(w => w).Select(int.Parse).ToList();
        var nested = new Dictionary<string, List<int>> { ["a"] = [1], ["b"] = new() { 2 } };
        var groups = from x in all join y in bag on x equals y let z = x * y where z > 0 orderby z descending
                     group new { x, z } by x % 2 into g select (g.Key, Total: g.Sum(e => e.z));
        var total = shapes.Concat(squares).Aggregate(0.0, (sum, s) => sum + s.Area) + groups.First().Total;
        (all[0], all[1]) = (all[1], all[0]);
        Span<int> span = stackalloc int[2];
        all.AsSpan(1, 2).CopyTo(span);
        Console.WriteLine(string.Join(", ", general.OfType<Square>().Select((s, i) => $"{i}{s.Area}")));
        var builder = new StringBuilder().Append('a').Append(total).AppendFormat("{0}", most);
        var text = most?.Trim()?.Length.ToString() ?? builder.ToString();
    }

    static IEnumerable Untyped(IEnumerable source)
    {
        IEnumerator each = source.GetEnumerator();
        while (each.MoveNext()) yield return each.Current;
    }

    static int Enumerators(List<int> xs)
    {
        using var each = xs.GetEnumerator();
        IEnumerator<int> own = new Countdown(3);
        return each.MoveNext() && own.MoveNext() ? each.Current + own.Current : 0;
    }

    static T Generic<T>(Parser<T> parse, Func<T, T> change = null, params T[] others) where T : IComparable<T>, new()
    {
        T Larger(T a, T b) => a.CompareTo(b) > 0 ? a : b;
        return parse("1", out var value) ? others.Aggregate(change is null ? value : change(value), Larger) : new T();
    }

    static int Calls() => Generic<int>(int.TryParse, others: [1, 2]) + Generic((string _, out int n) => (n = 1) > 0);
}

static class Tasks
{
    static int count;
    static readonly Lazy<List<int>> Cache = new(() => []);
    static async ValueTask<int> Twice(int n, CancellationToken token = default)
    {
        await Task.Delay(TimeSpan.FromMilliseconds(n), token).ConfigureAwait(false);
        return n * 2;
    }

    static void Work() => Interlocked.Increment(ref count);
    static Task<int> One() => Task.FromResult(1);

    static async Task Run(List<int> xs)
    {
        using var source = new CancellationTokenSource();
        var tasks = xs.Select(async x => await Twice(x, source.Token)).ToList();
        var all = await Task.WhenAll(tasks);
        var first = await Task.WhenAny(tasks);
        tasks.Remove(first);
        await Task.WhenAll(tasks.ToArray());
        var either = await Task.WhenAny(first, Task.Delay(5));
        if (either == first) Cache.Value.Add(first.Result + all[0] + await Task.Run(One) + await Task.Run(() => One()));
        await Task.Run(Work);
        await Task.Run(() => { count++; });
        Task.WaitAll(tasks.ToArray());
        Task.WaitAll(first, either);
        _ = Twice(1).AsTask().GetAwaiter().GetResult();
        new Thread(Work) { IsBackground = true, Name = "worker" }.Start();
        new Thread(new ThreadStart(Work)).Start();
        Parallel.For(0, xs.Count, i => Work());
        try { first.Wait(); }
        catch (AggregateException e) when (e.InnerExceptions.Count > 0) { throw e.InnerException; }
    }
}
