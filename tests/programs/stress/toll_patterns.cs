#nullable enable
using System;

namespace Tolls;

record Plate(string Country, string Number);
abstract record Vehicle(Plate? Plate);
record Car(Plate? Plate, int Passengers) : Vehicle(Plate);
record Truck(Plate? Plate, int Axles, double Tonnes) : Vehicle(Plate);
record Bus(Plate? Plate) : Vehicle(Plate)
{
    public int Riders { get; init; }
}

static class Program
{
    static decimal Toll(Vehicle? v) => v switch
    {
        null => 0m,
        { Plate: null } => 99m,
        Car { Passengers: 0 or 1, Plate.Country: not "NO" } => 3.50m,
        Car(_, >= 3) => 1.00m,
        Car => 2.00m,
        Truck(_, var axles, > 7.5 and <= 40) when axles > 2 => axles * 4.25m,
        Truck t => 8m + (decimal)t.Tonnes,
        Bus { Riders: var n } => n > 20 ? 2m : 5m,
        _ => throw new ArgumentOutOfRangeException(nameof(v)),
    };

    static decimal Factor(DayOfWeek day, int hour) => (day, hour) switch
    {
        (DayOfWeek.Saturday or DayOfWeek.Sunday, _) => 1m,
        (_, >= 7 and < 10 or >= 16 and < 19) => 2m,
        _ => 0.75m,
    };

    static void Main()
    {
        var home = new Plate("NO", "EL123");
        var car = new Car(home, 1);
        Vehicle?[] queue = [car, car with { Plate = home with { Country = "SE" } }, car with { Passengers = 4 },
            new Truck(home, 4, 18), new Truck(null, 2, 3.5), new Bus(home) { Riders = 31 }, null];
        int hour = 5;
        foreach (var v in queue) Console.WriteLine($"{Toll(v) * Factor(DayOfWeek.Monday, hour++),7:F2} {v}");
        Console.WriteLine(queue[0] == new Car(new("NO", "EL123"), 1));
    }
}
