#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Linq;

class Insurer { public string? Phone; public decimal? Excess; }
class Patient
{
    public required string Name { get; init; }
    public Insurer? Insurer { get; set; }
    public Patient? Guardian { get; set; }
    public int?[]? Pulses { get; set; }
    public bool? Consent { get; set; }
}

class Program
{
    static bool TryPhone(Patient? p, [NotNullWhen(true)] out string? phone)
    {
        phone = p?.Insurer?.Phone ?? p?.Guardian?.Insurer?.Phone;
        return !string.IsNullOrWhiteSpace(phone);
    }

    static void Main()
    {
        var mutual = new Insurer { Excess = 50m };
        var parent = new Patient { Name = "Rae", Insurer = mutual, Pulses = [72, null, 81], Consent = true };
        List<Patient> ward = [parent, new() { Name = "Tot", Guardian = parent, Consent = false }, new() { Name = "Zed", Pulses = [null] }];
        for (int round = 0; round < 2; round++)
        {
            foreach (var p in ward)
            {
                decimal? covered = 120m - p.Insurer?.Excess;
                string consent = p.Consent switch { true => "yes", false => "no", null => "ask" };
                Console.Write($"{p.Name} [{covered}] {covered > 60} avg=[{p.Pulses?.Average()}] first={p.Pulses?[0] ?? -1} {consent}");
                Console.WriteLine(TryPhone(p, out var phone) ? $" ext {phone.Length}" : "");
                p.Insurer ??= p.Guardian?.Insurer;
            }
            mutual.Phone ??= "0100";
        }
    }
}
