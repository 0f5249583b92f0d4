using System;
using System.Collections.Generic;

class Coin
{
    public int Value { get; }
    public Coin(int value) => Value = value;
}

class Program
{
    static void Main()
    {
        var lucky = new Coin(50);
        var twin = new Coin(50);
        var purse = new List<Coin> { twin, new Coin(20), lucky };
        var picked = purse[2];

        Console.WriteLine(picked == lucky);
        Console.WriteLine(ReferenceEquals(picked, twin));
        Console.WriteLine(purse.IndexOf(lucky));
        Console.WriteLine(purse.Contains(new Coin(20)));

        var seen = new HashSet<Coin> { lucky, twin, picked };
        Console.WriteLine(seen.Count);

        purse.Remove(lucky);
        Console.WriteLine($"{purse[0].Value} then {purse[1].Value}");
    }
}
