using System;
using System.Linq;
static class Program
{
    static void Main()
    {
        Console.WriteLine(string.Join(",", Enum.GetNames<DayOfWeek>()));
        foreach (DayOfWeek day in Enum.GetValues(typeof(DayOfWeek))) Console.Write((int)day);
        Console.WriteLine(Enum.Parse<DayOfWeek>("Monday"));
        Console.WriteLine(Enum.TryParse("friday", true, out DayOfWeek found) + " " + found);
    }
}
