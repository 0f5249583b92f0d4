#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Importer;

record Page(string[] Rows, int? Next);

class ImportException(string message, Exception inner) : Exception(message, inner);

interface IFeed
{
    Task<Page> FetchAsync(int cursor);
}

sealed class MemoryFeed(string name, params string[] rows) : IFeed, IDisposable
{
    private int requests;

    public async Task<Page> FetchAsync(int cursor)
    {
        await Task.Delay(2);
        requests++;
        return new Page(rows.Skip(cursor).Take(2).ToArray(), cursor + 2 < rows.Length ? cursor + 2 : null);
    }

    public void Dispose() => Console.WriteLine($"  closed {name} after {requests} requests");
}

class RainfallImport
{
    private readonly Dictionary<string, int> totals = new();

    public IReadOnlyDictionary<string, int> Totals => totals;

    public async Task<int> RunAsync(IFeed feed, Action<int>? progress = null)
    {
        int imported = 0;
        int? cursor = 0;
        while (cursor != null)
        {
            Page page = await feed.FetchAsync(cursor.Value);
            foreach (string row in page.Rows)
            {
                string[] parts = row.Split('=');
                try
                {
                    totals[parts[0]] = totals.GetValueOrDefault(parts[0]) + int.Parse(parts[1]);
                }
                catch (Exception e) when (e is FormatException or IndexOutOfRangeException)
                {
                    throw new ImportException($"row {imported + 1} '{row}' is unreadable", e);
                }
                imported++;
            }
            progress?.Invoke(imported);
            cursor = page.Next;
        }
        return imported;
    }
}

class Program
{
    static async Task Main()
    {
        var import = new RainfallImport();
        string[] sources = { "hill=12 bay=3 hill=7 mill=9 bay=1", "mill=4 bay=2 hill=wet", "bay" };
        for (int i = 0; i < sources.Length; i++)
        {
            try
            {
                using var feed = new MemoryFeed($"feed{i}", sources[i].Split(' '));
                int count = await import.RunAsync(feed, i == 0 ? n => Console.WriteLine($"  {n} rows so far") : null);
                Console.WriteLine($"imported {count}");
            }
            catch (ImportException e)
            {
                Console.WriteLine($"failed: {e.Message} ({e.InnerException?.GetType().Name})");
            }
        }

        string[] report = await Task.WhenAll(import.Totals.Select(t => Task.Run(() => $"{t.Key} {t.Value} mm")));
        Console.WriteLine(string.Join(", ", report));
    }
}
