using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

class Program
{
    static readonly Regex Score = new Regex(@"^(?<home>\w+) (\d+)-(\d+) (?<away>\w+)$");

    static void Main()
    {
        var lines = new[] { "Owls 2-1 Foxes", "Bees 0-0 Owls", "postponed", "Foxes 4-2 Bees", "Rams 1-3 Owls", "Rams 2-2 Foxes" };
        var sides = lines.Select(l => Score.Match(l)).Where(m => m.Success).SelectMany(m =>
        {
            int h = int.Parse(m.Groups[1].Value), a = int.Parse(m.Groups[2].Value);
            return new[]
            {
                new { Team = m.Groups["home"].Value, For = h, Against = a },
                new { Team = m.Groups["away"].Value, For = a, Against = h },
            };
        }).ToLookup(s => s.Team);
        var table = sides
            .Select(g => new
            {
                Team = g.Key,
                Points = g.Sum(s => s.For > s.Against ? 3 : s.For == s.Against ? 1 : 0),
                Difference = g.Sum(s => s.For - s.Against),
                Form = g.Aggregate("", (text, s) => text + "LDW"[Math.Sign(s.For - s.Against) + 1]),
            })
            .OrderByDescending(r => r.Points).ThenByDescending(r => r.Difference).ThenBy(r => r.Team, StringComparer.Ordinal)
            .ToList();
        foreach (var line in table.Select((r, i) => string.Format("{0}. {1,-6}{2,2} {3,3:+#;-#;0} {4}", i + 1, r.Team, r.Points, r.Difference, r.Form)))
            Console.WriteLine(line);
        Console.WriteLine(string.Join(",", table.Zip(table.Skip(1), (a, b) => a.Points - b.Points)));
        foreach (var pair in table.Select(r => r.Team).Chunk(2)) Console.WriteLine(string.Join(" v ", pair));
        foreach (var (points, teams) in table.CountBy(r => r.Points)) Console.Write($"{points}:{teams} ");
        Console.WriteLine(sides["Cats"].Any());
        Dictionary<string, int> played = sides.ToDictionary(g => g.Key, g => g.Count());
        Console.WriteLine(played.MinBy(p => p.Value));
    }
}
