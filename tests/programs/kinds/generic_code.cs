using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

interface IUnit { static abstract string Symbol { get; } }
struct Metre : IUnit { public static string Symbol => "m"; }
struct Per<TTop> : IUnit where TTop : IUnit { public static string Symbol => TTop.Symbol + "/s"; }

interface IMonoid<TSelf> where TSelf : IMonoid<TSelf>
{
    static abstract TSelf Empty { get; }
    static abstract TSelf operator +(TSelf a, TSelf b);
    static virtual string Label() => "monoid";
}

record Words(string Text) : IMonoid<Words>
{
    public static Words Empty { get; } = new("");
    public static Words operator +(Words a, Words b) => new(a.Text + b.Text);
}

record struct Tally(int N) : IMonoid<Tally>
{
    public static Tally Empty => default;
    public static Tally operator +(Tally a, Tally b) => new(a.N + b.N);
}

record Cash(decimal Amount) : IAdditionOperators<Cash, Cash, Cash>
{
    public static Cash operator +(Cash a, Cash b) => new(a.Amount + b.Amount);
}

record struct Reading(double Value);
record Job(string Name, int Rank);
interface IClock { }
class Clock : IClock { }
class Refused(string why) : Exception(why) { public int Code => 7; }

class ByLength : IEqualityComparer<string>
{
    public bool Equals(string a, string b) => a.Length == b.Length;
    public int GetHashCode(string text) => text.Length;
}

class Program
{
    static readonly Dictionary<string, int> Sizes = new(new ByLength()) { ["one"] = 1 };

    static T Mean<T>(IReadOnlyList<T> values) where T : INumber<T>
    {
        T sum = T.Zero;
        foreach (T value in values) sum += value;
        return sum / T.CreateChecked(values.Count);
    }

    static string Shown<T>(T value) where T : INumber<T> => $"{value:F1} {value}";
    static T Twice<T>(T value) where T : IAdditionOperators<T, T, T> => value + value;
    static string Fold<T>(params T[] items) where T : IMonoid<T> => T.Label() + items.Aggregate(T.Empty, (a, b) => a + b);
    static string Unit<T>() where T : IUnit => T.Symbol;
    static string NameOf<T>() => typeof(T).Name;
    static void Check(bool holds, [CallerArgumentExpression("holds")] string text = "") => Console.WriteLine($"{text}: {holds}");

    static TError Expect<TError>(Action action) where TError : Exception
    {
        try { action(); }
        catch (TError error) { Console.WriteLine($"{typeof(TError).Name}: {error.Message}"); return error; }
        catch (Exception) { Console.WriteLine("another"); }
        return null;
    }

    static async IAsyncEnumerable<int> Ticks(int limit)
    {
        try
        {
            for (int tick = 0; ; tick++)
            {
                await Task.Yield();
                if (tick == limit) throw new TimeoutException("late");
                yield return tick;
            }
        }
        finally { Console.WriteLine("stopped"); }
    }

    static async Task Main()
    {
        Console.WriteLine($"{Mean(new[] { 1, 2 })} {Mean(new[] { 1.50m, 2.50m })} {Shown(2.26)} {Twice(new Cash(1.0m))}");
        Console.WriteLine($"{Fold(new Words("a"), new Words("b"))} {Unit<Per<Metre>>()} {Metre.Symbol}");
        Console.WriteLine($"{NameOf<IClock>()} {NameOf<Clock>()} {NameOf<long>()}");
        IClock clock = new Clock();
        Check(clock.GetType() == typeof(Clock));
        Check(new Reading(double.NaN) == new Reading(double.NaN) && new[] { double.NaN }.Contains(double.NaN));

        Console.WriteLine(Expect<Refused>(() => throw new Refused("no")).Code);
        Expect<FormatException>(() => int.Parse("x"));
        Expect<FormatException>(() => throw new Refused("no"));

        Sizes["two"]++;
        var jobs = new SortedSet<Job>(Comparer<Job>.Create((a, b) => b.Rank - a.Rank)) { new("a", 1), new("b", 2), new("c", 1) };
        foreach (var job in jobs) Console.WriteLine($"{job.Name} {Sizes["six"]}");

        await foreach (int tick in Ticks(5)) if (tick == 1) break;
        try { await foreach (int tick in Ticks(1)) Console.WriteLine(tick); }
        catch (TimeoutException error) { Console.WriteLine(error.Message); }
    }
}
