using System;

var points = new Point[3];
for (int i = 0; i < points.Length; i++)
{
    ref var p = ref points[i];
    p.X = i;
    p.Y += p.X * 2 + 1;
}

int[] track = { 3, 8, 5, 9 };
int at = 0;
ref int chosen = ref track[at++];
ref int same = ref track[at];
at = 3;
chosen += 10;
same++;
ref int last = ref track[^1];
(chosen, last) = (last, chosen);
Twice(ref last);

ref int height = ref points[1].Y;
height = -height;
int total = 1;
ref int alias = ref total;
alias += 4;

Span<int> middle = track.AsSpan(1, 2);
foreach (ref var sample in middle)
{
    if (sample == 5) continue;
    sample *= 3;
}
foreach (ref var point in points.AsSpan()) point.X += 100;

int[][] rows = { new[] { 1, 2 }, new[] { 3, 4 } };
ref int cell = ref rows[0][1];
int[] old = rows[0];
rows[0] = new[] { 7, 7 };
cell = 20;

var counter = new Counter();
counter.Hit(1);
counter.Hit(1);
Console.WriteLine($"{string.Join(" ", track)}; {total}; {old[1]} {rows[0][1]}; {counter.Hit(1)}");
foreach (var point in points) Console.WriteLine($"{point.X},{point.Y}");

static void Twice(ref int value) => value *= 2;

struct Point
{
    public int X, Y;
}

class Counter
{
    readonly int[] hits = new int[4];

    public int Hit(int bucket)
    {
        ref int count = ref hits[bucket];
        return ++count;
    }
}
