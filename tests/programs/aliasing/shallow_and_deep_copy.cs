using System;

class Engine
{
    public int Power;
}

class Car
{
    public string Colour = "red";
    public Engine Engine = new Engine { Power = 90 };

    public Car ShallowCopy() => new Car { Colour = Colour, Engine = Engine };

    public Car DeepCopy() => new Car { Colour = Colour, Engine = new Engine { Power = Engine.Power } };
}

class Program
{
    static void Main()
    {
        var prototype = new Car();
        var shallow = prototype.ShallowCopy();
        var deep = prototype.DeepCopy();

        shallow.Colour = "blue";
        shallow.Engine.Power = 150;
        deep.Engine.Power -= 15;

        foreach (var car in new[] { prototype, shallow, deep })
            Console.WriteLine("{0} {1} hp", car.Colour, car.Engine.Power);
    }
}
