using System;
using System.Collections.Generic;

class Kitchen
{
    private readonly List<(IEnumerator<int> Steps, int Wake)> jobs = new();
    public int Minute { get; private set; }
    public bool OvenHot { get; set; }
    public void Start(IEnumerable<int> recipe) => jobs.Add((recipe.GetEnumerator(), Minute));
    public void Say(string text) => Console.WriteLine($"{Minute:00}' {text}");
    public void Run()
    {
        for (; jobs.Count > 0; Minute++)
            for (int i = 0; i < jobs.Count; i++)
            {
                var (steps, wake) = jobs[i];
                if (wake > Minute) continue;
                if (steps.MoveNext()) jobs[i] = (steps, Minute + steps.Current);
                else { steps.Dispose(); jobs.RemoveAt(i--); }
            }
    }
}

class Program
{
    static IEnumerable<int> Preheat(Kitchen k)
    {
        k.Say("oven on");
        yield return 8;
        k.OvenHot = true;
    }
    static IEnumerable<int> Bake(Kitchen k, string dish, int minutes)
    {
        k.Say("mix " + dish);
        while (!k.OvenHot) yield return 3;
        k.Say(dish + " in");
        yield return minutes;
        k.Say(dish + " out");
        if (dish != "bread") yield break;
        k.Start(Bake(k, "croutons", 4));
    }
    static void Main()
    {
        var kitchen = new Kitchen();
        kitchen.Start(Bake(kitchen, "bread", 25));
        kitchen.Start(Preheat(kitchen));
        kitchen.Start(Bake(kitchen, "scones", 12));
        kitchen.Run();
    }
}
