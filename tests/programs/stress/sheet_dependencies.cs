#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

class Cell(string name)
{
    private readonly List<Cell> readers = new();
    private Cell[] inputs = [];
    private Func<double[], double>? formula;
    private double? cached;
    public static int Evaluations;
    public double Value => cached ??= Evaluate();
    private double Evaluate()
    {
        Evaluations++;
        return formula?.Invoke(inputs.Select(c => c.Value).ToArray()) ?? 0;
    }
    public void Set(double value) => Set(_ => value);
    public void Set(Func<double[], double> f, params Cell[] from)
    {
        foreach (var old in inputs) old.readers.Remove(this);
        (formula, inputs) = (f, from);
        foreach (var input in from) input.readers.Add(this);
        Invalidate();
    }
    private void Invalidate()
    {
        cached = null;
        readers.ForEach(r => r.Invalidate());
    }
    public override string ToString() => $"{name}={Value:0.###}";
}

class Program
{
    static void Main()
    {
        Cell price = new("price"), count = new("count"), net = new("net"), gross = new("gross");
        net.Set(v => v[0] * v[1], price, count);
        gross.Set(v => v.Sum() * 1.2, net);
        void Show() => Console.WriteLine($"{gross} {net} after {Cell.Evaluations}");
        Show();
        price.Set(2.5); count.Set(4);
        Show(); Show();
        gross.Set(v => v.Max(), price, count);
        price.Set(9);
        Show();
    }
}
