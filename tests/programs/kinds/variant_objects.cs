using System;
using System.Collections.Generic;

class Fruit { public string Name = "fruit"; }
class Apple : Fruit { public Apple() { Name = "apple"; } }
interface IPress<in T> { string Squeeze(T fruit); }
class Hand : IPress<Fruit> { public int Used; public string Squeeze(Fruit f) { Used++; return "hand " + f.Name; } }
class Screw : IPress<Apple> { public string Squeeze(Apple a) => "screw " + a.Name; }

static class Program
{
    static void Show(IPress<Apple> press)
    {
        if (press == null) { Console.WriteLine("none"); return; }
        Console.WriteLine(press.Squeeze(new Apple()) + " by " + press.GetType().Name);
        if (press is Hand hand) Console.WriteLine("used " + hand.Used);
    }

    static void Main()
    {
        var hand = new Hand();
        IPress<Fruit> general = hand, missing = null;
        Show(general);
        Show(hand);
        Show(new Screw());
        Show(missing);
        Console.WriteLine(hand.Used);
    }
}
