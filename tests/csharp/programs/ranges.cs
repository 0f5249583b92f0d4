using System;
using System.Collections.Generic;

var tape = new Tape();
var last = ^1;
Console.WriteLine(string.Join(",", tape[1..^1]));
Console.WriteLine(string.Join(",", tape[..2]));
Console.WriteLine($"{tape[last]} {tape[^2]} {tape[0]}");
Console.WriteLine(Cut("bookcase", 4..) + Cut("bookcase", ..^4));

static string Cut(string text, Range part) => text[part];

class Tape
{
    readonly List<int> cells = new() { 3, 1, 4, 1, 5 };

    public int Count => cells.Count;

    public int this[int index] => cells[index];

    public List<int> this[Range range]
    {
        get
        {
            var (offset, length) = range.GetOffsetAndLength(Count);
            return cells.GetRange(offset, length);
        }
    }
}
