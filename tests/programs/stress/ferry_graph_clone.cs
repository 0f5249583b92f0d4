using System;
using System.Collections.Generic;
using System.Linq;

class Port
{
    public string Name;
    public List<(Port To, int Minutes)> Routes = new List<(Port, int)>();
    public int Best = int.MaxValue;
    public Port Via;
    public void Connect(Port other, int minutes) { Routes.Add((other, minutes)); other.Routes.Add((this, minutes)); }
}

class Program
{
    static Port Clone(Port port, Dictionary<Port, Port> copies)
    {
        if (copies.TryGetValue(port, out Port known)) return known;
        var copy = copies[port] = new Port { Name = port.Name.ToUpper() };
        foreach (var route in port.Routes) copy.Routes.Add((Clone(route.To, copies), route.Minutes));
        return copy;
    }
    static string Trip(Port from, Port goal)
    {
        var open = new PriorityQueue<Port, int>();
        open.Enqueue(from, from.Best = 0);
        while (open.TryDequeue(out var port, out int cost))
            foreach (var (to, minutes) in port.Routes.Where(r => cost + r.Minutes < r.To.Best))
            {
                to.Via = port;
                open.Enqueue(to, to.Best = cost + minutes);
            }
        var path = new Stack<string>();
        for (var p = goal; p != null; p = p.Via) path.Push(p.Name);
        return string.Join(">", path) + " " + goal.Best;
    }
    static void Main()
    {
        var p = "oban mull coll tiree".Split(' ').Select(n => new Port { Name = n }).ToArray();
        p[0].Connect(p[1], 50); p[1].Connect(p[2], 70); p[0].Connect(p[2], 160); p[2].Connect(p[3], 55);
        var winter = new Dictionary<Port, Port>();
        Clone(p[0], winter);
        winter[p[1]].Routes.Clear();
        Console.WriteLine(Trip(p[0], p[3]));
        Console.WriteLine(Trip(winter[p[0]], winter[p[3]]));
    }
}
