using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

public class RingBuffer<T> : IEnumerable<T>
{
    private readonly T[] _items;
    private int _start;

    public RingBuffer(int capacity)
    {
        _items = new T[capacity];
    }

    public int Count { get; private set; }
    public int Dropped { get; private set; }
    public bool IsFull => Count == _items.Length;

    public T this[int index]
    {
        get => _items[(_start + index) % _items.Length];
        set => _items[(_start + index) % _items.Length] = value;
    }

    public void Add(T item)
    {
        if (IsFull)
        {
            _start = (_start + 1) % _items.Length;
            Dropped++;
        }
        else
        {
            Count++;
        }
        this[Count - 1] = item;
    }

    public IEnumerator<T> GetEnumerator()
    {
        for (int i = 0; i < Count; i++)
            yield return this[i];
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

public static class RingBufferExtensions
{
    public static (T Low, T High) Extremes<T>(this RingBuffer<T> buffer) where T : IComparable<T>
    {
        T low = buffer[0], high = buffer[0];
        foreach (T item in buffer)
        {
            if (item.CompareTo(low) < 0) low = item;
            if (item.CompareTo(high) > 0) high = item;
        }
        return (low, high);
    }
}

class Program
{
    static void Main()
    {
        var pings = new RingBuffer<int>(4);
        foreach (int ms in new[] { 31, 28, 95, 30, 27, 33, 29 })
        {
            pings.Add(ms);
            var (low, high) = pings.Extremes();
            Console.WriteLine($"[{string.Join(" ", pings)}] avg {pings.Average():F1} jitter {high - low}");
        }

        var history = new RingBuffer<string>(3) { "open", "zoom", "crop", "save" };
        history[1] += "ped";
        Console.WriteLine($"{string.Join(" > ", history)}; {history.Extremes()}; dropped {history.Dropped + pings.Dropped}");
    }
}
