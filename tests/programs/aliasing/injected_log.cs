using System;
using System.Collections.Generic;

namespace Bakery
{
    interface ILog
    {
        void Write(string message);
    }

    class MemoryLog : ILog
    {
        public List<string> Lines { get; } = new List<string>();
        public void Write(string message) => Lines.Add($"{Lines.Count + 1}. {message}");
    }

    class Mixer
    {
        private readonly ILog _log;
        public Mixer(ILog log) { _log = log; }
        public void Mix(string dough) => _log.Write("mixed " + dough);
    }

    class Oven
    {
        private readonly ILog _log;
        public Oven(ILog log) { _log = log; }
        public void Bake(int minutes) => _log.Write($"baked {minutes} min");
    }

    class Program
    {
        static void Main()
        {
            var log = new MemoryLog();
            var mixer = new Mixer(log);
            var oven = new Oven(log);
            mixer.Mix("rye");
            oven.Bake(45);
            log.Write("shift change");
            mixer.Mix("spelt");
            log.Lines.ForEach(Console.WriteLine);
        }
    }
}
