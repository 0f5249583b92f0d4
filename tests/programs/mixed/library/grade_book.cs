using System;
using System.Collections.Generic;
using System.Linq;

namespace School;

class GradeBook
{
    static string Letter(double mark) => mark >= 85 ? "A" : mark >= 70 ? "B" : mark >= 55 ? "C" : "F";

    static void Main()
    {
        double[] weights = { 0.2, 0.2, 0.25, 0.35 };
        var marks = new Dictionary<string, List<int>>
        {
            ["Hana"] = new() { 91, 84, 88, 95 },
            ["Dirk"] = new() { 55, 61, 40, 52 },
            ["Yusuf"] = new() { 62, 70, 77, 86 },
            ["Bell"] = new() { 80, 72, 72, 65 },
            ["Omar"] = new() { 45, 66, 58, 71 },
        };

        var results = marks
            .Select(m => new
            {
                Student = m.Key,
                Final = Math.Round(m.Value.Zip(weights, (mark, weight) => mark * weight).Sum(), 1),
                Improving = m.Value.Zip(m.Value.Skip(1)).All(pair => pair.First < pair.Second),
                WithoutWorst = m.Value.Order().Skip(1).Average(),
            })
            .OrderByDescending(r => r.Final)
            .ToList();

        foreach (var (result, rank) in results.Select((r, i) => (r, i + 1)))
            Console.WriteLine($"{rank}. {result.Student,-6}{result.Final,5} {Letter(result.Final)} best three {result.WithoutWorst:F2}{(result.Improving ? " rising" : "")}");

        var bands = from r in results
                    group r.Student by Letter(r.Final) into band
                    orderby band.Key
                    select $"{band.Key}: {string.Join(" & ", band)}";
        Console.WriteLine(string.Join("; ", bands));

        for (int test = 0; test < weights.Length; test++)
        {
            int[] column = marks.Values.Select(m => m[test]).ToArray();
            Array.Sort(column);
            Console.WriteLine($"test {test + 1} ({weights[test]:0%}): {column.First()}..{column.Last()}, median {column[column.Length / 2]}, passed {Array.FindAll(column, m => m >= 55).Length}");
        }

        var decades = marks.Values.SelectMany(m => m).CountBy(m => m / 10 * 10).OrderBy(d => d.Key);
        Console.WriteLine(decades.Aggregate("spread", (text, d) => $"{text} {d.Key}s:{new string('*', d.Value)}"));
        Console.WriteLine("to resit: " + results.Where(r => r.Final < 55).Select(r => r.Student).DefaultIfEmpty("nobody").First());
    }
}
