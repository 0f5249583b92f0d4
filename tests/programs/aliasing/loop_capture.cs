using System;
using System.Collections.Generic;

var shared = new List<Func<string>>();
var separate = new List<Func<string>>();

for (int floor = 0; floor < 3; floor++)
{
    int own = floor;
    shared.Add(() => $"floor {floor}");
    separate.Add(() => $"floor {own}");
    own *= 10;
}

foreach (var name in new[] { "lobby", "roof" })
    separate.Add(() => name.ToUpper());

foreach (var button in shared) Console.WriteLine("shared: " + button());
foreach (var button in separate) Console.WriteLine("separate: " + button());
