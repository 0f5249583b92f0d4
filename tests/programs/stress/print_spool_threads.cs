using System;
using System.Collections.Generic;
using System.Threading;

class Spool<T>
{
    private readonly object gate = new object();
    private readonly Queue<T> items = new Queue<T>();
    private bool closed;
    public void Put(T item)
    {
        lock (gate)
        {
            while (items.Count >= 4) Monitor.Wait(gate);
            items.Enqueue(item);
            Monitor.PulseAll(gate);
        }
    }
    public void Close() { lock (gate) { closed = true; Monitor.PulseAll(gate); } }
    public bool TryTake(out T item)
    {
        lock (gate)
        {
            while (items.Count == 0 && !closed) Monitor.Wait(gate);
            Monitor.PulseAll(gate);
            return items.TryDequeue(out item);
        }
    }
}
class Program
{
    static long pages;
    static void Main()
    {
        var spool = new Spool<int>();
        var large = new List<int>();
        var printers = new Thread[3];
        for (int i = 0; i < printers.Length; i++)
        {
            printers[i] = new Thread(() =>
            {
                int job;
                while (spool.TryTake(out job))
                {
                    Interlocked.Add(ref pages, job);
                    if (job > 92) lock (large) large.Add(job);
                }
            });
            printers[i].Start();
        }
        for (int n = 1; n <= 60; n++) spool.Put(n * 37 % 101);
        spool.Close();
        foreach (Thread t in printers) t.Join();
        large.Sort();
        Console.WriteLine("{0} pages; large jobs {1}", pages, string.Join(", ", large));
    }
}
