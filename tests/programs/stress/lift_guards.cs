#nullable enable
using System;

class Lift
{
    private int floor;
    private bool moving;
    public Lift(string? name, int top)
    {
        Name = name ?? throw new ArgumentNullException(nameof(name));
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(top);
        Top = top;
    }
    public string Name { get; }
    public int Top { get; }
    public int Floor
    {
        get => floor;
        private set => floor = value >= 0 && value <= Top ? value : throw new ArgumentOutOfRangeException(nameof(Floor), "no such floor");
    }
    public int Travel(int by)
    {
        int steps = 0;
        moving = true;
        try
        {
            while (steps < Math.Abs(by)) { Floor += Math.Sign(by); steps++; }
            return steps;
        }
        finally { moving = false; steps = -1; }
    }
    public override string ToString() => $"{Name} at {Floor}, moving={moving}";
}

class Program
{
    static void Main()
    {
        foreach (var (name, top) in new (string?, int)[] { (null, 3), ("B", 0), ("C", 5) })
        {
            Lift? lift = null;
            try
            {
                lift = new Lift(name, top);
                foreach (int by in new[] { 3, -1, 9, -2 }) Console.WriteLine($"moved {lift.Travel(by)}");
            }
            catch (ArgumentException e) { Console.WriteLine($"{e.GetType().Name} for {e.ParamName}"); }
            finally { Console.WriteLine(lift?.ToString() ?? "not built"); }
        }
    }
}
