using System;

ref struct Fields
{
    private ReadOnlySpan<char> rest;
    public Fields(ReadOnlySpan<char> text) { rest = text; }
    public ReadOnlySpan<char> Next()
    {
        int comma = rest.IndexOf(',');
        var part = comma < 0 ? rest : rest[..comma];
        rest = comma < 0 ? ReadOnlySpan<char>.Empty : rest.Slice(comma + 1);
        return part.Trim();
    }
}

class Program
{
    static double Degrees(ReadOnlySpan<char> text, ReadOnlySpan<char> side)
    {
        int split = text.IndexOf('.') - 2;
        double value = int.Parse(text[..split]) + double.Parse(text[split..]) / 60;
        return side is "S" or "W" ? -value : value;
    }
    static void Main()
    {
        string[] sentences = ["$GLL,4916.45,N,12311.12,W,225444", "$TXT,hello", "$GLL, 3351.90,S,15112.60,E,010203"];
        Span<byte> sums = stackalloc byte[4];
        Span<char> clock = stackalloc char[8];
        int n = 0;
        foreach (var sentence in sentences)
        {
            foreach (char c in sentence.AsSpan(1)) sums[n] ^= (byte)c;
            n++;
            var fields = new Fields(sentence);
            if (!fields.Next().EndsWith("GLL")) continue;
            double lat = Degrees(fields.Next(), fields.Next()), lon = Degrees(fields.Next(), fields.Next());
            var time = fields.Next();
            clock.Fill(':');
            for (int i = 0; i < 3; i++) time.Slice(i * 2, 2).CopyTo(clock[(i * 3)..]);
            Console.WriteLine($"{clock.ToString()} {lat,9:F4} {lon,10:F4}");
        }
        sums[..n].Reverse();
        Console.WriteLine(Convert.ToHexString(sums));
    }
}
