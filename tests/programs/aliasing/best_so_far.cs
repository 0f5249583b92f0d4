#nullable enable
using System;
using System.Collections.Generic;

class Till
{
    public int Number { get; init; }
    public int Minutes { get; set; }
}

class Program
{
    static Till? Shortest(List<Till> tills, int limit)
    {
        Till? best = null;
        foreach (var till in tills)
        {
            if (till.Minutes < limit && (best == null || till.Minutes < best.Minutes))
                best = till;
        }
        return best;
    }

    static void Main()
    {
        var tills = new List<Till> { new Till { Number = 1, Minutes = 4 }, new Till { Number = 2 } };
        foreach (int minutes in new[] { 6, 3, 5, 7, 2 })
        {
            var till = Shortest(tills, 10);
            if (till is null)
            {
                Console.WriteLine("all tills busy");
                continue;
            }
            till.Minutes += minutes;
            Console.WriteLine($"till {till.Number}: queues {tills[0].Minutes}/{tills[1].Minutes}");
        }
    }
}
