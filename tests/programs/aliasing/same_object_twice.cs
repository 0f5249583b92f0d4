using System;

class Tank
{
    public int Litres { get; set; }
}

class Program
{
    static void PourHalf(Tank from, Tank to)
    {
        int amount = from.Litres / 2;
        to.Litres += amount;
        Console.WriteLine($"  pouring {amount}, source reads {from.Litres}");
        from.Litres -= amount;
    }

    static void Main()
    {
        Tank[] tanks = { new Tank { Litres = 80 }, new Tank { Litres = 10 } };
        (int From, int To)[] moves = { (0, 1), (1, 1), (1, 0) };

        foreach (var move in moves)
        {
            PourHalf(tanks[move.From], tanks[move.To]);
            Console.WriteLine($"{tanks[0].Litres} / {tanks[1].Litres}");
        }
    }
}
