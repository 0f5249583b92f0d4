using System;

struct Scorecard
{
    public string Player;
    public int[] Strokes;

    public int Total()
    {
        int total = 0;
        foreach (int s in Strokes) total += s;
        return total;
    }
}

class Program
{
    static void Main()
    {
        var first = new Scorecard { Player = "Mei", Strokes = new[] { 4, 5, 3 } };
        var second = first;
        second.Player = "Tom";
        second.Strokes[1] = 8;
        Console.WriteLine($"{first.Player} {first.Total()}, {second.Player} {second.Total()}");

        second.Strokes = new[] { 3, 3, 3 };
        first.Strokes[0]++;
        Console.WriteLine($"{first.Player} {first.Total()}, {second.Player} {second.Total()}");
    }
}
