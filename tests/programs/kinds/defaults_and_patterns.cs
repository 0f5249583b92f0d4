using System;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

readonly struct Outcome<T>
{
    private readonly T value;
    public Outcome(T value, string error) => (this.value, Error) = (value, error);
    public string Error { get; }
    public R Match<R>(Func<T, R> good, Func<string, R> bad) => Error is null ? good(value) : bad(Error);
}

class Node { public Node Next; public string Name; }

interface IPlaced { int X { get; } }
record Town(int X) : IPlaced;

class Program
{
    static Node head;

    static Outcome<T> Try<T>(Func<T> work)
    {
        try { return new Outcome<T>(work(), null); }
        catch (Exception error) { return new Outcome<T>(default, error.GetType().Name); }
    }

    static int Left(IPlaced place) => place.X;
    static int LeftOf<T>(T place) where T : IPlaced => Left(place);

    static System.Collections.Generic.IEnumerable<int> Faulty()
    {
        try { yield return 1; throw new FormatException("in the iterator"); }
        finally { Console.WriteLine("closed"); }
    }

    static void Refuse(int n) => throw new ArgumentException($"refused {n}");

    static string Word(ref ReadOnlySpan<char> text)
    {
        int end = text.IndexOf(' ');
        string word = text[..end].ToString();
        text = text[(end + 1)..];
        return word;
    }

    static async Task Main()
    {
        string missing = null;
        Console.WriteLine(Try(() => int.Parse("4")).Match(n => $"{n + 1}", error => error));
        Console.WriteLine(Try(() => int.Parse("x")).Match(n => $"{n + 1}", error => error));
        Console.WriteLine(Try(() => missing.Trim()).Match(text => text, error => error));

        Console.WriteLine(Regex.Replace("fooBar #12 13", @"(?<=[a-z])(?=[A-Z])|(?<!#)\b\d+", "_"));
        Console.WriteLine(Regex.Match("say <b>it it</b>", @"<(?<tag>\w)>(\w+) \1</\k<tag>>").Value);
        Console.WriteLine(Convert.ToHexString(Encoding.UTF8.GetBytes("a\U0001F680"[..2])));

        ReadOnlySpan<char> rest = "one two three";
        Console.WriteLine($"{Word(ref rest)} {Word(ref rest)} {rest.Length}");
        var node = new Node { Name = "first" };
        node.Next = Interlocked.Exchange(ref head, node);
        Console.WriteLine($"{head.Name} {node.Next == null}");

        var notes = new System.Collections.Generic.Dictionary<string, string> { ["a"] = "1" };
        string key = " a".Trim();
        notes[key] += "2";
        Console.WriteLine(notes["a"]);

        Func<int, Task> step = n => n < 0 ? throw new ArgumentException("negative") : Task.CompletedTask;
        await step(1);
        step = async n => { await Task.Yield(); Console.WriteLine(n); };
        await step(2);

        var items = Faulty().GetEnumerator();
        try { while (items.MoveNext()) Console.WriteLine(LeftOf(new Town(items.Current))); }
        catch (FormatException error) { Console.WriteLine(error.Message); }
        Action<int> refuse = Refuse;
        try { Array.ForEach(new[] { 3 }, refuse); }
        catch (ArgumentException error) { Console.WriteLine(error.Message); }
        var task = Task.Run(() => Refuse(4));
        try { task.Wait(); }
        catch (AggregateException error) { Console.WriteLine(error.InnerException.Message); }
    }
}
