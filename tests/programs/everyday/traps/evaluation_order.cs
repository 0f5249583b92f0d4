using System;

class TicketRoll
{
    static int next = 1;

    static int Draw() => next++;

    static void Main()
    {
        int[] slots = new int[5];
        int i = 0;
        slots[i++] = i * 10;
        slots[i] = ++i + i++;
        slots[Draw()] += Draw();
        Console.WriteLine($"{string.Join(",", slots)} i={i}");

        Console.WriteLine(next + Draw() * next);
        next += Draw();
        Console.WriteLine(next);

        bool lazy = i > 5 && Draw() > 0;
        bool eager = i > 5 & Draw() > 0;
        int a, b;
        a = b = Draw() - Draw();
        Console.WriteLine($"{lazy} {eager} {a} {b} next={next}");
    }
}
