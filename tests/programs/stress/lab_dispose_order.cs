using System;

class Instrument : IDisposable
{
    protected readonly string name;
    private bool disposed;
    public Instrument(string name)
    {
        if (name.Length == 0) throw new ArgumentException("unnamed instrument", "name");
        this.name = name;
        Console.WriteLine("on " + name);
    }
    public int Read(int divisor)
    {
        if (disposed) throw new ObjectDisposedException(name);
        return 120 / divisor;
    }
    protected virtual void Dispose(bool disposing) { Console.WriteLine("off " + name); }
    public void Dispose()
    {
        if (disposed) return;
        Dispose(true);
        disposed = true;
        GC.SuppressFinalize(this);
    }
}
class Laser : Instrument
{
    public Laser() : base("laser") { }
    protected override void Dispose(bool disposing) { Console.WriteLine("cooling " + name); base.Dispose(disposing); }
}
class Program
{
    static Instrument last;
    static int Measure(string probe, int divisor)
    {
        using var laser = new Laser();
        using (Instrument a = new Instrument("pump"), b = new Instrument(probe))
        {
            last = b;
            return laser.Read(4) + b.Read(divisor);
        }
    }
    static void Main()
    {
        Console.WriteLine(Measure("ph", 6));
        try { Measure("", 1); } catch (ArgumentException e) { Console.WriteLine(e.Message + " / " + e.ParamName); }
        try { Measure("o2", 0); } catch (ArithmeticException e) { Console.WriteLine(e.Message); }
        try { last.Read(1); } catch (ObjectDisposedException e) { Console.WriteLine("closed: " + e.ObjectName); }
    }
}
