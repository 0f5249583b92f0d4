using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Linq;
using System.Threading.Tasks;

class Sheep : ICloneable, IFormattable
{
    public int Age;
    public object Clone() => new Sheep { Age = Age + 1 };
    public string ToString(string format, IFormatProvider provider) => format == "m" ? $"{Age * 12} months" : $"{Age} years";
}

class Lamp : INotifyPropertyChanged
{
    public event PropertyChangedEventHandler PropertyChanged;
    public void Switch() => PropertyChanged?.Invoke(this, new PropertyChangedEventArgs("IsOn"));
}

class Pipe : IAsyncDisposable
{
    public async ValueTask DisposeAsync() { await Task.Yield(); Console.WriteLine("drained"); }
}

class Meter : IProgress<int>
{
    public void Report(int value) => Console.WriteLine($"{value}%");
}

class SameAge : IEqualityComparer<Sheep>
{
    public bool Equals(Sheep a, Sheep b) => a.Age == b.Age;
    public int GetHashCode(Sheep sheep) => sheep.Age;
}

class Program
{
    static void Watch(INotifyPropertyChanged source) => source.PropertyChanged += (_, e) => Console.WriteLine(e.PropertyName);
    static void Work(IProgress<int> progress) => progress.Report(50);
    static int Kinds(List<Sheep> flock, IEqualityComparer<Sheep> comparer) => flock.Distinct(comparer).Count();

    static async Task Main()
    {
        ICloneable original = new Sheep { Age = 2 };
        var copy = (Sheep)original.Clone();
        Console.WriteLine($"{copy} {copy,12:m}");
        var lamp = new Lamp();
        Watch(lamp);
        lamp.Switch();
        Work(new Meter());
        var flock = new List<Sheep> { copy, new Sheep { Age = 3 }, new Sheep { Age = 1 } };
        Console.WriteLine(Kinds(flock, new SameAge()));
        Console.WriteLine(flock.Contains(new Sheep { Age = 1 }, new SameAge()));
        foreach (var group in flock.GroupBy(sheep => sheep, new SameAge())) Console.WriteLine(group.Count());
        await using IAsyncDisposable pipe = new Pipe();
    }
}
