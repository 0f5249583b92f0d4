using System;
using System.Collections.Generic;
using System.Linq;

namespace Packages;

public enum Bump { Patch, Minor, Major }

public readonly struct SemVer : IComparable<SemVer>, IEquatable<SemVer>
{
    public static readonly SemVer FirstStable = new(1, 0, 0);

    public SemVer(int major, int minor, int patch) => (Major, Minor, Patch) = (major, minor, patch);

    public SemVer(int major, int minor) : this(major, minor, 0) { }

    public int Major { get; }
    public int Minor { get; }
    public int Patch { get; }

    public static SemVer Parse(string text)
    {
        int[] parts = text.TrimStart('v').Split('.').Select(int.Parse).ToArray();
        return parts.Length == 2 ? new SemVer(parts[0], parts[1]) : new SemVer(parts[0], parts[1], parts[2]);
    }

    public SemVer Next(Bump bump) => bump switch
    {
        Bump.Major => new(Major + 1, 0),
        Bump.Minor => new(Major, Minor + 1),
        _ => new(Major, Minor, Patch + 1),
    };

    public int CompareTo(SemVer other)
    {
        if (Major != other.Major) return Major.CompareTo(other.Major);
        if (Minor != other.Minor) return Minor.CompareTo(other.Minor);
        return Patch.CompareTo(other.Patch);
    }

    public bool Equals(SemVer other) => CompareTo(other) == 0;
    public override bool Equals(object obj) => obj is SemVer other && Equals(other);
    public override int GetHashCode() => HashCode.Combine(Major, Minor, Patch);
    public override string ToString() => $"{Major}.{Minor}.{Patch}";

    public static bool operator ==(SemVer a, SemVer b) => a.Equals(b);
    public static bool operator !=(SemVer a, SemVer b) => !a.Equals(b);
    public static bool operator <(SemVer a, SemVer b) => a.CompareTo(b) < 0;
    public static bool operator >(SemVer a, SemVer b) => a.CompareTo(b) > 0;
    public static implicit operator SemVer(string text) => Parse(text);
}

public static class Program
{
    static bool Accepts(this SemVer wanted, SemVer candidate) =>
        !(candidate < wanted) && candidate < wanted.Next(wanted < SemVer.FirstStable ? Bump.Minor : Bump.Major);

    public static void Main()
    {
        var published = new List<SemVer> { "1.10.0", "v1.2", "0.9.4", "2.0.1", "1.2.0", "0.9.11", "1.9.7", "0.10.0" };
        published.Sort();
        Console.WriteLine(string.Join(" ", published));
        Console.WriteLine($"{published.Distinct().Count()} distinct, newest {published.Max()}");

        foreach (SemVer wanted in new SemVer[] { "0.9.0", "1.2", "3.0" })
        {
            var matches = published.FindAll(v => wanted.Accepts(v));
            Console.WriteLine(matches.Count == 0 ? $"^{wanted}: nothing" : $"^{wanted}: {matches[^1]} of {matches.Count}");
        }

        foreach (Bump bump in Enum.GetValues<Bump>())
            Console.WriteLine($"{bump} -> {published[5].Next(bump)}");
        Console.WriteLine(published[3] == published[4]);
    }
}
