using System;

namespace Warehouse;

/// <summary>One product on the shelves.</summary>
public class StockItem
{
    private const int UnitsPerCase = 12;

    public StockItem(string name, int priceInCents, int onHand)
    {
        Name = name;
        PriceInCents = priceInCents;
        OnHand = onHand;
    }

    public string Name { get; }

    public int PriceInCents { get; }

    public int OnHand { get; private set; }

    /// <summary>Takes as many units as there are, and says how many that was.</summary>
    public int Pick(int wanted)
    {
        int picked = Math.Min(wanted, OnHand);
        OnHand -= picked;
        return picked;
    }

    /// <summary>How many cases bring the stock up to a target.</summary>
    public int CasesToOrder(int target)
    {
        if (OnHand >= target)
        {
            return 0;
        }

        // Suppliers ship whole cases only, so round up.
        return (target - OnHand + UnitsPerCase - 1) / UnitsPerCase;
    }
}
