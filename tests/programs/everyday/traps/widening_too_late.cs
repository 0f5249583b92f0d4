using System;

class Retention
{
    const int MillisPerDay = 24 * 60 * 60 * 1000;

    static void Main()
    {
        foreach (int days in new[] { 7, 30, 365 })
        {
            long late = days * MillisPerDay;
            long early = (long)days * MillisPerDay;
            Console.WriteLine($"{days} days: {late} against {early}, low word {(uint)early}");
        }

        uint used = 700, allowed = 512;
        int reserve = -200;
        Console.WriteLine($"free {allowed - used}, as int {(int)(allowed - used)}, with reserve {allowed + reserve}");

        int low = 1_500_000_000, high = 2_000_000_000;
        Console.WriteLine($"mid {(low + high) / 2} {low + (high - low) / 2} {(low + high) >>> 1}");

        short sequence = short.MaxValue;
        sequence++;
        Console.WriteLine($"sequence {sequence} {(ushort)sequence}");
    }
}
