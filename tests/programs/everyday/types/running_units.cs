using System;
using System.Collections.Generic;

var legs = new List<Leg>
{
    new("warm-up", 1500.Metres(), new Duration(9, 30)),
    new("tempo", 5.0.Kilometres(), new Duration(22, 45)),
    new("strides", 200.Metres() * 4, new Duration(2, 56)),
    new("cool-down", Distance.Mile, new Duration(10, 5)),
};

Distance distance = default;
var time = new Duration(0);
foreach (var leg in legs)
{
    distance += leg.Distance;
    time += leg.Time;
    Console.WriteLine($"{leg.Name,-10}{leg.Distance,9}{leg.Time,7}  {leg.Pace}/km  {Zone(leg)}");
}

Console.WriteLine($"total {distance} in {time}, {distance / Distance.Mile:F2} miles");
Console.WriteLine($"{(int)time} seconds; over 8 km: {distance >= 8.0.Kilometres()}");
Console.WriteLine(legs[2]);

static string Zone(Leg leg) => leg.Pace.Seconds switch
{
    < 240 => "fast",
    >= 240 and < 330 when leg.Distance >= 3000.Metres() => "sustained",
    < 330 => "steady",
    _ => "easy",
};

readonly record struct Distance(double Metres)
{
    public static Distance Mile { get; } = new(1609.344);

    public static Distance operator +(Distance a, Distance b) => new(a.Metres + b.Metres);
    public static Distance operator *(Distance a, int times) => new(a.Metres * times);
    public static double operator /(Distance a, Distance b) => a.Metres / b.Metres;
    public static bool operator >=(Distance a, Distance b) => a.Metres >= b.Metres;
    public static bool operator <=(Distance a, Distance b) => a.Metres <= b.Metres;

    public override string ToString() => Metres < 1000 ? $"{Metres:0} m" : $"{Metres / 1000:0.##} km";
}

readonly struct Duration(int seconds)
{
    public Duration(int minutes, int seconds) : this(minutes * 60 + seconds) { }

    public int Seconds { get; } = seconds;

    public static Duration operator +(Duration a, Duration b) => new(a.Seconds + b.Seconds);
    public static Duration operator /(Duration time, Distance d) => new((int)Math.Round(time.Seconds * 1000 / d.Metres));
    public static explicit operator int(Duration d) => d.Seconds;

    public override string ToString() => $"{Seconds / 60}:{Seconds % 60:D2}";
}

record Leg(string Name, Distance Distance, Duration Time)
{
    public Duration Pace => Time / Distance;
}

static class Units
{
    public static Distance Metres(this int value) => new(value);
    public static Distance Kilometres(this double value) => new(value * 1000);
}
