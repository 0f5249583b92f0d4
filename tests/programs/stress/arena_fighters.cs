using System;
using System.Collections.Generic;
using System.Linq;

[Flags] enum Status { None = 0, Burning = 1, Shielded = 2, Down = 4 }
interface IHealer { void Heal(Fighter ally); }

abstract class Fighter
{
    protected Fighter(string name, int health) { Name = name; Health = health; }
    public string Name { get; }
    public int Health { get; protected internal set; }
    public Status Status { get; set; }
    public abstract void Attack(Fighter target);
    public virtual void Hurt(int damage, Fighter source)
    {
        Health = Math.Max(0, Health - damage - (Status.HasFlag(Status.Burning) ? 2 : 0));
        if (Health == 0) Status |= Status.Down;
    }
}
class Knight : Fighter
{
    public Knight(string name) : base(name, 30) { Status = Status.Shielded; }
    public override void Attack(Fighter target) => target.Hurt(7, this);
    public override void Hurt(int damage, Fighter source)
    {
        if ((Status & Status.Shielded) == 0) { base.Hurt(damage, source); return; }
        Status &= ~Status.Shielded;
        source.Hurt(damage / 2, this);
    }
}
class Mage : Fighter, IHealer
{
    int mana = 2;
    public Mage(string name) : base(name, 18) { }
    public override void Attack(Fighter target) { target.Status |= Status.Burning; target.Hurt(6, this); }
    public void Heal(Fighter ally) { if (mana-- > 0) ally.Health += 4; }
}
class Program
{
    static void Main()
    {
        var ring = new List<Fighter> { new Knight("Bors"), new Mage("Nim"), new Knight("Kay") };
        while (ring.Count > 1)
        {
            for (int i = 0; i < ring.Count; i++)
            {
                ring[i].Attack(ring[(i + 1) % ring.Count]);
                (ring[i] as IHealer)?.Heal(ring[i]);
            }
            Console.WriteLine(string.Join(" / ", ring.Select(f => $"{f.Name} {f.Health} {f.Status}")));
            ring.RemoveAll(f => f.Status.HasFlag(Status.Down));
        }
    }
}
