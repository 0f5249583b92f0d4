using System;
using System.Collections.Generic;

var bag = new SortedDictionary<string, int>();
var at = new Cell(0, 0);
string[] script = ["go north", "take 3 coins", "take lamp", "go east 4", "", "say open the door", "drop lamp", "drop hat", "dance now please"];
foreach (var line in script)
{
    switch (Parse(line.Split(' ', StringSplitOptions.RemoveEmptyEntries)))
    {
        case Command.Move(var dx, var dy):
            at = at with { X = at.X + dx, Y = at.Y + dy };
            Console.WriteLine(at);
            break;
        case Command.Change { Amount: < 0 } c when !bag.ContainsKey(c.Item):
            Console.WriteLine($"no {c.Item}");
            break;
        case Command.Change(var item, var amount):
            bag[item] = bag.GetValueOrDefault(item) + amount;
            break;
        case Command.Reply reply:
            Console.WriteLine(reply.Text);
            break;
    }
}
Console.WriteLine(string.Join("; ", bag));

static Command Parse(string[] words) => words switch
{
    [] => new Command.Reply("pardon?"),
    ["go", "north"] => new Command.Move(0, 1),
    ["go", "east" or "west", var n] => new Command.Move(int.Parse(n) * (words[1] is ['e', ..] ? 1 : -1), 0),
    ["take", var n, var item] when int.TryParse(n, out int count) => new Command.Change(item, count),
    [("take" or "drop") and var verb, var item] => new Command.Change(item, verb == "take" ? 1 : -1),
    ["say", .. var rest] => new Command.Reply(string.Join('-', rest).ToUpper()),
    [var first, .., var last] => new Command.Reply($"cannot {first}, {last} or not"),
    _ => new Command.Reply("?"),
};

record struct Cell(int X, int Y);
abstract record Command
{
    public sealed record Move(int Dx, int Dy) : Command;
    public sealed record Change(string Item, int Amount) : Command;
    public sealed record Reply(string Text) : Command;
}
