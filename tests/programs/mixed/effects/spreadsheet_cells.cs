#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

class CycleException : Exception
{
    public List<string> Path { get; } = new();

    public CycleException(string cell) : base($"{cell} depends on itself") { }
}

class Sheet
{
    private class Cell
    {
        public required Func<Sheet, int> Formula;
        public int? Cached;
        public bool Busy;
    }

    private readonly Dictionary<string, Cell> cells = new();

    public int Evaluations { get; private set; }

    public void Set(string name, int value) => Set(name, _ => value);

    public void Set(string name, Func<Sheet, int> formula)
    {
        cells[name] = new Cell { Formula = formula };
        foreach (var cell in cells.Values) cell.Cached = null;
    }

    public int Get(string name)
    {
        Cell cell = cells[name];
        if (cell.Cached is int known) return known;
        if (cell.Busy) throw new CycleException(name);

        cell.Busy = true;
        try
        {
            Evaluations++;
            cell.Cached = cell.Formula(this);
            return cell.Cached.Value;
        }
        catch (CycleException e)
        {
            e.Path.Insert(0, name);
            throw;
        }
        finally
        {
            cell.Busy = false;
        }
    }
}

class Program
{
    static void Show(Sheet sheet, string name)
    {
        string shown;
        try { shown = sheet.Get(name).ToString(); }
        catch (DivideByZeroException) { shown = "#DIV/0"; }
        catch (KeyNotFoundException) { shown = "#REF"; }
        catch (CycleException e) { shown = $"#CYCLE {e.Message} via {string.Join(">", e.Path)}"; }
        Console.WriteLine($"{name} = {shown} ({sheet.Evaluations} evaluations)");
    }

    static void Main()
    {
        var sheet = new Sheet();
        sheet.Set("rent", 900);
        sheet.Set("total", s => new[] { "rent", "power" }.Sum(s.Get));
        sheet.Set("each", s => s.Get("total") / s.Get("people"));
        Show(sheet, "total");

        sheet.Set("power", s => s.Get("rent") / 10);
        sheet.Set("people", 0);
        Show(sheet, "each");
        sheet.Set("people", 3);
        Show(sheet, "each");
        Show(sheet, "total");

        sheet.Set("rent", s => s.Get("each") * 2);
        Show(sheet, "each");
        Show(sheet, "people");
    }
}
