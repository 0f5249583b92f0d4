namespace Warehouse;

/// <summary>Prices are whole cents, so that totals never drift.</summary>
public static class Pricing
{
    /// <summary>The volume discount, in percent.</summary>
    public static int Discount(int quantity)
    {
        return quantity switch
        {
            >= 100 => 15,
            >= 24 => 5,
            _ => 0,
        };
    }

    public static long LineTotal(int priceInCents, int quantity)
    {
        long gross = (long)priceInCents * quantity;
        return gross - gross * Discount(quantity) / 100;
    }

    public static string Format(long cents) => $"{cents / 100}.{cents % 100:D2}";
}
