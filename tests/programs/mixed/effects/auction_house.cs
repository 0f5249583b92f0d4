#nullable enable
using System;
using System.Collections.Generic;

namespace Auctions
{
    public class BidEventArgs : EventArgs
    {
        public required Bidder Bidder { get; init; }
        public int Amount { get; init; }
    }

    public class Lot
    {
        public Lot(string name, int opening) { Name = name; Price = opening; }

        public event EventHandler<BidEventArgs>? BidPlaced;

        public string Name { get; }
        public int Price { get; private set; }
        public Bidder? Leader { get; private set; }

        public void Bid(Bidder bidder, int amount)
        {
            if (amount <= Price) throw new ArgumentException($"{amount} does not beat {Price}");
            bidder.Reserve(amount);
            Leader?.Release(Price);
            (Leader, Price) = (bidder, amount);
            BidPlaced?.Invoke(this, new BidEventArgs { Bidder = bidder, Amount = amount });
        }
    }

    public class Bidder
    {
        public Bidder(string name, int funds) { Name = name; Funds = funds; }

        public string Name { get; }
        public int Funds { get; private set; }

        public void Reserve(int amount)
        {
            if (amount > Funds) throw new InvalidOperationException($"{Name} has only {Funds}");
            Funds -= amount;
        }

        public void Release(int amount) => Funds += amount;

        public void Follow(Lot lot) => lot.BidPlaced += OnBid;

        // Answers every rival bid until the money runs out.
        private void OnBid(object? sender, BidEventArgs e)
        {
            if (sender is not Lot lot || e.Bidder == this) return;
            if (Funds >= e.Amount + 10)
            {
                lot.Bid(this, e.Amount + 10);
                return;
            }
            Console.WriteLine($"  {Name} gives up on the {lot.Name}");
            lot.BidPlaced -= OnBid;
        }
    }

    class Program
    {
        static void Main()
        {
            Lot clock = new("clock", 50), globe = new("globe", 20);
            Bidder dealer = new("dealer", 200), visitor = new("visitor", 260);
            foreach (Lot lot in new[] { clock, globe })
            {
                lot.BidPlaced += (_, e) => Console.WriteLine($"{lot.Name}: {e.Amount} from {e.Bidder.Name}");
                dealer.Follow(lot);
            }

            var bids = new List<(Lot Lot, int Amount)> { (clock, 100), (globe, 15), (globe, 60), (clock, 140), (globe, 130), (globe, 110) };
            foreach (var bid in bids)
            {
                try { bid.Lot.Bid(visitor, bid.Amount); }
                catch (ArgumentException e) { Console.WriteLine("  too low: " + e.Message); }
                catch (InvalidOperationException e) { Console.WriteLine("  refused: " + e.Message); }
            }
            Console.WriteLine($"clock to {clock.Leader?.Name}, globe to {globe.Leader?.Name}; funds left {dealer.Funds} and {visitor.Funds}");
        }
    }
}
