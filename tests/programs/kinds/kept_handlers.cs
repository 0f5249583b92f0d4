using System;
using System.Collections.Generic;
using System.Linq;

var hub = new Hub();
int total = 0;
Action stop = hub.On("add", n => total += n > 5 ? throw new InvalidOperationException("big") : n);
hub.On("add", n => { if (total > 2) stop(); });
foreach (int n in new[] { 3, 1 })
{
    try { hub.Raise("add", n); } catch (Exception e) { Console.WriteLine(e.Message); }
}
Console.WriteLine(total);

var heads = new PriorityQueue<string, Row>(Comparer<Row>.Create((a, b) => b.Size.CompareTo(a.Size)));
heads.Enqueue("small", new Row(1));
heads.Enqueue("large", new Row(9));
Console.WriteLine($"{heads.Dequeue()} {default(Packet)} {new Stamped<string>("x", 2).Value}");

var bag = new List<string> { "key" };
var room = new Room();
var budget = new Dictionary<string, int> { ["ann"] = 2 };
Action<Room> drop = into => { into.Items.AddRange(bag); bag.Clear(); budget[into.Owner!]--; };
Action<Room> look = at => Console.WriteLine($"{at.Items.Count} {bag.Count} {budget[at.Owner!]}");
try { drop(room); look(room); } catch (KeyNotFoundException) { Console.WriteLine("nobody"); }

var pairs = new[] { "a=1", "b" }.Select(Split).Where(pair => pair != null).ToList();
var (name, number) = pairs[0];
Console.WriteLine($"{pairs.Count} {pairs[0]} {name}{number} {pairs[0].Equals(new Tuple<string, int>("a", 1))}");

static Tuple<string, int> Split(string text) => text.Length < 3 ? null : Tuple.Create(text[..1], int.Parse(text[2..]));

class Hub
{
    private readonly Dictionary<string, Action<int>?> handlers = new();

    public Action On(string topic, Action<int> handler)
    {
        handlers.TryAdd(topic, null);
        handlers[topic] += handler;
        return () => handlers[topic] -= handler;
    }

    public void Raise(string topic, int n) => handlers.GetValueOrDefault(topic)?.Invoke(n);
}

class Room
{
    public List<string> Items { get; } = new();
    public string? Owner { get; init; } = "ann";
}

record Row(int Size);
enum Protocol { Icmp = 1, Tcp = 6 }
record struct Packet(Protocol Protocol, int Port);

struct Stamped<T>
{
    public Stamped(T value, long stamp) : this() { Value = value; }
    public T Value { get; private set; }
    public long Stamp { get; private set; }
}
