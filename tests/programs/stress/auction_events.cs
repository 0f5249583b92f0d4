using System;

public class BidEventArgs : EventArgs
{
    public BidEventArgs(string bidder, int amount) { Bidder = bidder; Amount = amount; }
    public string Bidder { get; private set; }
    public int Amount { get; private set; }
    public bool Cancel { get; set; }
}
public class Auction
{
    public event EventHandler<BidEventArgs> Bidding;
    public event EventHandler<BidEventArgs> Accepted;
    public int Price { get; private set; }
    public void Bid(string bidder, int amount)
    {
        var args = new BidEventArgs(bidder, amount);
        var handler = Bidding;
        if (handler != null) handler(this, args);
        if (args.Cancel) { Console.WriteLine("refused " + bidder); return; }
        Price = amount;
        if (Accepted != null) Accepted(this, args);
    }
}
public class Proxy
{
    private readonly int limit;
    public Proxy(Auction auction, int limit) { this.limit = limit; auction.Accepted += OnAccepted; }
    private void OnAccepted(object sender, BidEventArgs e)
    {
        var auction = (Auction)sender;
        if (e.Bidder == "proxy") return;
        if (e.Amount + 5 <= limit) auction.Bid("proxy", e.Amount + 5);
        else { auction.Accepted -= OnAccepted; Console.WriteLine("proxy is out"); }
    }
}
class Program
{
    static void Main()
    {
        var lot = new Auction();
        lot.Bidding += delegate (object s, BidEventArgs e) { e.Cancel = e.Amount <= lot.Price; };
        lot.Accepted += (s, e) => Console.WriteLine("{0} leads at {1}", e.Bidder, e.Amount);
        new Proxy(lot, 50);
        foreach (int amount in new[] { 20, 24, 40, 60, 70 }) lot.Bid("floor", amount);
        Console.WriteLine("sold for " + lot.Price);
    }
}
