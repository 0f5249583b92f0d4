using System;
using System.Collections.Generic;

namespace Shipping
{
    public abstract class Carrier
    {
        protected decimal surcharge;
        private int quotes;
        protected Carrier(string name) { Name = name; }
        public string Name { get; private set; }
        public int Quotes { get { return quotes; } }
        protected abstract decimal BaseRate(double kg);
        public virtual decimal Quote(double kg)
        {
            quotes++;
            return Math.Round(BaseRate(kg) + surcharge, 2);
        }
        public override string ToString() { return GetType().Name + "(" + Name + ")"; }
    }

    public class Ground : Carrier
    {
        public Ground(string name) : base(name) { }
        protected override decimal BaseRate(double kg) { return 4.5m + (decimal)Math.Ceiling(kg) * 0.8m; }
    }

    public sealed class Express : Ground
    {
        public Express(string name, decimal fee) : base(name) { surcharge = fee; }
        protected override decimal BaseRate(double kg) { return base.BaseRate(kg) * 1.5m; }
        public override decimal Quote(double kg)
        {
            if (kg > 10) surcharge += 1;
            return base.Quote(kg);
        }
    }

    class Program
    {
        static void Main(string[] args)
        {
            List<Carrier> carriers = new List<Carrier> { new Ground("Snail"), new Express("Hare", 2.25m) };
            foreach (double kg in new double[] { 0.4, 12.2, 30 })
                foreach (Carrier c in carriers)
                    Console.WriteLine("{0,-15} {1,5:F1} kg {2,8}", c, kg, c.Quote(kg));
            Ground g = carriers[1] as Ground;
            if (g != null) Console.WriteLine(g.Name + " gave " + g.Quotes + " quotes");
        }
    }
}
