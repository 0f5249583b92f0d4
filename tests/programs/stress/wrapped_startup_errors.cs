#nullable enable
using System;
using System.Collections.Generic;

class SettingException : Exception
{
    public SettingException(string key, Exception inner) : base($"bad setting '{key}'", inner) { Key = key; }
    public string Key { get; }
}

class Program
{
    static byte Read(Dictionary<string, string> settings, string key)
    {
        try { return byte.Parse(settings[key]); }
        catch (Exception e) when (e is FormatException or OverflowException or KeyNotFoundException)
        {
            throw new SettingException(key, e);
        }
    }
    static int Start(Dictionary<string, string> settings)
    {
        try { return checked(Read(settings, "workers") * Read(settings, "megabytes") * 1_048_576); }
        catch (SettingException e) when (e.Key == "workers") { throw new InvalidOperationException("no pool", e); }
        catch { Console.WriteLine("giving up"); throw; }
    }
    static void Main()
    {
        foreach (var (workers, size) in new (string, string?)[] { ("4", "16"), ("many", "1"), ("2", "300"), ("2", null), ("200", "200") })
        {
            var settings = new Dictionary<string, string> { ["workers"] = workers };
            if (size != null) settings.Add("megabytes", size);
            try { Console.WriteLine($"{Start(settings):N0} bytes"); }
            catch (Exception top)
            {
                string indent = "";
                for (Exception? e = top; e != null; e = e.InnerException, indent += "  ")
                    Console.WriteLine($"{indent}{e.GetType().Name}: {e.Message}");
            }
        }
    }
}
