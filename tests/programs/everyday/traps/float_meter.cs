using System;

class FuelMeter
{
    static void Main()
    {
        float single = 0;
        double dbl = 0;
        decimal exact = 0;
        for (int tick = 0; tick < 30; tick++)
        {
            single += 0.1f;
            dbl += 0.1;
            exact += 0.10m;
        }
        Console.WriteLine($"{single} {dbl} {exact}");
        Console.WriteLine($"{dbl == 3} {exact == 3} {(double)single} {(int)single} {(int)(4.35 * 100)}");

        double distance = 0, litres = 0;
        double economy = distance / litres;
        Console.WriteLine($"{economy} {12 / litres} {economy > 0} {Math.Max(economy, 1)} {-distance}");
        Console.WriteLine($"{dbl / 1e6:G4} {dbl * 1e15} {2.5:F0} {0.125:F2} {1234.5:E2}");
    }
}
