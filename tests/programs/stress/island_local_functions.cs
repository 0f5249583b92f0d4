using System;
using System.Collections.Generic;
using System.Linq;

string[] chart = { "##..#..", "#...##.", "..#....", ".###..#", "......#" };
var label = new int[chart.Length][];
for (int r = 0; r < label.Length; r++) label[r] = new int[chart[r].Length];
var islands = new List<(int Area, int Coast)>();

for (int r = 0; r < chart.Length; r++)
    for (int c = 0; c < chart[r].Length; c++)
        if (IsLand(r, c) && label[r][c] == 0) islands.Add(Survey(r, c));

foreach (var row in label) Console.WriteLine(new string(row.Select(Glyph).ToArray()));
foreach (var (index, island) in islands.Index()) Console.WriteLine($"{Glyph(index + 1)}: {island}");

bool IsLand(int r, int c) => r >= 0 && r < chart.Length && c >= 0 && c < chart[r].Length && chart[r][c] == '#';

static char Glyph(int n) => n == 0 ? '~' : (char)('A' + n - 1);

static IEnumerable<(int, int)> Around(int r, int c)
{
    yield return (r - 1, c);
    yield return (r + 1, c);
    yield return (r, c - 1);
    yield return (r, c + 1);
}

(int, int) Survey(int row, int column)
{
    int area = 0, coast = 0;
    Visit(row, column);
    return (area, coast);

    void Visit(int r, int c)
    {
        if (!IsLand(r, c)) { coast++; return; }
        if (label[r][c] != 0) return;
        label[r][c] = islands.Count + 1;
        area++;
        foreach (var (nr, nc) in Around(r, c)) Visit(nr, nc);
    }
}
