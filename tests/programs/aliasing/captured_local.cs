using System;

class Program
{
    static void Main()
    {
        int taxPercent = 10;
        int quotes = 0;
        Func<int, int> gross = net =>
        {
            quotes++;
            return net + net * taxPercent / 100;
        };

        Console.WriteLine(gross(200));
        taxPercent = 25;
        Console.WriteLine(gross(200));
        Console.WriteLine($"quotes so far: {quotes}");

        quotes = 100;
        Console.WriteLine(gross(gross(80)));
        Console.WriteLine($"quotes so far: {quotes}");
    }
}
