using System;
using System.Collections.Generic;
using System.Linq;

static class Program
{
    static int SumOfBestThree(List<int> scores)
    {
        scores.RemoveAll(s => s < 0);
        if (scores.Count > 3)
            scores = scores.OrderByDescending(s => s).Take(3).ToList();
        while (scores.Count < 3)
            scores.Add(0);
        scores.Reverse();
        return scores.Sum();
    }

    static void Main()
    {
        var many = new List<int> { 7, -1, 9, 4, 8 };
        var few = new List<int> { 6, -1, 5 };
        Console.WriteLine($"{SumOfBestThree(many)} from {string.Join(",", many)}");
        Console.WriteLine($"{SumOfBestThree(few)} from {string.Join(",", few)}");
    }
}
