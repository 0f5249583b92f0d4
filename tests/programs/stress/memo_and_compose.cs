using System;
using System.Collections.Generic;

static class Fn
{
    public static Func<A, C> Then<A, B, C>(this Func<A, B> f, Func<B, C> g) => x => g(f(x));
    public static Func<A, Func<B, C>> Curry<A, B, C>(Func<A, B, C> f) => a => b => f(a, b);
    public static Func<K, V> Memo<K, V>(Func<K, V> f)
    {
        var known = new Dictionary<K, V>();
        return key => known.TryGetValue(key, out var v) ? v : known[key] = f(key);
    }
}

class Program
{
    static (Action<int> Add, Func<double> Mean) Averager()
    {
        int sum = 0, count = 0;
        return (n => { sum += n; count++; }, () => (double)sum / count);
    }

    static void Main()
    {
        int calls = 0;
        Func<int, long> stairs = null;
        stairs = Fn.Memo<int, long>(n => { calls++; return n < 0 ? 0 : n == 0 ? 1 : stairs(n - 1) + stairs(n - 2) + stairs(n - 3); });
        Console.WriteLine($"{stairs(45)} in {calls} calls");
        var digits = stairs.Then(n => n.ToString()).Then(s => s.Length);
        var (add, mean) = Averager();
        Console.WriteLine(mean());
        for (int i = 10; i <= 40; i += 10) add(digits(i));
        Console.WriteLine($"{mean()} in {calls} calls");
        var atLeast = Fn.Curry<int, int, int>(Math.Max);
        var late = new List<Func<int>>();
        for (int i = 0; i < 3; i++)
        {
            int copy = i;
            late.Add(() => i * 10 + atLeast(1)(copy));
        }
        Console.WriteLine(string.Join(",", late.ConvertAll(f => f())));
    }
}
