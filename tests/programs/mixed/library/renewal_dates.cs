using System;
using System.Collections.Generic;
using System.Linq;

var today = new DateTime(2025, 3, 10);
var holidays = new HashSet<DateTime> { new(2025, 4, 18), new(2025, 4, 21), new(2025, 5, 1) };

var plans = new List<(string Name, DateTime Started, int Months, decimal Price)>
{
    ("gym", DateTime.Parse("2024-10-31"), 1, 29.90m),
    ("insurance", DateTime.Parse("2020-02-29"), 12, 412m),
    ("water", new DateTime(2024, 7, 18), 3, 86.45m),
    ("magazine", new DateTime(2024, 11, 1), 6, 54.00m),
};

var charges = new List<(DateTime Date, string Name, decimal Price)>();
DateTime horizon = today.AddMonths(4);

foreach (var plan in plans)
{
    int periods = 0;
    while (plan.Started.AddMonths(periods * plan.Months) < today) periods++;
    DateTime next = plan.Started.AddMonths(periods * plan.Months);
    DateTime previous = plan.Started.AddMonths((periods - 1) * plan.Months);

    int daysLeft = (int)(next - today).TotalDays;
    decimal refund = decimal.Round(plan.Price * daysLeft / next.Subtract(previous).Days, 2);
    Console.WriteLine($"{plan.Name,-10} renews {next:dd MMM yyyy} (day {next.DayOfYear}), {daysLeft} days left, refund {refund}");

    for (DateTime due = next; due < horizon; due = plan.Started.AddMonths(++periods * plan.Months))
        charges.Add((BankDay(due), plan.Name, plan.Price));
}

charges.Sort((a, b) => a.Date != b.Date ? a.Date.CompareTo(b.Date) : string.CompareOrdinal(a.Name, b.Name));

foreach (var month in charges.GroupBy(c => new { c.Date.Year, c.Date.Month }))
{
    var first = new DateTime(month.Key.Year, month.Key.Month, 1);
    Console.WriteLine($"{first:MMMM yyyy}: {month.Sum(c => c.Price):F2}");
    foreach (var charge in month)
        Console.WriteLine($"  {charge.Date:ddd d} {charge.Name}");
}

DateTime reminder = charges[0].Date.AddHours(-36.5);
Console.WriteLine($"first reminder {reminder:s}, that is {reminder:h:mm tt}; leap year: {DateTime.IsLeapYear(reminder.Year)}");

DateTime BankDay(DateTime date)
{
    while (date.DayOfWeek is DayOfWeek.Saturday or DayOfWeek.Sunday || holidays.Contains(date))
        date = date.AddDays(1);
    return date;
}
