using System;

class Tally<TUnit>
{
    struct Bucket { public int Hits; }
    readonly Bucket[] buckets = new Bucket[2];
    public int Hit(int at) => ++buckets[at].Hits;
}

class Metres { public Metres(int scale) { } }

class Week
{
    public int[] Cover = new int[2];
    public Week Copy() => (Week)MemberwiseClone();
    public void Detach() { Cover = (int[])Cover.Clone(); }
}

static class Program
{
    static void Main()
    {
        var tally = new Tally<Metres>();
        tally.Hit(1);
        Console.WriteLine(tally.Hit(1));
        Week first = new Week(), second = first.Copy(), third = first.Copy();
        second.Cover[0]++;
        second.Cover = (int[])second.Cover.Clone();
        third.Detach();
        first.Cover[0] += 5;
        Console.WriteLine($"{first.Cover[0]} {second.Cover[0]} {third.Cover[0]}");
    }
}
