using System;
using System.Collections;
using System.Collections.Generic;

class Chart<T> : IEnumerable<KeyValuePair<string, T>> where T : class
{
    private readonly T[,] seats;
    public Chart(int rows, int columns) { seats = new T[rows, columns]; }
    public T this[int row, int column]
    {
        get { return seats[row, column]; }
        set { seats[row, column] = value; Writes++; }
    }
    public T this[string label]
    {
        get { return this[label[0] - 'A', int.Parse(label.Substring(1)) - 1]; }
        set { this[label[0] - 'A', int.Parse(label.Substring(1)) - 1] = value; }
    }
    public int Writes { get; private set; }
    public IEnumerator<KeyValuePair<string, T>> GetEnumerator()
    {
        for (int r = 0; r < seats.GetLength(0); r++)
            for (int c = 0; c < seats.GetLength(1); c++)
                if (seats[r, c] != null)
                    yield return new KeyValuePair<string, T>((char)('A' + r) + (c + 1).ToString(), seats[r, c]);
    }
    IEnumerator IEnumerable.GetEnumerator() { return GetEnumerator(); }
}

class Program
{
    static void Main()
    {
        var chart = new Chart<string>(3, 12) { ["A1"] = "Ines", ["C12"] = "Omar", [1, 4] = "Wei" };
        chart["B5"] += " +1";
        chart["A2"] = chart["C12"];
        chart["C12"] = null;
        foreach (var pair in chart) Console.WriteLine(pair.Key + ": " + pair.Value);
        Console.WriteLine(chart[2, 11] ?? "(free)");
        Console.WriteLine("writes: {0}", chart.Writes);
    }
}
