using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading.Tasks;

abstract class Rule
{
    public abstract override bool Equals(object? obj);
    public abstract override int GetHashCode();
    public int Twice(Func<int> next) => next() + next();
    public async Task<int> Later() { await Task.Yield(); return 4; }
}

sealed class Limit : Rule
{
    public int Most;
    public Limit(int most) { Most = most; }
    public static implicit operator Limit(long most) => new Limit(most);
    Limit(long most) { Most = (int)most; }
    public bool Equals(Limit? other) => other is not null && Most == other.Most;
    public override bool Equals(object? obj) => obj is Limit limit && Equals(limit);
    public override int GetHashCode() => Most;
}

sealed class Never : Rule
{
    public override bool Equals(object? obj) => obj is Never;
    public override int GetHashCode() => 0;
}

class Ring<T>
{
    readonly List<T> items = new();
    public void Add(T item) => items.Add(item);
    public T[] Reversed()
    {
        var result = new T[items.Count];
        var at = items.Count;
        foreach (var item in items) result[--at] = item;
        return result;
    }
}

class Slot<T>
{
    public T Value;
    public Slot<T>? Next;
    public Slot(T value) { Value = value; }
    public void Put(T value) => Value = value;
}

static class Program
{
    static IEnumerable<Rule> Rules()
    {
        yield return new Limit(1);
        yield return new Never();
    }

    static int CountOf<T>(List<T> items) => items.Count;

    static bool IsUnset<T>(T? key) => EqualityComparer<T>.Default.Equals(key, default);

    static int Bucket<T>(T key, int round)
    {
        var hash = key!.GetHashCode();
        return Math.Abs(round * hash) % 7;
    }

    static void Fill(int[]? target)
    {
        if (target!.Length > 1) target[1] = target.Length;
    }

    static int Score(int kind)
    {
        switch (kind)
        {
            case 1:
                var points = kind * 2;
                return points;
            default:
                points = 7;
                return points + kind;
        }
    }

    static async Task Main()
    {
        Rule[] rules = [.. Rules(), new Limit(1)];
        Limit wide = 9L;
        Console.WriteLine($"{rules[0].Equals(rules[2])} {rules[0].Equals(rules[1])} {rules[1].Equals(rules[1])} {wide.Most}");
        var calls = 0;
        Console.WriteLine($"{rules[0].Twice(() => ++calls)} {await rules[1].Later()}");

        var numbers = new Ring<int>();
        var words = new Ring<string>();
        numbers.Add(1);
        numbers.Add(2);
        words.Add("a");
        Console.WriteLine($"{numbers.Reversed().SequenceEqual(new[] { 2, 1 })} {words.Reversed()[0]} {numbers.Reversed().Sum()}");

        var slot = new Slot<int>(1);
        slot.Next = slot;
        slot.Next.Put(5);
        slot.Value += 1;
        var target = new int[2];
        Fill(target);
        Console.WriteLine($"{slot.Value} {CountOf(new List<string>())} {target[1]} {Score(1)} {Score(2)}");
        Console.WriteLine($"{IsUnset(0)} {IsUnset(1)} {IsUnset("")} {IsUnset<string>(null)}");
        Console.WriteLine($"{Bucket(int.MaxValue, 3)} {Bucket(-5L, 1)} {Bucket(wide, 1)}");
        var names = new Dictionary<int, string> { [1] = "one" };
        Dictionary<int, string>[] holders = [names];
        holders[0][2] = "two";
        var text = new StringBuilder();
        _ = text.Append(names[2]);
        Console.WriteLine(text);
        Console.WriteLine(string.Join(",", Encoding.UTF8.GetBytes("ab").Concat(BitConverter.GetBytes(1))));
    }
}
