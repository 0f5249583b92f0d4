using System;
using System.Collections.Generic;

readonly struct Metres : IComparable<Metres>, IEquatable<Metres>
{
    public static readonly Metres Marathon = new Metres(42195);
    public Metres(double value) { Value = value; }
    public double Value { get; }
    public static implicit operator Metres(Miles m) => new Metres(m.Value * 1609.344);
    public static explicit operator int(Metres m) => (int)m.Value;
    public static Metres operator +(Metres a, Metres b) => new Metres(a.Value + b.Value);
    public static Metres operator -(Metres a) => new Metres(-a.Value);
    public static Metres operator *(int n, Metres a) => new Metres(n * a.Value);
    public static double operator /(Metres a, Metres b) => a.Value / b.Value;
    public static bool operator <(Metres a, Metres b) => a.CompareTo(b) < 0;
    public static bool operator >(Metres a, Metres b) => a.CompareTo(b) > 0;
    public int CompareTo(Metres other) => Value.CompareTo(other.Value);
    public bool Equals(Metres other) => Math.Abs(Value - other.Value) < 0.5;
    public override string ToString() => Value >= 1000 ? $"{Value / 1000:0.##} km" : $"{Value:0} m";
}

readonly record struct Miles(double Value);

class Program
{
    static void Main()
    {
        var runs = new List<Metres> { new Miles(3.1), new Metres(800), 12 * new Metres(400), new Miles(13.1) };
        Metres total = default;
        foreach (var run in runs)
        {
            total += run;
            Console.WriteLine($"{run,-10}|{total / Metres.Marathon:P1}");
        }
        runs.Sort();
        Console.WriteLine(string.Join(" < ", runs));
        if (total < Metres.Marathon) Console.WriteLine("to go: " + (int)(Metres.Marathon + -total));
        Console.WriteLine(runs.IndexOf(new Metres(4800.2)));
        Console.WriteLine(new Miles(26.2));
    }
}
