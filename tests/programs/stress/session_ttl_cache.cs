#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

interface IClock { long Now { get; } }
class FakeClock : IClock { public long Now { get; set; } }

class TtlCache<TKey, TValue>(IClock clock, int lifetime) where TKey : notnull
{
    private sealed class Entry
    {
        public required TValue Value { get; init; }
        public long Expires { get; set; }
    }
    private readonly Dictionary<TKey, Entry> entries = [];
    public Action<TKey, TValue>? Evicted { get; set; }
    public TValue GetOrAdd(TKey key, Func<TKey, TValue> create)
    {
        foreach (var (k, old) in entries.Where(e => e.Value.Expires <= clock.Now).OrderBy(e => e.Value.Expires).ToList())
        {
            entries.Remove(k);
            Evicted?.Invoke(k, old.Value);
        }
        if (!entries.TryGetValue(key, out var entry)) entries.Add(key, entry = new Entry { Value = create(key) });
        entry.Expires = clock.Now + lifetime;
        return entry.Value;
    }
}

class Program
{
    static void Main()
    {
        var clock = new FakeClock();
        int created = 0;
        var carts = new TtlCache<string, List<string>>(clock, 10);
        carts.Evicted = (user, cart) => Console.WriteLine($"t={clock.Now} {user} left {string.Join("+", cart)}");
        foreach (var (wait, user, item) in new[] { (0, "al", "tea"), (4, "bea", "jam"), (4, "al", "mug"), (7, "bea", "bun"), (30, "cal", "pot") })
        {
            clock.Now += wait;
            carts.GetOrAdd(user, _ => { created++; return []; }).Add(item);
        }
        Console.WriteLine($"{created} carts");
    }
}
