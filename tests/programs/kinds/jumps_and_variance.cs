using System;
using System.Collections.Generic;

class Animal { public virtual string Name => "animal"; }
class Dog : Animal { public override string Name => "dog"; }
interface ISource<out T> { T Next(); int Given { get; } }
interface ISink<in T> { void Take(T item); }
class Kennel : ISource<Dog> { public int Given { get; private set; } public Dog Next() { Given++; return new Dog(); } }
class Vet : ISink<Animal> { public void Take(Animal item) => Console.WriteLine("sees " + item.Name); }
static class Tally<T> { public static int Count; public static string Label { get; set; } = typeof(T).Name; }

class Tag(int id)
{
    public int Id => id;
    public override bool Equals(object other) => other is Tag tag && tag.Id == Id;
    public override int GetHashCode() => id;
}

class Boxed<T>(T item) : Animal { public T Item => item; }

class Program
{
    [ThreadStatic] static int perThread;

    static string Find(int[,] grid, int wanted)
    {
        var seen = new List<int>();
        int row;
        for (row = 0; row < 2; row++)
            for (int column = 0; column < 2; column++)
            {
                if (grid[row, column] == wanted) goto Found;
                if (grid[row, column] < 0) goto Broken;
                seen.Add(grid[row, column]);
            }
        return "none";
    Broken:
        row = -1;
    Found:
        return $"row {row} after {string.Join(",", seen)}";
    }

    static int Retry()
    {
        int tries = 0;
    again:
        try
        {
            if (++tries < 3) throw new TimeoutException();
        }
        catch (TimeoutException) { goto again; }
        finally { Console.Write($"try {tries}; "); }
        return tries;
    }

    static void Main()
    {
        int[,] grid = { { 1, 2 }, { 3, -4 } };
        Console.WriteLine($"{Find(grid, 3)}; {Find(grid, 9)}; {Retry()}");
        foreach (int n in new[] { 1, 2, 3, 4 })
        {
            if (n == 1) goto next;
            if (n == 2) continue;
            if (n == 4) break;
            Console.Write("body ");
        next:
            Console.WriteLine(n);
        }

        var kennel = new Kennel();
        ISource<Animal> source = kennel;
        ISink<Dog> sink = new Vet();
        sink.Take(kennel.Next());
        Console.WriteLine($"{source.Next().Name} {kennel.Given} {source.Given}");

        Tally<int>.Count += 2;
        Tally<Dog>.Count++;
        Console.WriteLine(FormattableString.Invariant($"{Tally<int>.Count} {Tally<Dog>.Count} {Tally<Dog>.Label}"));
        Tag one = new(1);
        object boxed = new Tag(1);
        Console.WriteLine($"{one.Equals("1")} {one.Equals(boxed)}");
        Animal pet = new Boxed<string>("cat");
        Console.WriteLine($"{pet is Boxed<int>} {((Boxed<string>)pet).Item} {new TimeoutException().GetType()} {typeof(Tag)}");
        int done = 0;
        for (int step = 0, size; step < 3; step++) done += size = 11_000_000;
        uint early = 5, late = 9;
        Console.WriteLine($"{done * 100} {(int)(early - late)}");
        var worker = new System.Threading.Thread(() => perThread++);
        worker.Start();
        worker.Join();
        Console.WriteLine(perThread);
        try { decimal zero = 0; Console.WriteLine(1m / zero); }
        catch (DivideByZeroException error) { Console.WriteLine(error.Message); }
    }
}
