#nullable enable
using System;
using System.Collections.Generic;

delegate bool TryRead<T>(string text, out T value);

class Channel
{
    public required string Name { get; set => field = value.Trim().ToUpperInvariant(); }
    public int Gain { get; set => field = Math.Clamp(value, -12, 12); } = 3;
    public List<string> Effects => field ??= ["gate"];
    public Channel? Send { get; set; }
    public override string ToString() => $"{Name} {Gain:+0;-0;0}dB [{string.Join(",", Effects)}] -> {Send?.Name ?? "out"}";
}

class Meter
{
    public int Peak { get; private set; } = int.MinValue;
    public void operator +=(int level) => Peak = Math.Max(Peak, level);
}

static class Program
{
    static void Show(params ReadOnlySpan<Channel> channels)
    {
        var meter = new Meter();
        foreach (var c in channels) { Console.WriteLine(c); meter += c.Gain; }
        Console.WriteLine($"peak {meter.Peak}");
    }

    static void Main()
    {
        var reverb = new Channel { Name = " reverb " };
        var vocal = new Channel { Name = "vocal", Gain = 40, Send = reverb, Effects = { "eq" } };
        TryRead<int> read = (text, out value) => int.TryParse(text.Replace("dB", ""), out value);
        if (read("-5dB", out var gain)) vocal.Send?.Gain = gain;
        reverb.Send?.Gain = 9;
        vocal.Send?.Gain -= 2;
        vocal.Send?.Effects.Add("hall");
        Show(vocal, reverb);
        Console.WriteLine(nameof(List<>));
    }
}
