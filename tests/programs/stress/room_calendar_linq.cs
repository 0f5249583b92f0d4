using System;
using System.Collections.Generic;
using System.Linq;

record Meeting(string Room, DateOnly Day, TimeOnly Start, int Minutes)
{
    public TimeOnly End => Start.AddMinutes(Minutes);
}

class Program
{
    static void Main()
    {
        var monday = new DateOnly(2025, 3, 31);
        List<Meeting> meetings =
        [
            .. from d in Enumerable.Range(0, 7)
               let day = monday.AddDays(d)
               where day.DayOfWeek is DayOfWeek.Monday or DayOfWeek.Wednesday
               select new Meeting("Elm", day, new TimeOnly(9, 0), 45),
            new("Elm", monday, new(9, 30), 60),
            new("Oak", monday, new(13, 15), 90),
            new("Elm", monday.AddDays(2), new(11, 0), 20),
        ];
        foreach (var group in meetings.GroupBy(m => new { m.Room, m.Day }).OrderBy(g => g.Key.Day))
        {
            var merged = new List<(TimeOnly From, TimeOnly To)>();
            foreach (var m in group.OrderBy(m => m.Start))
            {
                if (merged is [.., var last] && m.Start <= last.To) merged[^1] = (last.From, m.End > last.To ? m.End : last.To);
                else merged.Add((m.Start, m.End));
            }
            Console.WriteLine($"{group.Key.Day:yyyy-MM-dd} {group.Key.Room} {string.Join(", ", merged.Select(s => $"{s.From:HH:mm}-{s.To:HH:mm}"))}");
        }
        var clashes = from a in meetings
                      from b in meetings
                      where (a.Room, a.Day) == (b.Room, b.Day) && a.Start < b.Start && b.Start < a.End
                      select a.End - b.Start;
        Console.WriteLine($"overlap {clashes.Single().TotalMinutes} min of {TimeSpan.FromMinutes(meetings.Sum(m => m.Minutes)):h\\:mm}");
        Console.WriteLine(meetings.DistinctBy(m => m.Room).LastOrDefault(m => m.Minutes > 100)?.Room ?? "no long ones");
    }
}
