using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

interface ISupplier
{
    string Name { get; }
    Task<decimal> QuoteAsync(int units);
}
class Remote(string name, decimal each, int stock) : ISupplier
{
    public string Name => name;
    public async Task<decimal> QuoteAsync(int units)
    {
        await Task.Delay(5).ConfigureAwait(false);
        return units <= stock ? each * units : throw new InvalidOperationException($"{name} has {stock}");
    }
}
class Catalogue : ISupplier
{
    public string Name => "catalogue";
    public Task<decimal> QuoteAsync(int units) => Task.FromResult(units * 3.10m);
}
class Program
{
    static async Task Main()
    {
        var suppliers = new List<ISupplier> { new Remote("north", 2.75m, 50), new Remote("south", 2.40m, 20), new Catalogue() };
        foreach (int units in new[] { 10, 30 })
        {
            var tasks = suppliers.Select(s => s.QuoteAsync(units)).ToList();
            try { Console.WriteLine($"best {(await Task.WhenAll(tasks)).Min()}"); }
            catch (InvalidOperationException e) { Console.WriteLine($"failed: {e.Message}"); }
            foreach (var (s, t) in suppliers.Zip(tasks))
                Console.WriteLine($"  {s.Name}: {(t.IsFaulted ? "-" : t.Result.ToString("F1"))}");
        }
        var approval = new TaskCompletionSource<decimal>();
        var winner = await Task.WhenAny(approval.Task, suppliers[0].QuoteAsync(1));
        Console.WriteLine($"{winner == approval.Task} {await winner}");
        approval.SetResult(9m);
        Console.WriteLine(await approval.Task);
    }
}
