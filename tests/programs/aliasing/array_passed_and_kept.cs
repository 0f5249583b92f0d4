using System;

class Equalizer
{
    private readonly int[] live;
    private readonly int[] factory;

    public Equalizer(int[] gains)
    {
        live = gains;
        factory = (int[])gains.Clone();
    }

    public void Boost(int band) => live[band] += 3;

    public void Reset() => Array.Copy(factory, live, live.Length);

    public string Show() => string.Join(" ", live);
}

class Program
{
    static void Main()
    {
        int[] sliders = { 0, 2, -1, 4 };
        var equalizer = new Equalizer(sliders);

        sliders[0] = 6;
        Console.WriteLine(equalizer.Show());
        equalizer.Boost(2);
        Console.WriteLine(sliders[2]);
        equalizer.Reset();
        Console.WriteLine(string.Join(" ", sliders));
    }
}
