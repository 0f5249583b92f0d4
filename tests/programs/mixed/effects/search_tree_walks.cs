#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Shelves;

public class Node
{
    public Node(int year, string title)
    {
        Year = year;
        Titles = new List<string> { title };
    }

    public int Year { get; }
    public List<string> Titles { get; }
    public Node? Left { get; set; }
    public Node? Right { get; set; }
}

public class Catalogue
{
    private Node? root;

    public void Add(int year, string title) => root = Insert(root, year, title);

    private static Node Insert(Node? node, int year, string title)
    {
        if (node == null) return new Node(year, title);
        if (year < node.Year) node.Left = Insert(node.Left, year, title);
        else if (year > node.Year) node.Right = Insert(node.Right, year, title);
        else node.Titles.Add(title);
        return node;
    }

    public Node? AtOrBefore(int year)
    {
        Node? best = null;
        for (var node = root; node is not null; node = node.Year <= year ? node.Right : node.Left)
        {
            if (node.Year <= year) best = node;
        }
        return best;
    }

    public IEnumerable<Node> InOrder()
    {
        var pending = new Stack<Node>();
        Node? node = root;
        try
        {
            while (node != null || pending.Count > 0)
            {
                for (; node != null; node = node.Left) pending.Push(node);
                node = pending.Pop();
                yield return node;
                node = node.Right;
            }
        }
        finally
        {
            Console.WriteLine($"  (walk ended with {pending.Count} pending)");
        }
    }
}

public static class Program
{
    public static void Main()
    {
        var catalogue = new Catalogue();
        foreach (var (year, title) in new[] { (1897, "Dracula"), (1851, "Moby-Dick"), (1922, "Ulysses"), (1815, "Emma"), (1922, "Siddhartha"), (1872, "Erewhon") })
            catalogue.Add(year, title);

        catalogue.AtOrBefore(1860)?.Titles.Add("Cranford");
        foreach (int year in new[] { 1800, 1871, 2000 })
            Console.WriteLine($"by {year}: {catalogue.AtOrBefore(year)?.Titles.Last() ?? "nothing yet"}");

        foreach (var node in catalogue.InOrder())
        {
            Console.WriteLine($"{node.Year} {string.Join(", ", node.Titles)}");
            if (node.Titles.Count > 1) break;
        }

        int? firstModern = catalogue.InOrder().FirstOrDefault(n => n.Year > 1950)?.Year;
        Console.WriteLine(firstModern.HasValue ? $"modern from {firstModern}" : "no modern books");
        Console.WriteLine(catalogue.InOrder().Sum(n => n.Titles.Count) + " titles");
    }
}
