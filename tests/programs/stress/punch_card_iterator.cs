using System;
using System.Collections.Generic;
using System.Linq;

class BadCardException : FormatException
{
    public int Line { get; }
    public BadCardException(int line, string why) : base("card " + line + ": " + why) { Line = line; }
}

class Program
{
    static IEnumerable<int> Hours(string[] cards)
    {
        if (cards == null) throw new ArgumentNullException(nameof(cards));
        return Read();

        IEnumerable<int> Read()
        {
            Console.WriteLine("open");
            try
            {
                for (int i = 0; i < cards.Length; i++)
                {
                    var parts = cards[i].Split('-');
                    if (parts.Length != 2) throw new BadCardException(i + 1, "needs two times");
                    yield return int.Parse(parts[1]) - int.Parse(parts[0]);
                }
            }
            finally { Console.WriteLine("close"); }
        }
    }
    static void Main()
    {
        var week = Hours(new[] { "9-17", "8-12", "sick", "9-18" });
        Console.WriteLine(week.Take(2).Sum());
        int total = 0;
        try { foreach (int h in week) total += h; }
        catch (BadCardException e) { Console.WriteLine($"{e.Message} (line {e.Line}, {total} so far)"); }
        try { Console.WriteLine(Hours(new[] { "9-x" }).Max()); }
        catch (FormatException e) { Console.WriteLine(e is BadCardException ? "card" : "number"); }
        try { Hours(null); }
        catch (ArgumentNullException e) { Console.WriteLine(e.ParamName); }
    }
}
