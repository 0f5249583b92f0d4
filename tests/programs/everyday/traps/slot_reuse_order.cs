using System;
using System.Collections.Generic;

var lockers = new Dictionary<string, int> { ["ola"] = 1, ["bea"] = 2, ["tim"] = 3, ["gus"] = 4 };
lockers.Remove("bea");
lockers["zed"] = 5;
lockers["ola"] = 6;
lockers["amy"] = 7;
Console.WriteLine(string.Join(" ", lockers));

var numbers = new List<int> { 2, 4, 4, 1, 6, 8, 3 };
numbers.Remove(1);
numbers.RemoveAt(0);
for (int i = 0; i < numbers.Count; i++)
{
    if (numbers[i] % 2 == 0) numbers.RemoveAt(i); // skips the element that slides down
}
Console.WriteLine($"{string.Join(",", numbers)}; index of 9 is {numbers.IndexOf(9)}");

numbers.Clear();
for (int i = numbers.Count - 1; i >= 0; i--) Console.WriteLine("never");
Console.WriteLine($"last index {numbers.Count - 1}, {"".Split(',').Length} field, {"a,,b,".Split(',').Length} fields");
