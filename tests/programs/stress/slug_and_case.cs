using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

public static class Names
{
    public static IEnumerable<string> Words(this string text)
    {
        var word = new StringBuilder();
        for (int i = 0; i < text.Length; i++)
        {
            bool hump = i > 0 && char.IsUpper(text[i]) && (char.IsLower(text[i - 1]) || i + 1 < text.Length && char.IsLower(text[i + 1]));
            if ((hump || !char.IsLetterOrDigit(text[i])) && word.Length > 0) { yield return word.ToString(); word.Clear(); }
            if (char.IsLetterOrDigit(text[i])) word.Append(char.ToLowerInvariant(text[i]));
        }
        if (word.Length > 0) yield return word.ToString();
    }
    public static string Slug(this string text) => string.Join("-", text.Words());
    public static string Pascal(this string text) => string.Concat(text.Words().Select(w => char.ToUpperInvariant(w[0]) + w[1..]));
    public static string Mask(this string text) => text[^3..].PadLeft(text.Length, '*');
}

class Program
{
    static void Main()
    {
        var filters = new Dictionary<string, Func<string, string>>
        {
            { "slug", Names.Slug }, { "pascal", Names.Pascal }, { "mask", s => s.Mask() },
            { "base64", s => Convert.ToBase64String(Encoding.UTF8.GetBytes(s)) },
        };
        const string template = "{{ slug }} / {{pascal}} / {{slug|mask}} / {{base64}} / {{nope}}";
        foreach (var title in new[] { "parseXMLFile2", "Café au lait!", "  snake_case_name" })
        {
            Console.WriteLine(Regex.Replace(template, @"\{\{\s*([\w|]+)\s*\}\}", m =>
                m.Groups[1].Value.Split('|').Aggregate(title, (s, f) => filters.TryGetValue(f, out var apply) ? apply(s) : $"?{f}")));
        }
    }
}
