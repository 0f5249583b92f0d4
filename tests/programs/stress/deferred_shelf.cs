using System;
using System.Collections.Generic;
using System.Linq;

class Book
{
    public string Title { get; set; }
    public int Pages { get; set; }
    public bool Lent { get; set; }
}

class Program
{
    static void Main()
    {
        var shelf = new List<Book>
        {
            new Book { Title = "Emma", Pages = 474 },
            new Book { Title = "Kim", Pages = 368 },
            new Book { Title = "Candide", Pages = 129 },
        };
        int minimum = 300, looks = 0;
        var available = shelf.Where(b => { looks++; return !b.Lent && b.Pages >= minimum; });
        var titles = available.Select(b => b.Title);
        var snapshot = available.ToList();
        void Report(string label) => Console.WriteLine($"{label}: {string.Join("/", titles)} ({looks} looks)");

        Report("start");
        shelf.Add(new Book { Title = "Ulysses", Pages = 730 });
        Report("added");
        available.First().Lent = true;
        Report("lent");
        minimum = 100;
        Report("lowered");
        Console.WriteLine(string.Join(" ", snapshot.Select(b => b.Lent)));
        var copies = shelf.Select(b => new Book { Title = b.Title });
        foreach (var copy in copies) copy.Pages = 1;
        Console.WriteLine(copies.Sum(b => b.Pages));
        var heaviest = new Lazy<string>(() => shelf.MaxBy(b => b.Pages).Title);
        Console.WriteLine($"{heaviest.IsValueCreated} {heaviest.Value} {heaviest.IsValueCreated}");
    }
}
