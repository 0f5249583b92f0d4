using System;
using System.Collections.Generic;
using System.Threading.Tasks;

class Dial
{
    int level = 1;
    public void Run() { Func<int> read = () => level; level = 5; Console.WriteLine(read()); }
}

class Guest
{
    public static readonly List<Guest> All = new List<Guest>();
    public int Room;
    public Guest() { All.Add(this); }
}

class Cook
{
    public static readonly List<Cook> All = new List<Cook>();
    public int Shift;
    Cook() { All.Add(this); }
    public Cook(int shift) : this() { Shift = shift; }
}

class Porter
{
    public int Floor;
    public Porter(List<Porter> staff) { staff.Add(this); }
}

class Desk
{
    readonly Dictionary<string, List<int>> keys = new Dictionary<string, List<int>> { ["front"] = new List<int>() };

    public async Task Run()
    {
        await Task.Yield();
        foreach (var ring in keys.Values) ring.Add(3);
        Console.WriteLine(keys["front"].Count);
    }
}

class Link { public Link Next; public int Number; }

static class Program
{
    static int? missing;
    static int calls;
    static int Count() => ++calls;
    static int Grow(List<int> numbers) { numbers.Add(9); return 4; }

    static void Main()
    {
        new Dial().Run();
        var guest = new Guest();
        guest.Room = 12;
        new Cook(3);
        var staff = new List<Porter>();
        new Porter(staff) { Floor = 2 };
        Console.WriteLine($"{Guest.All[0].Room} {Cook.All[0].Shift} {staff[0].Floor}");
        new Desk().Run().Wait();

        Link tail = new Link(), head = tail;
        tail.Next = tail = new Link { Number = 1 };
        tail.Next = tail = new Link { Number = 2 };
        var numbers = new List<int> { 1, 2 };
        numbers[numbers.Count - 1] = Grow(numbers);
        Console.WriteLine($"{head.Next.Next.Number} {string.Join(",", numbers)} {Count() * missing} {missing > Count()} {calls}");
    }
}
