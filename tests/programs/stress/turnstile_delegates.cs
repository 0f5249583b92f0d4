using System;
using System.Collections.Generic;

enum State { Locked, Open, Alarm }
delegate void Adjust(ref int fare);

class Machine<TState> where TState : struct, Enum
{
    private readonly Dictionary<(TState, string), (TState To, Func<bool> Guard)> moves = new();
    private Action<TState, TState> moved;
    public TState Current { get; private set; }
    public event Action<TState, TState> Moved
    {
        add { moved += value; Console.WriteLine("listener added"); }
        remove { moved -= value; }
    }
    public void Allow(TState from, string input, TState to, Func<bool> guard = null) => moves[(from, input)] = (to, guard);
    public void Fire(string input)
    {
        if (!moves.TryGetValue((Current, input), out var move) || move.Guard?.Invoke() == false)
        {
            Console.WriteLine($"{input} ignored in {Current}");
            return;
        }
        var from = Current;
        moved?.Invoke(from, Current = move.To);
    }
}

class Program
{
    static void Peak(ref int fare) => fare += fare / 2;
    static void Main()
    {
        int credit = 500, fare = 200;
        Adjust rules = Peak;
        rules += (ref int f) => f -= 60;
        rules(ref fare);
        var gate = new Machine<State>();
        gate.Allow(State.Locked, "tap", State.Open, () => credit >= fare);
        gate.Allow(State.Open, "push", State.Locked);
        gate.Allow(State.Locked, "push", State.Alarm);
        gate.Moved += (_, to) => { if (to == State.Open) credit -= fare; };
        gate.Moved += (from, to) => Console.WriteLine($"{from} -> {to}, credit {credit}");
        foreach (var input in "tap push tap push tap push tap".Split()) gate.Fire(input);
    }
}
