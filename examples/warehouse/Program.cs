using System;

namespace Warehouse;

public static class Program
{
    private const int TargetStock = 60;

    public static void Main()
    {
        var tape = new StockItem("Packing tape", 249, 140);
        var gloves = new StockItem("Work gloves", 1175, 30);

        long total = Ship(tape, "4006381333931", 120);
        total += Ship(gloves, "5901234123457", 36);
        total += Ship(tape, "4006381333932", 6);
        Console.WriteLine($"{"Total",-20}{Pricing.Format(total),10}");

        Reorder(tape);
        Reorder(gloves);
    }

    /// <summary>Prints one line of the invoice and returns its amount.</summary>
    private static long Ship(StockItem item, string scan, int wanted)
    {
        if (!Barcode.IsValid(scan))
        {
            Console.WriteLine($"Misread {scan}: scan it again");
            return 0;
        }

        int picked = item.Pick(wanted);
        long amount = Pricing.LineTotal(item.PriceInCents, picked);
        Console.WriteLine($"{item.Name,-15}{picked,5}{Pricing.Format(amount),10}");
        return amount;
    }

    private static void Reorder(StockItem item)
    {
        int cases = item.CasesToOrder(TargetStock);
        if (cases > 0)
        {
            Console.WriteLine($"Order {cases} cases of {item.Name.ToLowerInvariant()} ({item.OnHand} left)");
        }
    }
}
