#nullable enable
using System;
using System.Collections.Generic;

class Avl<TKey, TValue> where TKey : IComparable<TKey>
{
    private class Node(TKey key, TValue value)
    {
        public readonly TKey Key = key;
        public TValue Value = value;
        public Node? Left, Right;
        public int Height = 1;
    }
    private Node? root;
    public int Height => H(root);
    private static int H(Node? n) => n?.Height ?? 0;
    private static Node Fix(Node n) { n.Height = 1 + Math.Max(H(n.Left), H(n.Right)); return n; }
    private static Node RotateRight(Node n) { var l = n.Left!; n.Left = l.Right; l.Right = Fix(n); return Fix(l); }
    private static Node RotateLeft(Node n) { var r = n.Right!; n.Right = r.Left; r.Left = Fix(n); return Fix(r); }
    public void Put(TKey key, TValue value) => root = Put(root, key, value);
    private static Node Put(Node? n, TKey key, TValue value)
    {
        if (n is null) return new Node(key, value);
        int order = key.CompareTo(n.Key);
        if (order < 0) n.Left = Put(n.Left, key, value);
        else if (order > 0) n.Right = Put(n.Right, key, value);
        else n.Value = value;
        switch (H(n.Left) - H(n.Right))
        {
            case > 1:
                if (H(n.Left!.Right) > H(n.Left.Left)) n.Left = RotateLeft(n.Left);
                return RotateRight(n);
            case < -1:
                if (H(n.Right!.Left) > H(n.Right.Right)) n.Right = RotateRight(n.Right);
                return RotateLeft(n);
            default: return Fix(n);
        }
    }
    public IEnumerable<(TKey, TValue)> InOrder()
    {
        var stack = new Stack<Node>();
        for (var n = root; n != null || stack.Count > 0; n = n.Right)
        {
            for (; n != null; n = n.Left) stack.Push(n);
            n = stack.Pop();
            yield return (n.Key, n.Value);
        }
    }
}
class Program
{
    static void Main()
    {
        var pages = new Avl<string, int>();
        int page = 0;
        foreach (var term in "aft beam cleat keel jib davit mast beam hull".Split(' ')) pages.Put(term, page += 7);
        foreach (var (term, p) in pages.InOrder()) Console.WriteLine($"{term,-6}{p,3}");
        Console.WriteLine($"height {pages.Height}");
    }
}
