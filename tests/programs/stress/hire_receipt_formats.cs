using System;
using System.Globalization;
using System.Text;

struct Weight : IFormattable
{
    public int Grams;
    public string ToString(string format, IFormatProvider provider)
    {
        switch (format)
        {
            case "kg": return (Grams / 1000.0).ToString("0.0#", provider) + " kg";
            case "lb": return (Grams / 453.592).ToString("F1", provider) + " lb";
            default: return Grams.ToString("#,##0", provider) + " g";
        }
    }
}

class Program
{
    static void Main()
    {
        DateTime start = DateTime.ParseExact("2024-02-27 09:30", "yyyy-MM-dd HH:mm", CultureInfo.InvariantCulture);
        DateTime end = start.AddDays(3).AddMinutes(405);
        TimeSpan length = end - start;
        string[] tools = { "cement mixer", "ladder", "angle grinder deluxe" };
        decimal[] rates = { 312.5m, 7.125m, 18m };
        int[] grams = { 61500, 9250, 2040 };
        var sb = new StringBuilder();
        sb.AppendLine($"{start:ddd d MMM yyyy} to {end:dd/MM h:mm tt} ({length}, {length.TotalHours} h)");
        sb.Append('=', 48).AppendLine();
        decimal total = 0;
        for (int i = 0; i < tools.Length; i++)
        {
            string name = char.ToUpper(tools[i][0]) + tools[i].Substring(1);
            if (name.Length > 14) name = name.Remove(11) + "...";
            decimal cost = decimal.Round(rates[i] * (length.Days + 1), 2, MidpointRounding.AwayFromZero);
            total += cost;
            sb.AppendFormat("{0,-14}{1,10:kg}{1,10:lb}{2,12:N2}\n", name, new Weight { Grams = grams[i] }, cost);
        }
        sb.Length--;
        Console.WriteLine(sb.Insert(0, "HIRE ").Replace("=", "-"));
        Console.WriteLine($"{{total}} {total:#,0.00;(#,0.00)} refund {-total / 10:#,0.00;(#,0.00)} vat {0.175:0.0%}");
        Console.WriteLine($"ref {48879:X8} {12345.678:E2} {5:B6} {new Weight { Grams = 72790 }}");
    }
}
