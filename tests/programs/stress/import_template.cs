using System;
using System.Collections.Generic;

abstract class Importer<TRow>
{
    protected readonly List<string> Problems = new List<string>();
    protected virtual char Separator => ',';
    protected abstract bool TryRead(string[] cells, out TRow row);
    protected virtual void Finish(List<TRow> rows) => Console.WriteLine($"{rows.Count} rows; bad: {string.Join(" ", Problems)}");
    public List<TRow> Run(string text)
    {
        var rows = new List<TRow>();
        foreach (var line in text.Split('\n'))
        {
            if (TryRead(line.Split(Separator), out var row)) rows.Add(row);
            else Problems.Add($"'{line}'");
        }
        Finish(rows);
        return rows;
    }
}

class StockImporter : Importer<(string Sku, int Count)>
{
    protected override bool TryRead(string[] cells, out (string Sku, int Count) row)
    {
        row = default;
        if (cells.Length != 2 || !int.TryParse(cells[1], out int n)) return false;
        row = (cells[0], n);
        return true;
    }
}

class PriceImporter : Importer<double>
{
    protected override char Separator => ';';
    protected override bool TryRead(string[] cells, out double row) => double.TryParse(cells[^1], out row);
    protected override void Finish(List<double> rows) { rows.Sort(); Problems.Reverse(); base.Finish(rows); }
}

class Program
{
    static void Main()
    {
        Console.WriteLine(string.Join(" ", new StockImporter().Run("bolt,40\nnut\nwasher,7")));
        Console.WriteLine(string.Join(" ", new PriceImporter().Run("a;9.5\nb;n/a\nc;0.25\nd;")));
    }
}
