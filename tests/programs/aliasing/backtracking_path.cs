using System;
using System.Collections.Generic;

class Program
{
    static void Climb(int left, List<int> path, List<List<int>> copies, List<List<int>> kept)
    {
        if (left == 0)
        {
            copies.Add(new List<int>(path));
            kept.Add(path);
            return;
        }
        for (int stride = 1; stride <= Math.Min(2, left); stride++)
        {
            path.Add(stride);
            Climb(left - stride, path, copies, kept);
            path.RemoveAt(path.Count - 1);
        }
    }

    static void Main()
    {
        var copies = new List<List<int>>();
        var kept = new List<List<int>>();
        Climb(4, new List<int>(), copies, kept);

        for (int i = 0; i < copies.Count; i++)
            Console.WriteLine($"copy [{string.Join(",", copies[i])}] kept [{string.Join(",", kept[i])}]");
    }
}
