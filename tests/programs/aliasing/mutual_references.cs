#nullable enable
using System;

class Dancer(string name)
{
    public string Name => name;
    public Dancer? Partner { get; private set; }
    public int Dances { get; private set; }

    public void PairWith(Dancer other)
    {
        if (Partner != null) Partner.Partner = null;
        if (other.Partner != null) other.Partner.Partner = null;
        Partner = other;
        other.Partner = this;
    }

    public void Dance()
    {
        Dances++;
        if (Partner != null) Partner.Dances++;
    }
}

class Program
{
    static void Main()
    {
        Dancer ana = new("Ana"), ben = new("Ben"), cy = new("Cy");
        ana.PairWith(ben);
        ben.Dance();
        cy.PairWith(ana);
        ana.Dance();
        cy.Dance();

        foreach (var d in new[] { ana, ben, cy })
            Console.WriteLine($"{d.Name}: {d.Dances} dances, with {d.Partner?.Name ?? "nobody"}");
    }
}
