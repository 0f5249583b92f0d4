using System;

class Prices
{
    static void Main()
    {
        decimal unit = 2.50m;
        Console.WriteLine($"{unit * 4} {unit * 1.20m} {unit / 2} {unit + 0.500m} {10m / 4} {10m / 3} {unit == 2.5m}");

        foreach (double grams in new[] { 249.5, 250.5, -0.4, 1999.99 })
        {
            int cast = (int)grams;
            int converted = Convert.ToInt32(grams);
            int halfUp = (int)(grams + 0.5);
            Console.WriteLine($"{grams}: cast {cast}, convert {converted}, half up {halfUp}, ceiling {Math.Ceiling(grams)}, {(decimal)grams * unit / 100}");
        }

        foreach (string typed in new[] { " 42 ", "+7", "1,000", "3.0", "" })
        {
            int quantity = 1;
            bool ok = int.TryParse(typed, out quantity);
            Console.WriteLine($"'{typed}' {ok} {quantity} costs {quantity * unit}");
        }
    }
}
