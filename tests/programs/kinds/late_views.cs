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
var rack = new Rack();
var even = rack.Sizes.Where(size => size % 2 == 0);
rack.Sizes.Add(4);
rack.Sizes = new List<int>();
int done = 0;
try { Console.WriteLine($"{rack.Sizes[2]} {++done}"); }
catch (ArgumentOutOfRangeException) { Console.WriteLine($"{even.Count()} {done}"); }
Console.WriteLine(new TimeSpan?[] { null, TimeSpan.FromHours(2) }.Min());
Console.WriteLine(Brighter(new Lamp(), lamp));

static string Brighter(Lamp? first, Lamp? second)
{
    if (first is null || second is null) return "none";
    if (second.IsOn) (first, second) = (second, first);
    return $"{first} {second}";
}
static string Switch(List<Lamp> lamps) { lamps[0].IsOn = true; return "click"; }
static object Boxed<T>(T value) where T : class => value;
static IEnumerable<int> UpTo(int last)
{
    if (last > 5) throw new FormatException("too far");
    for (int n = 0; n < last; n++) yield return n;
}

enum Level : byte { Low, High }

class Rack { public List<int> Sizes = new() { 1, 2 }; }

interface IPart { int Watts { get; } }

class Lamp : IPart
{
    public bool IsOn;
    public int Watts => 40;
    public override string ToString() => IsOn ? "on" : "off";
}
