using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Letters
{
    public class MailMerge
    {
        private static readonly Regex Placeholder = new Regex(@"\{\{\s*(?<key>\w+)(?:\|(?<filter>\w+))?\s*\}\}", RegexOptions.Compiled);

        private static string Slug(string text) =>
            Regex.Replace(text.ToLowerInvariant(), "[^a-z0-9]+", "-").Trim('-');

        private static string ApplyFilter(string value, string filter)
        {
            switch (filter)
            {
                case "upper": return value.ToUpperInvariant();
                case "slug": return Slug(value);
                case "initials": return string.Concat(value.Split(' ').Select(w => w[0] + "."));
                case "mask": return new string('*', value.Length - 4) + value[^4..];
                case "date": return Regex.Replace(value, @"(\d{4})-(\d\d)-(\d\d)", "$3/$2/$1");
                default: return value;
            }
        }

        private static string Render(string template, IDictionary<string, string> values)
        {
            return Placeholder.Replace(template, match =>
            {
                if (!values.TryGetValue(match.Groups["key"].Value, out var value)) return match.Value;
                Group filter = match.Groups["filter"];
                return filter.Success ? ApplyFilter(value, filter.Value) : value;
            });
        }

        public static void Main(string[] args)
        {
            var values = new Dictionary<string, string>
            {
                { "name", "Ada Maria Stone" },
                { "event", "Bread & Butter: Part 2!" },
                { "member", "7730019284" },
                { "when", "2025-09-14" },
            };
            string template = "Dear {{ name }} ({{name|initials}}),\n" +
                              "your seat at {{event|upper}} on {{when|date}} is booked.\n" +
                              "Member {{member|mask}}, page /events/{{event|slug}}, room {{room}}.";

            string letter = Render(template, values);
            Console.WriteLine(letter);

            foreach (Match left in Placeholder.Matches(letter))
                Console.WriteLine("unfilled '{0}' at {1}", left.Groups["key"].Value, left.Index);
            Console.WriteLine("sentences: " + Regex.Split(letter, @"\.\s+").Length);
            Console.WriteLine("polite: " + Regex.IsMatch(letter, "^dear", RegexOptions.IgnoreCase));
        }
    }
}
