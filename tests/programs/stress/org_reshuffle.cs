#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

class Unit
{
    private readonly List<Unit> units = [];
    public Unit(string name, int staff, Unit? parent = null) { Name = name; Staff = staff; MoveTo(parent); }
    public string Name { get; }
    public int Staff { get; set; }
    public string? CostCentre { get; set; }
    public Unit? Parent { get; private set; }
    public int Total => Staff + units.Sum(u => u.Total);
    public string? BilledTo => CostCentre ?? Parent?.BilledTo;
    public IEnumerable<Unit> Chain()
    {
        for (Unit? u = this; u is not null; u = u.Parent) yield return u;
    }
    public bool MoveTo(Unit? parent)
    {
        if (parent?.Chain().Contains(this) == true) return false;
        Parent?.units.Remove(this);
        Parent = parent;
        parent?.units.Add(this);
        return true;
    }
    public void Print(int depth = 0)
    {
        Console.WriteLine($"{new string(' ', depth * 2)}{Name} {Total} {BilledTo ?? "unbilled"}");
        foreach (var u in units) u.Print(depth + 1);
    }
}

class Program
{
    static void Main()
    {
        Unit hq = new("HQ", 3), ops = new("Ops", 8, hq) { CostCentre = "C7" }, lab = new("Lab", 5, hq);
        Unit qa = new("QA", 4, lab), fleet = new("Fleet", 11, ops);
        hq.Print();
        Console.WriteLine($"{lab.MoveTo(qa)} {qa.MoveTo(ops)}");
        qa.Parent!.Staff -= 2;
        hq.Print();
        Console.WriteLine(qa.Chain().Intersect(fleet.Chain()).First().Name);
    }
}
