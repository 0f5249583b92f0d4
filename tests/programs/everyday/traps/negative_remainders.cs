using System;

class Compass
{
    static void Main()
    {
        string[] points = { "N", "E", "S", "W" };
        int heading = 0;
        foreach (int turn in new[] { -90, -135, 400, -720, -200 })
        {
            heading += turn;
            int naive = heading % 360;
            int proper = (naive + 360) % 360;
            Console.WriteLine($"{heading,5}: rem {naive}, bearing {proper} {points[(proper + 45) / 90 % 4]}, turns {heading / 360} or {Math.Floor(heading / 360.0)}, half {heading / 2} or {heading >> 1}");
        }

        int hits = 7, shots = 9;
        double wrong = hits / shots * 100, late = hits * 100 / shots, right = 100.0 * hits / shots;
        Console.WriteLine($"{wrong} {late} {right:F3}");
        Console.WriteLine($"{-7.5 % 2} {(int)-3.99} {-5 % 2 == 1} {heading:D5} {heading:X}");
    }
}
