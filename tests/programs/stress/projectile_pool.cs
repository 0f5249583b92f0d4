using System;
using System.Collections.Generic;

interface IResettable { void Reset(); }

class Pool<T> where T : class, IResettable, new()
{
    private readonly Stack<T> free = new Stack<T>();
    public int Created { get; private set; }
    public T Rent(Action<T> setup)
    {
        T item;
        if (free.Count > 0) item = free.Pop();
        else { item = new T(); Created++; }
        setup(item);
        return item;
    }
    public void Return(T item) { item.Reset(); free.Push(item); }
}

class Arrow : IResettable
{
    static int serials;
    public int Serial { get; } = ++serials;
    public int Position, Speed, Uses;
    public void Reset() { Position = 0; Uses++; }
}

class Program
{
    static void Main()
    {
        var pool = new Pool<Arrow>();
        var flying = new List<Arrow>();
        for (int frame = 1; frame <= 7; frame++)
        {
            flying.Add(pool.Rent(a => a.Speed = 3 + frame % 3 * 2));
            for (int i = flying.Count - 1; i >= 0; i--)
            {
                if ((flying[i].Position += flying[i].Speed) < 12) continue;
                pool.Return(flying[i]);
                flying.RemoveAt(i);
            }
            flying.ForEach(a => Console.Write($"#{a.Serial}@{a.Position}(x{a.Uses}) "));
            Console.WriteLine("created=" + pool.Created);
        }
    }
}
