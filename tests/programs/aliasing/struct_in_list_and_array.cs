using System;
using System.Collections.Generic;

struct Slot
{
    public int Count;
    public void Take() { Count--; }
}

class Program
{
    static void Main()
    {
        var array = new Slot[2];
        array[0].Count = 5;
        array[1].Count = 9;
        var list = new List<Slot>(array);

        array[0].Take();
        list[0].Take(); // the indexer returns a copy
        Console.WriteLine($"array {array[0].Count}, list {list[0].Count}");

        Slot slot = list[1];
        slot.Take();
        Console.WriteLine($"before storing: {list[1].Count}");
        list[1] = slot;
        Console.WriteLine($"after storing: {list[1].Count}, array {array[1].Count}");
    }
}
