using System;
using System.Collections.Generic;

class Program
{
    static void Main()
    {
        var left = new List<int>();
        var right = new List<int>();
        int leftKg = 0, rightKg = 0;

        foreach (int crate in new[] { 40, 35, 20, 18, 9, 4 })
        {
            bool goLeft = leftKg <= rightKg;
            var side = goLeft ? left : right;
            side.Add(crate);
            if (goLeft) leftKg += crate; else rightKg += crate;
            Console.WriteLine($"{crate} kg loaded: {left.Count} left, {right.Count} right, {side.Count} on this side");
        }

        Console.WriteLine($"left {string.Join("+", left)} = {leftKg}");
        Console.WriteLine($"right {string.Join("+", right)} = {rightKg}");
    }
}
