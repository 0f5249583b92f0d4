using System;
using System.Collections.Generic;

class Gauge : IObservable<double>
{
    private readonly List<IObserver<double>> observers = new List<IObserver<double>>();
    public IDisposable Subscribe(IObserver<double> observer)
    {
        observers.Add(observer);
        return new Ticket(observers, observer);
    }
    public void Report(double level) { foreach (var o in observers.ToArray()) o.OnNext(level); }
    public void Close() { observers.ForEach(o => o.OnCompleted()); observers.Clear(); }
    private class Ticket : IDisposable
    {
        private readonly List<IObserver<double>> list;
        private readonly IObserver<double> observer;
        public Ticket(List<IObserver<double>> list, IObserver<double> observer) { this.list = list; this.observer = observer; }
        public void Dispose() { list.Remove(observer); }
    }
}
class Recorder : IObserver<double>
{
    public double Highest;
    public virtual void OnNext(double value) { Highest = Math.Max(Highest, value); }
    public void OnError(Exception error) { Console.WriteLine(error.Message); }
    public void OnCompleted() { Console.WriteLine("closed at peak " + Highest); }
}
class Siren : Recorder
{
    public IDisposable Subscription;
    public override void OnNext(double value)
    {
        base.OnNext(value);
        if (value > 3) { Console.WriteLine("flood: " + value); Subscription.Dispose(); }
    }
}
class Program
{
    static void Main()
    {
        var gauge = new Gauge();
        var siren = new Siren();
        siren.Subscription = gauge.Subscribe(siren);
        gauge.Subscribe(new Recorder());
        foreach (var level in new[] { 1.2, 3.4, 4.75, 2 }) gauge.Report(level);
        gauge.Close();
        Console.WriteLine(siren.Highest);
    }
}
