using System;
using System.Collections.Generic;
using System.Text;

static class Program
{
    static string trace = "";
    static int At(int step) { trace += step; return 0; }
    static int[][] Same(int[][] grid) { trace += "S"; return grid; }
    static void Show(object result) { Console.WriteLine(trace + " " + result); trace = ""; }

    static void Main()
    {
        var grid = new[] { new[] { 1, 2 }, new[] { 3, 4 } };
        var rows = new List<List<int>> { new List<int> { 1, 2 } };
        var builders = new List<StringBuilder> { new StringBuilder("ab") };
        var counts = new[] { new Dictionary<int, int> { [0] = 5 } };
        Show(rows[At(1)][^1]);
        Show(Same(grid)[^(At(1) + 1)][At(2)]);
        rows[At(1)].Add(counts[At(2)][At(3)]++);
        Show(rows[0].Count);
        builders[At(1)].Append(At(2)).Insert(At(3), "x");
        builders[At(4)].Length -= At(5) + 1;
        Show(builders[0].ToString());
        int.TryParse("4" + At(1), out grid[At(2)][0]);
        Array.Copy(grid[At(3)], At(4), grid[At(5) + 1], At(6), 1);
        Show(grid[1][0]);
        try
        {
            grid[At(1)].AsSpan(At(2), 1)[0] = 6;
            counts[At(3)][At(4)] += 1;
        }
        catch (Exception error) { Console.WriteLine(error.Message); }
        Show(grid[0][0] + counts[0][0]);
        for (int turn = 0; turn < 2; turn++)
        {
            try { if (turn == 0) continue; }
            finally { grid[At(1)][At(2)]++; }
        }
        Show(grid[0][0]);
    }
}
