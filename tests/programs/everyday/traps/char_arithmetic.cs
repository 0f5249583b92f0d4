using System;

static class SeatLabels
{
    static void Main()
    {
        char row = 'C';
        int seat = 7;
        Console.WriteLine(row + seat + " is not " + row + seat);
        Console.WriteLine("next row " + (row + 1) + " or " + (char)(row + 1));
        Console.WriteLine('A' + 'B' + "C" + 'D' + 1 + 2);

        row += (char)2;
        for (char c = row; c > 'A'; c--) Console.Write(c);
        Console.WriteLine(row++ - 'A');

        int raw = 0, digits = 0;
        foreach (char c in "4096")
        {
            raw += c;
            digits += c - '0';
        }
        Console.WriteLine($"{raw} {digits} {Convert.ToInt32('7')} {Convert.ToInt32("7")} {(char)(row | 0x20)}");
        Console.WriteLine(seat > 5 ? row : 0);
    }
}
