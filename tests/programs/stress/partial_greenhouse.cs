using System;
using System.Collections.Generic;

namespace Garden.Control
{
    public partial class Greenhouse
    {
        public enum Mode : byte { Idle, Venting, Heating }
        public struct Limits { public float Low, High; }
        private Mode mode;
        private readonly Limits limits = new Limits { Low = 14.5f, High = 27f };
        partial void OnChanging(Mode from, Mode to);
        partial void OnSample(float celsius);
        public partial string Summary { get; }

        public void Sample(float celsius)
        {
            OnSample(celsius);
            Mode wanted = celsius < limits.Low ? Mode.Heating : celsius > limits.High ? Mode.Venting : Mode.Idle;
            if (wanted == mode) return;
            OnChanging(mode, wanted);
            mode = wanted;
        }
    }

    public partial class Greenhouse
    {
        private class Change { public Mode From, To; }
        private readonly List<Change> changes = new List<Change>();
        partial void OnChanging(Mode from, Mode to) => changes.Add(new Change { From = from, To = to });
        public partial string Summary => string.Join(", ", changes.ConvertAll(c => $"{c.From}>{c.To}"));
        public int Entered(Mode m) => changes.FindAll(c => c.To == m).Count;
    }

    internal static class Program
    {
        private static void Main()
        {
            var house = new Greenhouse();
            foreach (var t in new[] { 12f, 14.4f, 20f, 29.5f, 31f, 9f }) house.Sample(t);
            Console.WriteLine(house.Summary);
            foreach (var m in Enum.GetValues<Greenhouse.Mode>()) Console.WriteLine($"{m,-8}{house.Entered(m)}");
        }
    }
}
