#nullable enable
using System;
using System.Collections.Generic;

class Slot { public int Value; }

class Scope(Scope? outer)
{
    private readonly Dictionary<string, Slot> slots = new();
    public Scope? Outer => outer;
    public int Depth => (outer?.Depth + 1) ?? 0;
    public Slot? Lookup(string name) => slots.TryGetValue(name, out var s) ? s : outer?.Lookup(name);
    public void Bind(string name, Slot slot) => slots[name] = slot;
}

class Program
{
    static void Main()
    {
        const string source = """
            let x 1; let y 10; {; let x 2; alias z y; inc z; inc x; show x
            {; inc y; show z; show w; }; }; show x; show y; show z; }
            """;
        var scope = new Scope(null);
        foreach (var statement in source.Split([';', '\n'], StringSplitOptions.TrimEntries))
        {
            var w = statement.Split(' ');
            switch (w[0])
            {
                case "{": scope = new Scope(scope); break;
                case "}": scope = scope.Outer ?? scope; break;
                case "let": scope.Bind(w[1], new Slot { Value = int.Parse(w[2]) }); break;
                case "alias" when scope.Lookup(w[2]) is { } target: scope.Bind(w[1], target); break;
                case "inc": scope.Lookup(w[1])!.Value++; break;
                default:
                    Console.WriteLine($"{scope.Depth}: {w[1]} = {scope.Lookup(w[1])?.Value.ToString() ?? "undefined"}");
                    break;
            }
        }
    }
}
