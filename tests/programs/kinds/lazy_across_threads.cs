using System;
using System.Threading;

class Program
{
    static readonly Lazy<string> Name = new Lazy<string>(() => { Console.WriteLine("made"); return "once"; });

    static void Main()
    {
        var worker = new Thread(() => Console.WriteLine(Name.Value));
        worker.Start();
        worker.Join();
        Console.WriteLine(Name.IsValueCreated + " " + Name.Value);
    }
}
