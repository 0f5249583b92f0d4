using System;
using System.Collections.Generic;

public sealed class Release : IEquatable<Release>, IComparable<Release>
{
    public int Major { get; }
    public int Minor { get; }
    public string Tag { get; }
    public Release(int major, int minor, string tag = null) { Major = major; Minor = minor; Tag = tag; }
    public static implicit operator Release(string text)
    {
        string[] parts = text.Split('.', '-');
        return new Release(int.Parse(parts[0]), int.Parse(parts[1]), parts.Length > 2 ? parts[2] : null);
    }
    public int CompareTo(Release other)
    {
        if (Major != other.Major) return Major - other.Major;
        if (Minor != other.Minor) return Minor - other.Minor;
        if (Tag == null) return other.Tag == null ? 0 : 1;
        return other.Tag == null ? -1 : string.CompareOrdinal(Tag, other.Tag);
    }
    public bool Equals(Release other) => !ReferenceEquals(other, null) && CompareTo(other) == 0;
    public override bool Equals(object obj) => Equals(obj as Release);
    public override int GetHashCode() { unchecked { return (Major * 397) ^ Minor; } }
    public static bool operator ==(Release a, Release b) => a is null ? b is null : a.Equals(b);
    public static bool operator !=(Release a, Release b) => !(a == b);
    public static Release operator ++(Release r) => new Release(r.Major, r.Minor + 1);
    public override string ToString() => Major + "." + Minor + (Tag != null ? "-" + Tag : string.Empty);
}

class Program
{
    static T Newest<T>(IEnumerable<T> items) where T : class, IComparable<T>
    {
        T best = null;
        foreach (T item in items) if (best == null || item.CompareTo(best) > 0) best = item;
        return best;
    }
    static void Main()
    {
        var seen = new HashSet<Release> { "1.10", "1.9", "2.0-rc", "1.10", "2.0-beta" };
        Console.WriteLine(string.Join(" ", new SortedSet<Release>(seen)));
        Release top = Newest(seen), old = top;
        top++;
        Console.WriteLine($"{old} {top} {top == "2.1"} {seen.Contains(top)} {Newest(new Release[0]) == null}");
    }
}
