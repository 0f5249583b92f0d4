using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

class Model
{
    string name = "old";
    public event Action Changed;
    public string Name { get => name; set => Set(ref name, value); }

    void Set<T>(ref T field, T value)
    {
        if (EqualityComparer<T>.Default.Equals(field, value)) return;
        field = value;
        Changed?.Invoke();
    }
}

abstract class Part
{
    public int Wear;
    public Part Copy() => (Part)MemberwiseClone();
}

class Wheel : Part { }

class Seat : Part { }

class Kit : List<Part>
{
    public Kit(IEnumerable<Part> parts) : base(parts) { }
    public Part Newest => this[Count - 1];
    public void Add(int wear) => Add(new Seat { Wear = wear });
    public T Find<T>() where T : Part => this.OfType<T>().FirstOrDefault();
}

abstract record Shape(string Name)
{
    public int Hits { get; set; }
}

record Circle(string Name, int Radius) : Shape(Name);

record Entry(string Key, int Value);

class Countdown(int start) : IEnumerable<int>
{
    public IEnumerator<int> GetEnumerator() => new Steps(start + 1);
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    struct Steps(int left) : IEnumerator<int>
    {
        public int Current => left;
        object IEnumerator.Current => Current;
        public bool MoveNext() => left < 0 ? throw new Refusal(left) : --left > 0;
        public void Reset() { }
        public void Dispose() => Console.WriteLine("disposed");
    }
}

class Slot<T>
{
    T held;
    public void Put(T value) => held = value;
    public void Read(out T value) => value = held;
}

abstract class Builder<T> where T : Builder<T>
{
    public string Text = "";
    public T Say(string word) { Text += word; return (T)this; }
}

class Shouter : Builder<Shouter>
{
    public string Shout() => Text.ToUpper();
}

class ByWear : EqualityComparer<Part>
{
    public override bool Equals(Part a, Part b) => a.Wear == b.Wear;
    public override int GetHashCode(Part part) => part.Wear;
}

class Refusal(int code) : Exception("refused")
{
    public override string ToString() => $"{Message} {code}";
}

delegate bool Parser<T>(string text, out T value);

enum Level { Low = 1, High = 4 }

static class Program
{
    static string Describe(Enum value) => $"{value}={Convert.ToInt32(value)}";
    static string Boxed<T>(T value) => ((object)value).GetType().Name + Convert.ToInt32(value);
    static T Last<T>() where T : struct, Enum => Enum.GetValues<T>()[^1];
    static T Parse<T>(string text) => (T)Enum.Parse(typeof(T), text);
    static int Worn(Part[] parts) => parts.Sum(part => part.Wear);
    static ReadOnlySpan<char> Rest(ReadOnlySpan<char> text) => text[2..];

    static int Count(IReadOnlyList<Part> parts) => parts.Count;
    static T Or<T>(string text, Parser<T> parse, T other) where T : struct => parse(text, out var value) ? value : other;
    static string Kind(object value) => value is IEnumerable<int> numbers ? $"{numbers.Sum()}" : $"{value is IEnumerable}";

    static int[] Kept(List<int[]> all)
    {
        var row = new int[3];
        all.Add(row);
        row[1] = 4;
        return row;
    }

    static Entry Lookup(string key)
    {
        Console.WriteLine(key);
        return key == "" ? null : new Entry(key, 1);
    }

    static void Show(Entry entry, int more) => Console.WriteLine(entry?.Value + more);

    static int Loud()
    {
        Console.WriteLine("argument");
        return 1;
    }

    static void Main()
    {
        var model = new Model();
        model.Changed += () => Console.WriteLine(model.Name);
        model.Name = "new";

        var kit = new Kit(new Wheel[] { new() { Wear = 1 } }) { 5 };
        kit.Find<Seat>().Wear++;
        var spare = kit.Newest.Copy();
        spare.Wear = 0;
        kit.Reverse();
        Wheel[] wheels = { kit.Find<Wheel>() };
        Console.WriteLine($"{kit[0].Wear} {spare is Seat} {Worn(wheels)}");

        Shape shape = new Circle("a", 2);
        var shapes = new List<Shape> { shape };
        shape.Hits++;
        Console.WriteLine($"{shapes[0] with { Name = "b" }} {shape}");

        foreach (var (key, value) in new Entry?[] { new("k", 1) }) Console.WriteLine(key + value);
        foreach (var step in new Countdown(3))
        {
            Console.WriteLine(step);
            if (step == 2) break;
        }

        try { Console.WriteLine(new Countdown(-5).Sum()); }
        catch (Exception error) { Console.WriteLine(error); }

        new Slot<string>().Put(null);
        new Slot<int>().Read(out var zero);
        object boxed = Level.High;
        Console.WriteLine($"{zero} {(int)boxed} {Describe(Last<Level>())} {Parse<Level>("Low")} {Boxed(3)}");

        ReadOnlySpan<char> text = "abcde";
        while (text.Length > 2) text = Rest(text);
        Console.WriteLine(text.ToString());

        ReadOnlySpan<int> tail = Kept(new()).AsSpan(1);
        Console.WriteLine(tail[0]);

        var sorted = new SortedSet<double> { 2.5, double.NaN, -1 };
        var counts = new Dictionary<double, int> { [0.5] = 1 };
        counts[0.5]++;
        Console.WriteLine($"{string.Join(" ", sorted)} {counts[0.5]}");

        var nodes = new Dictionary<string, LinkedListNode<(string, int)>>();
        var order = new LinkedList<(string, int)>();
        var word = text.ToString();
        nodes[word] = order.AddFirst((word, 1));
        Console.WriteLine(nodes["e"].Value);

        Console.WriteLine($"{new Shouter().Say("hi").Shout()} {spare.GetType()} {kit.Distinct(new ByWear()).Count()}");
        Console.WriteLine($"{Count(new List<Seat> { new() })} {Or("x", int.TryParse, 7)}");
        Console.WriteLine(Kind(new HashSet<int> { 1, 2 }) + Kind(new List<string>()) + Kind(1));
        Console.WriteLine(new[] { 1.5, 2, 1.5 }.GroupBy(number => number).First().Count());

        Show(Lookup("first"), zero = Loud());

        List<int> missing = null;
        try { missing.Add(Loud()); }
        catch (NullReferenceException) { Console.WriteLine("null"); }
    }
}
