using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

class CsvToMarkdown
{
    const string Input = """"
        peak,range,height,note
        Aconcagua,Andes,6961,"highest outside Asia"
        Denali,Alaska,6190.5,"cold, even in June"
        Elbrus,Caucasus,5642,
        Kibo,,5895,"the ""roof"" of Africa"
        """";

    static List<string> SplitRow(string row)
    {
        var cells = new List<string>();
        var cell = new StringBuilder();
        bool quoted = false;
        for (int i = 0; i < row.Length; i++)
        {
            char c = row[i];
            if (c == '"' && quoted && i + 1 < row.Length && row[i + 1] == '"')
            {
                cell.Append('"');
                i++;
            }
            else if (c == '"') quoted = !quoted;
            else if (c == ',' && !quoted)
            {
                cells.Add(cell.ToString());
                cell.Clear();
            }
            else cell.Append(c);
        }
        cells.Add(cell.ToString());
        return cells;
    }

    static void Main()
    {
        var rows = Input.Split('\n', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries)
            .Select(SplitRow)
            .ToList();
        var header = rows[0].Select(h => char.ToUpper(h[0]) + h[1..]).ToList();
        int[] widths = Enumerable.Range(0, header.Count).Select(c => rows.Max(r => r[c].Length)).ToArray();
        bool[] numeric = Enumerable.Range(0, header.Count)
            .Select(c => rows.Skip(1).All(r => double.TryParse(r[c], out _)))
            .ToArray();

        var table = new StringBuilder();
        table.AppendLine("| " + string.Join(" | ", header.Zip(widths, (h, w) => h.PadRight(w))) + " |");
        foreach (int width in widths)
            table.Append('|').Append('-', width + 2);
        table.AppendLine("|");
        foreach (var row in rows.Skip(1))
        {
            var padded = row.Select((text, c) => numeric[c] ? text.PadLeft(widths[c]) : text.PadRight(widths[c]));
            table.AppendFormat("| {0} |", string.Join(" | ", padded)).AppendLine();
        }

        Console.Write(table);
        Console.WriteLine($"{rows.Count - 1} rows, {rows.SelectMany(r => r).Count(string.IsNullOrWhiteSpace)} empty cells");
    }
}
