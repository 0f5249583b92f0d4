using System;

class Program
{
    static void Print(int[][] seats)
    {
        foreach (int[] row in seats)
            Console.WriteLine(string.Join("", row));
        Console.WriteLine();
    }

    static void Main()
    {
        int[] blank = new int[4];
        int[][] seats = new int[3][];
        for (int i = 0; i < seats.Length; i++)
            seats[i] = blank;

        seats[0][1] = 1;
        Print(seats);

        seats[1] = new int[4];
        int[] middle = seats[1];
        middle[3] = 7;
        blank[0] = 2;
        Print(seats);
    }
}
