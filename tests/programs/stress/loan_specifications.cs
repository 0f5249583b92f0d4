using System;
using System.Linq;

record Applicant(string Name, int Age, decimal Income, bool Guarantor = false);

abstract class Spec<T>
{
    public abstract bool Holds(T item);
    public static Spec<T> Of(string name, Predicate<T> test) => new Leaf(name, test);
    public static Spec<T> operator &(Spec<T> a, Spec<T> b) => new Pair(a, b, true);
    public static Spec<T> operator |(Spec<T> a, Spec<T> b) => new Pair(a, b, false);
    public static Spec<T> operator !(Spec<T> a) => Of($"not {a}", x => !a.Holds(x));

    private sealed class Leaf(string name, Predicate<T> test) : Spec<T>
    {
        public override bool Holds(T item) => test(item);
        public override string ToString() => name;
    }

    private sealed class Pair(Spec<T> left, Spec<T> right, bool both) : Spec<T>
    {
        public override bool Holds(T item) => both ? left.Holds(item) && right.Holds(item) : left.Holds(item) || right.Holds(item);
        public override string ToString() => $"({left} {(both ? "and" : "or")} {right})";
    }
}

class Program
{
    static void Main()
    {
        var adult = Spec<Applicant>.Of("adult", a => a.Age >= 18);
        var earns = Spec<Applicant>.Of("earns", a => a.Income > 30_000m);
        var backed = Spec<Applicant>.Of("backed", a => a.Guarantor);
        Applicant[] people = [new("Ada", 34, 52_000), new("Bo", 17, 0, true), new("Cy", 22, 9_000, Guarantor: true), new("Di", 60, 100)];
        foreach (var rule in new[] { adult & (earns | backed), !adult | !earns })
            Console.WriteLine($"{rule}: {string.Join(", ", people.Where(rule.Holds).Select(p => p.Name))}");
        var even = Spec<int>.Of("even", n => n % 2 == 0);
        Console.WriteLine(Enumerable.Range(1, 9).Count((!even).Holds));
    }
}
