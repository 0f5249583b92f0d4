using System;
using System.Collections.Generic;

class Tower
{
    private readonly List<Aircraft> tracked = new List<Aircraft>();

    public void Track(Aircraft aircraft) => tracked.Add(aircraft);

    public void EnforceCeiling(int feet)
    {
        foreach (var aircraft in tracked)
        {
            if (aircraft.Altitude <= feet) continue;
            Console.WriteLine($"{aircraft.CallSign} descend from {aircraft.Altitude}");
            aircraft.Altitude = feet;
        }
    }
}

class Aircraft
{
    public string CallSign;
    public int Altitude;

    public Aircraft(string callSign, Tower tower)
    {
        CallSign = callSign;
        tower.Track(this);
    }

    public void Climb(int feet) => Altitude += feet;
}

class Program
{
    static void Main()
    {
        var tower = new Tower();
        var glider = new Aircraft("G-12", tower);
        var jet = new Aircraft("J-77", tower);
        glider.Climb(3000);
        jet.Climb(14000);
        tower.EnforceCeiling(9000);
        Console.WriteLine($"{glider.Altitude} {jet.Altitude}");
    }
}
