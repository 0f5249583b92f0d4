using System;

class Program
{
    static void Main()
    {
        int[] rod = { 0, 0, 900, 0, 0 };
        int[] current = rod;
        int[] next = new int[rod.Length];

        for (int step = 1; step <= 3; step++)
        {
            for (int i = 1; i < current.Length - 1; i++)
                next[i] = (current[i - 1] + current[i] + current[i + 1]) / 3;
            (current, next) = (next, current);
            Console.WriteLine($"step {step}: {string.Join(" ", current)}");
        }

        // The first array has been reused as a buffer.
        Console.WriteLine($"rod: {string.Join(" ", rod)}");
    }
}
