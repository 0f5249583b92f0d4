#nullable enable
using System;

class Carriage
{
    public int Passengers;
    public Carriage? Next;
}

class Program
{
    static void Main()
    {
        var head = new Carriage { Passengers = 12 };
        var tail = head;
        foreach (int count in new[] { 0, 31, 0, 18 })
        {
            tail.Next = new Carriage { Passengers = count };
            tail = tail.Next;
        }

        // Uncouple the empty carriages.
        var current = head;
        while (current.Next != null)
        {
            if (current.Next.Passengers == 0) current.Next = current.Next.Next;
            else current = current.Next;
        }

        tail.Passengers += 5;
        for (Carriage? c = head; c != null; c = c.Next)
            Console.Write($"[{c.Passengers}]");
        Console.WriteLine();
    }
}
