using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

var log = new List<string>();
void Run(Action step) { step(); Console.WriteLine(log.Count); }
Run(() => log.Add("a"));

IEnumerable<int> Nest(int depth)
{
    try
    {
        if (depth == 0) yield return 7;
        else foreach (var item in Nest(depth - 1)) yield return item;
    }
    finally { Console.WriteLine("leave " + depth); }
}
foreach (var item in Nest(2)) break;

var best = Enumerable.Range(0, 8).Select(mask => (mask, bits: int.PopCount(mask))).MaxBy(each => each.bits);
Console.WriteLine(best.mask);

static string Find(out int tries) { tries = 3; return null; }
if (Find(out var tries) is null) Console.WriteLine("none");
Console.WriteLine(tries);

await Task.Run(() => { for (var i = 0; i < 2; i++) Console.WriteLine(i); });
Func<int, Task<int>>[] steps = [async n => { await Task.Yield(); return n; }, n => throw new FormatException("no")];
try { foreach (var step in steps) Console.WriteLine(await step(1)); }
catch (FormatException error) { Console.WriteLine(error.Message); }
var once = new Lazy<int>(() => { Console.WriteLine("made"); return 1; });
Lazy<int>[] copies = [once, once];
Console.WriteLine(copies[0].Value + copies[1].Value);
static IEnumerable<int> Failing() { yield return 1; throw new FormatException("late"); }
var cursor = Failing().GetEnumerator();
try { while (cursor.MoveNext()) Console.WriteLine(cursor.Current); }
catch (FormatException error) { Console.WriteLine(error.Message); }

(Action<int> Apply, string Name) rule = (n => { if (n > 1) throw new FormatException("big"); }, "small");
rule.Apply(0);
try { Array.ForEach([1, 2], rule.Apply); }
catch (FormatException error) { Console.WriteLine(error.Message); }
Console.WriteLine(new Tone { Hertz = 9000 });

record Tone { public int Hertz { get; init => field = Math.Min(value, 880); } }
