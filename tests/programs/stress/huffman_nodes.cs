using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

class Node
{
    public char? Symbol;
    public int Weight;
    public Node Zero, One;
}

class Program
{
    static void Walk(Node node, string code, IDictionary<char, string> table)
    {
        if (node.Symbol.HasValue) { table[node.Symbol.Value] = code; return; }
        Walk(node.Zero, code + "0", table);
        Walk(node.One, code + "1", table);
    }
    static void Main()
    {
        const string message = "she sells sea shells";
        var forest = message.GroupBy(c => c).Select(g => new Node { Symbol = g.Key, Weight = g.Count() }).ToList();
        while (forest.Count > 1)
        {
            forest = forest.OrderBy(n => n.Weight).ToList();
            forest.Add(new Node { Zero = forest[0], One = forest[1], Weight = forest[0].Weight + forest[1].Weight });
            forest.RemoveRange(0, 2);
        }
        Node root = forest.Single(), at = root;
        var table = new SortedList<char, string>();
        Walk(root, "", table);
        foreach (var kv in table) Console.WriteLine("'{0}' {1}", kv.Key, kv.Value);
        string bits = string.Concat(message.Select(c => table[c]));
        var decoded = new StringBuilder();
        foreach (char bit in bits)
        {
            at = bit == '0' ? at.Zero : at.One;
            if (at.Symbol is char c) { decoded.Append(c); at = root; }
        }
        Console.WriteLine($"{bits.Length} bits: {decoded}");
    }
}
