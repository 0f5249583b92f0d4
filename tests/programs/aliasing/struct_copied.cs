using System;

struct Margins
{
    public int Top, Left;

    public void Widen(int by)
    {
        Top += by;
        Left += by;
    }

    public override string ToString() => $"top {Top}, left {Left}";
}

class Program
{
    static Margins ForBinding(Margins margins)
    {
        margins.Left += 15;
        return margins;
    }

    static void Main()
    {
        var normal = new Margins { Top = 20, Left = 25 };
        var wide = normal;
        wide.Widen(10);
        var bound = ForBinding(normal);
        normal.Top = 18;

        Console.WriteLine(normal);
        Console.WriteLine(wide);
        Console.WriteLine(bound);
    }
}
