using System;
using System.Collections.Generic;

class Batch
{
    public List<int> Readings = new();
}

class Recorder
{
    public Batch Current { get; private set; } = new();
    public List<Batch> Closed { get; } = new();

    public void Record(int value)
    {
        Current.Readings.Add(value);
        if (Current.Readings.Count < 3) return;
        Closed.Add(Current);
        Current = new Batch();
    }
}

class Program
{
    static void Main()
    {
        var recorder = new Recorder();
        Batch first = recorder.Current;
        for (int value = 11; value <= 14; value++)
            recorder.Record(value);

        Console.WriteLine("first: " + string.Join(" ", first.Readings));
        Console.WriteLine("current: " + string.Join(" ", recorder.Current.Readings));
        first.Readings[0] = 0;
        Console.WriteLine("closed: " + string.Join(" ", recorder.Closed[0].Readings));
    }
}
