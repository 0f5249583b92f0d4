using System;
using System.Collections.Generic;
using System.Linq;

class ClinicQueue
{
    static void Main()
    {
        var arrivals = new Queue<(string Name, int At, int Urgency, int Minutes)>();
        arrivals.Enqueue(("Ivo", 0, 3, 20));
        arrivals.Enqueue(("Pia", 5, 3, 10));
        arrivals.Enqueue(("Raj", 8, 1, 35));
        arrivals.Enqueue(("Sol", 30, 2, 15));
        arrivals.Enqueue(("Uma", 31, 3, 5));
        arrivals.Enqueue(("Wen", 120, 2, 25));

        var waiting = new PriorityQueue<(string Name, int At, int Minutes), (int, int)>();
        var board = new LinkedList<string>();
        var paperwork = new Stack<string>();
        var waits = new List<int>();
        int clock = 0;

        while (arrivals.Count > 0 || waiting.Count > 0)
        {
            while (arrivals.TryPeek(out var next) && next.At <= clock)
            {
                arrivals.Dequeue();
                waiting.Enqueue((next.Name, next.At, next.Minutes), (next.Urgency, next.At));
            }

            if (!waiting.TryDequeue(out var patient, out var priority))
            {
                clock = arrivals.Peek().At;
                continue;
            }

            int wait = clock - patient.At;
            int position = waits.BinarySearch(wait);
            waits.Insert(position < 0 ? ~position : position, wait);

            board.AddFirst(patient.Name);
            if (board.Count > 3) board.RemoveLast();
            paperwork.Push(patient.Name);

            Console.WriteLine($"{9 + clock / 60:00}:{clock % 60:00} {patient.Name} (urgency {priority.Item1}) waited {wait,2}  board: {string.Join(" < ", board)}");
            clock += patient.Minutes;
        }

        Console.WriteLine($"waits {string.Join(" ", waits)}; mean {waits.Average():0.0#}, worst {waits[^1]}");
        Console.WriteLine($"seen within 30 minutes: {waits.TakeWhile(w => w <= 30).Count()}, first long wait at index {waits.FindIndex(w => w > 30)}");
        Console.WriteLine("paperwork from the top: " + string.Join(", ", paperwork));
    }
}
