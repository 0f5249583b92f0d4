using System;

class Team
{
    public string Name = "";
    public int Points;
}

class Program
{
    static void ChangeServe(ref Team serving, ref Team receiving)
    {
        Team previous = serving;
        serving = receiving;
        receiving = previous;
    }

    static void Main()
    {
        Team home = new Team { Name = "Otters" };
        Team away = new Team { Name = "Herons" };
        Team serving = home, receiving = away;

        foreach (char rally in "WWLWLLWWW")
        {
            if (rally == 'W') serving.Points++;
            else ChangeServe(ref serving, ref receiving);
        }

        Console.WriteLine($"{home.Name} {home.Points} - {away.Points} {away.Name}");
        Console.WriteLine($"{serving.Name} to serve");
    }
}
