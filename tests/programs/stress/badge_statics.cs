using System;
using System.Collections.Generic;

public sealed class Site
{
    private static Site instance;
    private readonly List<string> log = new List<string>();
    private Site() { Console.WriteLine("site opened"); }
    public static Site Instance
    {
        get
        {
            if (instance == null) instance = new Site();
            return instance;
        }
    }
    public void Note(string text) { log.Add(text); }
    public string History { get { return string.Join(" | ", log.ToArray()); } }
}

public class Badge
{
    private const int FirstId = 1000;
    private static readonly Dictionary<string, char> Zones;
    private static int next = FirstId;
    public readonly int Id = ++next;
    private readonly char zone;
    static Badge()
    {
        Zones = new Dictionary<string, char> { { "visitor", 'V' }, { "staff", 'S' } };
        Console.WriteLine("zones loaded");
    }
    public Badge() : this("visitor") { Site.Instance.Note("escort for " + Id); }
    public Badge(string role)
    {
        if (!Zones.TryGetValue(role, out zone)) zone = '?';
        Site.Instance.Note(role);
    }
    public static int Issued { get { return next - FirstId; } }
    public override string ToString() { return zone + "-" + Id.ToString("D6"); }
}

class Program
{
    static void Main()
    {
        Console.WriteLine("start");
        foreach (Badge b in new[] { new Badge("staff"), new Badge(), new Badge("robot") }) Console.WriteLine(b);
        Console.WriteLine(Badge.Issued + ": " + Site.Instance.History);
    }
}
