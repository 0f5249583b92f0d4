using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

enum Size { Small, Large }
delegate void Bump(ref int count);

static class Operators
{
    extension(string)
    {
        public static string operator *(string text, int times) => string.Concat(Enumerable.Repeat(text, times));
        public static string operator -(string text) => text.ToUpper();
    }
}

class Program
{
    static void Main()
    {
        var line = "ab" * 2;
        line *= 2;
        Console.WriteLine(-line);
        Bump bump = (ref count) => count++;
        int total = 1;
        bump(ref total);
        var numbers = new List<int> { total, Convert.ToInt32(Size.Large) };
        Console.WriteLine(string.Join(",", Enumerable.Reverse(numbers)) + " " + numbers[0]);
        ReadOnlySpan<char> text = "Rate 2.50";
        Console.WriteLine(decimal.Parse(text[5..], CultureInfo.InvariantCulture));
        Console.WriteLine(double.TryParse(text[..4], out var none));
        Console.WriteLine(text[..4].Equals("RATE", StringComparison.OrdinalIgnoreCase));
        Console.WriteLine(text.StartsWith("ra", StringComparison.OrdinalIgnoreCase));
        Console.WriteLine(text.Contains("2.5", StringComparison.Ordinal));
        Console.WriteLine(text.CompareTo("Z", StringComparison.Ordinal) < 0);
        Console.WriteLine(string.Concat(text[..2], text[5..]));
        var names = new List<string> { "a", null };
        Console.WriteLine(string.Join(",", names));
    }
}
