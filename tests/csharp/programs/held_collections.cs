using System;
using System.Collections.Generic;

class Index
{
    private readonly IDictionary<string, int> counts = new SortedDictionary<string, int>();
    public IReadOnlyCollection<int> Pending => pending;
    private readonly Queue<int> pending = new Queue<int>();
    public void Add(string word) { counts[word] = word.Length; pending.Enqueue(word.Length); }
    public string Words() => string.Join(",", counts.Keys);
}

class Program
{
    static void Fill(ISet<int> set) { set.Add(9); Seed(set); }
    static void Seed(ISet<int> set) => set.Add(2);
    static void Twice(ICollection<int> items) { items.Add(4); items.Add(4); }
    static string Show(IReadOnlyCollection<int> items) => $"{items.Count}: {string.Join(",", items)}";

    static void Main()
    {
        var sorted = new SortedSet<int> { 5 };
        Fill(sorted);
        var unique = new HashSet<int>();
        Twice(unique);
        Console.WriteLine(Show(sorted));
        Console.WriteLine(Show(unique));
        Console.WriteLine(Show(new List<int> { 3, 3 }));
        var index = new Index();
        index.Add("pear");
        index.Add("fig");
        Console.WriteLine($"{index.Words()} {index.Pending.Count}");
    }
}
