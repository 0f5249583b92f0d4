using System;
using System.Collections.Generic;

class Command
{
    private readonly List<string> parts = new List<string>();

    public Command Arg(string value)
    {
        parts.Add(value);
        return this;
    }

    public Command Fork()
    {
        var copy = new Command();
        copy.parts.AddRange(parts);
        return copy;
    }

    public override string ToString() => string.Join(" ", parts);
}

class Program
{
    static void Main()
    {
        var common = new Command().Arg("encode").Arg("--fast");
        var audio = common.Fork().Arg("--audio");
        var video = common.Arg("--video");
        common.Arg("--quiet");

        Console.WriteLine(common);
        Console.WriteLine(audio);
        Console.WriteLine(video);
    }
}
