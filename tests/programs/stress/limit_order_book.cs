using System;
using System.Collections.Generic;
using System.Linq;

class Trader(string name)
{
    public string Name { get; } = name;
    public decimal Cash { get; set; } = 1000m;
    public List<Offer> Offers { get; } = [];
}
class Offer { public Trader Seller; public decimal Price; public int Left; }

class Book
{
    private readonly SortedDictionary<decimal, Queue<Offer>> levels = new();
    public Offer Sell(Trader seller, int quantity, decimal price)
    {
        var offer = new Offer { Seller = seller, Price = price, Left = quantity };
        if (!levels.ContainsKey(price)) levels[price] = new Queue<Offer>();
        levels[price].Enqueue(offer);
        seller.Offers.Add(offer);
        return offer;
    }
    public void Buy(Trader buyer, int wanted)
    {
        while (wanted > 0 && levels.Count > 0)
        {
            var (price, queue) = levels.First();
            var offer = queue.Peek();
            int n = Math.Min(wanted, offer.Left);
            wanted -= n; offer.Left -= n;
            buyer.Cash -= n * price; offer.Seller.Cash += n * price;
            if (n > 0) Console.WriteLine($"{buyer.Name} buys {n} from {offer.Seller.Name} at {price}");
            if (offer.Left == 0) queue.Dequeue();
            if (queue.Count == 0) levels.Remove(price);
        }
    }
}
class Program
{
    static void Main()
    {
        Trader a = new("Ash"), b = new("Bly");
        var book = new Book();
        book.Sell(a, 10, 10.50m);
        var withdrawn = book.Sell(b, 5, 9.75m);
        book.Sell(b, 8, 10.25m);
        withdrawn.Left = 0;
        book.Buy(a, 11);
        foreach (var t in new[] { a, b }) Console.WriteLine($"{t.Name} {t.Cash:N2} open {t.Offers.Sum(o => o.Left)}");
    }
}
