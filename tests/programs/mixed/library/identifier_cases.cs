using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

public static class IdentifierCases
{
    static List<string> Words(string identifier)
    {
        var words = new List<string>();
        foreach (string piece in identifier.Split(new[] { '_', '-', ' ' }, StringSplitOptions.RemoveEmptyEntries))
        {
            int start = 0;
            for (int i = 1; i < piece.Length; i++)
            {
                bool afterLower = char.IsLower(piece[i - 1]) || char.IsDigit(piece[i - 1]);
                bool beforeLower = i + 1 < piece.Length && char.IsLower(piece[i + 1]);
                if (char.IsUpper(piece[i]) && (afterLower || beforeLower))
                {
                    words.Add(piece.Substring(start, i - start));
                    start = i;
                }
            }
            words.Add(piece.Substring(start));
        }
        return words.ConvertAll(w => w.ToLowerInvariant());
    }

    static string Camel(IEnumerable<string> words)
    {
        var sb = new StringBuilder();
        foreach (var word in words)
        {
            int at = sb.Length;
            sb.Append(word);
            if (at > 0) sb[at] = char.ToUpperInvariant(sb[at]);
        }
        if (sb.Length > 0 && !char.IsLetter(sb[0])) sb.Insert(0, '_');
        return sb.ToString();
    }

    static string Shorten(string word)
    {
        if (word.Length <= 4) return word;
        char[] rest = word.Skip(1).Where(c => !"aeiou".Contains(c)).Take(3).ToArray();
        return word[0] + new string(rest);
    }

    public static void Main()
    {
        string[] names = { "parseHTTPResponse", "MAX_RETRY_COUNT", "--dry-run", "utf8Decoder", "3d model viewer", "DryRun" };
        var seen = new HashSet<string>();

        foreach (string name in names)
        {
            List<string> words = Words(name);
            string snake = string.Join('_', words);
            string line = name.PadRight(19) + snake.PadRight(21) + Camel(words).PadRight(19) + string.Join("-", words.Select(Shorten));
            Console.WriteLine(seen.Add(snake) ? line : line + " (duplicate)");
        }

        Array.Sort(names, StringComparer.Ordinal);
        Console.WriteLine(string.Join(" < ", names.Take(4)));
        Console.WriteLine(Array.FindIndex(names, n => n.EndsWith("count", StringComparison.OrdinalIgnoreCase)));
        Console.WriteLine(string.Join(",", names.Select(n => n.IndexOfAny("_- ".ToCharArray()))));
    }
}
