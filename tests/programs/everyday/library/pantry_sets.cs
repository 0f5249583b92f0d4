using System;
using System.Collections.Generic;
using System.Linq;

var pantry = new HashSet<string>(StringComparer.OrdinalIgnoreCase) { "Flour", "eggs", "milk", "Butter", "salt", "rice" };
var dishes = new Dictionary<string, string[]>
{
    ["pancakes"] = ["flour", "eggs", "milk"],
    ["risotto"] = ["rice", "butter", "stock", "parmesan", "onion"],
    ["omelette"] = ["eggs", "butter", "salt"],
    ["quiche"] = ["flour", "butter", "eggs", "cream", "onion"],
    ["soup"] = ["stock", "onion", "leek", "salt"],
};

Console.WriteLine($"added again: {pantry.Add("FLOUR")}, items: {pantry.Count}");

var shopping = new SortedSet<string>();
foreach (var (dish, needs) in dishes)
{
    if (pantry.IsSupersetOf(needs))
    {
        Console.WriteLine($"{dish,-9} ready");
        continue;
    }
    var missing = needs.Where(n => !pantry.Contains(n)).ToArray();
    shopping.UnionWith(missing);
    Console.WriteLine($"{dish,-9} {1 - (double)missing.Length / needs.Length:P0}, needs {string.Join(", ", missing)}");
}
Console.WriteLine($"buy {shopping.Count} things, from {shopping.Min} to {shopping.Max}");

int aisle = 1;
foreach (string[] bag in shopping.Chunk(2))
    Console.WriteLine($"  bag {aisle++}: {string.Join(" & ", bag)}");

var usedIn = dishes
    .SelectMany(d => d.Value, (d, ingredient) => (Dish: d.Key, Ingredient: ingredient))
    .ToLookup(x => x.Ingredient, x => x.Dish);
foreach (var group in usedIn.Where(g => g.Count() >= 3).OrderBy(g => g.Key))
    Console.WriteLine($"{group.Key} is in {string.Join("/", group)}");
Console.WriteLine($"saffron is in {usedIn["saffron"].Count()} dishes");

Console.WriteLine("both: " + string.Join(" ", dishes["quiche"].Intersect(dishes["risotto"])));
Console.WriteLine("only quiche: " + string.Join(" ", dishes["quiche"].Except(dishes["pancakes"])));
Console.WriteLine("simplest: " + dishes.MinBy(d => d.Value.Length).Key);

shopping.ExceptWith(dishes["soup"]);
Console.WriteLine("without the soup: " + string.Join(" ", shopping.Reverse()));
