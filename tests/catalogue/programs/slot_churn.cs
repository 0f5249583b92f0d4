using System;
using System.Collections.Generic;
using System.Linq;

var random = new Random(7);
string[] names = { "ash", "Ash", "elm", "ELM", "fir", "oak", "Oak", "yew", "éa", "ÉA", "box", "bay" };
var stock = new Dictionary<string, int>();
var loose = new Dictionary<string, List<int>>(StringComparer.OrdinalIgnoreCase);
var seen = new HashSet<int>();
var tags = new HashSet<string>(StringComparer.InvariantCultureIgnoreCase);

for (int step = 0; step < 400; step++)
{
    string name = names[random.Next(names.Length)];
    int[] some = { random.Next(12), random.Next(12), random.Next(12), random.Next(12) };
    string[] picked = some.Select(i => names[i]).ToArray();
    switch (random.Next(9))
    {
        case 0:
            stock.Remove(name);
            loose.Remove(name);
            seen.Remove(some[0]);
            tags.Remove(name);
            break;
        case 1:
            seen.ExceptWith(some);
            tags.ExceptWith(picked);
            stock.Remove(picked[0], out _);
            break;
        case 2:
            seen.SymmetricExceptWith(some);
            tags.SymmetricExceptWith(picked);
            break;
        case 3:
            var others = new HashSet<int>(some);
            seen.SymmetricExceptWith(others);
            loose.Remove(picked[1]);
            break;
        case 4:
            seen.RemoveWhere(x => x % 3 == step % 3);
            tags.IntersectWith(picked);
            break;
        case 5:
            seen.UnionWith(some);
            tags.UnionWith(picked);
            stock.TryAdd(name, step);
            break;
        case 6:
            if (!loose.TryGetValue(name, out var steps)) loose[name] = steps = new List<int>();
            steps.Add(step);
            break;
        case 7:
            seen.IntersectWith(some.Concat(new[] { 1, 2, 3, 4 }));
            stock.Remove(name);
            break;
        default:
            stock[name] = step;
            seen.Add(some[0]);
            tags.Add(name);
            break;
    }
    if (step % 20 != 19) continue;
    foreach (var list in loose.Values) list.Add(0);
    foreach (var (key, list) in loose) Console.Write($"{key}:{list.Count} ");
    Console.WriteLine($"| {string.Join(",", stock.Keys)} | {string.Join(",", seen)} | {string.Join(",", tags)}");
    Console.WriteLine($"{loose.Keys.Contains("OAK")} {tags.IsProperSupersetOf(picked)} {tags.IsSubsetOf(names)} {Units.Knows(name)}");
}

static class Units
{
    static readonly Dictionary<string, int> Sizes = new(StringComparer.OrdinalIgnoreCase) { ["ASH"] = 1, ["Fir"] = 2 };

    public static bool Knows(string name) => Sizes.ContainsKey(name);
}
