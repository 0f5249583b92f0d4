#nullable enable
using System;
using System.Collections.Generic;

class Trie
{
    private readonly SortedDictionary<char, Trie> children = new();
    private int hits;
    public void Add(string word)
    {
        var node = this;
        foreach (char c in word)
        {
            if (!node.children.TryGetValue(c, out var child)) node.children[c] = child = new Trie();
            node = child;
        }
        node.hits++;
    }
    public Trie? Find(string prefix) => prefix.Length == 0 ? this : children.GetValueOrDefault(prefix[0])?.Find(prefix[1..]);
    public bool Remove(string word, int depth = 0)
    {
        if (depth == word.Length) hits = 0;
        else if (children.TryGetValue(word[depth], out var child) && child.Remove(word, depth + 1)) children.Remove(word[depth]);
        return hits == 0 && children.Count == 0;
    }
    public void Collect(string prefix, List<string> into)
    {
        if (hits > 0) into.Add($"{prefix}*{hits}");
        foreach (var (c, child) in children) child.Collect(prefix + c, into);
    }
}

class Program
{
    static void Main()
    {
        var trie = new Trie();
        Array.ForEach(new[] { "tea", "team", "ten", "tea", "toast", "inn" }, trie.Add);
        trie.Remove("toast");
        foreach (var prefix in new[] { "te", "to", "" })
        {
            var found = new List<string>();
            trie.Find(prefix)?.Collect(prefix, found);
            Console.WriteLine($"'{prefix}': {(found.Count > 0 ? string.Join(" ", found) : "nothing")}");
        }
    }
}
