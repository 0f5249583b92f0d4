using System;
using System.Collections.Generic;

class Program
{
    static void Main()
    {
        string[] birds = { "wren", "robin", "warbler", "rook", "swift", "wagtail" };
        var index = new Dictionary<char, List<string>>();

        foreach (var bird in birds)
        {
            if (!index.TryGetValue(bird[0], out var bucket))
            {
                bucket = new List<string>();
                index[bird[0]] = bucket;
            }
            bucket.Add(bird);
        }

        var underW = index['w'];
        underW.Sort();

        foreach (var pair in index)
            Console.WriteLine($"{pair.Key}: {string.Join(" ", pair.Value)}");
    }
}
