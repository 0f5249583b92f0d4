using System;
using System.Linq;

record Artist(int Id, string Name, string Country);
record Work(string Title, int ArtistId, int Year, string[] Tags);

class Program
{
    static void Main()
    {
        Artist[] artists = [new(1, "Vermeer", "NL"), new(2, "Monet", "FR"), new(3, "Hals", "NL"), new(4, "Goya", "ES")];
        Work[] works =
        [
            new("Milkmaid", 1, 1658, ["interior", "figure"]), new("Delft", 1, 1661, ["city", "water"]),
            new("Lilies", 2, 1906, ["water"]), new("Cavalier", 3, 1624, ["figure"]), new("Sunrise", 2, 1872, ["water", "city"]),
        ];
        var labels = from w in works
                     join a in artists on w.ArtistId equals a.Id
                     let century = w.Year / 100 + 1
                     where century < 20
                     orderby a.Country descending, w.Year
                     select new { w.Title, Artist = a.Name, century };
        foreach (var label in labels) Console.WriteLine(label);

        var earliest = from a in artists
                       join w in works on a.Id equals w.ArtistId into own
                       from w in own.OrderBy(x => x.Year).Take(1).DefaultIfEmpty()
                       select $"{a.Name}={w?.Title ?? "none"}";
        Console.WriteLine(string.Join("; ", earliest));

        var themes = from w in works
                     from tag in w.Tags
                     group w.Year by tag into g
                     orderby g.Count() descending, g.Key
                     select (Tag: g.Key, Span: g.Max() - g.Min(), Mean: g.Average());
        foreach (var t in themes)
        {
            Console.WriteLine($"{t.Tag,-9}{t.Span,4}{t.Mean,9:F1}");
        }
    }
}
