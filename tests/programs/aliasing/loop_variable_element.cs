using System;
using System.Collections.Generic;

var plants = new List<Plant>
{
    new Plant { Name = "fern", Moisture = 20 },
    new Plant { Name = "cactus", Moisture = 5 },
    new Plant { Name = "basil", Moisture = 55 },
};

for (int day = 1; day <= 3; day++)
{
    foreach (var plant in plants)
    {
        plant.Moisture -= 10;
        if (plant.Moisture < 15)
        {
            plant.Moisture += 25;
            plant.Waterings++;
        }
    }
}

foreach (var plant in plants)
    Console.WriteLine($"{plant.Name}: {plant.Moisture}% after {plant.Waterings} waterings");

class Plant
{
    public string Name { get; set; } = "";
    public int Moisture { get; set; }
    public int Waterings { get; set; }
}
