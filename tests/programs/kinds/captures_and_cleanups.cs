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
Console.WriteLine(new Tone { Hertz = 9000 });

record Tone { public int Hertz { get; init => field = Math.Min(value, 880); } }
