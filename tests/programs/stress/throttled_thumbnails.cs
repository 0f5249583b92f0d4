using System;
using System.Collections.Concurrent;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

class Renderer
{
    private readonly SemaphoreSlim slots = new(2);
    private readonly Lock sync = new();
    private int active, peak;
    public ConcurrentDictionary<string, int> ByKind { get; } = new();
    public bool StayedInLimit { get { lock (sync) return peak <= 2 && active == 0; } }
    public async Task<int> RenderAsync(string file)
    {
        await slots.WaitAsync();
        try
        {
            lock (sync) peak = Math.Max(peak, ++active);
            int size = await Task.Run(() => file.Sum(c => c) % 97);
            ByKind.AddOrUpdate(file.Split('.')[1], 1, (_, n) => n + 1);
            return size;
        }
        finally
        {
            lock (sync) active--;
            slots.Release();
        }
    }
}

class Program
{
    static void Main()
    {
        var renderer = new Renderer();
        string[] files = ["cat.png", "dog.jpg", "eel.png", "fox.gif", "gnu.jpg", "hen.png"];
        int[] sizes = Task.WhenAll(files.Select(renderer.RenderAsync)).GetAwaiter().GetResult();
        Console.WriteLine($"{string.Join(" ", sizes)} {renderer.StayedInLimit}");
        foreach (var (kind, n) in renderer.ByKind.OrderBy(p => p.Key)) Console.WriteLine($"{kind} x{n}");
        var areas = new long[sizes.Length];
        Parallel.For(0, sizes.Length, i => areas[i] = (long)sizes[i] * sizes[i]);
        Console.WriteLine(areas.Sum());
    }
}
