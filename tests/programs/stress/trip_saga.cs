using System;
using System.Collections.Generic;

abstract class Booking
{
    public abstract string Name { get; }
    public abstract void Reserve(int people);
    public virtual void Cancel() => Console.WriteLine($"  cancel {Name}");
}
class Flight : Booking
{
    int seats = 7;
    int held;
    public override string Name => $"flight({seats})";
    public override void Reserve(int people)
    {
        if (people > seats) throw new InvalidOperationException($"only {seats} seats");
        seats -= held = people;
    }
    public override void Cancel() { seats += held; base.Cancel(); }
}
class Show : Booking
{
    public override string Name => "show";
    public override void Reserve(int people) { }
    public override void Cancel() => throw new NotSupportedException("no refunds");
}
class Hotel : Booking
{
    public override string Name => "hotel";
    public override void Reserve(int people) { if (people % 2 == 1) throw new TimeoutException("no single rooms"); }
}
class Program
{
    static void Book(IList<Booking> steps, int people)
    {
        var done = new Stack<Booking>();
        try { foreach (var step in steps) { step.Reserve(people); done.Push(step); } }
        catch (Exception first)
        {
            var errors = new List<Exception> { first };
            while (done.Count > 0)
                try { done.Pop().Cancel(); } catch (NotSupportedException e) { errors.Add(e); }
            if (errors.Count == 1) throw;
            throw new AggregateException("rollback incomplete", errors);
        }
    }
    static void Main()
    {
        Booking[] steps = { new Flight(), new Show(), new Hotel() };
        foreach (int people in new[] { 2, 3, 6 })
        {
            try { Book(steps, people); Console.WriteLine($"booked {people}"); }
            catch (AggregateException e) { Console.WriteLine($"{e.InnerExceptions.Count}: {e.Message}"); }
            catch (Exception e) { Console.WriteLine(e.Message); }
        }
    }
}
