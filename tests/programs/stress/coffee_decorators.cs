using System;
using System.Linq;

abstract class Drink
{
    public abstract int Cents { get; }
    public virtual string Label => GetType().Name.ToLower();
    public string Kind() => "drink";
    public abstract Drink Copy();
}
class Espresso : Drink
{
    public int Shots { get; set; } = 1;
    public override int Cents => 150 + 60 * Shots;
    public new string Kind() => "coffee";
    public override Espresso Copy() => (Espresso)MemberwiseClone();
}
abstract class Extra(Drink inner) : Drink
{
    protected Drink Inner { get; } = inner;
    public override int Cents => Inner.Cents;
    public sealed override string Label => $"{Inner.Label} + {base.Label}";
}
class Milk(Drink inner) : Extra(inner)
{
    public override int Cents => base.Cents + 45;
    public override Drink Copy() => new Milk(Inner.Copy());
}
class Large(Drink inner) : Extra(inner)
{
    public override int Cents => base.Cents * 4 / 3;
    public override Drink Copy() => new Large(Inner.Copy());
}
class Program
{
    static void Main()
    {
        var shot = new Espresso();
        Drink order = new Large(new Milk(shot));
        Drink usual = order.Copy();
        shot.Shots = 3;
        Drink[] tray = { shot, order, usual };
        foreach (var d in tray) Console.WriteLine($"{d.Label.PadRight(26, '.')}{d.Cents / 100.0:0.00} {d.Kind()}");
        Console.WriteLine($"{shot.Kind()} {shot.Copy().Shots} {tray.OfType<Extra>().Count()}");
    }
}
