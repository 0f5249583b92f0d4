using System;
using System.Collections.Generic;

namespace Cafe
{
    enum CupSize : byte { Small = 8, Medium = 12, Large = 16 }

    struct Nutrition
    {
        public int Calories;
        public int Caffeine;

        public Nutrition(int calories, int caffeine)
        {
            Calories = calories;
            Caffeine = caffeine;
        }

        public static Nutrition operator +(Nutrition a, Nutrition b) => new Nutrition(a.Calories + b.Calories, a.Caffeine + b.Caffeine);
    }

    interface IDrink
    {
        CupSize Size { get; }
        Nutrition Nutrition { get; }
        decimal Price();
        string Describe();
    }

    class Brew : IDrink
    {
        public CupSize Size { get; set; } = CupSize.Medium;
        public bool Decaf { get; set; }
        public Nutrition Nutrition => new Nutrition(5, Decaf ? 4 : (int)Size * 12);
        public decimal Price() => 1.20m + 0.10m * (int)Size;
        public string Describe() => $"{Size} {(Decaf ? "decaf" : "coffee")}";
    }

    abstract class Extra : IDrink
    {
        protected readonly IDrink Inner;

        protected Extra(IDrink inner) { Inner = inner; }

        public CupSize Size => Inner.Size;
        public virtual Nutrition Nutrition => Inner.Nutrition;
        public virtual decimal Price() => Inner.Price() + 0.40m;
        public abstract string Describe();
    }

    class Milk : Extra
    {
        public Milk(IDrink inner) : base(inner) { }

        public override Nutrition Nutrition => base.Nutrition + new Nutrition { Calories = Size == CupSize.Large ? 120 : 80 };
        public override string Describe() => Inner.Describe() + (Inner is Milk ? " (extra)" : ", milk");
    }

    class Shots : Extra
    {
        private readonly int count;

        public Shots(IDrink inner) : this(inner, 1) { }
        public Shots(IDrink inner, int count) : base(inner) { this.count = count; }

        public override Nutrition Nutrition => base.Nutrition + new Nutrition(0, 65 * count);
        public override decimal Price() => base.Price() + 0.35m * count;
        public override string Describe() => $"{Inner.Describe()}, {count} shot{(count == 1 ? "" : "s")}";
    }

    class Program
    {
        static void Main()
        {
            IDrink usual = new Brew { Size = CupSize.Large };
            usual = new Milk(usual);
            usual = new Shots(usual, 2);
            var order = new List<IDrink> { usual, new Milk(new Milk(new Brew { Decaf = true })), new Shots(new Brew { Size = CupSize.Small }) };

            Nutrition total = default;
            foreach (IDrink drink in order)
            {
                total += drink.Nutrition;
                Console.WriteLine("{0,-30} {1,5} {2,4} kcal", drink.Describe(), drink.Price(), drink.Nutrition.Calories);
            }
            Console.WriteLine("{0} kcal and {1} mg of caffeine", total.Calories, total.Caffeine);
        }
    }
}
