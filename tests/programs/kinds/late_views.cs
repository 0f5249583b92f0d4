using System;
using System.Collections.Generic;
using System.Linq;

var lamp = new Lamp();
var lamps = new List<Lamp> { lamp };
Console.WriteLine($"{lamp} then {Switch(lamps)} then {lamp}");
Console.WriteLine(Enum.TryParse("300", out Level level) + " " + level);
Console.WriteLine(Boxed(new Lamp()) is IPart part ? part.Watts : -1);
try { Console.WriteLine(new[] { 1, 9 }.SelectMany(n => UpTo(n)).Count()); }
catch (FormatException e) { Console.WriteLine(e.Message); }
var words = new LinkedList<string>(new[] { "a", "b" });
for (var node = words.First; node?.Next is { } next; node = node.Next) node.Value += next.Value;
Console.WriteLine(string.Join(" ", words));

static string Switch(List<Lamp> lamps) { lamps[0].IsOn = true; return "click"; }
static object Boxed<T>(T value) where T : class => value;
static IEnumerable<int> UpTo(int last)
{
    if (last > 5) throw new FormatException("too far");
    for (int n = 0; n < last; n++) yield return n;
}

enum Level : byte { Low, High }

interface IPart { int Watts { get; } }

class Lamp : IPart
{
    public bool IsOn;
    public int Watts => 40;
    public override string ToString() => IsOn ? "on" : "off";
}
