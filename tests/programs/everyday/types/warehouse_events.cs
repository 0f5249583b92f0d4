using System;
using System.Collections.Generic;
using System.Linq;

namespace Warehouse;

[Flags]
public enum Handling { None = 0, Fragile = 1, Chilled = 2, Heavy = 4 }

public abstract record StockEvent(string Sku);
public sealed record Received(string Sku, int Quantity, Handling Handling = Handling.None) : StockEvent(Sku);
public sealed record Shipped(string Sku, int Quantity) : StockEvent(Sku);
public sealed record Counted(string Sku, int Found) : StockEvent(Sku);

public interface IProjection<TState>
{
    TState Initial { get; }
    TState Apply(TState state, StockEvent e);
}

public record Level(int OnHand, int Lost, int Refused);

public class LevelProjection : IProjection<Level>
{
    public Level Initial => new(0, 0, 0);

    public Level Apply(Level state, StockEvent e) => e switch
    {
        Received r => state with { OnHand = state.OnHand + r.Quantity },
        Shipped(_, var quantity) when quantity > state.OnHand => state with { Refused = state.Refused + 1 },
        Shipped s => state with { OnHand = state.OnHand - s.Quantity },
        Counted { Found: var found } => new Level(found, state.Lost + state.OnHand - found, state.Refused),
        _ => state,
    };
}

public class HandlingProjection : IProjection<Handling>
{
    public Handling Initial => Handling.None;

    public Handling Apply(Handling state, StockEvent e) => e is Received r ? state | r.Handling : state;
}

public static class Program
{
    static TState Replay<TState>(IProjection<TState> projection, IEnumerable<StockEvent> events)
    {
        TState state = projection.Initial;
        foreach (var e in events) state = projection.Apply(state, e);
        return state;
    }

    public static void Main()
    {
        StockEvent[] journal =
        {
            new Received("vase", 12, Handling.Fragile),
            new Received("nails", 500),
            new Shipped("vase", 5),
            new Counted("nails", 488),
            new Shipped("vase", 9),
            new Received("vase", 4, Handling.Heavy | Handling.Fragile),
            new Shipped("vase", 5),
        };

        foreach (var events in journal.GroupBy(e => e.Sku))
        {
            Handling handling = Replay(new HandlingProjection(), events);
            Console.WriteLine($"{events.Key}: {Replay(new LevelProjection(), events)}");
            Console.WriteLine($"  handling {handling}, two people: {handling.HasFlag(Handling.Heavy)}");
        }

        Console.WriteLine(journal[5]);
        Console.WriteLine($"possible double entry: {journal[2] == journal[6]}, {journal[2] == journal[4]}");
    }
}
