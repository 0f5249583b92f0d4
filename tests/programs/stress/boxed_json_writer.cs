#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

enum Size { Small, Large }

class Program
{
    static string Write(object? value) => value switch
    {
        null => "null",
        bool b => b ? "true" : "false",
        string s => "\"" + s.Replace("\"", "\\\"") + "\"",
        int or long => value.ToString()!,
        double d when double.IsNaN(d) => "null",
        double d => d.ToString("R", CultureInfo.InvariantCulture),
        Dictionary<string, object?> map => "{" + string.Join(",", map.Select(p => $"{Write(p.Key)}:{Write(p.Value)}")) + "}",
        List<object?> list => $"[{string.Join(",", list.Select(Write))}]",
        _ => Write($"{value.GetType().Name}:{value}"),
    };

    static T Get<T>(Dictionary<string, object?> map, string key, T fallback) =>
        map.TryGetValue(key, out var v) && v is T typed ? typed : fallback;

    static void Main()
    {
        var extras = new List<object?> { 1, 2.5, null, 'x', double.NaN };
        var pizza = new Dictionary<string, object?>
        {
            ["name"] = "the \"big\" one", ["slices"] = 8, ["id"] = 5_000_000_000L,
            ["size"] = Size.Large, ["price"] = 9.90m, ["hot"] = true, ["extras"] = extras,
        };
        extras.Add(new Dictionary<string, object?> { ["deep"] = 1e21 });
        pizza["slices"] = (int)pizza["slices"]! - 1;
        Console.WriteLine(Write(pizza));
        Console.WriteLine($"{Get(pizza, "slices", 0)} {Get(pizza, "id", -1)} {Get(pizza, "size", Size.Small)}");
        Console.WriteLine($"{Equals(pizza["slices"], 7)} {Equals(pizza["slices"], 7L)} {Convert.ToDouble(pizza["price"])}");
        try { Console.WriteLine((long)pizza["slices"]!); }
        catch (InvalidCastException) { Console.WriteLine("not a long"); }
    }
}
