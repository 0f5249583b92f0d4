using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Timesheets;

internal static class Program
{
    private static readonly string[] Punches =
    {
        "2024-02-26 08:58|17:31",
        "2024-02-27 09:12|18:47",
        "2024-02-29 22:00|06:15",
        "2024-03-02 10:05|13:20",
        "2024-03-04 07:45|16:00",
    };

    private static (DateTime Start, DateTime End) ParseShift(string punch)
    {
        string[] parts = punch.Split('|');
        DateTime start = DateTime.ParseExact(parts[0], "yyyy-MM-dd HH:mm", CultureInfo.InvariantCulture);
        DateTime end = start.Date + TimeSpan.Parse(parts[1]);
        if (end < start) end = end.AddDays(1);
        return (start, end);
    }

    private static DateTime MondayOf(DateTime day) => day.Date.AddDays(-(((int)day.DayOfWeek + 6) % 7));

    private static void Main()
    {
        var weeks = new SortedDictionary<DateTime, TimeSpan>();
        var lunch = TimeSpan.FromMinutes(30);

        foreach (var (start, end) in Punches.Select(ParseShift))
        {
            TimeSpan worked = end - start;
            if (worked.TotalHours > 6) worked -= lunch;
            bool weekend = start.DayOfWeek is DayOfWeek.Saturday or DayOfWeek.Sunday;
            Console.WriteLine($"{start:ddd dd MMM} {start:HH:mm}-{end:HH:mm}  {worked:hh\\:mm}{(weekend ? "  weekend" : "")}");

            DateTime monday = MondayOf(start);
            weeks[monday] = weeks.GetValueOrDefault(monday) + worked;
        }

        foreach (var week in weeks)
            Console.WriteLine($"week of {week.Key:yyyy-MM-dd}: {week.Value.TotalHours:F2} h ({week.Value})");

        DateTime last = weeks.Keys.Last();
        var payday = new DateTime(last.Year, last.Month, DateTime.DaysInMonth(last.Year, last.Month));
        while (payday.DayOfWeek == DayOfWeek.Saturday || payday.DayOfWeek == DayOfWeek.Sunday)
            payday = payday.AddDays(-1);
        Console.WriteLine($"paid on {payday.DayOfWeek}, {payday.ToString("MMMM d")}, {(payday - last).Days} days later");
    }
}
