using System;
using System.Collections.Generic;

class Program
{
    static void Main()
    {
        var groceries = new List<string> { "milk", "eggs" };
        var onFridge = groceries;
        var printed = new List<string>(groceries);

        onFridge.Add("butter");
        groceries.Remove("milk");
        printed.Add("stamps");
        Console.WriteLine("groceries: " + string.Join(", ", groceries));
        Console.WriteLine("fridge: " + string.Join(", ", onFridge));
        Console.WriteLine("printed: " + string.Join(", ", printed));

        // A new week starts a new list; the old one stays on the fridge.
        groceries = new List<string> { "rice" };
        onFridge.Add("jam");
        Console.WriteLine($"{groceries.Count} new, {onFridge.Count} old");
    }
}
