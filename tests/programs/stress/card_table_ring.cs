using System;
using System.Collections.Generic;

class Seat
{
    public readonly string Player;
    public Seat Left, Right;
    public int Chips = 3;
    public Seat(string player) { Player = player; Left = Right = this; }
    public Seat Invite(string player)
    {
        var seat = new Seat(player) { Left = this, Right = Right };
        Right.Left = seat;
        return Right = seat;
    }
    public void Leave() { Left.Right = Right; Right.Left = Left; }
}

class Program
{
    static uint state = 2024;
    static int Roll() { state = state * 1664525u + 1013904223u; return (int)(state >> 24) % 4; }
    static void Main()
    {
        Seat turn = new Seat("Ann").Invite("Ben").Invite("Col").Invite("Dee").Right;
        var gone = new LinkedList<string>();
        int pot = 0;
        do
        {
            switch (Roll())
            {
                case 0: turn.Left.Chips++; goto case 3;
                case 1: turn.Right.Chips++; goto case 3;
                case 2: pot++; goto case 3;
                case 3: turn.Chips--; break;
            }
            if (turn.Chips == 0) { turn.Leave(); gone.AddFirst(turn.Player); }
            turn = turn.Right;
        } while (turn.Right != turn);
        Console.WriteLine("{0} wins with {1}, pot {2}", turn.Player, turn.Chips, pot);
        for (var node = gone.First; node != null; node = node.Next)
            Console.WriteLine(node.Value + " outlasted " + (node.Next?.Value ?? "nobody"));
    }
}
