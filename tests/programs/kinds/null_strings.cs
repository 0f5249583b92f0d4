using System;
using System.Collections.Generic;

static class Program
{
    static void Main()
    {
        string word = "One";
        foreach (string text in new[] { "1", "", "one", null })
        {
            if (text != "" && text != "one") Console.WriteLine(Convert.ToInt32(text) + Convert.ToDouble(text) + " " + Convert.ToDecimal(text));
            Console.WriteLine("".Equals(text) + " " + word.Equals(text, StringComparison.OrdinalIgnoreCase) + " " + word.Equals(text));
            Console.WriteLine(Math.Sign(string.CompareOrdinal(text, "")) + " " + (string.Compare("", text) > 0) + " " + ("".CompareTo(text) == 0));
            Console.WriteLine(string.Compare(text, "ONE", StringComparison.OrdinalIgnoreCase) == 0);
            Console.WriteLine(word.Replace("n", text) + string.Join(text, new[] { "a", "b" }) + string.Join(text, new List<int> { 1, 2 }));
        }
        var names = new List<string> { "b", null, "", "a" };
        names.Sort((x, y) => string.CompareOrdinal(x, y));
        Console.WriteLine(names.IndexOf(null) + " " + names.IndexOf(""));
    }
}
