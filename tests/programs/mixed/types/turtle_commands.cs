using System;
using System.Collections.Generic;
using System.Linq;

Command square = new Repeat(4, [new Forward(3), new Turn(Clockwise: true)]);
Command[] script =
[
    square,
    new Pen(false), new Forward(5), new Pen(true),
    new Repeat(3, [new Forward(1), new Turn(true), new Forward(1), new Turn(false)]),
];

var canvas = new Grid<char>(10, 5, '.');
var turtle = new Turtle();
foreach (var command in script)
{
    turtle.Run(command, canvas);
    Console.WriteLine($"{command.Describe(),-52} -> {turtle.Position} {turtle.Facing}");
}
Console.WriteLine(canvas);
Console.WriteLine($"{script[1]}, {script.Count(c => c is Pen or Turn)} commands without movement");

enum Heading { East, South, West, North }

abstract record Command;
record Forward(int Steps) : Command;
record Turn(bool Clockwise) : Command;
record Pen(bool Down) : Command;
record Repeat(int Times, IReadOnlyList<Command> Body) : Command;

static class Extensions
{
    public static Heading Rotate(this Heading heading, int quarters) => (Heading)(((int)heading + quarters) % 4);

    public static string Describe(this Command command) => command switch
    {
        Forward(1) => "step",
        Forward(var steps) => $"forward {steps}",
        Turn turn => turn.Clockwise ? "right" : "left",
        Pen { Down: true } => "pen down",
        Pen => "pen up",
        Repeat(var times, var body) => $"repeat {times} [{string.Join(", ", body.Select(c => c.Describe()))}]",
        _ => throw new ArgumentOutOfRangeException(nameof(command)),
    };
}

class Grid<T>(int width, int height, T blank)
{
    private readonly T[] cells = Enumerable.Repeat(blank, width * height).ToArray();

    public T this[int x, int y]
    {
        get => cells[y * width + x];
        set => cells[y * width + x] = value;
    }

    public override string ToString() => string.Join("\n", cells.Chunk(width).Select(row => string.Concat(row)));
}

class Turtle
{
    private bool drawing = true;

    public (int X, int Y) Position { get; private set; }
    public Heading Facing { get; private set; }

    public void Run(Command command, Grid<char> canvas)
    {
        switch (command)
        {
            case Forward forward:
                var (dx, dy) = Facing switch { Heading.East => (1, 0), Heading.South => (0, 1), Heading.West => (-1, 0), _ => (0, -1) };
                for (int i = 0; i < forward.Steps; i++)
                {
                    Position = (Position.X + dx, Position.Y + dy);
                    if (drawing) canvas[Position.X, Position.Y] = dx != 0 ? '-' : '|';
                }
                break;
            case Turn(var clockwise):
                Facing = Facing.Rotate(clockwise ? 1 : 3);
                break;
            case Pen pen:
                drawing = pen.Down;
                break;
            case Repeat repeat:
                for (int i = 0; i < repeat.Times; i++)
                    foreach (var inner in repeat.Body) Run(inner, canvas);
                break;
        }
    }
}
