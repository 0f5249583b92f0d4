using System;
using System.Collections.Generic;

class Ticket(int id, string title)
{
    public int Id { get; } = id;
    public string Title { get; set; } = title;
    public bool Done { get; set; }
}

class Program
{
    static void Main()
    {
        var byId = new Dictionary<int, Ticket>();
        var inbox = new Queue<Ticket>();
        int next = 40;
        foreach (string title in new[] { "printer jam", "new laptop", "vpn down" })
        {
            var ticket = new Ticket(next++, title);
            byId[ticket.Id] = ticket;
            inbox.Enqueue(ticket);
        }

        byId[41].Title += " (approved)";
        inbox.Dequeue().Done = true;
        Console.WriteLine("next up: " + inbox.Peek().Title);

        foreach (var (id, ticket) in byId)
            Console.WriteLine($"#{id} [{(ticket.Done ? 'x' : ' ')}] {ticket.Title}");
    }
}
