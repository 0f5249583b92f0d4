using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Trip;

public static class HolidayCosts
{
    static readonly Dictionary<string, decimal> ToEuro = new()
    {
        ["EUR"] = 1m,
        ["CHF"] = 1.0425m,
        ["CZK"] = 0.0398m,
    };

    public static void Main()
    {
        string[] receipts =
        [
            "Jo; cabin; 1,240.00 CHF",
            "Kit; train; 386.40 EUR",
            "Lou; dinner; 2,915 CZK",
            "Kit; museum; 54.5 CHF",
            "Max; fuel; 71.13 EUR",
        ];

        var paid = new Dictionary<string, decimal>();
        foreach (string receipt in receipts)
        {
            string[] fields = receipt.Split("; ");
            int space = fields[2].LastIndexOf(' ');
            decimal amount = decimal.Parse(fields[2][..space], NumberStyles.Number, CultureInfo.InvariantCulture);
            string currency = fields[2][(space + 1)..];
            decimal euros = Math.Round(amount * ToEuro[currency], 2, MidpointRounding.AwayFromZero);

            if (!paid.TryAdd(fields[0], euros)) paid[fields[0]] += euros;
            Console.WriteLine($"{fields[1],-8}{amount,9} {currency} = {euros,10:#,##0.00}");
        }

        decimal total = paid.Values.Sum();
        decimal share = decimal.Floor(total / paid.Count * 100) / 100;
        Console.WriteLine($"total {total:N2}, each {share}, left over {total - share * paid.Count}");

        var balances = paid.ToDictionary(p => p.Key, p => p.Value - share);
        foreach (var (who, balance) in balances.OrderByDescending(b => b.Value).ThenBy(b => b.Key))
            Console.WriteLine($"{who,-4}{balance.ToString("+0.00;-0.00"),9}");

        while (balances.Values.Any(b => b < 0))
        {
            var debtor = balances.MinBy(b => b.Value);
            var creditor = balances.MaxBy(b => b.Value);
            decimal payment = Math.Min(Math.Abs(debtor.Value), creditor.Value);
            balances[debtor.Key] += payment;
            balances[creditor.Key] -= payment;
            Console.WriteLine($"{debtor.Key} pays {creditor.Key} {payment:F2}");
        }
    }
}
