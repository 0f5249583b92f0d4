using System;
using System.Collections.Generic;

namespace Hotel;

public class Room
{
    public int Number;
    public string Guest = "";
    public int Nights;
}

public class FrontDesk
{
    private readonly List<Room> _rooms = new();

    public Room Open(int number)
    {
        var room = new Room { Number = number };
        _rooms.Add(room);
        return room;
    }

    public void Print()
    {
        foreach (Room room in _rooms)
            Console.WriteLine($"{room.Number}: '{room.Guest}' for {room.Nights}");
    }
}

public static class Program
{
    public static void Main()
    {
        var desk = new FrontDesk();
        Room first = desk.Open(101);
        desk.Open(102).Guest = "Okafor";
        desk.Print();
        first.Guest = "Lindqvist";
        first.Nights += 3;
        desk.Print();
    }
}
