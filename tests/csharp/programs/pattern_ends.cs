using System;
using System.Collections.Generic;

foreach (var day in new[] { DayOfWeek.Monday, DayOfWeek.Saturday, DayOfWeek.Sunday })
foreach (var size in new[] { Size.Small, Size.Medium, Size.Large })
{
    bool open = size != Size.Medium;
    string? note = open ? null : "shut";
    Shapes.Shape shape = open ? new Shapes.Round() : new Shapes.Square();
    object boxed = day == DayOfWeek.Monday ? 1 : "one";
    var answers = new List<bool>
    {
        day is DayOfWeek.Saturday or DayOfWeek.Sunday || open,
        day is not System.DayOfWeek.Monday && open,
        day is DayOfWeek.Saturday or DayOfWeek.Sunday == open,
        day is DayOfWeek.Monday or DayOfWeek.Sunday ? open : !open,
        day is DayOfWeek.Monday or DayOfWeek.Sunday && size is Size.Small or Size.Medium,
        size is > Size.Small and not Size.Large || day is DayOfWeek.Monday or DayOfWeek.Friday,
        note is not null || size is Size.Small or Size.Medium,
        note is null && size is Size.Small or Size.Medium || day is DayOfWeek.Sunday or DayOfWeek.Friday,
        shape is not Shapes.Round && day is not DayOfWeek.Monday,
        note is null && shape is Shapes.Round or Shapes.Square,
        note is null && boxed is int or long,
        new Visit(day).IsQuiet(open),
    };
    Console.WriteLine(string.Join(" ", answers));
}

Console.WriteLine(System.Linq.Enumerable.Max(new[] { 1, 2 }, n =>
{
    switch (n)
    {
        case 1: return 7;
        default: return n > 1 ? 9 : -1;
    }
}));

enum Size { Small, Medium, Large }

record Visit(DayOfWeek DayOfWeek)
{
    public bool IsQuiet(bool open) => DayOfWeek is DayOfWeek.Monday or DayOfWeek.Sunday && open;
}

namespace Shapes
{
    abstract record Shape;

    record Round : Shape;

    record Square : Shape;
}
