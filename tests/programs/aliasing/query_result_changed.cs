using System;
using System.Collections.Generic;
using System.Linq;

var bikes = new List<Bike>
{
    new() { Tag = "B1", Km = 1200 },
    new() { Tag = "B2", Km = 300 },
    new() { Tag = "B3", Km = 2500 },
};

var due = bikes.Where(b => b.Km > 1000).OrderByDescending(b => b.Km).ToList();
foreach (var bike in due)
{
    bike.Km = 0;
    bike.Services++;
}

bikes.First(b => b.Tag == "B3").Km += 45;
Console.WriteLine($"first serviced: {due[0].Tag}, now at {due[0].Km} km");
due.Clear();
Console.WriteLine(string.Join("; ", bikes.Select(b => $"{b.Tag} {b.Km}km x{b.Services}")));

class Bike
{
    public required string Tag { get; init; }
    public int Km { get; set; }
    public int Services { get; set; }
}
