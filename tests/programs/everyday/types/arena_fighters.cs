using System;

namespace Arena
{
    public interface IHealer
    {
        int Heal();
    }

    public abstract class Fighter
    {
        private static int created;
        private int health;

        protected Fighter(string name, int maxHealth)
        {
            Name = $"{name}#{++created}";
            MaxHealth = maxHealth;
            Health = maxHealth;
        }

        public static int Created => created;
        public string Name { get; }
        public int MaxHealth { get; }

        public int Health
        {
            get { return health; }
            protected set { health = Math.Clamp(value, 0, MaxHealth); }
        }

        public abstract int Strike(int round);
        public virtual void TakeHit(int damage) => Health -= damage;
        public override string ToString() => $"{Name} {Health}/{MaxHealth}";
    }

    public class Knight : Fighter
    {
        protected const int Armour = 3;

        public Knight(string name, int maxHealth = 40) : base(name, maxHealth) { }

        public override int Strike(int round) => 8;
        public override void TakeHit(int damage) => base.TakeHit(Math.Max(1, damage - Armour));
    }

    public sealed class Paladin : Knight, IHealer
    {
        public Paladin(string name) : base(name, 34) { }

        public override int Strike(int round) => base.Strike(round) - 1;
        public int Heal() => Health += Armour;
        public override string ToString() => base.ToString() + " (blessed)";
    }

    public class Archer : Fighter
    {
        private int arrows = 4;

        public Archer(string name) : base(name, 36) { }

        public override int Strike(int round) => arrows-- > 0 ? (round % 2 == 0 ? 16 : 10) : 4;
    }

    static class Program
    {
        static void Duel(Fighter a, Fighter b)
        {
            Console.WriteLine($"{a} against {b}");
            for (int round = 1; a.Health > 0 && b.Health > 0; round++)
            {
                b.TakeHit(a.Strike(round));
                if (b.Health > 0) a.TakeHit(b.Strike(round));
                if (a is IHealer healer && a.Health > 0) healer.Heal();
                Console.WriteLine($"  {round}: {a} | {b}");
            }
            Console.WriteLine("  winner " + (a.Health > 0 ? a.Name : b.Name));
        }

        static void Main()
        {
            Duel(new Knight("Gareth"), new Archer("Wyn"));
            Duel(new Paladin("Isolde"), new Archer("Fen"));
            Console.WriteLine($"{Fighter.Created} fighters entered");
        }
    }
}
