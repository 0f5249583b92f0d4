#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

record struct Rgb(byte R, byte G, byte B);

static class Extensions
{
    extension(string text)
    {
        public bool IsColour => text is ['#', ..] && text.Length == 7 && text.Skip(1).All(char.IsAsciiHexDigit);
        public byte HexAt(int at) => Convert.ToByte(text.Substring(at, 2), 16);
    }
    extension(Rgb c)
    {
        public double Luma => 0.299 * c.R + 0.587 * c.G + 0.114 * c.B;
        public static Rgb White => new(255, 255, 255);
        public static Rgb Parse(string s) => new(s.HexAt(1), s.HexAt(3), s.HexAt(5));
        public static Rgb operator +(Rgb a, Rgb b) => new((byte)((a.R + b.R) / 2), (byte)((a.G + b.G) / 2), (byte)((a.B + b.B) / 2));
    }
    extension<T>(IReadOnlyList<T> list)
    {
        public bool IsEmpty => list.Count == 0;
        public T Cycle(int i) => list[i % list.Count];
    }
    public static string ToHex(this Rgb c) => $"#{c.R:x2}{c.G:x2}{c.B:x2}";
}

class Program
{
    static void Main()
    {
        string[] input = ["#ff8800", "teal", "#1020F0", "#12345g", "#000000"];
        List<Rgb> palette = [.. input.Where(s => s.IsColour).Select(s => Rgb.Parse(s))];
        Console.WriteLine(palette.IsEmpty);
        for (int i = 0; i < 4; i++)
        {
            var c = palette.Cycle(i);
            Console.WriteLine($"{c} luma {c.Luma:F1} tint {(c + Rgb.White).ToHex()}");
        }
    }
}
